// What a tick sends to the world outside. None of it is game state.
#pragma once

#include "assets/assets.h"
#include "scene/overlay.h"

typedef struct {
  const Sound *sound;
  bool stops; ///< ends every playing copy of the sound; of all sounds when `sound` is NULL
  bool loops, positional;
  float volume; ///< 0 to 1
  vec3s position;
  float range; ///< metres at which it has faded to nothing
} SoundCue;

/// The overlay starts afresh on each tick. The rest piles up until the host takes it.
typedef struct {
  Text printed, warnings;
  ARRAY(SoundCue) sounds;
  Overlay overlay;
  Error unreadable; ///< the last level that failed to load, to tell a broken file from a broken
                    ///< script
} Outputs;

static inline void outputs_free(Outputs *outputs) {
  ARRAY_FREE(&outputs->printed);
  ARRAY_FREE(&outputs->warnings);
  ARRAY_FREE(&outputs->sounds);
  overlay_free(&outputs->overlay);
}
