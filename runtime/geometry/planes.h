// The nearest point that a few planes allow: the heart of sliding and of getting unstuck.
#pragma once

#include "core/vec.h"

/// Allows the points p with dot(normal, p) >= offset.
typedef struct {
  vec3s normal; ///< unit
  float offset;
} Plane;

/// Moves `point` the least distance that satisfies every plane, exactly, however sharp the corner
/// that they make. False, with the point unchanged, when nothing satisfies them all.
bool planes_solve(vec3s *point, const Plane *planes, int count);
