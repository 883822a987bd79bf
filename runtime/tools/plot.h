// A player's track, as a picture or as a table.
#pragma once

#include "tools/track.h"

enum { MAX_PLOTTED = 4 };

typedef struct {
  const char *name;
  int tick_rate;
  Track track;
} Plotted;

/// From above, and speed, height and state over time.
void plot_svg(const Plotted *runs, int count, Text *svg);
void plot_csv(const Plotted *runs, int count, Text *csv);
