// What a tick sends to the world outside. None of it is game state.
#pragma once

#include "assets/assets.h"
#include "assets/text_layout.h"
#include "input/event.h"
#include "scene/overlay.h"

/// For a program that embeds lope. Its own mixer plays the scene's voices.
typedef struct {
  const Sound *sound;
  bool stops; ///< ends every playing copy of the sound; of all sounds when `sound` is NULL
  bool loops, positional;
  float volume; ///< 0 to 1
  vec3s position;
  float range; ///< metres at which it has faded to nothing
} SoundCue;

typedef enum {
  TIME_INPUT,
  TIME_WAITS,
  TIME_MOVEMENT,
  TIME_PHYSICS,
  TIME_AGENTS,
  TIME_PROCESS,
  TIME_CAMERAS,
  TIME_DRAW,
  TIME_FREES,
  STAGE_COUNT
} TimedStage;

/// Where a player is typing, in screen units, so that an input method can show its choices there.
typedef struct {
  bool has_focus;
  float x, y, width, height;
} TextField;

/// The overlay and the text fields start afresh on each tick. The rest piles up until the host
/// takes it.
typedef struct {
  Text printed, warnings;
  Text notes;    ///< the replies to commands, a line each
  Text refusals; ///< those of the replies that say why a test's command failed, as warnings
  Text saved; ///< if lope.saves has changed: a zero byte, then each key and its JSON, each ended by
              ///< one
  ARRAY(SoundCue) sounds;
  Overlay overlay;
  LayoutCache layouts; ///< room to work in
  TextField text_fields[MAX_PLAYERS];
  bool times_stages;
  double stage_seconds[STAGE_COUNT]; ///< of the last tick, if that is set
  Error unreadable; ///< the last level that failed to load, to tell a broken file from a broken
                    ///< script
} Outputs;

typedef struct {
  size_t printed, warnings, sounds, refusals;
} OutputsMark;

static inline OutputsMark outputs_mark(const Outputs *outputs) {
  return (OutputsMark){outputs->printed.count, outputs->warnings.count, outputs->sounds.count,
                       outputs->refusals.count};
}

/// For ticks that are undone, or that have been played before.
static inline void outputs_take_back(Outputs *outputs, OutputsMark mark) {
  text_truncate(&outputs->printed, mark.printed);
  text_truncate(&outputs->warnings, mark.warnings);
  text_truncate(&outputs->refusals, mark.refusals);
  outputs->sounds.count = mark.sounds;
  outputs->saved.count = 0;
}

static inline void outputs_free(Outputs *outputs) {
  ARRAY_FREE(&outputs->notes);
  ARRAY_FREE(&outputs->refusals);
  ARRAY_FREE(&outputs->saved);
  ARRAY_FREE(&outputs->printed);
  ARRAY_FREE(&outputs->warnings);
  ARRAY_FREE(&outputs->sounds);
  overlay_free(&outputs->overlay);
  layout_cache_free(&outputs->layouts);
}
