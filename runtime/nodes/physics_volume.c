// PhysicsVolume3D: a place with a fluid, a gravity or a moving frame of its own.
#include "nodes/types.h"
#include "scene/property.h"

#define MAX_ACCELERATION 1e6f // metres a second squared

static const char *const GRAVITY_MODES[] = {"uniform", "spherical", "cylindrical", NULL};

typedef struct {
  Node node;
  Volume *volume;
} PhysicsVolume;

static Volume *volume_of(const Node *node) { return ((const PhysicsVolume *)node)->volume; }

static void create(Scene *scene, Node *node) {
  ((PhysicsVolume *)node)->volume = volume_create(scene->world, node->handle);
}

static void destroy(Scene *scene, Node *node) { volume_destroy(scene->world, volume_of(node)); }

static void place(Scene *scene, Node *node) {
  volume_place(scene->world, volume_of(node), &node->model.shape, &node->global, node->in_tree);
}

static Hash hash_state(Hash hash, const Node *node) {
  return hash_int(hash, volume_of(node)->settings.gravity_form);
}

static void *settings_of(Node *node) { return &volume_of(node)->settings; }

static void set_shape(lua_State *L, Node *node) {
  Model model = check_model(L, NEW_VALUE, "shape");
  if (model.shape.mesh && !model.shape.mesh->convex)
    vm_error(L, "a volume needs a round or convex shape; for any other, lay several side by side");
  property_store_shape(scene_of(L), &node->model, model);
}

static int get_gravity(lua_State *L, Node *node) {
  const VolumeSettings *settings = settings_of(node);
  if (settings->gravity_form == GRAVITY_AS_STRENGTH) return push_float(L, -settings->gravity.y);
  return settings->gravity_form ? push_vec3(L, settings->gravity) : push_nil(L);
}

static void set_gravity(lua_State *L, Node *node) {
  VolumeSettings *settings = settings_of(node);
  if (lua_isnil(L, NEW_VALUE)) {
    settings->gravity = v3_all(0);
    settings->gravity_form = GRAVITY_UNSET;
  } else if (lua_type(L, NEW_VALUE) == LUA_TNUMBER) {
    settings->gravity = v3(
        0, -(float)check_number(L, NEW_VALUE, "gravity", -MAX_ACCELERATION, MAX_ACCELERATION), 0);
    settings->gravity_form = GRAVITY_AS_STRENGTH;
  } else {
    settings->gravity = check_vector_within(L, NEW_VALUE, "gravity", TAG_VEC3, MAX_ACCELERATION);
    settings->gravity_form = GRAVITY_AS_VECTOR;
  }
}

static vec3s place_asked(lua_State *L) { return check_point(L, 1, "the point"); }

static int gravity_at(lua_State *L) {
  if (lua_isnoneornil(L, 1)) return push_vec3(L, world_of(L)->gravity);
  return push_vec3(L,
                   field_effective_gravity(volumes_field(world_of(L), place_asked(L), UINT32_MAX)));
}

static int density_at(lua_State *L) {
  return push_number(L, volumes_fluid(world_of(L), place_asked(L), UINT32_MAX).density);
}

static int flow_at(lua_State *L) {
  vec3s point = place_asked(L);
  return push_vec3(L, v3_add(volumes_fluid(world_of(L), point, UINT32_MAX).flow,
                             volumes_field(world_of(L), point, UINT32_MAX).wind));
}

static int pressure_at(lua_State *L) {
  return push_number(L, volumes_pressure(world_of(L), place_asked(L), UINT32_MAX));
}

static const Property PROPERTIES[] = {
    {"shape", PROPERTY_SHAPE, FIELD(Node, model), .set = set_shape, .changed = place},
    {"color", PROPERTY_COLOR, FIELD(Node, color), .get = node_get_optional_color,
     .set = node_set_optional_color},
    {"enabled", PROPERTY_BOOLEAN, RECORD_FIELD(VolumeSettings, enabled), .changed = place},
    {"priority", PROPERTY_INTEGER, RECORD_FIELD(VolumeSettings, priority),
     .range = {INT32_MIN, INT32_MAX}, .changed = place},
    {"blend_distance", PROPERTY_NUMBER, RECORD_FIELD(VolumeSettings, blend),
     .range = {0, MAX_COORDINATE}, .changed = place},
    {"collision_mask", PROPERTY_LAYERS, RECORD_FIELD(VolumeSettings, mask), .changed = place},
    {"density", PROPERTY_NUMBER, RECORD_FIELD(VolumeSettings, density), .range = {0, 1e6},
     .is_optional = true, .unset = -1, .changed = place},
    {"flow", PROPERTY_VECTOR, RECORD_FIELD(VolumeSettings, flow),
     .range = {-MAX_RIGID_SPEED, MAX_RIGID_SPEED}, .changed = place},
    {"gravity", PROPERTY_CUSTOM, RECORD_FIELD(VolumeSettings, gravity), .get = get_gravity,
     .set = set_gravity, .changed = place},
    {"gravity_mode", PROPERTY_CHOICE, RECORD_FIELD(VolumeSettings, gravity_mode),
     .choices = GRAVITY_MODES, .changed = place},
    {"gravity_radius", PROPERTY_NUMBER, RECORD_FIELD(VolumeSettings, gravity_radius),
     .range = {0, MAX_COORDINATE}, .changed = place},
    {"gravity_adds", PROPERTY_BOOLEAN, RECORD_FIELD(VolumeSettings, gravity_adds),
     .changed = place},
    {"spin", PROPERTY_VECTOR, RECORD_FIELD(VolumeSettings, spin), .range = {-100, 100},
     .changed = place},
    {"acceleration", PROPERTY_VECTOR, RECORD_FIELD(VolumeSettings, acceleration),
     .range = {-MAX_ACCELERATION, MAX_ACCELERATION}, .changed = place},
    {0},
};

static const PublicFunction FUNCTIONS[] = {
    {"get_gravity", gravity_at, 1},
    {"get_density", density_at, 1},
    {"get_flow", flow_at, 1},
    {"get_pressure", pressure_at, 1},
    {0},
};

const NodeType PHYSICS_VOLUME_TYPE = {
    .name = "PhysicsVolume3D",
    .module = "physics",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .functions = FUNCTIONS,
    .record = settings_of,
    .hash = hash_state,
    .size = sizeof(PhysicsVolume),
    .create = create,
    .destroy = destroy,
    .entered_or_left = place,
    .placed = place,
};
