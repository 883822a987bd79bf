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

Hash hash_number(Hash hash, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return hash_int(hash, isnan(value) ? UINT64_MAX : bits);
}
