// lope.physics.HoverBody3D.
#include "physics/rigid/hover.h"
#include "bindings/bindings.h"
#include "bindings/class.h"

#define RIGID node->body->rigid
#define SETTINGS RIGID->hover->settings
#define WAKE rigid_wake(world_of(L), RIGID)

FLOAT_ACCESSORS(ride_height, SETTINGS.ride_height, 0, 1e3, WAKE)
FLOAT_ACCESSORS(spring_damping, SETTINGS.spring_damping, 0, 100, )
FLOAT_ACCESSORS(upright_frequency, SETTINGS.upright_frequency, 0, 1e3, )
FLOAT_ACCESSORS(max_lean, SETTINGS.max_lean, 0, 1.25, )
FLOAT_ACCESSORS(max_slope, SETTINGS.max_slope, 0, 80, )
FLOAT_ACCESSORS(leg_force, SETTINGS.leg_force, 0, 1e12, )
FLOAT_ACCESSORS(grip, SETTINGS.grip, 0, 100, )

static int get_spring_stiffness(lua_State *L, Node *node) {
  return push_float(L, hover_stiffness(RIGID));
}

static void set_spring_stiffness(lua_State *L, Node *node) {
  SETTINGS.spring_stiffness = optional_float(L, NEW_VALUE, "spring_stiffness", 0, 1e12, -1);
}

static int get_walk_velocity(lua_State *L, Node *node) {
  return SETTINGS.walks ? push_vec3(L, SETTINGS.walk_velocity) : push_nil(L);
}

static void set_walk_velocity(lua_State *L, Node *node) {
  bool walks = !lua_isnil(L, NEW_VALUE);
  SETTINGS.walk_velocity =
      walks ? check_vector_within(L, NEW_VALUE, "walk_velocity", TAG_VEC3, MAX_RIGID_SPEED)
            : v3_all(0);
  SETTINGS.walks = walks;
  WAKE;
}

#define DIRECTION_ACCESSORS(name)                                                                  \
  static int get_##name(lua_State *L, Node *node) {                                                \
    return v3_length2(SETTINGS.name) > 0 ? push_vec3(L, SETTINGS.name) : push_nil(L);              \
  }                                                                                                \
  static void set_##name(lua_State *L, Node *node) {                                               \
    SETTINGS.name = lua_isnil(L, NEW_VALUE) ? v3_all(0) : check_direction(L, NEW_VALUE, #name);    \
  }

DIRECTION_ACCESSORS(facing)
DIRECTION_ACCESSORS(target_up)

static int get_up_direction(lua_State *L, Node *node) {
  rigid_sync_from_body(world_of(L), RIGID);
  return push_vec3(L, hover_up(world_of(L), RIGID));
}

static void set_up_direction(lua_State *L, Node *node) {
  vm_error(L, "the up_direction of '%s' comes from gravity; to turn it another way, set target_up",
           node->name);
}

/// `floor` is NULL unless it stands.
#define READER(name, result)                                                                       \
  static int name(lua_State *L) {                                                                  \
    const HoverState *state = &check_self(L, KIND(NODE_HOVER_BODY))->body->rigid->hover->state;    \
    const Body *floor = world_body(world_of(L), state->floor);                                     \
    return result;                                                                                 \
  }

READER(is_on_floor, push_boolean(L, floor != NULL))
READER(get_floor_node, push_body_node(L, floor))
READER(get_floor_normal, push_vec3(L, floor ? state->floor_normal : v3_all(0)))
READER(get_floor_velocity, push_vec3(L, floor ? state->floor_velocity : v3_all(0)))
READER(get_height, floor ? push_number(L, state->height) : push_nil(L))
READER(get_spring_force, push_number(L, floor ? state->mean_force : 0))

void open_hover(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(ride_height),
                                        PROPERTY(spring_stiffness),
                                        PROPERTY(spring_damping),
                                        PROPERTY(upright_frequency),
                                        PROPERTY(max_lean),
                                        PROPERTY(max_slope),
                                        PROPERTY(leg_force),
                                        PROPERTY(grip),
                                        PROPERTY(walk_velocity),
                                        PROPERTY(facing),
                                        PROPERTY(target_up),
                                        PROPERTY(up_direction),
                                        {0}};
  static const luaL_Reg METHODS[] = {{"is_on_floor", is_on_floor},
                                     {"get_floor_node", get_floor_node},
                                     {"get_floor_normal", get_floor_normal},
                                     {"get_floor_velocity", get_floor_velocity},
                                     {"get_height", get_height},
                                     {"get_spring_force", get_spring_force},
                                     {0}};
  class_define(L, &(ClassDefinition){"HoverBody3D", "RigidBody3D", NODE_HOVER_BODY, 0, PROPERTIES,
                                     METHODS, NULL});
}
