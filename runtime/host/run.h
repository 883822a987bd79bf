// One playing of a game: where its events come from, how it is judged, and its record.
#pragma once

#include "host/checks.h"
#include "host/replay.h"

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
  int64_t head;      ///< the last tick that has been played; the game is before it after a rewind
  EventList history; ///< up to there
  ARRAY(char *) strings; ///< those of its commands
  int64_t changed_from;  ///< the first tick on which `log` is not as `history`; or 0
  bool is_amended;       ///< so its replay is no judge of it
  bool keeps_past;       ///< old keyframes stay, for a timeline
  bool has_jumped;      ///< to a bookmark, so the history before the last keyframe may be another's
  bool record_is_stale; ///< what the file has of `log` has changed
  bool could_not_save;
  Text log;          ///< every event so far, as the lines of a replay
  CheckQueue checks; ///< that are not yet in `log`
  FILE *record;
  char left_replay[MAX_PATH]; ///< where the last failure's is; or empty
  size_t recorded;
  Status status;
  Text report; ///< a paragraph for each failure and warning; the caller empties it
} Run;

/// A snapshot, with the run's own place at that moment.
typedef struct {
  Snapshot *snapshot;
  Overlay overlay;
  Status status;
  bool has_parted;
  size_t next_event, next_judgement;
  Text log; ///< its own, as the run may since have taken another way
} Bookmark;

/// False if there is nothing to run, and then nothing to close.
bool run_open(Run *run, const RunOptions *options, Error *error);
void run_close(Run *run);

/// For a run that was opened with no `record`, before its first tick.
bool run_record(Run *run, const char *path, Error *error);

/// Queues an event for the next tick. Mouse motions in a row become one.
void run_send(Run *run, const Event *event);

bool run_is_over(const Run *run);

/// After a rewind a replay goes on as it did before, and a live game takes another way.
void run_tick(Run *run);

// For a match, which plays the ticks itself.

/// Makes a tick part of the run, once it is confirmed: its events, and what the game has for
/// output.
void run_adopt_tick(Run *run, int64_t tick, const Event *events, size_t count);

/// Takes the oldest of `checks` if it is done, and puts it in the log.
bool run_take_check(Run *run, Checksum *sum);

/// Judges the `expect` lines of the game's tick. What fails is added to `report`.
void run_judge_expects(Run *run, Text *report);
void run_report_failure(Run *run);

/// Ends the record, reports what the replay had left to judge, and gives the exit status.
int run_finish(Run *run);

/// Saves the run so far in the user's state folder, and says where.
void run_save_replay(Run *run, const char *name, Text *report);

/// The same for a run that has failed, unless it is being recorded.
void run_leave_replay(Run *run);

// history.c

/// A copy whose strings last as long as the run.
Event run_keep_event(Run *run, const Event *event);

/// Spreads the copying for the snapshots that a recording, mods or a timeline will need. Call it
/// after a tick.
void run_keep_up(Run *run);

/// Plays the next tick with the history's events. A mod that makes it fail is switched off.
bool run_step(Run *run);

/// The same for a tick that has been played before, so with no prints, sounds or saving.
bool run_repeat(Run *run);

/// Adds a command to a tick that has been played. The game must be before that tick.
void run_amend(Run *run, const Event *event);

/// Forgets what came after the game's tick, but for edits, which come again on the next.
void run_branch(Run *run);

/// Fills an empty bookmark, which is to be freed before the run is closed.
void run_save(Run *run, Bookmark *bookmark);

/// Bookmarks may be restored in any order. Drops the events that are queued.
void run_restore(Run *run, const Bookmark *bookmark);
void run_free_bookmark(Run *run, Bookmark *bookmark);
