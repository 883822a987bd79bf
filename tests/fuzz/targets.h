// Each of lope's parsers, as a function of some bytes. It aborts if it finds a fault.
#pragma once

#include "input/event.h"

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition)                                                                         \
  ((condition) ? (void)0 : (fprintf(stderr, "fault: %s\n", #condition), abort()))

typedef struct {
  const char *name; ///< also that of its folder in tests/fuzz/inputs
  void (*parse)(const uint8_t *bytes, size_t size);
} FuzzTarget;

/// Ends with one that has no name.
extern const FuzzTarget FUZZ_TARGETS[];

/// Its line of a replay must read back as the same line.
void require_a_text_form(const Event *event);

// packets.c. The first byte says whether a host ('h') or a client ('c') gets the packets that
// follow, each after its size.

/// Opens a game for each input, and plays up to 200 ticks of it.
void fuzz_matches(const uint8_t *bytes, size_t size);

/// Keeps one game, and plays no more than a tick. It also reads bare terms ('t') and records.
void fuzz_packets(const uint8_t *bytes, size_t size);

// handshake.c

/// The bytes are the moves of someone on the line between a host and a joiner.
void fuzz_handshake(const uint8_t *bytes, size_t size);
