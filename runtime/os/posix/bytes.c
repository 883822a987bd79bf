#include "os/system.h"

#include <string.h>

const char *os_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size) {
  return memmem(bytes, size, wanted, wanted_size);
}
