// A game: its files, its state and its outputs. It never prints, and shares nothing with another.
#pragma once

#include "host/config.h"
#include "host/lope.h"
#include "host/mods.h"
#include "host/packing.h"
#include "host/saves.h"
#include "host/snapshots.h"

/// The program's exit statuses.
typedef enum { STATUS_OK, STATUS_FAILED, STATUS_UNUSABLE } Status;

/// A script's text, to use in place of its file.
typedef struct {
  const char *name, *text;
} ScriptText;

/// With the events, this is all that a run depends on.
typedef struct {
  const char *path;      ///< a folder, a zip, a .lua file or a level file
  const char *character; ///< optional, with a level file: the model that walks it
  int64_t seed;
  const char *const *args;
  size_t arg_count;
  const char *script, *config; ///< optional: texts to use in place of main.lua and game.json
  const ScriptText *scripts;
  size_t script_count;
  const lope_module *modules;
  size_t module_count;
  ModChoice mods;
  Progress progress;
  const char *saved; ///< optional: the text of a file of saved data
  bool keeps_saves;  ///< it reads and writes the user's own, in place of that
  bool is_match;     ///< nobody is in it until they join, and each player pauses alone
  double time_limit; ///< seconds for one tick; 0 for the usual
  int threads;       ///< with the caller's; 0 is 1. It changes no result
} GameSetup;

typedef struct {
  GameSetup setup;
  Config config;
  Packing packing;
  char entry[MAX_PATH];     ///< the script to run, or the level to walk
  char character[MAX_PATH]; ///< as scripts name it; or empty
  char title[MAX_PATH];
  bool owns_folder; ///< a lone file's folder may hold anything
  Workers *workers;
  Arena *arena;
  Sim *sim;
  Assets *assets;
  Outputs outputs;
  PhysicsScratch scratch;
  NavStore nav;
  DynamicsScratch dynamics;
  Watch watch;
  Mods mods;
  uint64_t failed_mods; ///< a bit for each that has been switched off for a failure
  Text saved;           ///< as it was at the start
  Saves saves;
  Snapshots snapshots;
  Status status; ///< once it is not STATUS_OK, the game ticks no more
  Text failure;  ///< why, with a traceback
} Game;

/// Runs `main.lua`. NULL if there is no such game; a script's error is left in the game instead.
Game *game_open(const GameSetup *setup, Error *error);
void game_close(Game *game);

static inline int64_t game_now(const Game *game) { return game->sim->scene.tick; }

/// Its own, or else lope's: RGBA, `side` pixels square, for the caller to free. NULL on failure.
uint8_t *game_icon(const Game *game, int side, Error *error);

bool game_tick(Game *game, const Event *events, size_t count);
Hash game_hash(Game *game);

/// A bit for each.
uint64_t game_mods_on(const Game *game);

/// Runs `main.lua` again, with these mods left out from now on. Keyframes stay as they are.
bool game_restart(Game *game, uint64_t left_out);

/// A snapshot is valid only for the game that it was taken of. Restoring one undoes a failure too.
void game_restore(Game *game, const Snapshot *snapshot);

/// To the last keyframe that is not after this tick. With none it runs `main.lua` again, with no
/// outputs, and for that what the setup points to must still be there.
void game_go_back(Game *game, int64_t tick);

/// Calls a function of scripts/lope/probe.lua with some Lua source, and leaves no trace in the
/// game. Gives that function's verdict, and adds its words to `answer`.
bool game_probe(Game *game, const char *function, const char *source, Text *answer);

/// Of real time: the tick rate, in slow motion or not.
static inline double game_ticks_a_second(const Game *game) {
  return (double)game->sim->tick_rate * scene_pace(&game->sim->scene);
}
