// From the options of lope.h to those of a run: what is given goes before what its replay says.
#pragma once

#include "host/run.h"

typedef struct {
  RunOptions options;
  Replay replay;
  ARRAY(char *) copies;
  ARRAY(const char *) args, mods;
  ARRAY(lope_module) modules;
} Launch;

/// Fills a zeroed launch, which must not move. Free it even after a failure.
bool launch_prepare(Launch *launch, const lope_options *given, Error *error);
void launch_free(Launch *launch);
