// Paths as text. Nothing here touches a disk.
#pragma once

#include "core/error.h"

#include <stddef.h>

enum { MAX_PATH = 1024, MAX_MOD_ID = 48 };

/// Starts the path of a file inside the program: the Lua library, the demos, the font.
#define BUILT_IN "lope:"

/// Starts the name of a mod's file, as in "mod:acrobat/main.lua".
#define MOD_PREFIX "mod:"

bool path_is_built_in(const char *path);

/// Whether it is safe as the name of a folder anywhere, and fits in `size` bytes.
bool path_is_plain_name(const char *name, size_t size);

/// The part after the last slash.
const char *path_name(const char *path);

/// The part before the last slash; empty when there is none.
void path_folder(char folder[MAX_PATH], const char *path);

/// `path` as seen from `folder` inside a game, with backslashes, `.` and `..` worked out.
/// Fails for a path that would leave the game.
bool path_in_game(char joined[MAX_PATH], const char *folder, const char *path, Error *error);

/// Composes its accents (NFC), as editors write them and macOS does not. Bytes that are no UTF-8
/// stay as they are.
void path_normalize(char path[MAX_PATH]);

/// `path` as seen from the folder of `file` on the system, unless it is absolute or built in.
bool path_beside(char joined[MAX_PATH], const char *file, const char *path, Error *error);

/// The way from one absolute, resolved folder to an absolute, resolved path.
bool path_relative(char relative[MAX_PATH], const char *folder, const char *path, Error *error);

bool path_format(char path[MAX_PATH], Error *error, const char *format, ...) PRINTF_LIKE(3);
