#include "animation/keys.h"

#include <string.h>

static size_t stride_of(const KeyTrack *track) {
  return track->width * (track->interpolation == KEYS_CUBIC ? 3 : 1);
}

static const float *value_of(const KeyTrack *track, size_t key) {
  return track->values + key * stride_of(track) +
         (track->interpolation == KEYS_CUBIC ? track->width : 0);
}

static versors as_quat(const float *value) {
  return quat_normalize(quat(value[0], value[1], value[2], value[3]));
}

static size_t count_keys_passed(const KeyTrack *track, float seconds, bool is_just_before) {
  size_t low = 0;
  for (size_t high = track->count; low < high;) {
    size_t middle = (low + high) / 2;
    bool has_come =
        is_just_before ? track->times[middle] < seconds : track->times[middle] <= seconds;
    if (has_come) low = middle + 1;
    else high = middle;
  }
  return low;
}

/// A Hermite spline. The tangents lie before and after each value, and are for one second.
static void evaluate_cubic(const float *from, const float *to, size_t width, float span, float t,
                           float *value) {
  const float *leaving = from + width;
  const float *arriving = to - width;
  float to_weight = t * t * (3 - 2 * t);
  float leaving_weight = span * t * (1 - t) * (1 - t);
  float arriving_weight = span * t * t * (t - 1);
  for (size_t i = 0; i < width; i++)
    value[i] = (1 - to_weight) * from[i] + to_weight * to[i] + leaving_weight * leaving[i] +
               arriving_weight * arriving[i];
}

static void interpolate(const KeyTrack *track, size_t key, float seconds, float *value) {
  const float *from = value_of(track, key);
  const float *to = value_of(track, key + 1);
  float span = track->times[key + 1] - track->times[key];
  float share = (seconds - track->times[key]) / span;
  if (track->interpolation == KEYS_STEP || share == 0 || share == 1) {
    bool has_arrived = track->interpolation != KEYS_STEP && share == 1;
    memcpy(value, has_arrived ? to : from, track->width * sizeof *value);
  } else if (track->interpolation == KEYS_CUBIC) {
    evaluate_cubic(from, to, track->width, span, share, value);
  } else if (track->path == CHANNEL_ROTATION) {
    versors turn = quat_slerp(as_quat(from), as_quat(to), share);
    memcpy(value, turn.raw, sizeof turn.raw);
  } else {
    for (size_t i = 0; i < track->width; i++) value[i] = from[i] + (to[i] - from[i]) * share;
  }
}

void keys_evaluate(const KeyTrack *track, float seconds, bool is_just_before, float *value) {
  size_t passed = count_keys_passed(track, seconds, is_just_before);
  if (passed && passed < track->count) interpolate(track, passed - 1, seconds, value);
  else memcpy(value, value_of(track, passed ? passed - 1 : 0), track->width * sizeof *value);
  if (track->path != CHANNEL_ROTATION) return;
  versors turn = as_quat(value);
  memcpy(value, turn.raw, sizeof turn.raw);
}

bool keys_are_constant(const KeyTrack *track) {
  if (track->interpolation == KEYS_CUBIC) return track->count == 1;
  for (size_t i = track->width; i < track->count * track->width; i++)
    if (track->values[i] != track->values[i - track->width]) return false;
  return true;
}
