// The wall clock, for hosts and tools. No game may depend on it.
#pragma once

#include <time.h>

/// From some moment; it never goes back.
static inline double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
