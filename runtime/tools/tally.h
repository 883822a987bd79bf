// The results of `lope test`, printed as they come.
#pragma once

#include "core/text.h"

#include <stdio.h>

typedef struct {
  FILE *out;
  bool updates; ///< replays get new hashes
  bool rewinds; ///< replays are played again with a snapshot restored on every tick
  int passed, failed;
} Tally;

/// `name` is NULL for a whole file. `details` are shown below the result.
void tally_add(Tally *tally, bool passed, const char *file, const char *name, const char *details);

void test_replay(Tally *tally, const char *path);
void test_lua(Tally *tally, const char *path);

/// Runs a test file, or all those below a folder in the order of their names.
bool test_path(Tally *tally, const char *path, Error *error);
