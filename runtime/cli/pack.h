// What the files of `lope pack` and `lope serve` share.
#pragma once

#include "host/replay.h"

typedef enum { TARGET_LINUX, TARGET_WINDOWS, TARGET_WEB } Target;

#define LICENSES_FILE "lope-licenses.txt"

typedef struct {
  Target target;
  bool keeps_tools;
  bool is_for_trial;    ///< it is not to be given away, so it needs no advice on that
  const Replay *replay; ///< optional, for the web: the page plays this
} PackOptions;

// pack.c

/// NULL unless it is a game that can be packed, and that starts.
/// `status` is the one to exit with if this, or what follows it, fails.
Game *pack_open_game(const GameSetup *setup, const PackOptions *options, int *status, Error *error);

/// Takes the bytes over.
void pack_add(FileCopies *files, const char *path, Text *bytes);

// pack_files.c

/// Each fills an empty list. Free it even after a failure. `id` names the game's saved data.
bool pack_gather_game(const Game *game, const PackOptions *options, FileCopies *files,
                      char id[MAX_PATH], Error *error);
bool pack_gather_mod(const Game *game, const Mod *mod, FileCopies *files, Error *error);

// pack_runtimes.c

/// A build of lope for one target.
typedef struct {
  char folder[MAX_PATH]; ///< empty for this very program
  Text program;
  Text licenses;
} Runtime;

/// Both fill a zeroed runtime. Free it even after a failure.
bool runtime_open(Runtime *runtime, Target target, Error *error);
bool runtime_open_own(Runtime *runtime, Error *error);

/// Another of its files.
bool runtime_read(const Runtime *runtime, const char *name, Text *bytes, Error *error);
void runtime_free(Runtime *runtime);

// pack_windows.c

/// Gives lope.exe the game's icon, name and version, and takes its console window away.
bool pack_dress_executable(Text *program, const Game *game, Error *error);

// pack_web.c

/// Fills an empty list with the files of a page. Free it even after a failure.
bool pack_make_page(const Game *game, const PackOptions *options, FileCopies *page, Error *error);
