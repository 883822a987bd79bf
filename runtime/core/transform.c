#include "core/transform.h"

versors quat_normalize(versors q) {
  float length = sqrtf(quat_dot(q, q));
  if (!(length > 0 && isfinite(length))) return quat_identity();
  return quat(q.x / length, q.y / length, q.z / length, q.w / length);
}

versors quat_from_axis_angle(vec3s unit_axis, double angle) {
  vec3s part = v3_scale(unit_axis, (float)maths_sin(angle / 2));
  return quat(part.x, part.y, part.z, (float)maths_cos(angle / 2));
}

versors quat_from_euler(vec3s angles) {
  versors yaw = quat_from_axis_angle(v3(0, 1, 0), angles.y);
  versors pitch = quat_from_axis_angle(v3(1, 0, 0), angles.x);
  return quat_multiply(quat_multiply(yaw, pitch), quat_from_axis_angle(v3(0, 0, 1), angles.z));
}

vec3s quat_to_euler(versors q) {
  Basis m = basis_from_quat(q);
  float level = sqrtf(m.z.x * m.z.x + m.z.z * m.z.z);
  float pitch = (float)maths_atan2(0 - m.z.y, level);
  if (level < 1e-4f) return v3(pitch, (float)maths_atan2(0 - m.x.z, m.x.x), 0); // gimbal lock
  return v3(pitch, (float)maths_atan2(m.z.x, m.z.z), (float)maths_atan2(m.x.y, m.y.y));
}

versors quat_between(vec3s from, vec3s to) {
  vec3s middle = v3_add(from, to);
  middle = v3_length2(middle) > 1e-10f ? v3_normalize(middle) : v3_perpendicular(from);
  vec3s axis = v3_cross(from, middle);
  return quat_normalize(quat(axis.x, axis.y, axis.z, v3_dot(from, middle)));
}

/// For an orthonormal, right-handed basis. Builds on the largest component, for precision.
static versors quat_from_axes(vec3s x, vec3s y, vec3s z) {
  if (x.x + y.y + z.z > 0)
    return quat_normalize(quat(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z));
  if (x.x >= y.y && x.x >= z.z)
    return quat_normalize(quat(1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y));
  if (y.y >= z.z) return quat_normalize(quat(x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z));
  return quat_normalize(quat(z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x));
}

versors quat_looking(vec3s forward, vec3s up) {
  vec3s back = v3_negate(v3_normalize(forward));
  if (v3_length2(back) == 0) return quat_identity();
  vec3s right = v3_cross(v3_normalize(up), back);
  if (v3_length2(right) < 1e-10f) right = fabsf(back.x) < 0.9f ? v3(1, 0, 0) : v3(0, 0, -1);
  right = v3_normalize(v3_slide(right, back));
  return quat_from_axes(right, v3_cross(back, right), back);
}

versors quat_slerp(versors a, versors b, float t) {
  double cosine = quat_dot(a, b);
  double from = 1 - (double)t;
  double to = t;
  if (fabs(cosine) < 0.99999) {
    double angle = maths_acos(fabs(cosine));
    from = maths_sin(from * angle);
    to = maths_sin(to * angle);
  }
  float p = (float)from;
  float q = (float)(cosine < 0 ? -to : to);
  return quat_normalize(
      quat(a.x * p + b.x * q, a.y * p + b.y * q, a.z * p + b.z * q, a.w * p + b.w * q));
}

Basis basis_inverse(const Basis *m) {
  float determinant = basis_determinant(m);
  if (!(fabsf(determinant) > 1e-24f)) return (Basis){0};
  Basis rows = {v3_divide(v3_cross(m->y, m->z), determinant),
                v3_divide(v3_cross(m->z, m->x), determinant),
                v3_divide(v3_cross(m->x, m->y), determinant)};
  return basis_transpose(&rows);
}

void basis_decompose(const Basis *m, versors *rotation, vec3s *scale) {
  float handed = basis_determinant(m) < 0 ? -1 : 1;
  *scale = v3(handed * v3_length(m->x), v3_length(m->y), v3_length(m->z));
  *rotation = basis_rotation(m);
}

versors basis_rotation(const Basis *m) {
  vec3s back = v3_length2(m->z) > 0 ? m->z : v3_cross(m->x, m->y);
  return quat_looking(v3_negate(back), v3_length2(m->y) > 0 ? m->y : v3_cross(back, m->x));
}

Vec3d transform_undo(const Transform *t, Vec3d point) {
  Vec3d x = d3(t->basis.x);
  Vec3d y = d3(t->basis.y);
  Vec3d z = d3(t->basis.z);
  Vec3d offset = d3_sub(point, d3(t->origin));
  Vec3d yz = d3_cross(y, z);
  double determinant = d3_dot(x, yz);
  if (!(fabs(determinant) > 1e-24)) return (Vec3d){0};
  return (Vec3d){d3_dot(yz, offset) / determinant, d3_dot(d3_cross(z, x), offset) / determinant,
                 d3_dot(d3_cross(x, y), offset) / determinant};
}

Transform transform_from_pose(const Pose *pose) {
  Basis rotation = basis_from_quat(pose->rotation);
  return (Transform){basis_scale(&rotation, pose->scale), pose->position};
}

Transform transform_blend(const Transform *from, const Transform *to, float share) {
  versors rotation;
  vec3s scale;
  basis_decompose(&to->basis, &rotation, &scale);
  Basis axes = basis_from_quat(quat_slerp(basis_rotation(&from->basis), rotation, share));
  return (Transform){basis_scale(&axes, scale), v3_lerp(from->origin, to->origin, share)};
}

vec3s basis_turn_to(const Basis *from, const Basis *to) {
  versors turn = quat_multiply(basis_rotation(to), quat_inverse(basis_rotation(from)));
  vec3s axis = v3_scale(v3(turn.x, turn.y, turn.z), turn.w < 0 ? -1 : 1);
  return v3_scale(v3_normalize(axis), (float)(2 * maths_atan2(v3_length(axis), fabsf(turn.w))));
}
