#include "animation/pose.h"

Pose pose_get_bone(const Float4 *pose, int bone) {
  float n[GROUP_VECTORS];
  for (size_t i = 0; i < GROUP_VECTORS; i++) n[i] = pose_get(pose, pose_place(bone, i));
  return (Pose){v3(n[0], n[1], n[2]), quat(n[3], n[4], n[5], n[6]), v3(n[7], n[8], n[9])};
}

void pose_put_bone(Float4 *pose, int bone, const Pose *value) {
  for (size_t i = 0; i < 3; i++) {
    pose_put(pose, pose_place(bone, AT_TRANSLATION + i), value->position.raw[i]);
    pose_put(pose, pose_place(bone, AT_SCALE + i), value->scale.raw[i]);
  }
  for (size_t i = 0; i < 4; i++)
    pose_put(pose, pose_place(bone, AT_ROTATION + i), value->rotation.raw[i]);
}

ALWAYS_INLINE Float4 q4_dot(Quatx4 a, Quatx4 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
ALWAYS_INLINE Quatx4 q4_scale(Quatx4 q, Float4 s) {
  return (Quatx4){q.x * s, q.y * s, q.z * s, q.w * s};
}

/// `a` and so much of `b` or of its negative, whichever is nearer to `a`.
ALWAYS_INLINE Quatx4 q4_toward(Quatx4 a, Quatx4 b, Float4 weight) {
  b = q4_scale(b, f4_select(q4_dot(a, b) < f4(0), -weight, weight));
  return (Quatx4){a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}

ALWAYS_INLINE Quatx4 q4_normalize(Quatx4 q) {
  return q4_scale(q, f4(1) / f4_sqrt(f4_max(q4_dot(q, q), f4(1e-30f))));
}

ALWAYS_INLINE Quatx4 q4_nlerp(Quatx4 a, Quatx4 b, Float4 share) {
  return q4_normalize(q4_toward(q4_scale(a, f4(1) - share), b, share));
}

ALWAYS_INLINE Quatx4 q4_multiply(Quatx4 a, Quatx4 b) {
  return (Quatx4){
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static size_t first_morph(PoseSize size) { return size.groups * GROUP_VECTORS; }

void pose_accumulate(PoseSize size, Float4 *sum, const Float4 *pose, float weight) {
  BoneGroup *to = (BoneGroup *)sum;
  const BoneGroup *from = (const BoneGroup *)pose;
  Float4 weights = f4(weight);
  for (size_t i = 0; i < size.groups; i++) {
    to[i].translation = x4_add(to[i].translation, x4_scale(from[i].translation, weights));
    to[i].rotation = q4_toward(to[i].rotation, from[i].rotation, weights);
    to[i].scale = x4_add(to[i].scale, x4_scale(from[i].scale, weights));
  }
  for (size_t i = first_morph(size); i < size.vectors; i++) sum[i] += pose[i] * weights;
}

void pose_normalize(PoseSize size, Float4 *sum, float total) {
  BoneGroup *groups = (BoneGroup *)sum;
  Float4 factor = f4(1 / total);
  for (size_t i = 0; i < size.groups; i++) {
    groups[i].translation = x4_scale(groups[i].translation, factor);
    groups[i].rotation = q4_normalize(groups[i].rotation);
    groups[i].scale = x4_scale(groups[i].scale, factor);
  }
  for (size_t i = first_morph(size); i < size.vectors; i++) sum[i] *= factor;
}

void pose_subtract(PoseSize size, Float4 *pose, const Float4 *reference) {
  BoneGroup *to = (BoneGroup *)pose;
  const BoneGroup *from = (const BoneGroup *)reference;
  for (size_t i = 0; i < size.groups; i++) {
    Quatx4 turn = from[i].rotation;
    to[i].translation = x4_sub(to[i].translation, from[i].translation);
    to[i].rotation = q4_multiply((Quatx4){-turn.x, -turn.y, -turn.z, turn.w}, to[i].rotation);
    to[i].scale = x4_sub(to[i].scale, from[i].scale);
  }
  for (size_t i = first_morph(size); i < size.vectors; i++) pose[i] -= reference[i];
}

void pose_mix(PoseSize size, Float4 *pose, const Float4 *other, const Float4 *shares) {
  BoneGroup *to = (BoneGroup *)pose;
  const BoneGroup *from = (const BoneGroup *)other;
  for (size_t i = 0; i < size.groups; i++, shares++) {
    to[i].translation = x4_add(to[i].translation,
                               x4_scale(x4_sub(from[i].translation, to[i].translation), *shares));
    to[i].rotation = q4_nlerp(to[i].rotation, from[i].rotation, *shares);
    to[i].scale = x4_add(to[i].scale, x4_scale(x4_sub(from[i].scale, to[i].scale), *shares));
  }
  for (size_t i = first_morph(size); i < size.vectors; i++, shares++)
    pose[i] += (other[i] - pose[i]) * *shares;
}

void pose_add(PoseSize size, Float4 *pose, const Float4 *difference, const Float4 *shares) {
  BoneGroup *to = (BoneGroup *)pose;
  const BoneGroup *by = (const BoneGroup *)difference;
  Quatx4 identity = {f4(0), f4(0), f4(0), f4(1)};
  for (size_t i = 0; i < size.groups; i++, shares++) {
    to[i].translation = x4_add(to[i].translation, x4_scale(by[i].translation, *shares));
    to[i].rotation = q4_multiply(to[i].rotation, q4_nlerp(identity, by[i].rotation, *shares));
    to[i].scale = x4_add(to[i].scale, x4_scale(by[i].scale, *shares));
  }
  for (size_t i = first_morph(size); i < size.vectors; i++, shares++)
    pose[i] += difference[i] * *shares;
}

/// Gives each of four matrices its own vector as that column.
ALWAYS_INLINE void spread(Vec3x4 vectors, BoneMatrix matrices[4], int column) {
  Float4 zero = f4(0);
  Float4 xy_low = __builtin_shufflevector(vectors.x, vectors.y, 0, 4, 1, 5);
  Float4 xy_high = __builtin_shufflevector(vectors.x, vectors.y, 2, 6, 3, 7);
  Float4 z_low = __builtin_shufflevector(vectors.z, zero, 0, 4, 1, 5);
  Float4 z_high = __builtin_shufflevector(vectors.z, zero, 2, 6, 3, 7);
  matrices[0].columns[column] = __builtin_shufflevector(xy_low, z_low, 0, 1, 4, 5);
  matrices[1].columns[column] = __builtin_shufflevector(xy_low, z_low, 2, 3, 6, 7);
  matrices[2].columns[column] = __builtin_shufflevector(xy_high, z_high, 0, 1, 4, 5);
  matrices[3].columns[column] = __builtin_shufflevector(xy_high, z_high, 2, 3, 6, 7);
}

static void make_local_matrices(const BoneGroup *group, BoneMatrix matrices[4]) {
  Quatx4 q = group->rotation;
  Quatx4 twice = q4_scale(q, f4(2));
  Float4 one = f4(1);
  Vec3x4 x = x4(one - (q.y * twice.y + q.z * twice.z), q.x * twice.y + q.w * twice.z,
                q.x * twice.z - q.w * twice.y);
  Vec3x4 y = x4(q.x * twice.y - q.w * twice.z, one - (q.x * twice.x + q.z * twice.z),
                q.y * twice.z + q.w * twice.x);
  Vec3x4 z = x4(q.x * twice.z + q.w * twice.y, q.y * twice.z - q.w * twice.x,
                one - (q.x * twice.x + q.y * twice.y));
  spread(x4_scale(x, group->scale.x), matrices, 0);
  spread(x4_scale(y, group->scale.y), matrices, 1);
  spread(x4_scale(z, group->scale.z), matrices, 2);
  spread(group->translation, matrices, 3);
}

ALWAYS_INLINE Float4 turn_by(const BoneMatrix *matrix, Float4 vector) {
  return matrix->columns[0] * f4(vector[0]) + matrix->columns[1] * f4(vector[1]) +
         matrix->columns[2] * f4(vector[2]);
}

void pose_to_model(const Float4 *pose, const int *parents, int bone_count, BoneMatrix *matrices) {
  const BoneGroup *groups = (const BoneGroup *)pose;
  for (int bone = 0; bone < bone_count; bone += 4)
    make_local_matrices(&groups[bone / 4], &matrices[bone]);
  for (int bone = 0; bone < bone_count; bone++) {
    if (parents[bone] < 0) continue;
    BoneMatrix parent = matrices[parents[bone]];
    Float4 *columns = matrices[bone].columns;
    columns[0] = turn_by(&parent, columns[0]);
    columns[1] = turn_by(&parent, columns[1]);
    columns[2] = turn_by(&parent, columns[2]);
    columns[3] = turn_by(&parent, columns[3]) + parent.columns[3];
  }
}
