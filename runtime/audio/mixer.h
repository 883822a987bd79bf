// Adds sounds up into stereo frames. It knows no device and no game.
#pragma once

#include "audio/samples.h"

typedef struct {
  Playhead playhead;
  double position; ///< frames of the sound, not wrapped
  float pitch;
  float gains[2], goals[2]; ///< each gain reaches its goal within a few milliseconds, with no click
  bool loops, has_begun;
  int64_t loaded; ///< how far into the sound the four frames below go; 0 for none
  float recent[4][2];
} Track;

static inline bool track_has_ended(const Track *track) {
  return !track->loops && track->position >= (double)track->playhead.samples->frame_count;
}

static inline bool track_is_silent(const Track *track) {
  return track->gains[0] + track->gains[1] + track->goals[0] + track->goals[1] == 0;
}

/// A silent track keeps its place at no cost.
void mixer_add_track(Track *track, float (*frames)[2], int count, int rate);

/// Turns what would clip down as a whole. `*gain` starts at 1, and is kept between calls.
void mixer_limit(float *gain, float (*frames)[2], int count, int rate);
