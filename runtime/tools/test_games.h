// The games that a Lua test plays, as functions for scripts/lope/test.lua.
// The test's own VM is outside every game, and changes one only by events.
#pragma once

#include "host/run.h"
#include "tools/tally.h"

typedef struct TestGame TestGame;

/// The host of a test file's VM.
typedef struct {
  Tally *tally;
  const char *path;
  ARRAY(TestGame *) games;
  Text warnings; ///< about the test's own code, in this case
  Text scratch;
} TestFile;

static inline TestFile *test_file_of(lua_State *L) { return vm_of(L)->host; }

/// Fills the table at the top of the stack.
void open_test_games(lua_State *L);

/// Adds the warnings that the case has not read. False if one is that a mod has failed.
bool test_games_judge(const TestFile *file, Text *details);
void test_games_close(TestFile *file);
