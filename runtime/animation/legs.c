#include "animation/legs.h"

static const Transform *rest_of(const Skeleton *skeleton, int bone) {
  return &skeleton->level->nodes.items[bone].global;
}

/// Around the vertices of a part that the bones from `first` up to `end` move.
static Box skinned_bounds(const Skeleton *skeleton, const LevelNode *part, int first, int end) {
  Box bounds = box_empty();
  for (size_t i = 0; i < part->drawn->joint_bounds.count; i++) {
    const SkinJoint *joint = &part->skin->items[i];
    Box moved = part->drawn->joint_bounds.items[i];
    if (joint->bone < first || joint->bone >= end || moved.min.x > moved.max.x) continue;
    Transform place = transform_multiply(rest_of(skeleton, joint->bone), &joint->inverse_bind);
    bounds = box_union(bounds, transform_box(&place, moved));
  }
  return bounds;
}

static Box bounds_under(const Skeleton *skeleton, int first, int end) {
  Box skinned = box_empty();
  Box stiff = box_empty();
  for (int bone = 0; bone < skeleton->bone_count; bone++) {
    const LevelNode *part = &skeleton->level->nodes.items[bone];
    if (!part->drawn) continue;
    if (part->skin) skinned = box_union(skinned, skinned_bounds(skeleton, part, first, end));
    else if (bone >= first && bone < end && part->drawn->triangles.indices.count)
      stiff = box_union(stiff, transform_box(&part->global, part->drawn->triangles.bounds));
  }
  return skinned.min.x <= skinned.max.x ? skinned : stiff;
}

Box skeleton_rest_bounds(const Skeleton *skeleton) {
  return bounds_under(skeleton, 0, skeleton->bone_count);
}

/// Its heel and its tip are those of the meshes, as far as that is plausible.
static void measure_sole(Leg *leg, const Legs *legs, const Skeleton *skeleton, int toes) {
  vec3s ankle = rest_of(skeleton, leg->foot)->origin;
  float usual = 0.08f * legs->height; // from an ankle to the ball of the foot
  float heel = -0.4f * usual;
  float tip = 1.4f * usual;
  Box bounds = bounds_under(skeleton, leg->foot, skeleton->bones[leg->foot].end);
  if (bounds.min.x <= bounds.max.x) {
    float middle = v3_dot(v3_sub(box_centre(bounds), ankle), legs->forward);
    float half = v3_dot(box_half(bounds), v3_abs(legs->forward));
    heel = clamp_f(middle - half, -usual, -0.1f * usual);
    tip = clamp_f(middle + half, 0.3f * usual, 1.5f * usual);
  }
  float ball = 0.65f * tip;
  if (toes >= 0) ball = v3_dot(v3_sub(rest_of(skeleton, toes)->origin, ankle), legs->forward);
  float ahead[SOLE_POINTS] = {heel, 0, ball, max_f(tip, ball + 0.1f * usual)};
  for (int i = 0; i < SOLE_POINTS; i++)
    leg->sole[i] = v3_along(v3(0, legs->floor - ankle.y, 0), legs->forward, ahead[i]);
}

static Leg measure_leg(const Legs *legs, const Skeleton *skeleton, const LegBones *bones) {
  bool has_knee = bones->lower >= 0 && bones->foot >= 0;
  Leg leg = {.upper = bones->upper,
             .lower = has_knee ? bones->lower : -1,
             .foot = has_knee ? bones->foot : bones->upper};
  measure_sole(&leg, legs, skeleton, has_knee ? bones->toes : -1);
  if (!has_knee) return leg;
  vec3s knee = rest_of(skeleton, leg.lower)->origin;
  leg.length = v3_distance(rest_of(skeleton, leg.upper)->origin, knee) +
               v3_distance(knee, rest_of(skeleton, leg.foot)->origin);
  return leg;
}

bool legs_measure(Legs *legs, const Skeleton *skeleton, int hips, const LegBones bones[2]) {
  vec3s left = rest_of(skeleton, bones[0].upper)->origin;
  vec3s right = rest_of(skeleton, bones[1].upper)->origin;
  Box bounds = skeleton_rest_bounds(skeleton);
  if (bounds.min.x > bounds.max.x) bounds = (Box){v3_all(0), v3(0, 2 * left.y, 0)};
  *legs = (Legs){.hips = hips,
                 .forward = v3_normalize(v3_cross(v3_sub(left, right), v3(0, 1, 0))),
                 .floor = bounds.min.y,
                 .height = bounds.max.y - bounds.min.y,
                 .hip_height = left.y - bounds.min.y};
  if (!(legs->hip_height > 1e-6f && legs->height > 1e-6f) || v3_length2(legs->forward) == 0)
    return false;
  for (int i = 0; i < 2; i++) legs->legs[i] = measure_leg(legs, skeleton, &bones[i]);
  return true;
}

FootPose leg_get_foot(const Leg *leg, const Skeleton *skeleton) {
  Transform posed = bone_matrix_transform(&skeleton->matrices[leg->foot]);
  versors rest = basis_rotation(&rest_of(skeleton, leg->foot)->basis);
  return (FootPose){posed.origin, quat_multiply(basis_rotation(&posed.basis), quat_inverse(rest))};
}

/// By its side, which stays level however far its toes point down.
float foot_yaw(const Legs *legs, const FootPose *foot) {
  vec3s left = v3_cross(v3(0, 1, 0), legs->forward);
  vec3s turned = quat_rotate(foot->turn, left);
  return (float)maths_atan2(-v3_dot(turned, legs->forward), v3_dot(turned, left));
}
