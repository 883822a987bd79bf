// Loses, delays, reorders and repeats packets, by a seed: for tests, and for trying a game out.
#pragma once

#include "core/random.h"
#include "core/text.h"

typedef struct {
  double loss, repeats; ///< from 0 to 1
  double delay, jitter; ///< seconds, one way; each packet gets up to `jitter` more
} LineFaults;

typedef struct {
  double due;
  int peer;
  Text bytes;
} Parcel;

/// Start with `{faults, {seed}}`.
typedef struct {
  LineFaults faults;
  Random random;
  ARRAY(Parcel) parcels; ///< the first due last
  Parcel taken;
} BadLine;

void bad_line_put(BadLine *line, int peer, const void *bytes, size_t size, double now);

/// The next that has arrived, or NULL. It lasts until the next call.
const Parcel *bad_line_take(BadLine *line, double now);
void bad_line_free(BadLine *line);
