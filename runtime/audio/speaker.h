// Plays a game's sound cues. Without a sound device it stays silent.
#pragma once

#include "core/transform.h"
#include "scene/outputs.h"

#include <SDL_mixer.h>

enum { SPEAKER_CHANNELS = 32 };

typedef struct {
  Mix_Chunk *chunk;
  bool tried;
} DecodedSound;

typedef struct {
  bool open;
  ARRAY(DecodedSound) decoded; ///< by a sound's id
  SoundCue playing[SPEAKER_CHANNELS];
} Speaker;

void speaker_open(Speaker *speaker);
void speaker_close(Speaker *speaker);

/// Starts the cues and empties their list; keeps positional sounds in place as the listener moves.
void speaker_update(Speaker *speaker, Outputs *outputs, const Transform *listener);

/// How loud a cue is in the left and right ear, from 0 to 1.
void speaker_balance(const SoundCue *cue, const Transform *listener, float gains[2]);
