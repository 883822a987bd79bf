// Lua's patterns. The stock matcher cannot be interrupted, and a short pattern can keep it for
// years.
#pragma once

#include "script/vm.h"

enum { MAX_CAPTURES = 32 };

typedef struct {
  const char *start;
  enum { CAPTURE_OPEN, CAPTURE_TEXT, CAPTURE_POSITION } kind;
  size_t length;
} Capture;

typedef struct {
  lua_State *L;
  const char *subject, *subject_end, *pattern_end;
  int depth, capture_count;
  Capture captures[MAX_CAPTURES];
} Matcher;

/// Where a match that starts at `at` ends, or NULL.
const char *matcher_try(Matcher *matcher, const char *at, const char *pattern);
