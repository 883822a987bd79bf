// The file behind lope.saves: {"format": 1, "data": {...}}, in the user's data folder.
#pragma once

#include "assets/json.h"
#include "assets/path.h"

enum { SAVES_FORMAT = 1 };

/// `id` is that of game.json. A game with none goes by where it is.
bool saves_locate(char path[MAX_PATH], const char *game, const char *id, Error *error);

/// Leaves the text empty if there is no file. One that is damaged is set aside, with a warning.
/// False for one that cannot be read, or that a newer lope wrote.
bool saves_read(const char *path, Text *data, Text *warnings, Error *error);

/// `data` is a JSON object.
bool saves_write(const char *path, const Text *data, Error *error);
