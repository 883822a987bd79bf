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

static bool hangs_from_limb(const Skeleton *skeleton, const BoneGoal *goal) {
  return goal->bone > goal->lower && goal->bone < skeleton->bones[goal->lower].end;
}

/// Where the lower bone ends. Some rigs hang their feet from the root, and then that is where the
/// foot is at rest.
static vec3s find_tip(const Skeleton *skeleton, const BoneGoal *goal) {
  if (hangs_from_limb(skeleton, goal)) return place_of(skeleton, goal->bone).origin;
  const LevelNode *rests = skeleton->level->nodes.items;
  Transform lower = place_of(skeleton, goal->lower);
  return d3_round(
      transform_carry(&rests[goal->lower].global, &lower, d3(rests[goal->bone].global.origin)));
}

/// By the law of cosines. The tip keeps the rotation that it had, as a foot should.
static void bend_two_bones(Skeleton *skeleton, const BoneGoal *goal, vec3s target, float weight) {
  vec3s root = place_of(skeleton, goal->upper).origin;
  vec3s middle = place_of(skeleton, goal->lower).origin;
  vec3s tip = find_tip(skeleton, goal);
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
  if (hangs_from_limb(skeleton, goal)) {
    turn_bone(skeleton, goal->bone, quat_inverse(quat_multiply(first, second)));
    return;
  }
  vec3s missing = v3_sub(v3_along(root, way, reach), place_of(skeleton, goal->bone).origin);
  offset_bone(skeleton, goal->bone, v3_scale(missing, weight));
}

/// Gives it that turn from its rest. This comes before its leg bends, which keeps it.
static void turn_foot(Skeleton *skeleton, const BoneGoal *goal, float lag) {
  Transform posed = place_of(skeleton, goal->bone);
  versors rest = basis_rotation(&skeleton->level->nodes.items[goal->bone].global.basis);
  versors wanted = quat_multiply(quat_slerp(goal->turn, goal->previous_turn, lag), rest);
  turn_bone(skeleton, goal->bone,
            quat_multiply(wanted, quat_inverse(basis_rotation(&posed.basis))));
}

static void place_bones(Skeleton *skeleton) {
  pose_to_model(skeleton->pose, skeleton->parents, skeleton->bone_count, skeleton->matrices);
}

/// A short leg cannot fold as tightly as a high step asks, and then its shin gives.
static void pin_foot(Skeleton *skeleton, const BoneGoal *goal, vec3s target) {
  vec3s missing = v3_sub(target, place_of(skeleton, goal->bone).origin);
  float span =
      v3_distance(place_of(skeleton, goal->upper).origin, place_of(skeleton, goal->lower).origin);
  if (v3_length(missing) < 1e-3f * span || v3_length(missing) > span / 2) return;
  offset_bone(skeleton, goal->bone, missing);
  place_bones(skeleton);
}

void ik_apply(Skeleton *skeleton, const BoneGoal *goal, float lag) {
  vec3s target = v3_lerp(goal->target, goal->previous_target, lag);
  float weight = goal->weight + (goal->previous_weight - goal->weight) * lag;
  if (weight == 0) return;
  if (goal->kind == GOAL_FOOT) turn_foot(skeleton, goal, lag);
  if (goal->kind == GOAL_HIPS) target = v3_sub(target, place_of(skeleton, goal->bone).origin);
  if (goal->kind <= GOAL_HIPS) offset_bone(skeleton, goal->bone, target);
  else if (goal->kind == GOAL_LOOK_AT) look_at(skeleton, goal, target, weight);
  else bend_two_bones(skeleton, goal, target, weight);
  place_bones(skeleton);
  if (goal->kind == GOAL_FOOT) pin_foot(skeleton, goal, target);
}
