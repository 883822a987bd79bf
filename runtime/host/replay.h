// A replay file, read into memory. docs/replays.md has the format.
#pragma once

#include "host/game.h"

enum { REPLAY_FORMAT = 1, MAX_REPLAY_LINES = 20000000 };
#define MAX_REPLAY_TICK ((int64_t)1 << 40)

/// An `expect`, or a `check` when it has no expression.
typedef struct {
  int64_t tick;
  int line;
  const char *expression;
  Hash hash;
} Judgement;

typedef struct {
  char path[MAX_PATH];
  char game[MAX_PATH];      ///< as seen from the working folder; empty if it names none
  char character[MAX_PATH]; ///< the same
  int64_t seed;
  int sim_version; ///< this one's, if it names none
  ARRAY(const char *) args;
  bool picks_mods, is_match;
  ARRAY(const char *) bundled_mods;
  ARRAY(char *) mod_paths; ///< as seen from the working folder
  ARRAY(ScriptText) scripts;
  const char *saved;
  EventList events;
  ARRAY(int) event_lines;
  ARRAY(Judgement) judgements;
  int64_t end;
  int format_line, sim_line, end_line; ///< 0 where there is none
  Text source, words;                  ///< the text whole, and cut up into the strings above
} Replay;

/// Fills a zeroed replay. Free it even after a failure.
bool replay_load(Replay *replay, const char *path, Error *error);
void replay_free(Replay *replay);

static inline GameSetup replay_setup(const Replay *replay) {
  return (GameSetup){.path = replay->game,
                     .character = *replay->character ? replay->character : NULL,
                     .seed = replay->seed,
                     .args = replay->args.items,
                     .arg_count = replay->args.count,
                     .scripts = replay->scripts.items,
                     .script_count = replay->scripts.count,
                     .mods = {(const char *const *)replay->mod_paths.items, replay->mod_paths.count,
                              replay->picks_mods, replay->bundled_mods.items,
                              replay->bundled_mods.count},
                     .saved = replay->saved,
                     .is_match = replay->is_match};
}

// replay_write.c

/// The header of a replay that is to be saved at `path`.
void replay_add_header(Text *text, const GameSetup *setup, const Game *game, const char *path);
void replay_add_event(Text *text, const Event *event);
void replay_add_check(Text *text, int64_t tick, Hash hash);

/// Saves the replay with the hashes that its checks now hold, and the rest as it was written.
/// One that has no check gets one at its end.
bool replay_update(const Replay *replay, Hash final_hash, Error *error);
