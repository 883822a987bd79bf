#include "core/memory.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#define LARGE_PAGE ((size_t)2 << 20)

void memory_prefer_large_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
  size_t before = (uintptr_t)block % 4096;
  if (size >= 2 * LARGE_PAGE) madvise((char *)block - before, size + before, MADV_HUGEPAGE);
#endif
}

static _Thread_local jmp_buf *rescue;

jmp_buf *memory_rescue(jmp_buf *place) {
  jmp_buf *before = rescue;
  rescue = place;
  return before;
}

void memory_exhausted(void) {
  if (!rescue) __builtin_trap();
  longjmp(*rescue, 1);
}

void *memory_new(size_t count, size_t size) {
  void *block = calloc(count ? count : 1, size ? size : 1);
  if (!block) memory_exhausted();
  return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes)) memory_exhausted();
  void *resized = realloc(block, bytes ? bytes : 1);
  if (!resized) memory_exhausted();
  return resized;
}

void *memory_copy(const void *bytes, size_t size) {
  char *copy = memory_resize(NULL, size + 1, 1);
  if (size) memcpy(copy, bytes, size);
  copy[size] = 0;
  return copy;
}

char *memory_copy_string(const char *string) { return memory_copy(string, strlen(string)); }

void *memory_grow(void *items, size_t *capacity, size_t wanted, size_t size) {
  size_t doubled = *capacity ? *capacity * 2 : 8;
  if (wanted < doubled) wanted = doubled;
  items = memory_resize(items, wanted, size);
  *capacity = wanted;
  memory_prefer_large_pages(items, *capacity * size);
  return items;
}
