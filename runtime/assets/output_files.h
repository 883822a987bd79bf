// The files that commands write. Each replaces only what lope wrote as that same kind of output: a
// forgotten file name makes the next word the output, and that is usually part of the game.
#pragma once

#include "core/text.h"

#define PLOT_CSV_START "tick,seconds,x,y,z,speed,ground_speed,state,run\n"
#define KEPT_REPLAY_MARK                                                                           \
  "# A Lua test keeps this replay, and `lope test --update` writes it again.\n"

typedef enum {
  OUTPUT_NONE,
  OUTPUT_RECORDING,
  OUTPUT_FINDING,     ///< a replay from `explore` or `reach`
  OUTPUT_KEPT_REPLAY, ///< of a Lua test
  OUTPUT_SCREENSHOT,
  OUTPUT_MAP, ///< of `explore`
  OUTPUT_NAVMESH_PICTURE,
  OUTPUT_CAPTURE,
  OUTPUT_NAVMESH,
  OUTPUT_LINKS,
  OUTPUT_PLOT,
  OUTPUT_JUNIT,
} OutputKind;

/// False, with why, if something else is there.
bool output_may_write(const char *path, OutputKind kind, Error *error);

/// Adds the kind's mark to the bytes, where their own start does not tell it, and writes them.
bool output_write(const char *path, OutputKind kind, Text *bytes, Error *error);
