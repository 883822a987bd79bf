#include "audio/mixer.h"

#include "core/maths.h"

#include <string.h>

#define RAMP_SECONDS 0.01f   // for a gain to reach its goal
#define RELEASE_SECONDS 0.2f // for the limiter to let go

/// Brings the four frames round `frame` into `recent`.
static void load_around(Track *track, int64_t frame) {
  int64_t length = track->playhead.samples->frame_count;
  int64_t end = frame + 3;
  if (!track->loaded || track->loaded < end - 4) track->loaded = end - 4;
  for (; track->loaded < end; track->loaded++) {
    memmove(track->recent, track->recent + 1, 3 * sizeof *track->recent);
    float *newest = track->recent[3];
    newest[0] = newest[1] = 0;
    if (track->loaded >= 0 && (track->loops || track->loaded < length))
      playhead_get(&track->playhead, track->loaded % length, newest);
  }
}

/// Catmull-Rom.
static float interpolate(const Track *track, int side, float t) {
  float a = track->recent[0][side];
  float b = track->recent[1][side];
  float c = track->recent[2][side];
  float d = track->recent[3][side];
  return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

void mixer_add_track(Track *track, float (*frames)[2], int count, int rate) {
  double step = (double)track->pitch * track->playhead.samples->rate / rate;
  float ramp = max_f(min_f(RAMP_SECONDS * (float)rate, (float)count), 1); // frames
  track->has_begun = true;
  if (track_is_silent(track)) {
    track->position += step * count;
    return;
  }
  for (int i = 0; i < count && !track_has_ended(track); i++) {
    int64_t frame = (int64_t)track->position;
    float share = min_f((float)(i + 1) / ramp, 1);
    load_around(track, frame);
    for (int side = 0; side < 2; side++) {
      float gain = track->gains[side] + (track->goals[side] - track->gains[side]) * share;
      frames[i][side] += gain * interpolate(track, side, (float)(track->position - (double)frame));
    }
    track->position += step;
  }
  memcpy(track->gains, track->goals, sizeof track->gains);
}

void mixer_limit(float *gain, float (*frames)[2], int count, int rate) {
  for (int i = 0; i < count; i++) {
    if (!isfinite(frames[i][0] + frames[i][1])) frames[i][0] = frames[i][1] = 0;
    float peak = max_f(fabsf(frames[i][0]), fabsf(frames[i][1]));
    *gain += (1 - *gain) / (RELEASE_SECONDS * (float)rate);
    if (peak * *gain > 1) *gain = 1 / peak;
    frames[i][0] *= *gain;
    frames[i][1] *= *gain;
  }
}
