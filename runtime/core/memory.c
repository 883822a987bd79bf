#include "core/memory.h"

#include "os/memory.h"

#include <string.h>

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
  os_prefer_large_pages(items, *capacity * size);
  return items;
}
