// Turns the time between frames into whole ticks.
#pragma once

#include "core/assert.h"
#include "core/maths.h"

/// Seconds that one frame may catch up. Past this the game slows down rather than stalls.
#define MAX_FRAME_SECONDS 0.25

/// All zeros to begin with.
typedef struct {
  double owed; ///< a share of a tick: how far the frame is between the last two
} Pacer;

static inline int pacer_advance(Pacer *pacer, double seconds, double ticks_a_second) {
  ASSERT(ticks_a_second > 0);
  pacer->owed += clamp_d(seconds, 0, MAX_FRAME_SECONDS) * ticks_a_second;
  int ticks = (int)(pacer->owed + 1e-9);
  pacer->owed = clamp_d(pacer->owed - ticks, 0, 1);
  return ticks;
}
