// `lope explore`: plays a game with invented input, going back to the places that it has been to
// least.
#pragma once

#include "host/game.h"

#include <stdio.h>

typedef struct {
  GameSetup setup;
  const char *player; ///< optional: the name of the node to follow
  const char *folder; ///< for the replays and the map
  uint64_t seed;      ///< of the input
  double seconds;     ///< the budget, unless there is one in ticks
  int64_t ticks;
  FILE *progress; ///< optional
} ExploreOptions;

/// STATUS_FAILED if it found something, and STATUS_UNUSABLE with an error. Once the program is
/// interrupted, it reports what it has.
Status explore(const ExploreOptions *options, Text *report, Error *error);
