// Each of lope's parsers, as a function of some bytes. It aborts if it finds a fault.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
  const char *name; ///< also that of its folder in tests/fuzz/inputs
  void (*parse)(const uint8_t *bytes, size_t size);
} FuzzTarget;

/// Ends with one that has no name.
extern const FuzzTarget FUZZ_TARGETS[];
