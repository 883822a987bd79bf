#include "animation/evaluate.h"

#include "animation/clip.h"
#include "animation/hold.h"
#include "animation/ik.h"
#include "animation/root_motion.h"

#include <string.h>

static const AnimationLayer PLAIN_LAYER = {.weight = 1, .reference = NOT_ADDITIVE};

static Phase phase_at(const Playback *playback, float lag) {
  if (lag == 0) return playback->phase;
  Phase phase = playback->phase - (Phase)((double)playback->step * lag);
  return phase >= 0 && phase <= PHASE_END ? phase : phase - phase_cycle(phase) * PHASE_END;
}

static void sample(const Mixer *mixer, const Skeleton *skeleton, int clip, Phase phase,
                   Float4 *pose) {
  clip_sample(skeleton->clips[clip], phase_seconds(phase, skeleton, clip), pose);
  if (mixer->has_root) root_motion_remove(skeleton, clip, mixer->root_bone, pose);
}

/// Leaves the weighted sum of a layer's clips in `sum`, and gives the sum of their weights.
static float sum_layer(const Mixer *mixer, const Skeleton *skeleton, int layer, int reference,
                       float lag, Float4 *sum) {
  float total = 0;
  memset(sum, 0, skeleton->size.vectors * sizeof *sum);
  FOR_EACH (playback, &mixer->playbacks) {
    if (playback->layer != layer) continue;
    float weight = playback->weight + (playback->previous_weight - playback->weight) * lag;
    for (const BlendedClip *each = playback->clips; each < playback->clips + playback->count;
         each++) {
      if (weight * each->share <= 0) continue;
      sample(mixer, skeleton, each->clip, phase_at(playback, lag), skeleton->sample);
      if (mixer->loops_in_place && playback->loops && !mixer->has_root)
        clip_keep_in_place(skeleton->clips[each->clip], skeleton->size,
                           phase_share(phase_at(playback, lag)), skeleton->sample);
      if (reference != NOT_ADDITIVE) {
        sample(mixer, skeleton, reference == ADDS_TO_OWN_START ? each->clip : reference, 0,
               skeleton->reference);
        pose_subtract(skeleton->size, skeleton->sample, skeleton->reference);
      }
      pose_accumulate(skeleton->size, sum, skeleton->sample, weight * each->share);
      total += weight * each->share;
    }
  }
  return total;
}

static bool is_in_mask(const Skeleton *skeleton, const AnimationLayer *layer, int bone) {
  for (int i = 0; i < layer->mask_count; i++)
    if (bone >= layer->mask[i] && bone < skeleton->bones[layer->mask[i]].end) return true;
  return !layer->mask_count;
}

static void fill_shares(const Skeleton *skeleton, const AnimationLayer *layer, float share) {
  size_t first_morph = 4 * skeleton->size.groups;
  for (int bone = 0; bone < skeleton->bone_count; bone++)
    pose_put(skeleton->shares, (size_t)bone, is_in_mask(skeleton, layer, bone) ? share : 0);
  for (size_t i = 0; i < skeleton->morphs.count; i++)
    pose_put(skeleton->shares, first_morph + i,
             pose_get(skeleton->shares, (size_t)skeleton->morphs.items[i].bone));
}

static void apply_layer(const Mixer *mixer, const Skeleton *skeleton, int number, float lag) {
  const AnimationLayer *layer =
      (size_t)number < mixer->layers.count ? &mixer->layers.items[number] : &PLAIN_LAYER;
  float total = sum_layer(mixer, skeleton, number, layer->reference, lag, skeleton->sum);
  if (total * layer->weight < 1e-6f) return;
  pose_normalize(skeleton->size, skeleton->sum, total);
  fill_shares(skeleton, layer, min_f(total, 1) * layer->weight);
  if (layer->reference == NOT_ADDITIVE)
    pose_mix(skeleton->size, skeleton->pose, skeleton->sum, skeleton->shares);
  else pose_add(skeleton->size, skeleton->pose, skeleton->sum, skeleton->shares);
}

/// What its clips leave of the whole is the file's own pose.
static void apply_base_layer(const Mixer *mixer, const Skeleton *skeleton, float lag) {
  float total = sum_layer(mixer, skeleton, 0, NOT_ADDITIVE, lag, skeleton->pose);
  if (total < 0.999f) {
    pose_accumulate(skeleton->size, skeleton->pose, skeleton->rest, 1 - total);
    total = 1;
  }
  pose_normalize(skeleton->size, skeleton->pose, total);
}

void mixer_evaluate(const Mixer *mixer, Skeleton *skeleton, float lag) {
  uint32_t lag_bits;
  memcpy(&lag_bits, &lag, sizeof lag_bits);
  Hash key = mixer_hash_pose(lag_bits, mixer) | (Hash)1 << 63;
  if (key == skeleton->posed_key) return;
  skeleton->posed_key = key;
  unsigned layers = 0;
  FOR_EACH (playback, &mixer->playbacks) layers |= 1u << playback->layer;
  apply_base_layer(mixer, skeleton, lag);
  FOR_EACH_LANE (layer, layers & ~1u) apply_layer(mixer, skeleton, (int)layer, lag);
  FOR_EACH (setting, &mixer->morphs)
    pose_put(skeleton->pose, skeleton_morph_place(skeleton, setting->morph), setting->weight);
  pose_to_model(skeleton->pose, skeleton->parents, skeleton->bone_count, skeleton->matrices);
  FOR_EACH (goal, &mixer->goals) ik_apply(skeleton, goal, lag);
  hold_apply(&mixer->hold, skeleton, lag);
}
