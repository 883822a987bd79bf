// Goes into Recast's own files. Two of its sorts have ties, which each C library would break in its own way.
#include <stdlib.h>

extern "C" void sort_stable(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));
#define qsort sort_stable
