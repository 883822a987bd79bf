// lope.Node3D.
#include "bindings/bindings.h"
#include "bindings/class.h"
#include "scene/spatial.h"

static versors global_rotation(const Node *node) { return basis_rotation(&node->global.basis); }

/// A property that one function of spatial.h sets.
#define POSE_ACCESSORS(name, push, value, setter, check)                                           \
  static int get_##name(lua_State *L, Node *node) { return push(L, value); }                       \
  static void set_##name(lua_State *L, Node *node) {                                               \
    setter(scene_of(L), node, check(L, NEW_VALUE, #name));                                         \
  }

static void set_local_axes(Scene *scene, Node *node, Basis basis) {
  spatial_set_basis(scene, node, &basis);
}
static void set_global_axes(Scene *scene, Node *node, Basis basis) {
  spatial_set_global_basis(scene, node, &basis);
}
static void set_global_euler(Scene *scene, Node *node, vec3s angles) {
  spatial_set_global_rotation(scene, node, quat_from_euler(angles));
}

POSE_ACCESSORS(position, push_vec3, node->pose.position, spatial_set_position, check_point)
POSE_ACCESSORS(rotation, push_vec3, spatial_euler(node), spatial_set_euler, check_point)
POSE_ACCESSORS(quaternion, push_quat, node->pose.rotation, spatial_set_rotation, check_quat)
POSE_ACCESSORS(scale, push_vec3, node->pose.scale, spatial_set_scale, check_point)
POSE_ACCESSORS(basis, push_basis, transform_from_pose(&node->pose).basis, set_local_axes,
               check_basis)
POSE_ACCESSORS(global_position, push_vec3, node->global.origin, spatial_set_global_position,
               check_point)
POSE_ACCESSORS(global_rotation, push_vec3, quat_to_euler(global_rotation(node)), set_global_euler,
               check_point)
POSE_ACCESSORS(global_quaternion, push_quat, global_rotation(node), spatial_set_global_rotation,
               check_quat)
POSE_ACCESSORS(global_basis, push_basis, node->global.basis, set_global_axes, check_basis)

static int get_top_level(lua_State *L, Node *node) { return push_boolean(L, node->top_level); }

static void set_top_level(lua_State *L, Node *node) {
  bool top_level = check_boolean(L, NEW_VALUE, "top_level");
  if (top_level == node->top_level) return;
  Transform global = node->global;
  node->top_level = top_level;
  if (!node->parent) return;
  spatial_teleport(scene_of(L), node);
  spatial_set_global_basis(scene_of(L), node, &global.basis);
  spatial_set_global_position(scene_of(L), node, global.origin);
}

static int get_look_sensitivity(lua_State *L, Node *node) {
  return push_vec2(L, 0 - node->look.yaw_rate, 0 - node->look.pitch_rate);
}

static void set_look_sensitivity(lua_State *L, Node *node) {
  vec3s rates = lua_type(L, NEW_VALUE) == LUA_TNUMBER
                    ? v3_all((float)check_number(L, NEW_VALUE, "look_sensitivity", -1, 1))
                    : check_vector_within(L, NEW_VALUE, "look_sensitivity", TAG_VEC2, 1);
  node->look.yaw_rate = 0 - rates.x;
  node->look.pitch_rate = 0 - rates.y;
}

FLOAT_ACCESSORS(min_pitch, node->look.min_pitch, -PI / 2, PI / 2, )
FLOAT_ACCESSORS(max_pitch, node->look.max_pitch, -PI / 2, PI / 2, )

static int look_by(lua_State *L) {
  Node *node = check_self(L, SPATIAL_KINDS);
  vec3s counts = check_vector_within(L, 2, "the mouse's motion", TAG_VEC2, 1e6f);
  spatial_look(scene_of(L), node, counts.x, counts.y);
  return 0;
}

static int teleport(lua_State *L) {
  Node *node = check_self(L, SPATIAL_KINDS);
  vec3s position = lua_isnoneornil(L, 2) ? node->global.origin : check_point(L, 2, "the position");
  spatial_teleport(scene_of(L), node);
  spatial_set_global_position(scene_of(L), node, position);
  return 0;
}

static int was_teleported(lua_State *L) {
  const Node *node = check_self(L, SPATIAL_KINDS);
  int64_t ticks =
      lua_isnoneornil(L, 2) ? 0 : check_integer(L, 2, "the number of ticks", 0, INT32_MAX);
  return push_boolean(L, node->teleported_tick >= scene_of(L)->tick - ticks);
}

static int look_at(lua_State *L) {
  Node *node = check_self(L, SPATIAL_KINDS);
  vec3s forward = v3_normalize(v3_sub(check_point(L, 2, "the target"), node->global.origin));
  vec3s up = lua_isnoneornil(L, 3) ? v3(0, 1, 0) : check_direction(L, 3, "up");
  if (v3_length2(forward) > 0)
    spatial_set_global_rotation(scene_of(L), node, quat_looking(forward, up));
  return 0;
}

static versors turn_at(lua_State *L, vec3s axis, int index) {
  return quat_from_axis_angle(axis, check_number(L, index, "the angle", -1e12, 1e12));
}

/// About an axis of its parent's space.
static int turn(lua_State *L, versors by) {
  Node *node = check_self(L, SPATIAL_KINDS);
  spatial_set_rotation(scene_of(L), node, quat_normalize(quat_multiply(by, node->pose.rotation)));
  return 0;
}

static int rotate(lua_State *L) {
  return turn(L, turn_at(L, check_direction(L, 2, "the axis"), 3));
}
static int rotate_x(lua_State *L) { return turn(L, turn_at(L, v3(1, 0, 0), 2)); }
static int rotate_y(lua_State *L) { return turn(L, turn_at(L, v3(0, 1, 0), 2)); }
static int rotate_z(lua_State *L) { return turn(L, turn_at(L, v3(0, 0, 1), 2)); }

static int rotate_object_local(lua_State *L) {
  Node *node = check_self(L, SPATIAL_KINDS);
  versors by = turn_at(L, check_direction(L, 2, "the axis"), 3);
  spatial_set_rotation(scene_of(L), node, quat_normalize(quat_multiply(node->pose.rotation, by)));
  return 0;
}

static int translate_object_local(lua_State *L) {
  Node *node = check_self(L, SPATIAL_KINDS);
  Transform local = transform_from_pose(&node->pose);
  push_vec3(L, transform_apply(&local, check_point(L, 2, "the offset")));
  spatial_set_position(scene_of(L), node, check_point(L, -1, "the new position"));
  return 0;
}

static int to_global(lua_State *L) {
  const Node *node = check_self(L, SPATIAL_KINDS);
  return push_vec3(
      L, d3_round(transform_apply_exactly(&node->global, d3(check_point(L, 2, "the point")))));
}

static int to_local(lua_State *L) {
  const Node *node = check_self(L, SPATIAL_KINDS);
  return push_vec3(L, d3_round(transform_undo(&node->global, d3(check_point(L, 2, "the point")))));
}

void open_node3d(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(position),
                                        PROPERTY(rotation),
                                        PROPERTY(quaternion),
                                        PROPERTY(scale),
                                        PROPERTY(basis),
                                        PROPERTY(global_position),
                                        PROPERTY(global_rotation),
                                        PROPERTY(global_quaternion),
                                        PROPERTY(global_basis),
                                        PROPERTY(top_level),
                                        PROPERTY(look_sensitivity),
                                        PROPERTY(min_pitch),
                                        PROPERTY(max_pitch),
                                        {0}};
  static const luaL_Reg METHODS[] = {{"teleport", teleport},
                                     {"was_teleported", was_teleported},
                                     {"look_at", look_at},
                                     {"look_by", look_by},
                                     {"rotate", rotate},
                                     {"rotate_x", rotate_x},
                                     {"rotate_y", rotate_y},
                                     {"rotate_z", rotate_z},
                                     {"rotate_object_local", rotate_object_local},
                                     {"translate_object_local", translate_object_local},
                                     {"to_global", to_global},
                                     {"to_local", to_local},
                                     {0}};
  class_define(L, &(ClassDefinition){"Node3D", "Node", NODE_SPATIAL, SPATIAL_KINDS, PROPERTIES,
                                     METHODS, NULL});
}
