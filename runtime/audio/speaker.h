// Plays a game's sound cues. Without a sound device it stays silent.
#pragma once

#include "core/transform.h"
#include "scene/outputs.h"

#include <SDL_mixer.h>

enum { SPEAKER_CHANNELS = 32 };

typedef struct {
  Hash key;         ///< of its asset, which may be freed while it plays, and read again
  uint32_t id;      ///< of that asset, when it was last played
  Mix_Chunk *chunk; ///< NULL if it cannot be played
} DecodedSound;

typedef struct {
  Hash key;
  SoundCue cue; ///< without its sound
} SpeakerChannel;

typedef struct {
  bool open;
  ARRAY(DecodedSound) decoded;
  SpeakerChannel channels[SPEAKER_CHANNELS];
} Speaker;

void speaker_open(Speaker *speaker);
void speaker_close(Speaker *speaker);

/// Starts the cues and empties their list; keeps positional sounds in place as the listener moves.
void speaker_update(Speaker *speaker, Outputs *outputs, const Transform *listener);

/// Frees the samples of sounds that have been freed, once they have stopped playing.
void speaker_sweep(Speaker *speaker, const AssetStore *store);

/// How loud a cue is in the left and right ear, from 0 to 1.
void speaker_balance(const SoundCue *cue, const Transform *listener, float gains[2]);
