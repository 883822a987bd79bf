// The one block of memory that holds all of a game's mutable state.
// It never moves, so plain pointers into it survive a snapshot and a restore.
#pragma once

#include "core/memory.h"

#include <stdbool.h>

typedef struct Arena Arena;

/// NULL when the system refuses the address space.
Arena *arena_create(void);
void arena_destroy(Arena *arena);

/// Makes it as it was when new, at the same address.
void arena_clear(Arena *arena);

/// For scripts' memory: NULL once half of the arena is taken. Not zeroed. Aligned to 8 bytes.
void *arena_try_alloc(Arena *arena, size_t size);

/// For the host's own records, whose counts have limits: these may use the other half. Zeroed.
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));

/// `size` is the size that the block was asked for with.
void arena_free(Arena *arena, void *block, size_t size);

/// Lets a block change its size where it is, if it can.
bool arena_resize_in_place(void *block, size_t old_size, size_t new_size);

char *arena_copy_string(Arena *arena, const char *string);
void arena_free_string(Arena *arena, char *string);

/// The bytes from the arena's own address on that hold all of its state.
size_t arena_used(const Arena *arena);
size_t arena_reserved(const Arena *arena);

/// Between these two, those bytes may be read, or replaced by what they once were. The first gives
/// `used_before`.
size_t arena_begin_copy(Arena *arena);
void arena_end_copy(Arena *arena, size_t used_before);

void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/// ARRAY_PUSH and ARRAY_FREE, for an array whose items are in the arena.
#define ARENA_PUSH(arena, array, ...)                                                              \
  do {                                                                                             \
    if (!(array)->items || (array)->count >= (array)->capacity)                                    \
      (array)->items =                                                                             \
          arena_grow((arena), (array)->items, &(array)->capacity, sizeof *(array)->items);         \
    (array)->items[(array)->count++] = __VA_ARGS__;                                                \
  } while (0)

#define ARENA_FREE(arena, array)                                                                   \
  do {                                                                                             \
    arena_free((arena), (array)->items, (array)->capacity * sizeof *(array)->items);               \
    (array)->items = NULL;                                                                         \
    (array)->count = (array)->capacity = 0;                                                        \
  } while (0)
