// 64-bit hashes that are built up field by field: `h = hash_int(h, x)`.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef uint64_t Hash;

/// Only for bytes without padding or pointers.
Hash hash_bytes(Hash hash, const void *bytes, size_t size);
Hash hash_string(Hash hash, const char *string);

/// It ends as SplitMix64 does.
static inline Hash hash_int(Hash hash, uint64_t value) {
  uint64_t mixed = (hash * 0xd1342543de82ef95u + 0x9e3779b97f4a7c15u) ^ value;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9u;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebu;
  return mixed ^ mixed >> 31;
}

/// All NaNs hash alike, as processors differ in the bits that they give one.
Hash hash_number(Hash hash, double value);

#define HASH_FIELD(hash, field) hash_bytes(hash, &(field), sizeof(field))
