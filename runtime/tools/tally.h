// The results of `lope test`, printed as they come.
#pragma once

#include "host/game.h"

#include <stdio.h>

typedef struct {
  FILE *out;
  bool updates; ///< replays get new hashes
  bool rewinds; ///< replays are played again with a snapshot restored on every tick
  int passed, failed;
  Text cases; ///< as JUnit XML
} Tally;

/// `name` is NULL for a whole file. `details` are shown below the result.
void tally_add(Tally *tally, bool passed, const char *file, const char *name, const char *details);

/// False if a mod that is not among `expected` has failed. `advice` says how to expect one.
bool tally_judge_mods(const Game *game, uint64_t expected, const char *advice, Text *details);

bool tally_write_junit(const Tally *tally, const char *path, Error *error);

void test_replay(Tally *tally, const char *path);
void test_lua(Tally *tally, const char *path);
void test_file(Tally *tally, const char *path);
void test_side_by_side(Tally *tally, char *const *paths, size_t count, int most);

/// That runs this program with this option and a file, for which it has to call `test_as_job`.
#define TEST_JOB_OPTION "--job-of"
void test_as_job(Tally *tally, const char *path);

typedef ARRAY(char *) TestPaths;

/// Adds a test file, or all those below a folder in the order of their names.
bool test_find(TestPaths *paths, const char *path, Error *error);
