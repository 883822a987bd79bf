// What others need of Camera3D.
#pragma once

#include "camera/lens.h"
#include "input/input.h"
#include "scene/scene.h"

const Lens *camera_lens(const Node *camera);

/// The aspect ratio of the screen that a node belongs to.
float camera_aspect(const Input *input, const Node *node);

/// Where a point of the world is seen, in screen units, with its depth in z.
vec3s camera_project(const Lens *lens, const Transform *eye, float aspect, vec3s point);

/// For the input chain: a PointerRay.
bool camera_pointer_ray(Scene *scene, const Input *input, const Event *event, vec3s *from,
                        vec3s *to);
