// Predicts past the confirmed tick, and rolls back when an event comes late. A tick's prints,
// saves, errors and record wait until it is confirmed.
#pragma once

#include "host/run.h"
#include "scene/corrections.h"

/// The outputs of a tick that is not yet committed.
typedef struct {
  Text printed, warnings, saved, failed_expects;
  Check check; ///< on every CHECK_TICKS
  PlayerSet leaving;
} Outcome;

/// Start with `{.run = run}`, before its first tick.
typedef struct {
  Run *run;
  EventList confirmed_events; ///< the host's, by tick and player, from the oldest keyframe on
  EventList predicted_events; ///< this peer's own that have not come back from the host
  int64_t confirmed_tick;     ///< no event will be added up to here
  int64_t committed_tick;     ///< and up to here the ticks are part of the run
  int64_t mispredicted_tick;  ///< the first that was played with the wrong events; or 0
  ARRAY(Outcome) outcomes;    ///< from the tick after `committed_tick`
  EventList merged;
  bool is_catching_up;
  Corrections corrections;
  PlayerSet moved;        ///< whose bodies a rewind has moved; the caller clears it
  int64_t rewinds, depth; ///< the last one's, in ticks
} Rollback;

void rollback_free(Rollback *rollback);

/// Each event's strings must last as long as the run.
void rollback_add(Rollback *rollback, const Event *event);
void rollback_predict(Rollback *rollback, const Event *event);

/// Takes the host's copy of the oldest prediction. False if that is on another tick.
bool rollback_confirm(Rollback *rollback, const Event *event);

/// Moves the predictions that are before `tick` to it. False if there are none.
bool rollback_delay_predictions(Rollback *rollback, int64_t tick);

/// Brings the game to this tick, forwards or back, or as far as it goes before it fails or quits.
void rollback_play(Rollback *rollback, int64_t tick);

/// Whether a tick that has been played would pass with these events too. It is left to be played
/// again.
bool rollback_try(Rollback *rollback, int64_t tick, const EventList *more);

/// Makes the next tick part of the run. False unless it is confirmed and has been played. Its
/// check, if it has one, joins the run's.
bool rollback_commit(Rollback *rollback, PlayerSet *leaving);
