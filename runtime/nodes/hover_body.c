// HoverBody3D: a rigid body that rides on a spring, walks and keeps upright.
#include "nodes/types.h"
#include "physics/rigid/hover.h"

static void create(Scene *scene, Node *node) {
  RIGID_BODY_TYPE.create(scene, node);
  hover_init(scene->world, node->body->rigid);
  node->model.shape = shape_capsule(0.3f, 1);
  body_set_shape(scene->world, node->body, node->model.shape);
}

static Hash hash_state(Hash hash, const Node *node) {
  const Hover *hover = node->body->rigid->hover;
  return HASH_FIELD(hash_int(hash, hover->settings.walks), hover->state);
}

static void *settings_of(Node *node) { return &node->body->rigid->hover->settings; }

static void wake(Scene *scene, Node *node) { rigid_wake(scene->world, node->body->rigid); }

static int get_spring_stiffness(lua_State *L, Node *node) {
  return push_float(L, hover_stiffness(node->body->rigid));
}

static int get_walk_velocity(lua_State *L, Node *node) {
  const HoverSettings *settings = settings_of(node);
  return settings->walks ? push_vec3(L, settings->walk_velocity) : push_nil(L);
}

static void set_walk_velocity(lua_State *L, Node *node) {
  HoverSettings *settings = settings_of(node);
  bool walks = !lua_isnil(L, NEW_VALUE);
  settings->walk_velocity =
      walks ? check_vector_within(L, NEW_VALUE, "walk_velocity", TAG_VEC3, MAX_RIGID_SPEED)
            : v3_all(0);
  settings->walks = walks;
}

static int get_up_direction(lua_State *L, Node *node) {
  rigid_sync_from_body(world_of(L), node->body->rigid);
  return push_vec3(L, hover_up(world_of(L), node->body->rigid));
}

static void set_up_direction(lua_State *L, Node *node) {
  vm_error(L, "the up_direction of '%s' comes from gravity; to turn it another way, set target_up",
           node->name);
}

static const HoverState *self(lua_State *L) {
  return &check_self(L, &HOVER_BODY_TYPE)->body->rigid->hover->state;
}

/// NULL unless it stands.
static const Body *floor_of_self(lua_State *L) { return world_body(world_of(L), self(L)->floor); }

static int is_on_floor(lua_State *L) { return push_boolean(L, floor_of_self(L) != NULL); }

static int get_floor_node(lua_State *L) { return push_body_node(L, floor_of_self(L)); }

static int get_floor_normal(lua_State *L) {
  return push_vec3(L, floor_of_self(L) ? self(L)->floor_normal : v3_all(0));
}

static int get_floor_velocity(lua_State *L) {
  return push_vec3(L, floor_of_self(L) ? self(L)->floor_velocity : v3_all(0));
}

static int get_height(lua_State *L) {
  return floor_of_self(L) ? push_number(L, self(L)->height) : push_nil(L);
}

static int get_spring_force(lua_State *L) {
  return push_number(L, floor_of_self(L) ? self(L)->mean_force : 0);
}

static const Property PROPERTIES[] = {
    {"ride_height", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, ride_height), .range = {0, 1e3},
     .changed = wake},
    {"spring_stiffness", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, spring_stiffness),
     .range = {0, 1e12}, .is_optional = true, .unset = -1, .get = get_spring_stiffness},
    {"spring_damping", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, spring_damping),
     .range = {0, 100}},
    {"upright_frequency", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, upright_frequency),
     .range = {0, 1e3}},
    {"max_lean", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, max_lean), .range = {0, 1.25}},
    {"max_slope", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, max_slope), .range = {0, 80},
     .is_degrees = true},
    {"leg_force", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, leg_force), .range = {0, 1e12}},
    {"grip", PROPERTY_NUMBER, RECORD_FIELD(HoverSettings, grip), .range = {0, 100}},
    {"walk_velocity", PROPERTY_VECTOR, RECORD_FIELD(HoverSettings, walk_velocity),
     .get = get_walk_velocity, .set = set_walk_velocity, .changed = wake},
    {"facing", PROPERTY_DIRECTION, RECORD_FIELD(HoverSettings, facing), .is_optional = true},
    {"target_up", PROPERTY_DIRECTION, RECORD_FIELD(HoverSettings, target_up), .is_optional = true},
    {"up_direction", PROPERTY_COMPUTED, .get = get_up_direction, .set = set_up_direction},
    {0},
};

static const PublicFunction METHODS[] = {
    {"is_on_floor", is_on_floor, 1},
    {"get_floor_node", get_floor_node, 1},
    {"get_floor_normal", get_floor_normal, 1},
    {"get_floor_velocity", get_floor_velocity, 1},
    {"get_height", get_height, 1},
    {"get_spring_force", get_spring_force, 1},
    {0},
};

const NodeType HOVER_BODY_TYPE = {
    .name = "HoverBody3D",
    .module = "physics",
    .parent = &RIGID_BODY_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .record = settings_of,
    .hash = hash_state,
    .create = create,
};
