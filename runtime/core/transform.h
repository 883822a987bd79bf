// Rotations and affine transforms. Right-handed, -Z forward; Euler angles are YXZ, in radians.
#pragma once

#include "core/vec.h"

/// A 3x3 matrix, as its columns: where the three axes go.
typedef struct {
  vec3s x, y, z;
} Basis;

typedef struct {
  Basis basis;
  vec3s origin;
} Transform;

/// A transform in the form that can be edited and interpolated.
typedef struct {
  vec3s position;
  versors rotation;
  vec3s scale;
} Pose;

static inline versors quat(float x, float y, float z, float w) { return (versors){{x, y, z, w}}; }
static inline versors quat_identity(void) { return quat(0, 0, 0, 1); }
static inline versors quat_inverse(versors q) { return quat(0 - q.x, 0 - q.y, 0 - q.z, q.w); }

static inline float quat_dot(versors a, versors b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

/// Turns by `b`, then by `a`.

static inline versors quat_multiply(versors a, versors b) {
  return quat(
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

/// Zero becomes the identity.
versors quat_normalize(versors q);
versors quat_from_axis_angle(vec3s unit_axis, double angle);
versors quat_from_euler(vec3s angles);
vec3s quat_to_euler(versors q);

/// The shortest turn from one unit vector to another.
versors quat_between(vec3s from, vec3s to);

/// Points -Z along `forward`, with +Y as near to `up` as can be. Copes with the two in line.
versors quat_looking(vec3s forward, vec3s up);

/// Goes the short way round.
versors quat_slerp(versors a, versors b, float t);

static inline vec3s quat_rotate(versors q, vec3s v) {
  vec3s axis = v3(q.x, q.y, q.z);
  vec3s twice = v3_scale(v3_cross(axis, v), 2);
  return v3_add(v3_along(v, twice, q.w), v3_cross(axis, twice));
}

static inline Basis basis_identity(void) { return (Basis){v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1)}; }

static inline vec3s basis_apply(const Basis *m, vec3s v) {
  return v3_along(v3_along(v3_scale(m->x, v.x), m->y, v.y), m->z, v.z);
}

/// The inverse of `basis_apply` for a pure rotation.
static inline vec3s basis_apply_transposed(const Basis *m, vec3s v) {
  return v3(v3_dot(m->x, v), v3_dot(m->y, v), v3_dot(m->z, v));
}

static inline Basis basis_multiply(const Basis *a, const Basis *b) {
  return (Basis){basis_apply(a, b->x), basis_apply(a, b->y), basis_apply(a, b->z)};
}

static inline Basis basis_transpose(const Basis *m) {
  return (Basis){v3(m->x.x, m->y.x, m->z.x), v3(m->x.y, m->y.y, m->z.y),
                 v3(m->x.z, m->y.z, m->z.z)};
}

static inline Basis basis_scale(const Basis *m, vec3s by) {
  return (Basis){v3_scale(m->x, by.x), v3_scale(m->y, by.y), v3_scale(m->z, by.z)};
}

static inline float basis_determinant(const Basis *m) { return v3_dot(m->x, v3_cross(m->y, m->z)); }

static inline bool basis_equal(const Basis *a, const Basis *b) {
  return v3_equal(a->x, b->x) && v3_equal(a->y, b->y) && v3_equal(a->z, b->z);
}

/// The half sizes of the box around a transformed box.
static inline vec3s basis_extent(const Basis *m, vec3s half) {
  Basis sizes = {v3_abs(m->x), v3_abs(m->y), v3_abs(m->z)};
  return basis_apply(&sizes, half);
}

static inline Basis basis_from_quat(versors q) {
  // Dividing by the length in doubles makes quarter turns exact, so turned floors stay level.
  double x = q.x;
  double y = q.y;
  double z = q.z;
  double w = q.w;
  double s = 2 / (x * x + y * y + z * z + w * w);
  return (Basis){
      d3_round((Vec3d){1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)}),
      d3_round((Vec3d){s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)}),
      d3_round((Vec3d){s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)})};
}

/// All zeros for a basis that flattens space.
Basis basis_inverse(const Basis *m);

/// Drops any shear. A mirror comes out as a negative x scale.
void basis_decompose(const Basis *m, versors *rotation, vec3s *scale);
versors basis_rotation(const Basis *m);

static inline Transform transform_at(vec3s origin) { return (Transform){basis_identity(), origin}; }
static inline Pose pose_identity(void) { return (Pose){v3_all(0), quat_identity(), v3_all(1)}; }

static inline vec3s transform_apply(const Transform *t, vec3s point) {
  return v3_add(basis_apply(&t->basis, point), t->origin);
}

static inline Vec3d transform_apply_exactly(const Transform *t, Vec3d point) {
  Vec3d sum = d3_along(d3(t->origin), d3(t->basis.x), point.x);
  return d3_along(d3_along(sum, d3(t->basis.y), point.y), d3(t->basis.z), point.z);
}

/// The point that `t` takes to `point`.
Vec3d transform_undo(const Transform *t, Vec3d point);

/// Where a point ends up that is fixed to something that goes from one pose to another.
static inline Vec3d transform_carry(const Transform *from, const Transform *to, Vec3d point) {
  return transform_apply_exactly(to, transform_undo(from, point));
}

static inline Transform transform_multiply(const Transform *a, const Transform *b) {
  return (Transform){basis_multiply(&a->basis, &b->basis), transform_apply(a, b->origin)};
}

/// What takes something that is fixed to one pose to where it is with the other.
static inline Transform transform_between(const Transform *from, const Transform *to) {
  Basis undo = basis_inverse(&from->basis);
  return (Transform){basis_multiply(&to->basis, &undo),
                     d3_round(transform_carry(from, to, d3(v3_all(0))))};
}

static inline Box transform_box(const Transform *t, Box box) {
  return box_around(transform_apply(t, box_centre(box)), basis_extent(&t->basis, box_half(box)));
}

Transform transform_from_pose(const Pose *pose);

/// Part of the way from one to the other, turning the short way. It has the second's scale.
Transform transform_blend(const Transform *from, const Transform *to, float share);

/// The axis of the shortest turn from one to the other, times its angle.
vec3s basis_turn_to(const Basis *from, const Basis *to);

static inline Transform transform_without_scale(const Transform *transform) {
  return (Transform){basis_from_quat(basis_rotation(&transform->basis)), transform->origin};
}
