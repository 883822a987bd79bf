// What a host tells each peer first: how to start the game, and what its files must be.
#pragma once

#include "host/game.h"
#include "net/wire.h"

typedef struct {
  int64_t seed;
  ARRAY(const char *) args;
  const char *saved, *files;
  Text bytes; ///< what the strings point into
} Terms;

/// Of a game that has not yet ticked.
void terms_write(Text *stream, const GameSetup *setup, const Game *game);

/// Fills zeroed terms, unless the reader is left short or bad.
bool terms_read(Terms *terms, Reader *in);

/// False, naming the first difference, if this game's files or mods are not the host's.
bool terms_are_met(const Terms *terms, const Game *game, Error *error);
void terms_free(Terms *terms);
