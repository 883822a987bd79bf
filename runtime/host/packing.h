// What `lope pack` notes in a game. Only the program that it is packed with needs to read it.
#pragma once

#include "assets/mount.h"

typedef struct {
  char id[64]; ///< for its saved data, if game.json has none; or empty
  bool keeps_tools;
} Packing;

/// All zeros for a game that is not packed.
Packing packing_read(const Mount *game);
FileCopy packing_write(const Packing *packing);
