// Heap memory and growable arrays, for what lives outside a game's arena.
// Callers bound their sizes first, so these give up only when the system has nothing left.
#pragma once

#include <setjmp.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/// Zeroed.
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/// The copy is followed by a zero byte, so part of a string becomes a string.
void *memory_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));
char *memory_copy_string(const char *string) __attribute__((returns_nonnull));

static inline void memory_prefetch(const void *block, size_t size) {
  for (size_t at = 0; at < size; at += 64) __builtin_prefetch((const char *)block + at);
}

/// Where this thread jumps to when memory runs out, leaking what it held. Gives the place before.
jmp_buf *memory_rescue(jmp_buf *place);
_Noreturn void memory_exhausted(void);

/// A growable array. All zeros is an empty one.
#define ARRAY(Type)                                                                                \
  struct {                                                                                         \
    Type *items; /* NOLINT(bugprone-macro-parentheses): a type */                                  \
    size_t count, capacity;                                                                        \
  }

void *memory_grow(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

#define ARRAY_RESERVE(array, wanted)                                                               \
  do {                                                                                             \
    if (!(array)->items || (wanted) > (array)->capacity)                                           \
      (array)->items =                                                                             \
          memory_grow((array)->items, &(array)->capacity, (wanted), sizeof *(array)->items);       \
  } while (0)

/// The value must not read the array that it is pushed on.
#define ARRAY_PUSH(array, ...)                                                                     \
  do {                                                                                             \
    ARRAY_RESERVE(array, (array)->count + 1);                                                      \
    (array)->items[(array)->count++] = __VA_ARGS__;                                                \
  } while (0)

#define ARRAY_FREE(array)                                                                          \
  do {                                                                                             \
    free((array)->items);                                                                          \
    (array)->items = NULL;                                                                         \
    (array)->count = (array)->capacity = 0;                                                        \
  } while (0)

/// Declares `item`, a pointer to each element in turn. The array must not grow meanwhile.
#define FOR_EACH(item, array)                                                                      \
  for (__typeof__(&*(array)->items) item = (array)->items; /* NOLINT: a declaration */             \
       (item) && (item) != (array)->items + (array)->count; (item)++)
