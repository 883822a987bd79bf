// The sounds that are playing. They are state, and not events: the mixer plays whatever is here. So
// after a rewind or a late join the right sounds play, and a rollback starts none twice.
#pragma once

#include "assets/sound.h"
#include "core/pool.h"
#include "input/event.h"
#include "scene/node_type.h"

enum { MAX_VOICES = 2048, MAX_BUSES = 16, MASTER_BUS = 0 };

/// Seconds for which one that has ended stays, so that it is heard even if its event came late.
#define VOICE_LINGERS 2.0f

/// A number on its way to a goal.
typedef struct {
  float value, goal;
  float rate; ///< for each tick
} Fade;

typedef struct {
  Hash id;            ///< the same for the same play of the same file, whatever its tick
  const Sound *sound; ///< it is held
  double position;    ///< seconds into the file, not wrapped
  float age;          ///< seconds of real time
  float seconds_over; ///< since it ended
  Fade volume;
  Fade presence; ///< for fading in and out; it ends at 0
  float pitch, range;
  vec3s place;
  Handle follows;
  int bus;
  bool loops, is_placed, is_over;
} Voice;

typedef struct {
  ARRAY(Voice) all;                              ///< the oldest first
  float bus_volumes[1 + MAX_PLAYERS][MAX_BUSES]; ///< the game's own, and then each player's
} Voices;

void voices_init(Voices *voices);

/// NULL unless it is still playing.
Voice *voices_find(const Voices *voices, Hash id);

/// False if an endless one had to make room for it.
bool voices_add(Scene *scene, const Voice *voice);

/// At the start of a tick.
void voices_advance(Scene *scene);

/// With its fades and its buses, for one player; but not with its distance.
float voice_gain(const Voices *voices, const Voice *voice, int player);
vec3s voice_place(const Scene *scene, const Voice *voice);

/// It leaves out what depends on a file's length.
Hash voices_hash(Hash hash, const Voices *voices);

static inline void fade_toward(Fade *fade, float goal, int64_t ticks) {
  fade->goal = goal;
  if (ticks) fade->rate = fabsf(goal - fade->value) / (float)ticks;
  else fade->value = goal;
}
