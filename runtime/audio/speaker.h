// Keeps a sound device playing what a game's voices say. Without a device it stays silent.
#pragma once

#include "audio/mixer.h"
#include "scene/scene.h"

enum { SPEAKER_RATE = 48000, MAX_HEARD = 64 };

typedef struct {
  Hash id; ///< of its voice
  Track track;
  double absent_seconds; ///< since its voice was last in the game
  float gains[2];        ///< that it would have, with room for all
} Playing;

typedef struct {
  uint32_t device; ///< 0 for none
  ARRAY(Samples *) samples;
  ARRAY(Playing) playing; ///< by id. The device's thread shares them
  float limiter;
  double seconds_heard; ///< since it was last deaf
} Speaker;

typedef struct {
  Transform pose;
  int player;
  bool is_deaf; ///< the game stands still; later, sound goes on from where the game is
} Hearer;

/// It must not move until it is closed.
void speaker_open(Speaker *speaker);
void speaker_close(Speaker *speaker);

/// Once a frame, `seconds` after the last.
void speaker_update(Speaker *speaker, const Scene *scene, const Hearer *hearer, double seconds,
                    Text *warnings);

/// What the device calls for.
void speaker_mix(Speaker *speaker, float (*frames)[2], int count);

/// Frees the samples of sounds that have been freed, once they have stopped playing.
void speaker_sweep(Speaker *speaker, const AssetStore *store);

/// What is left of a sound in the left and the right ear, from 0 to 1.
void speaker_balance(vec3s place, float range, const Transform *listener, float gains[2]);
