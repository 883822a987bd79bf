#include "os/random.h"

#include <unistd.h>

bool os_random_bytes(void *bytes, size_t size) { return getentropy(bytes, size) == 0; }
