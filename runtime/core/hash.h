// 64-bit hashes that are built up field by field: `h = hash_int(h, x)`.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef uint64_t Hash;

/// Only for bytes without padding or pointers.
Hash hash_bytes(Hash hash, const void *bytes, size_t size);
Hash hash_string(Hash hash, const char *string);
Hash hash_int(Hash hash, uint64_t value);

/// All NaNs hash alike, as processors differ in the bits that they give one.
Hash hash_number(Hash hash, double value);

#define HASH_FIELD(hash, field) hash_bytes(hash, &(field), sizeof(field))
