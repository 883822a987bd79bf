// A seeded generator (SplitMix64) whose whole state is one word.
#pragma once

#include <stdint.h>

typedef struct {
  uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
  random->state += 0x9e3779b97f4a7c15u;
  uint64_t bits = random->state;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
  return bits ^ bits >> 31;
}

/// In [0, 1).
static inline double random_unit(Random *random) {
  return (double)(random_next(random) >> 11) * 0x1p-53;
}

/// In [0, limit], each as likely as any other.
static inline uint64_t random_up_to(Random *random, uint64_t limit) {
  uint64_t mask = limit ? UINT64_MAX >> __builtin_clzll(limit) : 0;
  uint64_t value;
  do value = random_next(random) & mask;
  while (value > limit);
  return value;
}
