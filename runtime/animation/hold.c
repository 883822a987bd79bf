#include "animation/hold.h"

#include <string.h>

void hold_begin(Mixer *mixer, Arena *arena, const Skeleton *skeleton) {
  Hold *hold = &mixer->hold;
  hold->pose.count = 0;
  hold->placed.count = 0;
  for (int bone = 0; bone < skeleton->bone_count; bone++)
    ARENA_PUSH(arena, &hold->pose, pose_get_bone(skeleton->pose, bone));
  hold->weight = 1;
  hold->previous_weight = 1;
  hold->fade_rate = 0;
}

void hold_advance(Hold *hold, float seconds) {
  if (hold->weight == 0) {
    hold->pose.count = 0;
    hold->placed.count = 0;
  }
  FOR_EACH (bone, &hold->placed) bone->previous = bone->pose;
  hold->previous_weight = hold->weight;
  hold->weight = max_f(hold->weight - hold->fade_rate * seconds, 0);
}

static Transform place_in_model(const Skeleton *skeleton, const Float4 *pose, int bone) {
  Transform place = transform_at(v3_all(0));
  for (; bone >= 0; bone = skeleton->parents[bone]) {
    Pose own = pose_get_bone(pose, bone);
    Transform local = transform_from_pose(&own);
    place = transform_multiply(&local, &place);
  }
  return place;
}

static void place_bone(const Skeleton *skeleton, Float4 *pose, const PlacedBone *placed,
                       float lag) {
  Pose wanted = {v3_lerp(placed->pose.position, placed->previous.position, lag),
                 quat_slerp(placed->pose.rotation, placed->previous.rotation, lag),
                 placed->pose.scale};
  Transform place = transform_from_pose(&wanted);
  Transform parent = place_in_model(skeleton, pose, skeleton->parents[placed->bone]);
  Basis undo = basis_inverse(&parent.basis);
  Basis local = basis_multiply(&undo, &place.basis);
  Pose own = {.position = basis_apply(&undo, v3_sub(place.origin, parent.origin))};
  basis_decompose(&local, &own.rotation, &own.scale);
  pose_put_bone(pose, placed->bone, &own);
}

void hold_apply(const Hold *hold, Skeleton *skeleton, float lag) {
  float weight = hold->weight + (hold->previous_weight - hold->weight) * lag;
  if (weight == 0 || !hold->pose.count) return;
  Float4 *held = skeleton->sample;
  memcpy(held, skeleton->pose, skeleton->size.vectors * sizeof *held);
  for (int bone = 0; bone < skeleton->bone_count; bone++)
    pose_put_bone(held, bone, &hold->pose.items[bone]);
  FOR_EACH (placed, &hold->placed) place_bone(skeleton, held, placed, lag);
  size_t share_count = 4 * skeleton->size.groups + skeleton->morphs.count;
  float eased = weight * weight * (3 - 2 * weight);
  for (size_t i = 0; i < share_count; i++) pose_put(skeleton->shares, i, eased);
  pose_mix(skeleton->size, skeleton->pose, held, skeleton->shares);
  pose_to_model(skeleton->pose, skeleton->parents, skeleton->bone_count, skeleton->matrices);
}
