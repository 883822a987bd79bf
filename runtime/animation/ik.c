#include "animation/ik.h"

static Transform place_of(const Skeleton *skeleton, int bone) {
  return bone < 0 ? transform_at(v3_all(0)) : bone_matrix_transform(&skeleton->matrices[bone]);
}

/// About its own origin, by a turn in the model's space.
static void turn_bone(Skeleton *skeleton, int bone, versors turn) {
  Transform parent = place_of(skeleton, skeleton->parents[bone]);
  versors into_model = basis_rotation(&parent.basis);
  versors own = quat_multiply(quat_inverse(into_model), quat_multiply(turn, into_model));
  if (basis_determinant(&parent.basis) < 0)
    own = quat(own.x, -own.y, -own.z, own.w); // it mirrors X
  Pose pose = pose_get_bone(skeleton->pose, bone);
  pose.rotation = quat_normalize(quat_multiply(own, pose.rotation));
  pose_put_bone(skeleton->pose, bone, &pose);
}

static versors turn_between(vec3s from, vec3s to) {
  if (v3_length2(from) == 0 || v3_length2(to) == 0) return quat_identity();
  return quat_between(v3_normalize(from), v3_normalize(to));
}

static void offset_bone(Skeleton *skeleton, int bone, vec3s offset) {
  Transform parent = place_of(skeleton, skeleton->parents[bone]);
  Basis into_parent = basis_inverse(&parent.basis);
  Pose pose = pose_get_bone(skeleton->pose, bone);
  pose.position = v3_add(pose.position, basis_apply(&into_parent, offset));
  pose_put_bone(skeleton->pose, bone, &pose);
}

/// A bone faces the way that is +Z in the file's own pose, whatever its axes.
static void look_at(Skeleton *skeleton, const BoneGoal *goal, vec3s target, float weight) {
  Basis from_rest = basis_inverse(&skeleton->level->nodes.items[goal->bone].global.basis);
  Transform place = place_of(skeleton, goal->bone);
  vec3s facing = basis_apply(&place.basis, from_rest.z);
  versors whole = turn_between(facing, v3_sub(target, place.origin));
  vec3s axis = v3(whole.x, whole.y, whole.z);
  double angle = min_d(2 * maths_atan2(v3_length(axis), whole.w), goal->max_angle);
  turn_bone(skeleton, goal->bone, quat_from_axis_angle(v3_normalize(axis), angle * weight));
}

/// The direction, square to `way`, that the middle joint sticks out in.
static vec3s find_bend(vec3s upper, vec3s limb, vec3s way, vec3s pole) {
  vec3s posed = v3_slide(upper, v3_normalize(limb));
  if (v3_length2(posed) < 1e-8f * v3_length2(upper)) posed = v3(0, 0, 1); // straight, so as a knee
  posed = v3_normalize(quat_rotate(turn_between(limb, way), posed));
  vec3s bend = v3_slide(v3_add(v3_scale(posed, max_f(1 - v3_length(pole), 1e-3f)), pole), way);
  return v3_length2(bend) > 1e-12f ? v3_normalize(bend) : v3_perpendicular(way);
}

/// By the law of cosines. The tip keeps the rotation that it had, as a foot should.
static void bend_two_bones(Skeleton *skeleton, const BoneGoal *goal, vec3s target, float weight) {
  vec3s root = place_of(skeleton, goal->upper).origin;
  vec3s middle = place_of(skeleton, goal->lower).origin;
  vec3s tip = place_of(skeleton, goal->bone).origin;
  vec3s upper = v3_sub(middle, root);
  vec3s lower = v3_sub(tip, middle);
  vec3s wanted = v3_sub(v3_lerp(tip, target, weight), root);
  float upper_length = v3_length(upper);
  float lower_length = v3_length(lower);
  float reach =
      clamp_f(v3_length(wanted), fabsf(upper_length - lower_length), upper_length + lower_length);
  if (!(reach > 0) || v3_length2(wanted) == 0) return;
  vec3s way = v3_normalize(wanted);
  float along =
      (reach * reach + upper_length * upper_length - lower_length * lower_length) / (2 * reach);
  float aside = sqrtf(max_f(upper_length * upper_length - along * along, 0));
  vec3s bend = find_bend(upper, v3_sub(tip, root), way, v3_scale(goal->pole, weight));
  vec3s new_upper = v3_along(v3_scale(way, along), bend, aside);
  vec3s new_lower = v3_sub(v3_scale(way, reach), new_upper);
  versors first = turn_between(upper, new_upper);
  versors second =
      turn_between(lower, quat_rotate(quat_inverse(first), new_lower)); // before the first
  turn_bone(skeleton, goal->upper, first);
  turn_bone(skeleton, goal->lower, second);
  turn_bone(skeleton, goal->bone, quat_inverse(quat_multiply(first, second)));
}

void ik_apply(Skeleton *skeleton, const BoneGoal *goal, float lag) {
  vec3s target = v3_lerp(goal->target, goal->previous_target, lag);
  float weight = goal->weight + (goal->previous_weight - goal->weight) * lag;
  if (weight == 0) return;
  if (goal->kind == GOAL_OFFSET) offset_bone(skeleton, goal->bone, target);
  else if (goal->kind == GOAL_LOOK_AT) look_at(skeleton, goal, target, weight);
  else bend_two_bones(skeleton, goal, target, weight);
  pose_to_model(skeleton->pose, skeleton->parents, skeleton->bone_count, skeleton->matrices);
}
