// Goes to any tick of a run: the keyframe before it, and the events since.
#pragma once

#include "host/run.h"
#include "tools/track.h"

/// Start with `{.run = run}`, and call `timeline_begin`.
typedef struct {
  Run *run;
  Track trail;
  Track old_trail; ///< as it was before the first edit since it last played
} Timeline;

void timeline_begin(Timeline *timeline);
void timeline_free(Timeline *timeline);

/// Plays a tick. After a rewind, a live game forgets what had come next.
void timeline_play(Timeline *timeline);

/// As near as it can get. It leaves a game that has failed on the tick before.
void timeline_seek(Timeline *timeline, int64_t tick);

/// Makes a command part of the tick that the game is on, and draws the trail again from there.
void timeline_amend(Timeline *timeline, Event command);
