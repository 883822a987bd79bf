// Camera and spring arm nodes.
#pragma once

#include "camera/spring_arm.h"
#include "input/input.h"
#include "scene/scene.h"

/// Of the player's own cameras, or failing those of everyone's, the last that was made current;
/// the first in the tree if none was. NULL when there is no camera.
Node *cameras_current(Scene *scene, int player);

void cameras_make_current(Scene *scene, Node *camera);

/// The aspect ratio of the screen that a node belongs to.
float cameras_aspect(const Input *input, const Node *node);

/// The unit direction, in the world, that is seen at a point in screen units.
vec3s cameras_ray(const Node *camera, float aspect, float x, float y);

/// Where a point of the world is seen, in screen units, with its depth in z.
vec3s cameras_project(const Lens *lens, const Transform *eye, float aspect, vec3s point);

/// Casts an arm as if it stood at `pose`, out to `length`. The shift is in the arm's own space.
ArmResult cameras_cast_arm(const Scene *scene, const Node *node, const Transform *pose,
                           float length, float aspect, bool peek);

/// Puts the children of every arm at its end.
void cameras_update_arms(Scene *scene, const Input *input, float seconds);

/// The same for arms that were added or teleported since, so that no frame shows one unplaced.
void cameras_place_new_arms(Scene *scene, const Input *input);

/// Notes each player's camera, for drawing.
void cameras_choose_views(Scene *scene);
