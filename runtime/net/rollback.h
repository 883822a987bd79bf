// Plays ahead of what is sure, and goes back when an event comes late. A tick's prints, saves,
// errors and record wait until it is sure; its sounds play at once, and once.
#pragma once

#include "host/run.h"
#include "scene/corrections.h"

/// What a tick that is not yet sure has come to.
typedef struct {
  Text printed, warnings, saved, failed_expects;
  Hash hash; ///< on every CHECK_TICKS, and otherwise 0
  PlayerSet leaving;
} Outcome;

typedef struct {
  int64_t tick;
  Hash sound; ///< its key; 0 for all sounds
  bool stops, is_undone;
} PlayedSound;

/// Start with `{.run = run}`, before its first tick.
typedef struct {
  Run *run;
  EventList known;   ///< the host's, by tick and then by player; from the oldest keyframe on
  EventList guessed; ///< this peer's own that have not come back from the host
  int64_t sure;      ///< no event will be added up to here
  int64_t settled;   ///< and up to here the ticks are part of the run
  int64_t stale;     ///< the first tick that was played with other events than it now has; or 0
  ARRAY(Outcome) outcomes; ///< from the tick after `settled`
  ARRAY(PlayedSound) sounds;
  EventList merged;
  bool is_mute;
  Corrections corrections;
  PlayerSet moved;        ///< whose bodies a rewind has moved; the caller clears it
  int64_t rewinds, depth; ///< the last one's, in ticks
} Rollback;

void rollback_free(Rollback *rollback);

/// Each event's strings must last as long as the run.
void rollback_add(Rollback *rollback, const Event *event);
void rollback_guess(Rollback *rollback, const Event *event);

/// The host's word on the oldest guess. False if it has put it on another tick.
bool rollback_confirm_guess(Rollback *rollback, const Event *event);

/// Moves the guesses that are before `tick` to it. False if there are none.
bool rollback_delay_guesses(Rollback *rollback, int64_t tick);

/// Brings the game to this tick, forwards or back, or as far as it goes before it fails or quits.
void rollback_play(Rollback *rollback, int64_t tick);

/// The next tick that is sure and has been played, if any. It is then part of the run.
bool rollback_settle(Rollback *rollback, Hash *hash, PlayerSet *leaving);
