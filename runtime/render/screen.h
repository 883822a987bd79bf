// Whose views a screen shows, and where.
#pragma once

#include "host/game.h"
#include "scene/draw_list.h"

typedef struct {
  int players[MAX_PLAYERS]; ///< row by row
  int count, columns, rows;
} Screen;

/// A part for each of `watchers` who has a camera that those before have not; at least one.
Screen screen_for(const Game *game, PlayerSet watchers);

/// All who have joined at one machine; of a match's replay, the first. `chosen` is a player, or 0.
Screen screen_for_run(const Game *game, int chosen);

/// The whole screen's shape, if each part has the shape that the game has been told of.
float screen_aspect(const Screen *screen, const Game *game);
