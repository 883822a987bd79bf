// Notices when a script or a level that the game has read is saved.
#pragma once

#include "host/game.h"

typedef struct {
  Hash known;       ///< what the game has
  Hash latest;      ///< what the last look found; a file counts as saved once two looks agree
  FileCopies first; ///< of a level that has not been edited: its files, for when it is
} WatchedFile;

/// All zeros to begin with.
typedef struct {
  ARRAY(WatchedFile) files; ///< as the assets' sources
  Text body;
} Watcher;

typedef struct {
  void (*reload)(void *context, const Event *event); ///< its strings last only for the call
  void (*refuse)(void *context, const char *reason); ///< the game keeps what it has
  void *context;
} WatcherCalls;

void watcher_look(Watcher *watcher, Game *game, const WatcherCalls *calls);
void watcher_free(Watcher *watcher);
