// Where nodes are. Every change reaches the node's descendants and their bodies at once.
// A plain node has no pose of its own and passes its parent's on.
#pragma once

#include "scene/scene.h"

void spatial_set_position(Scene *scene, Node *node, vec3s position);
void spatial_set_rotation(Scene *scene, Node *node, versors rotation);
void spatial_set_euler(Scene *scene, Node *node, vec3s angles);
void spatial_set_scale(Scene *scene, Node *node, vec3s scale);
void spatial_set_pose(Scene *scene, Node *node, const Pose *pose);
void spatial_set_global_position(Scene *scene, Node *node, vec3s position);
void spatial_set_global_rotation(Scene *scene, Node *node, versors rotation);

/// Sets the basis, in the parent's space, as a rotation and a scale.
void spatial_set_basis(Scene *scene, Node *node, const Basis *basis);
void spatial_set_global_basis(Scene *scene, Node *node, const Basis *basis);

/// After its parent's `child_space` has changed.
void spatial_refresh(Scene *scene, Node *node);

vec3s spatial_euler(const Node *node);

/// Nothing that happens to the subtree on this tick is drawn in between, swept, or ridden along
/// with.
void spatial_teleport(Scene *scene, Node *top);

/// Turns by mouse counts, at the rates in `node->look`.
void spatial_look(Scene *scene, Node *node, vec3s angles);

/// `angles` turned by radians, within the limits of pitch.
vec3s look_turn(const Look *look, vec3s angles, float yaw, float pitch);

/// Brings a character's node to where its body has moved.
void spatial_follow_body(Scene *scene, Node *node);

/// The same for a rigid body, which turns as well.
void spatial_follow_rigid(Scene *scene, Node *node);

/// The same for every character that a platform has moved.
void spatial_follow_shoved(Scene *scene);
