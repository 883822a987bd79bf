// Closest points and crossings of points, segments, triangles and polygons.
// Degenerate input (a segment of no length, a triangle of no area) is allowed everywhere.
#pragma once

#include "core/vec.h"

#include <stddef.h>

/// How far along ab, from 0 to 1, its nearest point to `point` is.
double closest_on_segment(Vec3d point, Vec3d a, Vec3d b);

/// The nearest point of a triangle, in barycentric coordinates.
Vec3d closest_on_triangle(Vec3d point, Vec3d a, Vec3d b, Vec3d c);

/// How far along each of the segments pq and ab they come nearest.
void closest_between_segments(Vec3d p, Vec3d q, Vec3d a, Vec3d b, double *on_pq, double *on_ab);

/// Whether pq passes through the triangle from either side, and how far along.
bool segment_crosses_triangle(Vec3d p, Vec3d q, const Vec3d corners[3], double *on_pq);

/// In the XY plane. Parallel segments never cross.
bool segment_crosses_segment(Vec3d p, Vec3d q, Vec3d a, Vec3d b, double *on_pq);

/// In the XY plane: the first of the outline's edges that pq crosses, or -1.
ptrdiff_t segment_crosses_polygon(Vec3d p, Vec3d q, const vec3s *outline, size_t count,
                                  double *on_pq);

/// In the XY plane, by the even-odd rule, so either winding will do.
bool polygon_contains(const vec3s *outline, size_t count, Vec3d point);

static inline Vec3d weighted_point(Vec3d weights, Vec3d a, Vec3d b, Vec3d c) {
  return d3_along(d3_along(d3_scale(a, weights.x), b, weights.y), c, weights.z);
}
