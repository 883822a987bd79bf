// A game's files: a folder, a zip, or a folder inside the program. Nothing outside can be read
// through one, by `..` or by a link.
#pragma once

#include "assets/path.h"
#include "core/text.h"

#define MAX_FILE_SIZE ((size_t)1 << 30)

typedef struct {
  char root[MAX_PATH]; ///< in PhysicsFS's tree, or a built-in path
} Files;

bool files_open(Files *files, const char *folder_or_zip, Error *error);

/// Opens the folder that a file is in, and gives the file's name in there.
bool files_open_beside(Files *files, const char *file, char name[MAX_PATH], Error *error);

// These take paths from `path_in_game`. A built-in path works with any game.
bool files_exist(const Files *files, const char *path);

/// Fills an empty text with the bytes as they are. On failure it is left empty.
bool files_read(const Files *files, const char *path, Text *bytes, Error *error);

/// The same for a path on the system, which only the command line may name.
bool files_read_system(const char *path, Text *bytes, Error *error);

/// Replaces a file on the system in one step, so that a failure leaves the old one whole.
bool files_write_system(const char *path, const void *bytes, size_t size, Error *error);
