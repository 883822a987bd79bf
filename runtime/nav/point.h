// Points and directions as seen from above. "Left" is where a cross product is positive, which
// is left as seen from below, and a face has its inside on the left of each edge.
#pragma once

#include "core/vec.h"

typedef struct {
  double x, z;
} Point;

static inline Point p2(vec3s a) { return (Point){a.x, a.z}; }
static inline Point p2_under(Vec3d a) { return (Point){a.x, a.z}; }
static inline Vec3d p2_lift(Point a, double y) { return (Vec3d){a.x, y, a.z}; }
static inline Point p2_add(Point a, Point b) { return (Point){a.x + b.x, a.z + b.z}; }
static inline Point p2_sub(Point a, Point b) { return (Point){a.x - b.x, a.z - b.z}; }
static inline Point p2_scale(Point a, double s) { return (Point){a.x * s, a.z * s}; }
static inline Point p2_along(Point a, Point b, double s) { return p2_add(a, p2_scale(b, s)); }
static inline Point p2_lerp(Point a, Point b, double t) { return p2_along(a, p2_sub(b, a), t); }
static inline Point p2_left(Point a) { return (Point){-a.z, a.x}; }
static inline double p2_dot(Point a, Point b) { return a.x * b.x + a.z * b.z; }
static inline double p2_cross(Point a, Point b) { return a.x * b.z - a.z * b.x; }
static inline double p2_length(Point a) { return sqrt(p2_dot(a, a)); }
static inline double p2_distance(Point a, Point b) { return p2_length(p2_sub(a, b)); }
static inline bool p2_equal(Point a, Point b) { return a.x == b.x && a.z == b.z; }

/// Within a factor of 1.5 of the length, for scaling a tolerance without a square root.
static inline double p2_size(Point a) { return fabs(a.x) + fabs(a.z); }

/// Zero stays zero.
static inline Point p2_unit(Point a) {
  double length = p2_length(a);
  return length > 0 ? p2_scale(a, 1 / length) : a;
}

/// The orientation test. Twice the area of a triangle: positive when `c` is left of ab.
static inline double p2_turn(Point a, Point b, Point c) {
  return p2_cross(p2_sub(b, a), p2_sub(c, a));
}

/// How far along ab the projection of `point` is: 0 at a, 1 at b.
static inline double p2_fraction_along(Point point, Point a, Point b) {
  Point ab = p2_sub(b, a);
  double length2 = p2_dot(ab, ab);
  return length2 > 0 ? p2_dot(p2_sub(point, a), ab) / length2 : 0;
}

static inline Point p2_on_segment(Point point, Point a, Point b) {
  double fraction = p2_fraction_along(point, a, b);
  if (fraction <= 0) return a;
  if (fraction >= 1) return b;
  return p2_lerp(a, b, fraction);
}

/// Narrows [*first, *last] to where a value that goes from `from` at 0 to `to` at 1 is not
/// negative. False once nothing is left.
static inline bool clip_to_positive(double from, double to, double *first, double *last) {
  if (from < 0 && to < 0) return false;
  if (from < 0) *first = max_d(*first, from / (from - to));
  if (to < 0) *last = min_d(*last, from / (from - to));
  return *first <= *last;
}
