// A tree of files: a folder, a zip or a folder in one, or a folder inside the program. Nothing
// outside can be read through one, by `..` or by a link. Its paths are those of `path_in_game`.
#pragma once

#include "assets/archive.h"

#define MAX_FILE_SIZE ((size_t)1 << 30)

typedef struct {
  char root[MAX_PATH]; ///< on the system, in the zip (where it may be empty), or a built-in path
  Archive *archive;    ///< optional
} Mount;

bool mount_open(Mount *mount, const char *folder_or_zip, Error *error);

/// A folder or a zip in another. It may be a link, for the player's own to a mod.
bool mount_open_inside(Mount *mount, const Mount *outer, const char *path, Error *error);
void mount_close(Mount *mount);

/// Zipping a folder, rather than what is in it, puts the `marker` file one level down.
void mount_enter_lone_folder(Mount *mount, const char *marker);

/// Where a path is on the system, or would be. False inside a zip or the program.
bool mount_system_path(const Mount *mount, const char *path, char real[MAX_PATH]);

typedef struct {
  char path[MAX_PATH];
  enum { ENTRY_FILE, ENTRY_FOLDER, ENTRY_LINK } kind;
} FileEntry;

typedef ARRAY(FileEntry) FileList;

/// Fills an empty list with what is right inside a folder, by name, but for hidden files.
void mount_list(const Mount *mount, const char *folder, FileList *list);

/// True of a link too, so that reading it says why it cannot be read.
bool mount_has(const Mount *mount, const char *path);

/// Fills an empty text with the bytes as they are. On failure it is left empty, and the error has
/// only the cause.
bool mount_read(const Mount *mount, const char *path, Text *bytes, Error *error);
