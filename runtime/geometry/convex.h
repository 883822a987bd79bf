// Distances and sweeps between any two convex shapes.
#pragma once

#include "core/transform.h"

#include <stddef.h>

/// The hull of some points, placed by `pose` and then padded by `radius`: one point makes a
/// sphere, two a capsule.
typedef struct {
  const vec3s *points;
  size_t count;
  Transform pose;
  float radius;
} Convex;

typedef struct {
  double distance; ///< between the surfaces; zero or less when they touch or overlap
  Vec3d point;     ///< the nearest one of the second shape
  Vec3d normal;    ///< from the second shape to the first; zero when the unpadded hulls overlap
} Separation;

/// With `a` moved by `offset`.
Separation convex_separation(const Convex *a, Vec3d offset, const Convex *b);

Box convex_bounds(const Convex *convex);

typedef struct {
  float fraction;   ///< of the motion, up to the first touch
  vec3s position;   ///< on the surface that was hit
  vec3s normal;     ///< that surface's, facing the cast
  bool from_behind; ///< a ray met the back of a triangle
} CastHit;

/// Moves `a` until it touches `b`, if it does by `hit->fraction`. Shapes that start in overlap
/// hit at 0; ones that only touch hit only if the motion closes in.
bool convex_cast(const Convex *a, vec3s motion, const Convex *b, CastHit *hit);
