#include "core/hash.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

Hash hash_bytes(Hash hash, const void *bytes, size_t size) {
  return XXH3_64bits_withSeed(bytes, size, hash);
}

Hash hash_string(Hash hash, const char *string) {
  return hash_bytes(hash, string, strlen(string) + 1);
}

Hash hash_int(Hash hash, uint64_t value) { return HASH_FIELD(hash, value); }

Hash hash_number(Hash hash, double value) {
  return isnan(value) ? hash_string(hash, "nan") : HASH_FIELD(hash, value);
}
