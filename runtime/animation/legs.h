// Which bones of a skeleton are its two legs, and the sizes that follow from its rest pose. All of
// it is in the model's space, and has no padding.
#pragma once

#include "animation/skeleton.h"

/// Points along the sole of a foot.
typedef enum { SOLE_HEEL, SOLE_ANKLE, SOLE_BALL, SOLE_TIP, SOLE_POINTS } SolePoint;

typedef struct {
  int32_t upper, lower;
  int32_t foot;            ///< the upper bone again, for a leg in one piece
  vec3s sole[SOLE_POINTS]; ///< from the foot's bone, at rest
  float length;            ///< from the hip to the ankle, when it is straight
} Leg;

typedef struct {
  Leg legs[2]; ///< the left and the right
  int32_t hips;
  vec3s forward;
  float floor;      ///< the height that it stands on at rest
  float height;     ///< from there to its top
  float hip_height; ///< the same for its hips
} Legs;

/// Each is -1 if it lacks one, but for the first.
typedef struct {
  int upper, lower, foot, toes;
} LegBones;

/// Around the meshes in the file's own pose. Where some are skinned only those count, so that a
/// weapon adds nothing. It is empty if there are none.
Box skeleton_rest_bounds(const Skeleton *skeleton);

/// False unless they stand side by side, above the bottom of its meshes.
bool legs_measure(Legs *legs, const Skeleton *skeleton, int hips, const LegBones bones[2]);

static inline bool legs_have_knees(const Legs *legs) {
  return legs->legs[0].lower >= 0 && legs->legs[1].lower >= 0;
}

/// A foot as the skeleton's `matrices` have it.
typedef struct {
  vec3s ankle;
  versors turn; ///< from its rest
} FootPose;

FootPose leg_get_foot(const Leg *leg, const Skeleton *skeleton);

static inline vec3s leg_get_hip(const Leg *leg, const Skeleton *skeleton) {
  return bone_matrix_transform(&skeleton->matrices[leg->upper]).origin;
}

/// The angle about +Y by which that foot has turned from its rest.
float foot_yaw(const Legs *legs, const FootPose *foot);
