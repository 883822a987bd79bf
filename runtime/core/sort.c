#include "core/sort.h"

#include "core/memory.h"

#include <stdalign.h>
#include <stdbool.h>
#include <string.h>

typedef struct {
  size_t size;
  int (*compare)(const void *, const void *);
  char *spare; ///< room for half of the items
} Sorter;

static void merge_sort(const Sorter *sorter, char *items, size_t count) {
  if (count < 2) return;
  size_t size = sorter->size;
  char *right = items + count / 2 * size;
  const char *end = items + count * size;
  merge_sort(sorter, items, count / 2);
  merge_sort(sorter, right, count - count / 2);
  if (sorter->compare(right - size, right) <= 0) return;
  const char *left = memcpy(sorter->spare, items, count / 2 * size);
  const char *left_end = left + count / 2 * size;
  for (; left < left_end && right < end; items += size) {
    bool takes_left = sorter->compare(left, right) <= 0;
    memcpy(items, takes_left ? left : right, size);
    if (takes_left) left += size;
    else right += size;
  }
  memcpy(items, left, (size_t)(left_end - left));
}

void sort_stable(void *items, size_t count, size_t size,
                 int (*compare)(const void *, const void *)) {
  alignas(16) char small[1024];
  bool is_small = count / 2 * size <= sizeof small;
  Sorter sorter = {size, compare, is_small ? small : memory_resize(NULL, count / 2, size)};
  merge_sort(&sorter, items, count);
  if (!is_small) free(sorter.spare);
}
