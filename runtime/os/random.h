// Bytes that nobody can foresee. No game may depend on them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

/// Up to 256 of them.
bool os_random_bytes(void *bytes, size_t size);
