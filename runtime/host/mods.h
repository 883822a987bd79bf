// Finds a game's mods, reads each mod.json, and puts them in the order that they load in.
#pragma once

#include "assets/files.h"
#include "scene/outputs.h"

enum { MOD_FORMAT = 1 };

typedef struct {
  char id[MAX_MOD_ID];
  char least[32]; ///< the lowest version that will do; empty for any
} Dependency;

typedef struct {
  char id[MAX_MOD_ID], version[32];
  char place[MAX_PATH]; ///< its name in the game's mods folder, or its path on the system
  bool is_bundled;      ///< the first of those
  bool is_beside;  ///< a player has put it beside a packed game, which starts without it if need be
  bool has_failed; ///< and is left out from the start
  double order;
  ARRAY(Dependency) dependencies;
  Mount mount;
} Mod;

typedef struct {
  const char *const *paths; ///< on the system
  size_t path_count;
  bool picks_bundled; ///< only those named below are taken from the game's mods folder, and none
                      ///< from beside it
  const char *const *bundled;
  size_t bundled_count;
} ModChoice;

typedef struct {
  ARRAY(Mod) list;
  ARRAY(Layer) layers; ///< one for each
} Mods;

/// Fills a zeroed `mods`. Free it even after a failure.
bool mods_open(Mods *mods, const Mount *game, const char *game_path, const ModChoice *choice,
               Outputs *outputs, Error *error);
void mods_free(Mods *mods);

void warn_of_unloaded_mod(Outputs *outputs, const char *place, const Error *why);

/// Its place in the list, or -1.
int mods_find(const Mods *mods, const char *id);

/// A bit for each that `has_failed`.
uint64_t mods_left_out(const Mods *mods);
void mods_leave_out(Mods *mods, uint64_t left_out);

/// A bit for this one, and for each that cannot do without it.
uint64_t mods_with_dependents(const Mods *mods, int index);

/// The same by its id; 0 if there is no such mod.
uint64_t mods_bits_of(const Mods *mods, const char *id);

// mod_search.c

/// Adds them in the order that they are found, and says why not of whatever else looks like a mod.
bool mods_gather(Mods *mods, const Mount *game, const char *game_path, const ModChoice *choice,
                 Outputs *outputs, Error *error);
void mod_free(Mod *mod);

/// Of each file right inside the mount that seems meant for one of these names, and is ignored.
void warn_of_misnamed_files(const Mount *mount, const char *place, const char *const *names,
                            Text *warnings);

// mod_manifest.c

/// Reads mod.json from `mod->mount`.
bool mod_read_manifest(Mod *mod, Error *error);
