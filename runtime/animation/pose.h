// A pose in its bones' own spaces, and the stages that work on one, four bones at a time.
//
// It is a list of Float4: a BoneGroup for each four bones, and then the morph weights.
#pragma once

#include "core/simd.h"

#include <stddef.h>

typedef struct {
  Float4 x, y, z, w;
} Quatx4;

typedef struct {
  Vec3x4 translation;
  Quatx4 rotation;
  Vec3x4 scale;
} BoneGroup;

enum {
  GROUP_VECTORS = sizeof(BoneGroup) / sizeof(Float4),
  AT_TRANSLATION = 0,
  AT_ROTATION = 3,
  AT_SCALE = 7
};

typedef struct {
  size_t groups, vectors; ///< the second counts the whole pose
} PoseSize;

/// A transform as its four columns, the last being the origin.
typedef struct {
  Float4 columns[4];
} BoneMatrix;

/// The place of one of a bone's ten numbers, counted in floats.
static inline size_t pose_place(int bone, size_t number) {
  return 4 * ((size_t)bone / 4 * GROUP_VECTORS + number) + (size_t)bone % 4;
}

static inline float pose_get(const Float4 *pose, size_t place) {
  return pose[place / 4][place % 4];
}
static inline void pose_put(Float4 *pose, size_t place, float value) {
  pose[place / 4][place % 4] = value;
}

Pose pose_get_bone(const Float4 *pose, int bone);
void pose_put_bone(Float4 *pose, int bone, const Pose *value);

/// Adds a weighted pose to a sum of them, with each rotation on the sum's side.
void pose_accumulate(PoseSize size, Float4 *sum, const Float4 *pose, float weight);

/// Makes a pose of a sum whose weights come to `total`.
void pose_normalize(PoseSize size, Float4 *sum, float total);

/// Leaves what `pose_add` would have to add to `reference` to give `pose`.
void pose_subtract(PoseSize size, Float4 *pose, const Float4 *reference);

// `shares` has a Float4 for each group, and then for each four morph weights.
void pose_mix(PoseSize size, Float4 *pose, const Float4 *other, const Float4 *shares);
void pose_add(PoseSize size, Float4 *pose, const Float4 *difference, const Float4 *shares);

/// Into the model's space. A parent is an earlier bone or -1. `matrices` has room for whole groups.
void pose_to_model(const Float4 *pose, const int *parents, int bone_count, BoneMatrix *matrices);

static inline Transform bone_matrix_transform(const BoneMatrix *matrix) {
  const Float4 *c = matrix->columns;
  return (Transform){
      {v3(c[0][0], c[0][1], c[0][2]), v3(c[1][0], c[1][1], c[1][2]), v3(c[2][0], c[2][1], c[2][2])},
      v3(c[3][0], c[3][1], c[3][2])};
}
