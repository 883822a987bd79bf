#include "scene/spatial.h"

#include "physics/rigid/rigid.h"

static const Transform *parent_space(const Node *node) {
  const Node *parent = node->parent;
  if (!parent || node->top_level) return NULL;
  return parent->type->child_space ? parent->type->child_space(parent) : &parent->global;
}

static void remember_pose(const Scene *scene, Node *node) {
  if (node->moved_tick == scene->tick) return;
  node->moved_tick = scene->tick;
  node->previous_pose = node->pose;
}

static void update(Scene *scene, Node *node, bool position_changed);

static void update_children(Scene *scene, const Node *node) {
  FOR_EACH_CHILD (child, node)
    if (!child->top_level) update(scene, child, true);
}

/// A turn alone keeps the origin to the bit, so that it does not count as moving a character.
static void update(Scene *scene, Node *node, bool position_changed) {
  const Rigid *rigid = node->body ? node->body->rigid : NULL;
  if (rigid && rigid->moved) return; // it has its own new pose
  const Transform *parent = parent_space(node);
  Transform global = transform_from_pose(&node->pose);
  if (parent) global = transform_multiply(parent, &global);
  if (!position_changed) global.origin = node->global.origin;
  node->global = global;
  CALL_HOOK(node, placed, scene, node);
  draw_index_touch(scene, node);
  update_children(scene, node);
}

void spatial_refresh(Scene *scene, Node *node) { update(scene, node, true); }

void spatial_set_position(Scene *scene, Node *node, vec3s position) {
  if (v3_equal(node->pose.position, position)) return;
  remember_pose(scene, node);
  node->pose.position = position;
  update(scene, node, true);
}

void spatial_set_rotation(Scene *scene, Node *node, versors rotation) {
  remember_pose(scene, node);
  node->pose.rotation = rotation;
  node->has_euler = false;
  update(scene, node, false);
}

void spatial_set_euler(Scene *scene, Node *node, vec3s angles) {
  spatial_set_rotation(scene, node, quat_from_euler(angles));
  node->euler = angles;
  node->has_euler = true;
}

void spatial_set_scale(Scene *scene, Node *node, vec3s scale) {
  remember_pose(scene, node);
  node->pose.scale = scale;
  update(scene, node, false);
}

void spatial_set_pose(Scene *scene, Node *node, const Pose *pose) {
  remember_pose(scene, node);
  node->pose = *pose;
  node->has_euler = false;
  update(scene, node, true);
}

void spatial_set_global_position(Scene *scene, Node *node, vec3s position) {
  const Transform *parent = parent_space(node);
  remember_pose(scene, node);
  node->pose.position = parent ? d3_round(transform_undo(parent, d3(position))) : position;
  node->global.origin = position;
  CALL_HOOK(node, placed, scene, node);
  draw_index_touch(scene, node);
  update_children(scene, node);
}

void spatial_set_global_rotation(Scene *scene, Node *node, versors rotation) {
  const Transform *parent = parent_space(node);
  if (parent) rotation = quat_multiply(quat_inverse(basis_rotation(&parent->basis)), rotation);
  spatial_set_rotation(scene, node, quat_normalize(rotation));
}

void spatial_set_basis(Scene *scene, Node *node, const Basis *basis) {
  versors rotation;
  vec3s scale;
  basis_decompose(basis, &rotation, &scale);
  for (int axis = 0; axis < 3; axis++) // or a basis that is set on every tick would drift in size
    if (fabsf(scale.raw[axis] - 1) < 1e-5f) scale.raw[axis] = 1;
  remember_pose(scene, node);
  node->pose.scale = scale;
  spatial_set_rotation(scene, node, rotation);
}

void spatial_set_global_basis(Scene *scene, Node *node, const Basis *basis) {
  const Transform *parent = parent_space(node);
  Basis undo = parent ? basis_inverse(&parent->basis) : basis_identity();
  Basis local = basis_multiply(&undo, basis);
  spatial_set_basis(scene, node, &local);
}

vec3s spatial_euler(const Node *node) {
  return node->has_euler ? node->euler : quat_to_euler(node->pose.rotation);
}

__attribute__((nonnull)) void spatial_teleport(Scene *scene, Node *top) {
  for (Node *node = top; node; node = node_next(node, top)) {
    node->teleported_tick = scene->tick;
    CALL_HOOK(node, teleported, node);
  }
  update(scene, top, true);
}

vec3s look_turn(const Look *look, vec3s angles, float yaw, float pitch) {
  if (pitch != 0) angles.x = clamp_f(angles.x + pitch, look->min_pitch, look->max_pitch);
  angles.y += yaw;
  if (fabsf(angles.y) > 2 * (float)PI)
    angles.y = (float)fmod(angles.y, 2 * PI); // keeps its precision
  return angles;
}

void spatial_look(Scene *scene, Node *node, vec3s angles) {
  vec3s before = spatial_euler(node);
  spatial_set_euler(scene, node, angles);
  // Frames have already shown this turn, so it must not be interpolated as well.
  vec3s previous = quat_to_euler(node->previous_pose.rotation);
  node->previous_pose.rotation = quat_from_euler(v3_add(previous, v3_sub(angles, before)));
}

void spatial_follow_body(Scene *scene, Node *node) {
  if (!v3_equal(node->global.origin, node->body->pose.origin))
    spatial_set_global_position(scene, node, node->body->pose.origin);
}

void spatial_follow_rigid(Scene *scene, Node *node) {
  const Transform *parent = parent_space(node);
  const Body *body = node->body;
  remember_pose(scene, node);
  node->global = body->pose;
  node->pose.position = body->pose.origin;
  node->pose.rotation = body->rigid->rotation;
  node->has_euler = false;
  if (parent && parent != &scene->root->global) {
    node->pose.position = d3_round(transform_undo(parent, d3(body->pose.origin)));
    node->pose.rotation =
        quat_multiply(quat_inverse(basis_rotation(&parent->basis)), body->rigid->rotation);
  }
  body->rigid->moved = false;
  draw_index_touch(scene, node);
  update_children(scene, node);
}

void spatial_follow_shoved(Scene *scene) {
  World *world = scene->world;
  FOR_EACH (handle, &world->pushed_characters) {
    const Body *body = world_body(world, *handle);
    if (body) spatial_follow_body(scene, scene_node(scene, body->owner));
  }
  world->pushed_characters.count = 0;
}
