// A sound as the mixer reads it. A short one is decoded whole, and a long Ogg file as it plays.
#pragma once

#include "assets/sound.h"

typedef struct {
  Hash key;          ///< of its asset, which may be freed while it plays
  uint32_t asset_id; ///< when it was last played
  int rate, channels;
  int64_t frame_count; ///< 0 if it cannot be played
  int16_t *pcm;        ///< or NULL, for one that streams
  Text file;
} Samples;

/// It gives one with no frames on failure.
Samples *samples_create(const Sound *sound, Error *error);
void samples_destroy(Samples *samples);

typedef struct Decoder Decoder;

/// A place in a sound. Start with `{.samples = samples}`.
typedef struct {
  const Samples *samples;
  Decoder *decoder; ///< once it has streamed
} Playhead;

/// For a sound that streams. It allocates, so call it before the device's thread reads.
void playhead_prepare(Playhead *playhead);

/// Left and right, from -1 to 1. Reading in order is quick.
void playhead_get(Playhead *playhead, int64_t frame, float both[2]);
void playhead_close(Playhead *playhead);
