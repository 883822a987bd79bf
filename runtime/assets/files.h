// A game's files, with those of its mods over them.
#pragma once

#include "assets/mount.h"

enum { MAX_MODS = 64 };

#define CHARACTER_PREFIX "character:/"

typedef struct {
  const char *id; ///< of its mod
  const Mount *mount;
} Layer;

typedef struct {
  Mount own;
  const Layer *layers; ///< the last is on top
  size_t layer_count;
  const uint64_t *layers_off; ///< a bit for each
  Mount
      character; ///< optional: the folder of `--character`, whose paths start with CHARACTER_PREFIX
  Archive *stand_ins; ///< optional: files that take the place of all others of their paths
} Files;

/// Opens the folder that a file is in, and gives the file's name in there.
bool files_open_beside(Mount *mount, const char *file, char name[MAX_PATH], Error *error);

/// Of these, the game and each mod have their own.
bool files_is_never_replaced(const char *path);

/// A replay, or a script that is named and written as a test. A scene may be called
/// `speed_test.lua`.
bool files_is_test(const char *path, const Text *bytes);

/// The path itself, or if a mod has that file, its name with MOD_PREFIX.
void files_resolve(const Files *files, const char *path, char name[MAX_PATH]);

// These take paths from `path_in_game` or `files_resolve`. A built-in path works with any game.

/// Where it is on the system. False if it is inside a zip or the program.
bool files_system_path(const Files *files, const char *path, char real[MAX_PATH]);
bool files_exist(const Files *files, const char *path);

/// Fills an empty text with the bytes as they are. On failure it is left empty.
bool files_read(const Files *files, const char *path, Text *bytes, Error *error);

/// `text_decode` for a script. Compiled Lua is left as it is, for Lua to refuse as that.
bool files_decode_script(Text *bytes, const char *file, Error *error);
