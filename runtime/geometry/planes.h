// Projects a point onto an intersection of half-spaces: the plane solver behind sliding and
// depenetration.
#pragma once

#include "core/vec.h"

/// Allows the points p with dot(normal, p) >= offset.
typedef struct {
  vec3s normal; ///< unit
  float offset;
} Plane;

/// For assertions. The tolerance is far above rounding, and far below a missed normalisation.
static inline bool normal_is_unit(vec3s normal) { return fabsf(v3_length2(normal) - 1) < 0.01f; }

/// Moves `point` the least distance that satisfies every plane, exactly, however sharp the corner
/// that they make. False, with the point unchanged, when nothing satisfies them all.
bool planes_solve(vec3s *point, const Plane *planes, int count);
