// For `lope test --rewind`: plays ticks that never happened and undoes them, as netplay does.
#pragma once

#include "host/run.h"

/// All zeros to begin with.
typedef struct {
  Random random;
  Snapshot *snapshot;
  EventList events;
} Misprediction;

/// Runs ahead with other input than the replay's, and comes back.
void misprediction_play(Misprediction *misprediction, Run *run);

/// Before the run is closed.
void misprediction_free(Misprediction *misprediction, Run *run);
