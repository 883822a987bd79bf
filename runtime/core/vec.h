// Vectors and boxes on cglm's types. The simulation needs one fixed order of operations, and
// cglm's depends on the instruction set, so the arithmetic is spelled out here.
#pragma once

#include "core/maths.h"

#include <cglm/types-struct.h>

/// Metres. Scripts and files may not place anything further out: floats are 6 cm apart here.
#define MAX_COORDINATE 1e6f

static inline vec3s v3(float x, float y, float z) { return (vec3s){{x, y, z}}; }
static inline vec3s v3_all(float x) { return v3(x, x, x); }
static inline vec3s v3_add(vec3s a, vec3s b) { return v3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline vec3s v3_sub(vec3s a, vec3s b) { return v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline vec3s v3_mul(vec3s a, vec3s b) { return v3(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline vec3s v3_scale(vec3s a, float s) { return v3(a.x * s, a.y * s, a.z * s); }
static inline vec3s v3_divide(vec3s a, float s) { return v3(a.x / s, a.y / s, a.z / s); }
static inline vec3s v3_negate(vec3s a) { return v3(0 - a.x, 0 - a.y, 0 - a.z); } // never -0
static inline vec3s v3_abs(vec3s a) { return v3(fabsf(a.x), fabsf(a.y), fabsf(a.z)); }
static inline float v3_dot(vec3s a, vec3s b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float v3_length2(vec3s a) { return v3_dot(a, a); }
static inline float v3_length(vec3s a) { return sqrtf(v3_dot(a, a)); }
static inline float v3_distance(vec3s a, vec3s b) { return v3_length(v3_sub(a, b)); }
static inline bool v3_equal(vec3s a, vec3s b) { return a.x == b.x && a.y == b.y && a.z == b.z; }
static inline float v3_largest(vec3s a) { return max_f(a.x, max_f(a.y, a.z)); }

/// a + b * s
static inline vec3s v3_along(vec3s a, vec3s b, float s) { return v3_add(a, v3_scale(b, s)); }
static inline vec3s v3_lerp(vec3s a, vec3s b, float t) { return v3_along(a, v3_sub(b, a), t); }

static inline vec3s v3_cross(vec3s a, vec3s b) {
  return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline vec3s v3_min(vec3s a, vec3s b) {
  return v3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}

static inline vec3s v3_max(vec3s a, vec3s b) {
  return v3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}

/// Zero stays zero.
static inline vec3s v3_normalize(vec3s a) {
  float length = v3_length(a);
  return length > 0 ? v3_divide(a, length) : v3_all(0);
}

/// What is left of `a` in the plane with this unit normal.
static inline vec3s v3_slide(vec3s a, vec3s normal) {
  return v3_along(a, normal, -v3_dot(a, normal));
}

/// Some unit vector at right angles to a vector that is not zero.
static inline vec3s v3_perpendicular(vec3s a) {
  return v3_normalize(fabsf(a.x) > fabsf(a.z) ? v3(-a.y, a.x, 0) : v3(0, -a.z, a.y));
}

/// False for NaN too.
static inline bool v3_within(vec3s a, float limit) {
  return fabsf(a.x) <= limit && fabsf(a.y) <= limit && fabsf(a.z) <= limit;
}

/// For the few places where floats would cancel to noise.
typedef struct {
  double x, y, z;
} Vec3d;

static inline Vec3d d3(vec3s a) { return (Vec3d){a.x, a.y, a.z}; }
static inline vec3s d3_round(Vec3d a) { return v3((float)a.x, (float)a.y, (float)a.z); }
static inline Vec3d d3_add(Vec3d a, Vec3d b) { return (Vec3d){a.x + b.x, a.y + b.y, a.z + b.z}; }
static inline Vec3d d3_sub(Vec3d a, Vec3d b) { return (Vec3d){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline Vec3d d3_scale(Vec3d a, double s) { return (Vec3d){a.x * s, a.y * s, a.z * s}; }
static inline Vec3d d3_along(Vec3d a, Vec3d b, double s) { return d3_add(a, d3_scale(b, s)); }
static inline double d3_dot(Vec3d a, Vec3d b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double d3_length(Vec3d a) { return sqrt(d3_dot(a, a)); }

static inline Vec3d d3_cross(Vec3d a, Vec3d b) {
  return (Vec3d){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// An axis-aligned box.
typedef struct {
  vec3s min, max;
} Box;

static inline Box box_empty(void) { return (Box){v3_all(1e30f), v3_all(-1e30f)}; }
static inline Box box_between(vec3s a, vec3s b) { return (Box){v3_min(a, b), v3_max(a, b)}; }
static inline Box box_union(Box a, Box b) {
  return (Box){v3_min(a.min, b.min), v3_max(a.max, b.max)};
}
static inline Box box_include(Box a, vec3s p) { return box_union(a, (Box){p, p}); }
static inline Box box_around(vec3s centre, vec3s half) {
  return (Box){v3_sub(centre, half), v3_add(centre, half)};
}
static inline Box box_shift(Box a, vec3s by) { return (Box){v3_add(a.min, by), v3_add(a.max, by)}; }
static inline vec3s box_centre(Box a) { return v3_scale(v3_add(a.min, a.max), 0.5f); }
static inline vec3s box_half(Box a) { return v3_scale(v3_sub(a.max, a.min), 0.5f); }

static inline Box box_grow(Box a, float by) {
  return (Box){v3_sub(a.min, v3_all(by)), v3_add(a.max, v3_all(by))};
}

/// Half of the surface area: the cost that both kinds of tree keep small.
static inline float box_area(Box a) {
  vec3s size = v3_sub(a.max, a.min);
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

static inline bool box_overlaps(Box a, Box b) {
  return a.min.x <= b.max.x && a.max.x >= b.min.x && a.min.y <= b.max.y && a.max.y >= b.min.y &&
         a.min.z <= b.max.z && a.max.z >= b.min.z;
}

static inline bool box_contains(Box a, Box b) {
  return a.min.x <= b.min.x && a.max.x >= b.max.x && a.min.y <= b.min.y && a.max.y >= b.max.y &&
         a.min.z <= b.min.z && a.max.z >= b.max.z;
}
