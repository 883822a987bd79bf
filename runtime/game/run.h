// One playing of a game: where its events come from, how it is judged, and its record.
#pragma once

#include "game/replay.h"

#include <stdio.h>

#define NO_LAST_TICK INT64_MAX

/// What these point to must outlast the run.
typedef struct {
  GameSetup setup;
  Replay *replay;     ///< optional
  const char *record; ///< optional: a file that is written as the game goes
  int64_t last_tick;
  bool updates; ///< the replay's checks take the hashes that are found, and cannot fail
} RunOptions;

typedef struct {
  RunOptions options;
  Game *game;
  EventList pending; ///< for the next tick
  size_t next_event, next_judgement;
  int64_t agreed_tick; ///< of the last check that held
  bool has_parted;
  Text log; ///< every event so far, as the lines of a replay
  FILE *record;
  size_t recorded;
  Status status;
  Text report; ///< a paragraph for each failure and warning; the caller empties it
} Run;

/// A place in a run, to go back to. All zeros is an empty one.
typedef struct {
  Snapshot snapshot;
  size_t next_event, next_judgement, log_size;
} RunMark;

/// False if there is nothing to run, and then nothing to close.
bool run_open(Run *run, const RunOptions *options, Error *error);
void run_close(Run *run);

/// Queues an event for the next tick. Mouse motions in a row become one.
void run_send(Run *run, const Event *event);

bool run_is_over(const Run *run);
void run_tick(Run *run);

/// Ends the record, reports what the replay had left to judge, and gives the exit status.
int run_finish(Run *run);

/// Not for a run that is being recorded.
void run_save(Run *run, RunMark *mark);
void run_restore(Run *run, const RunMark *mark);

/// Saves the run so far in the user's state folder, and says where in the report.
void run_leave_replay(Run *run);
