// The file behind lope.saves: {"format": 1, "data": {...}}, in the user's data folder.
#pragma once

#include "assets/json.h"
#include "assets/path.h"

enum { SAVES_FORMAT = 1 };

typedef struct {
  char *key, *json;
} SavedValue;

typedef ARRAY(SavedValue) SavedValues; ///< by key

/// All zeros for a game that keeps none.
typedef struct {
  char path[MAX_PATH];
  SavedValues known; ///< what this game had when it last read or wrote the file
  Text file;         ///< the file as it then was, if that held just those
  Text first_file;   ///< the one that it started with
} Saves;

/// Adds the text of the file to `text`, unless there is none. One that is damaged is set aside for
/// its last good copy, with a warning. False for one that cannot be read, or that a newer lope
/// wrote. `id` is that of game.json; a game with none goes by where it is.
bool saves_open(Saves *saves, const char *game, const char *id, Text *text, Text *warnings,
                Error *error);

/// `values` is all that the game now has, as `Outputs.saved`. Only those that it has changed are
/// written, so that what another copy of the game has saved meanwhile stays.
bool saves_write(Saves *saves, const Text *values, Error *error);

/// For a game that has gone back to its start, and has forgotten what it saved since. Those values
/// stay until it sets them again, and the file is copied aside, with a warning.
void saves_start_over(Saves *saves, Text *warnings);

void saves_close(Saves *saves);
