// lope.physics.PhysicsVolume3D, and what can be read at a point.
#include "bindings/bindings.h"
#include "bindings/class.h"
#include "scene/spatial.h"

#define SETTINGS node->volume->settings
#define PLACE spatial_update_volume(scene_of(L), node)
#define MAX_ACCELERATION 1e6f

#define VECTOR_ACCESSORS(name, limit)                                                              \
  static int get_##name(lua_State *L, Node *node) { return push_vec3(L, SETTINGS.name); }          \
  static void set_##name(lua_State *L, Node *node) {                                               \
    SETTINGS.name = check_vector_within(L, NEW_VALUE, #name, TAG_VEC3, limit);                     \
    PLACE;                                                                                         \
  }

#define FLAG_ACCESSORS(name)                                                                       \
  static int get_##name(lua_State *L, Node *node) { return push_boolean(L, SETTINGS.name); }       \
  static void set_##name(lua_State *L, Node *node) {                                               \
    SETTINGS.name = check_boolean(L, NEW_VALUE, #name);                                            \
    PLACE;                                                                                         \
  }

VECTOR_ACCESSORS(flow, MAX_RIGID_SPEED)
VECTOR_ACCESSORS(spin, 100)
VECTOR_ACCESSORS(acceleration, MAX_ACCELERATION)
FLAG_ACCESSORS(enabled)
FLAG_ACCESSORS(gravity_adds)
FLOAT_ACCESSORS(gravity_radius, SETTINGS.gravity_radius, 0, MAX_COORDINATE, PLACE)
FLOAT_ACCESSORS(blend_distance, SETTINGS.blend, 0, MAX_COORDINATE, PLACE)

static int get_shape(lua_State *L, Node *node) { return push_model(L, node->model); }

static void set_shape(lua_State *L, Node *node) {
  Model model = check_model(L, NEW_VALUE, "shape");
  if (model.shape.mesh && !model.shape.mesh->convex)
    vm_error(L, "a volume needs a round or convex shape; for any other, lay several side by side");
  node->model = model;
  PLACE;
}

static int get_density(lua_State *L, Node *node) {
  return SETTINGS.density < 0 ? push_nil(L) : push_float(L, SETTINGS.density);
}

static void set_density(lua_State *L, Node *node) {
  SETTINGS.density = optional_float(L, NEW_VALUE, "density", 0, 1e6, -1);
  PLACE;
}

static int get_gravity(lua_State *L, Node *node) {
  if (SETTINGS.gravity_form == GRAVITY_AS_STRENGTH) return push_float(L, -SETTINGS.gravity.y);
  return SETTINGS.gravity_form ? push_vec3(L, SETTINGS.gravity) : push_nil(L);
}

static void set_gravity(lua_State *L, Node *node) {
  if (lua_isnil(L, NEW_VALUE)) {
    SETTINGS.gravity = v3_all(0);
    SETTINGS.gravity_form = GRAVITY_UNSET;
  } else if (lua_type(L, NEW_VALUE) == LUA_TNUMBER) {
    SETTINGS.gravity = v3(
        0, -(float)check_number(L, NEW_VALUE, "gravity", -MAX_ACCELERATION, MAX_ACCELERATION), 0);
    SETTINGS.gravity_form = GRAVITY_AS_STRENGTH;
  } else {
    SETTINGS.gravity = check_vector_within(L, NEW_VALUE, "gravity", TAG_VEC3, MAX_ACCELERATION);
    SETTINGS.gravity_form = GRAVITY_AS_VECTOR;
  }
  PLACE;
}

static const char *const MODES[] = {"uniform", "spherical", "cylindrical", NULL};

static int get_gravity_mode(lua_State *L, Node *node) {
  return push_string(L, MODES[SETTINGS.gravity_mode]);
}

static void set_gravity_mode(lua_State *L, Node *node) {
  SETTINGS.gravity_mode = (GravityMode)check_choice(L, NEW_VALUE, "gravity_mode", MODES);
  PLACE;
}

static int get_priority(lua_State *L, Node *node) { return push_integer(L, SETTINGS.priority); }

static void set_priority(lua_State *L, Node *node) {
  SETTINGS.priority = (int32_t)check_integer(L, NEW_VALUE, "priority", INT32_MIN, INT32_MAX);
  PLACE;
}

static int get_collision_mask(lua_State *L, Node *node) { return push_integer(L, SETTINGS.mask); }

static void set_collision_mask(lua_State *L, Node *node) {
  SETTINGS.mask = check_layers(L, NEW_VALUE, "collision_mask");
  PLACE;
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

void open_volume(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(shape),
                                        {"color", body_get_color, body_set_color},
                                        PROPERTY(enabled),
                                        PROPERTY(priority),
                                        PROPERTY(blend_distance),
                                        PROPERTY(collision_mask),
                                        PROPERTY(density),
                                        PROPERTY(flow),
                                        PROPERTY(gravity),
                                        PROPERTY(gravity_mode),
                                        PROPERTY(gravity_radius),
                                        PROPERTY(gravity_adds),
                                        PROPERTY(spin),
                                        PROPERTY(acceleration),
                                        {0}};
  static const luaL_Reg FUNCTIONS[] = {{"get_gravity", gravity_at},
                                       {"get_density", density_at},
                                       {"get_flow", flow_at},
                                       {"get_pressure", pressure_at},
                                       {0}};
  vm_set_functions(L, FUNCTIONS);
  class_define(
      L, &(ClassDefinition){"PhysicsVolume3D", "Node3D", NODE_VOLUME, 0, PROPERTIES, NULL, NULL});
}
