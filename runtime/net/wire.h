// Numbers, strings and events as bytes. Whatever is read may have been forged.
#pragma once

#include "input/event.h"

/// Seven bits to a byte, the lowest first.
void wire_put_number(Text *out, uint64_t number);
void wire_put_signed(Text *out, int64_t number);

/// The lowest `size` bytes.
void wire_put_fixed(Text *out, uint64_t bits, int size);
void wire_put_string(Text *out, const char *string);

/// After a fault, everything reads as zero.
typedef struct {
  const char *at, *end;
  bool is_short; ///< more bytes may mend it
  bool is_bad;   ///< nothing can
} Reader;

static inline Reader wire_read(const void *bytes, size_t size) {
  return (Reader){bytes, .end = size ? (const char *)bytes + size : bytes};
}
static inline bool wire_is_whole(const Reader *in) { return !in->is_short && !in->is_bad; }

uint64_t wire_get_number(Reader *in, uint64_t most);
int64_t wire_get_signed(Reader *in);
uint64_t wire_get_fixed(Reader *in, int size);

/// It points into the bytes.
const char *wire_get_string(Reader *in, size_t longest);

/// A stream's records are events, and these.
enum { RECORD_CHECK = 30, RECORD_END };

typedef struct {
  int kind; ///< an EventKind, or one of those
  Event event;
  uint64_t hash;
} Record;

/// A tick is written as its distance from `*last_tick`, which then becomes it. The `code` of a join
/// names the peer.
void wire_put_record(Text *out, const Record *record, int64_t *last_tick);

/// Whether `wire_get_record` would take it.
bool wire_can_carry(const Event *event);

/// True only for an event that a device could have made and that a replay can hold.
bool wire_get_record(Reader *in, Record *record, int64_t *last_tick);
