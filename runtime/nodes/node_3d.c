// Node3D: a node with a position, a rotation and a scale.
#include "nodes/types.h"
#include "scene/spatial.h"

static Hash hash_state(Hash hash, const Node *node) {
  return node->has_euler ? HASH_FIELD(hash, node->euler) : hash;
}

static versors global_rotation(const Node *node) { return basis_rotation(&node->global.basis); }

static void set_position(lua_State *L, Node *node) {
  spatial_set_position(scene_of(L), node, check_point(L, NEW_VALUE, "position"));
}

static void set_quaternion(lua_State *L, Node *node) {
  spatial_set_rotation(scene_of(L), node, check_quat(L, NEW_VALUE, "quaternion"));
}

static void set_scale(lua_State *L, Node *node) {
  spatial_set_scale(scene_of(L), node, check_point(L, NEW_VALUE, "scale"));
}

static int get_quaternion(lua_State *L, Node *node) { return push_quat(L, node->pose.rotation); }

static int get_rotation(lua_State *L, Node *node) { return push_vec3(L, spatial_euler(node)); }

static void set_rotation(lua_State *L, Node *node) {
  spatial_set_euler(scene_of(L), node, check_point(L, NEW_VALUE, "rotation"));
}

static int get_basis(lua_State *L, Node *node) {
  return push_basis(L, transform_from_pose(&node->pose).basis);
}

static void set_basis(lua_State *L, Node *node) {
  Basis basis = check_basis(L, NEW_VALUE, "basis");
  spatial_set_basis(scene_of(L), node, &basis);
}

static int get_global_position(lua_State *L, Node *node) {
  return push_vec3(L, node->global.origin);
}

static void set_global_position(lua_State *L, Node *node) {
  spatial_set_global_position(scene_of(L), node, check_point(L, NEW_VALUE, "global_position"));
}

static int get_global_rotation(lua_State *L, Node *node) {
  return push_vec3(L, quat_to_euler(global_rotation(node)));
}

static void set_global_rotation(lua_State *L, Node *node) {
  vec3s angles = check_point(L, NEW_VALUE, "global_rotation");
  spatial_set_global_rotation(scene_of(L), node, quat_from_euler(angles));
}

static int get_global_quaternion(lua_State *L, Node *node) {
  return push_quat(L, global_rotation(node));
}

static void set_global_quaternion(lua_State *L, Node *node) {
  spatial_set_global_rotation(scene_of(L), node, check_quat(L, NEW_VALUE, "global_quaternion"));
}

static int get_global_basis(lua_State *L, Node *node) { return push_basis(L, node->global.basis); }

static void set_global_basis(lua_State *L, Node *node) {
  Basis basis = check_basis(L, NEW_VALUE, "global_basis");
  spatial_set_global_basis(scene_of(L), node, &basis);
}

static vec3s to_degrees(vec3s radians) { return d3_round(d3_scale(d3(radians), 180 / PI)); }

static vec3s check_angles_in_degrees(lua_State *L, const char *what) {
  return d3_round(d3_scale(d3(check_point(L, NEW_VALUE, what)), PI / 180));
}

static int get_rotation_degrees(lua_State *L, Node *node) {
  return push_vec3(L, to_degrees(spatial_euler(node)));
}

static void set_rotation_degrees(lua_State *L, Node *node) {
  spatial_set_euler(scene_of(L), node, check_angles_in_degrees(L, "rotation_degrees"));
}

static int get_global_rotation_degrees(lua_State *L, Node *node) {
  return push_vec3(L, to_degrees(quat_to_euler(global_rotation(node))));
}

static void set_global_rotation_degrees(lua_State *L, Node *node) {
  vec3s angles = check_angles_in_degrees(L, "global_rotation_degrees");
  spatial_set_global_rotation(scene_of(L), node, quat_from_euler(angles));
}

static int get_transform(lua_State *L, Node *node) {
  return push_transform(L, transform_from_pose(&node->pose));
}

static void set_transform(lua_State *L, Node *node) {
  Transform transform = check_transform(L, NEW_VALUE, "transform");
  spatial_set_basis(scene_of(L), node, &transform.basis);
  spatial_set_position(scene_of(L), node, transform.origin);
}

static int get_global_transform(lua_State *L, Node *node) {
  return push_transform(L, node->global);
}

static void set_global_transform(lua_State *L, Node *node) {
  Transform transform = check_transform(L, NEW_VALUE, "global_transform");
  spatial_set_global_basis(scene_of(L), node, &transform.basis);
  spatial_set_global_position(scene_of(L), node, transform.origin);
}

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
  return push_vec2(L, 0 - node->look.rate.yaw, 0 - node->look.rate.pitch);
}

static void set_look_sensitivity(lua_State *L, Node *node) {
  vec3s rates = lua_type(L, NEW_VALUE) == LUA_TNUMBER
                    ? v3_all((float)check_number(L, NEW_VALUE, "look_sensitivity", -1, 1))
                    : check_vector_within(L, NEW_VALUE, "look_sensitivity", TAG_VEC2, 1);
  node->look.rate.yaw = 0 - rates.x;
  node->look.rate.pitch = 0 - rates.y;
}

static int look_by(lua_State *L) {
  Node *node = check_self(L, &NODE_3D_TYPE);
  vec3s counts = check_vector_within(L, 2, "the mouse's motion", TAG_VEC2, 1e6f);
  const Look *look = &node->look;
  vec3s angles =
      look_turn(look, spatial_euler(node), counts.x * look->rate.yaw, counts.y * look->rate.pitch);
  spatial_look(scene_of(L), node, angles);
  return 0;
}

static int look_by_stick(lua_State *L) {
  Node *node = check_self(L, &NODE_3D_TYPE);
  vec3s push = check_vector_within(L, 2, "the stick's push", TAG_VEC2, 1e3f);
  const Look *look = &node->look;
  push = v3_scale(push, sim_seconds(sim_of(L)));
  vec3s angles = look_turn(look, spatial_euler(node), push.x * look->stick_rate.yaw,
                           push.y * look->stick_rate.pitch);
  if (fabsf(angles.y) > (float)PI) angles.y -= copysignf(2 * (float)PI, angles.y);
  spatial_look(scene_of(L), node, angles);
  return 0;
}

static int teleport(lua_State *L) {
  Node *node = check_self(L, &NODE_3D_TYPE);
  vec3s position = lua_isnoneornil(L, 2) ? node->global.origin : check_point(L, 2, "the position");
  spatial_teleport(scene_of(L), node);
  spatial_set_global_position(scene_of(L), node, position);
  return 0;
}

static int was_teleported(lua_State *L) {
  const Node *node = check_self(L, &NODE_3D_TYPE);
  int64_t ticks =
      lua_isnoneornil(L, 2) ? 0 : check_integer(L, 2, "the number of ticks", 0, INT32_MAX);
  return push_boolean(L, node->teleported_tick >= scene_of(L)->tick - ticks);
}

static int look_at(lua_State *L) {
  Node *node = check_self(L, &NODE_3D_TYPE);
  vec3s forward = v3_normalize(v3_sub(check_point(L, 2, "the target"), node->global.origin));
  vec3s up = lua_isnoneornil(L, 3) ? v3(0, 1, 0) : check_direction(L, 3, "up");
  if (lua_isboolean(L, 4) && lua_toboolean(L, 4)) forward = v3_negate(forward);
  if (v3_length2(forward) > 0)
    spatial_set_global_rotation(scene_of(L), node, quat_looking(forward, up));
  return 0;
}

static versors turn_at(lua_State *L, vec3s axis, int index) {
  return quat_from_axis_angle(axis, check_number(L, index, "the angle", -1e12, 1e12));
}

/// About an axis of its parent's space.
static int turn(lua_State *L, versors by) {
  Node *node = check_self(L, &NODE_3D_TYPE);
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
  Node *node = check_self(L, &NODE_3D_TYPE);
  versors by = turn_at(L, check_direction(L, 2, "the axis"), 3);
  spatial_set_rotation(scene_of(L), node, quat_normalize(quat_multiply(node->pose.rotation, by)));
  return 0;
}

static int translate_object_local(lua_State *L) {
  Node *node = check_self(L, &NODE_3D_TYPE);
  Transform local = transform_from_pose(&node->pose);
  push_vec3(L, transform_apply(&local, check_point(L, 2, "the offset")));
  spatial_set_position(scene_of(L), node, check_point(L, -1, "the new position"));
  return 0;
}

static int to_global(lua_State *L) {
  const Node *node = check_self(L, &NODE_3D_TYPE);
  return push_vec3(
      L, d3_round(transform_apply_exactly(&node->global, d3(check_point(L, 2, "the point")))));
}

static int to_local(lua_State *L) {
  const Node *node = check_self(L, &NODE_3D_TYPE);
  return push_vec3(L, d3_round(transform_undo(&node->global, d3(check_point(L, 2, "the point")))));
}

static int get_look_stick_speed(lua_State *L, Node *node) {
  return push_vec2(L, 0 - node->look.stick_rate.yaw, 0 - node->look.stick_rate.pitch);
}

static void set_look_stick_speed(lua_State *L, Node *node) {
  vec3s rates = lua_type(L, NEW_VALUE) == LUA_TNUMBER
                    ? v3_all((float)check_number(L, NEW_VALUE, "look_stick_speed", -1e4, 1e4))
                    : check_vector_within(L, NEW_VALUE, "look_stick_speed", TAG_VEC2, 1e4f);
  node->look.stick_rate.yaw = 0 - rates.x;
  node->look.stick_rate.pitch = 0 - rates.y;
}

static const Property PROPERTIES[] = {
    {"position", PROPERTY_VECTOR, FIELD(Node, pose.position), .set = set_position},
    {"quaternion", PROPERTY_CUSTOM, FIELD(Node, pose.rotation), .get = get_quaternion,
     .has_plain_get = true, .set = set_quaternion},
    {"scale", PROPERTY_VECTOR, FIELD(Node, pose.scale), .set = set_scale},
    {"rotation", PROPERTY_COMPUTED, .get = get_rotation, .has_plain_get = true,
     .set = set_rotation},
    {"basis", PROPERTY_COMPUTED, .get = get_basis, .has_plain_get = true, .set = set_basis},
    {"global_position", PROPERTY_COMPUTED, .get = get_global_position, .has_plain_get = true,
     .set = set_global_position},
    {"global_rotation", PROPERTY_COMPUTED, .get = get_global_rotation, .set = set_global_rotation},
    {"global_quaternion", PROPERTY_COMPUTED, .get = get_global_quaternion, .has_plain_get = true,
     .set = set_global_quaternion},
    {"global_basis", PROPERTY_COMPUTED, .get = get_global_basis, .has_plain_get = true,
     .set = set_global_basis},
    {"rotation_degrees", PROPERTY_COMPUTED, .gives_way = true, .get = get_rotation_degrees,
     .set = set_rotation_degrees},
    {"global_rotation_degrees", PROPERTY_COMPUTED, .gives_way = true,
     .get = get_global_rotation_degrees, .set = set_global_rotation_degrees},
    {"transform", PROPERTY_COMPUTED, .gives_way = true, .get = get_transform, .has_plain_get = true,
     .set = set_transform},
    {"global_transform", PROPERTY_COMPUTED, .gives_way = true, .get = get_global_transform,
     .has_plain_get = true, .set = set_global_transform},
    {"top_level", PROPERTY_BOOLEAN, FIELD(Node, top_level), .set = set_top_level},
    {"look_sensitivity", PROPERTY_CUSTOM, FIELD(Node, look.rate), .get = get_look_sensitivity,
     .set = set_look_sensitivity},
    {"look_stick_speed", PROPERTY_CUSTOM, FIELD(Node, look.stick_rate), .get = get_look_stick_speed,
     .set = set_look_stick_speed},
    {"min_pitch", PROPERTY_NUMBER, FIELD(Node, look.min_pitch), .range = {-PI / 2, PI / 2},
     .initial = {-1.5}},
    {"max_pitch", PROPERTY_NUMBER, FIELD(Node, look.max_pitch), .range = {-PI / 2, PI / 2},
     .initial = {1.5}},
    {0},
};

static const PublicFunction METHODS[] = {
    {"look_by", look_by, 2},
    {"look_by_stick", look_by_stick, 2},
    {"teleport", teleport, 2},
    {"was_teleported", was_teleported, 2},
    {"look_at", look_at, 4},
    {"rotate", rotate, 3},
    {"rotate_x", rotate_x, 2},
    {"rotate_y", rotate_y, 2},
    {"rotate_z", rotate_z, 2},
    {"rotate_object_local", rotate_object_local, 3},
    {"translate_object_local", translate_object_local, 2},
    {"to_global", to_global, 2},
    {"to_local", to_local, 2},
    {0},
};

const NodeType NODE_3D_TYPE = {
    .name = "Node3D",
    .module = "core",
    .parent = &NODE_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .hash = hash_state,
};
