// `lope reach`: where a game's player can get to, and a replay of the way to each goal.
#pragma once

#include "host/game.h"

typedef struct {
  GameSetup setup;
  const char *player; ///< optional: the name of the node
  const char *folder;
} ReachOptions;

/// STATUS_FAILED if a goal cannot be reached, and STATUS_UNUSABLE with an error.
Status reach(const ReachOptions *options, Text *report, Error *error);
