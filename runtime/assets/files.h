// A game's files: a folder, a zip, or a folder inside the program. Nothing outside can be read
// through one, by `..` or by a link.
#pragma once

#include "assets/path.h"
#include "core/text.h"
#include "os/places.h"

#define MAX_FILE_SIZE ((size_t)1 << 30)

enum { MAX_MODS = 64 };

/// A mod's files, which lie over the game's.
typedef struct {
  const char *id, *root;
  size_t zip_size;
} Layer;

typedef struct {
  char root[MAX_PATH]; ///< in PhysicsFS's tree, or a built-in path
  size_t zip_size;     ///< of the zip that they are in, which limits what they unpack to; or 0
  const Layer *layers; ///< the last is on top
  size_t layer_count;
  const uint64_t *layers_off; ///< a bit for each
} Files;

bool files_open(Files *files, const char *folder_or_zip, Error *error);

/// Opens the folder that a file is in, and gives the file's name in there.
bool files_open_beside(Files *files, const char *file, char name[MAX_PATH], Error *error);

/// A folder or a zip among other files.
bool files_open_inside(Files *files, const Files *outer, const char *path, Error *error);

/// Zipping a folder, rather than what is in it, puts the `marker` file one level down.
void files_enter_lone_folder(Files *files, const char *marker);
bool files_are_same(const Files *a, const Files *b);

/// Of these, the game and each mod have their own.
bool files_is_never_replaced(const char *path);

/// The path itself, or if a mod has that file, its name with MOD_PREFIX.
void files_resolve(const Files *files, const char *path, char name[MAX_PATH]);

/// Where it is on the system. False if it is inside a zip or the program.
bool files_system_path(const Files *files, const char *path, char real[MAX_PATH]);

typedef struct {
  char path[MAX_PATH];
  bool is_folder;
} FileEntry;

typedef ARRAY(FileEntry) FileList;

/// Adds what is right inside a folder, by name. Hidden files, links and layers are left out.
void files_list(const Files *files, const char *folder, FileList *list);

// These take paths from `path_in_game`. A built-in path works with any game.
bool files_exist(const Files *files, const char *path);

/// Fills an empty text with the bytes as they are. On failure it is left empty.
bool files_read(const Files *files, const char *path, Text *bytes, Error *error);

/// `text_decode` for a script. Compiled Lua is left as it is, for Lua to refuse as that.
bool files_decode_script(Text *bytes, const char *file, Error *error);

// system_files.c

/// The same for a path on the system, which only the command line may name.
bool files_read_system(const char *path, Text *bytes, Error *error);

/// Replaces a file on the system in one step, so that a failure leaves the old one whole.
bool files_write_system(const char *path, const void *bytes, size_t size, Error *error);

/// Makes those above the last slash. A failure shows when the file is written.
void files_make_folders(const char *path);

/// lope's own in there, with a slash at its end.
bool files_user_folder(char folder[MAX_PATH], OsUserFolder which, Error *error);
