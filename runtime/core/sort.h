// A sort that gives one order on every system. `qsort` breaks ties as each C library likes.
#pragma once

#include <stddef.h>

/// As `qsort`, and stable.
void sort_stable(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *));
