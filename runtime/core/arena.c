#include "core/arena.h"

#include "os/memory.h"

#include <stdint.h>
#include <string.h>

#ifdef LOPE_SANITIZE
#include <sanitizer/asan_interface.h>
#define POISON(block, size) __asan_poison_memory_region(block, size)
#define UNPOISON(block, size) __asan_unpoison_memory_region(block, size)
#else
#define POISON(block, size) ((void)0)
#define UNPOISON(block, size) ((void)0)
#endif

// Size classes: every 8 bytes up to SMALL_LIMIT, then four to each doubling.
enum { SMALL_LIMIT = 256, SMALL_CLASSES = SMALL_LIMIT / 8, CLASS_COUNT = SMALL_CLASSES + 4 * 24 };

#define RESERVE ((size_t)1 << 30) // address space only: pages are taken as they are touched
#define MIN_RESERVE ((size_t)1 << 24)
#define MUCH ((size_t)1 << 24)
#define SMALL_GAME ((size_t)1 << 21) // it would not fill a large page

typedef struct FreeBlock {
  struct FreeBlock *next;
} FreeBlock;

/// The header is the start of the block, so a snapshot holds the allocator's state too.
struct Arena {
  size_t reserved, used;
  FreeBlock *free_blocks[CLASS_COUNT];
};

static inline unsigned class_of(size_t size) {
  if (size <= SMALL_LIMIT) return size ? (unsigned)(size - 1) / 8 : 0;
  unsigned power = 63 - (unsigned)__builtin_clzll(size - 1);
  return SMALL_CLASSES + 4 * (power - 8) + (unsigned)((size - 1) >> (power - 2) & 3);
}

static inline size_t size_of_class(size_t class) {
  if (class < SMALL_CLASSES) return (class + 1) * 8;
  size_t step = class - SMALL_CLASSES;
  return (5 + step % 4) << (6 + step / 4);
}

Arena *arena_create(void) {
  for (size_t reserved = RESERVE; reserved >= MIN_RESERVE; reserved /= 2) {
    Arena *arena = os_reserve_pages(reserved);
    if (!arena) continue;
    os_prefer_large_pages((char *)arena + SMALL_GAME, reserved - SMALL_GAME);
    *arena = (Arena){.reserved = reserved, .used = sizeof *arena};
    return arena;
  }
  return NULL;
}

void arena_destroy(Arena *arena) {
  if (!arena) return;
  UNPOISON(arena, arena->used);
  os_release_pages(arena, arena->reserved);
}

static inline void *take(Arena *arena, size_t size, size_t limit) {
  if (size > limit) return NULL;
  unsigned class = class_of(size);
  FreeBlock *block = arena->free_blocks[class];
  if (block) {
    UNPOISON(block, size_of_class(class));
    arena->free_blocks[class] = block->next;
    return block;
  }
  size_t end = arena->used + size_of_class(class);
  if (end > limit) return NULL;
  void *fresh = (char *)arena + arena->used;
  arena->used = end;
  return fresh;
}

void *arena_try_alloc(Arena *arena, size_t size) { return take(arena, size, arena->reserved / 2); }

void *arena_alloc(Arena *arena, size_t size) {
  void *block = take(arena, size, arena->reserved);
  if (!block) memory_exhausted();
  return memset(block, 0, size);
}

void arena_free(Arena *arena, void *block, size_t size) {
  if (!block) return;
  unsigned class = class_of(size);
  ((FreeBlock *)block)->next = arena->free_blocks[class];
  arena->free_blocks[class] = block;
  POISON(block, size_of_class(class));
}

bool arena_resize_in_place(void *block, size_t old_size, size_t new_size) {
  return block && new_size <= RESERVE && class_of(old_size) == class_of(new_size);
}

char *arena_copy_string(Arena *arena, const char *string) {
  size_t size = strlen(string) + 1;
  return memcpy(arena_alloc(arena, size), string, size);
}

void arena_free_string(Arena *arena, char *string) {
  if (string) arena_free(arena, string, strlen(string) + 1);
}

void *arena_grow(Arena *arena, void *items, size_t *capacity, size_t size) {
  size_t old_bytes = *capacity * size;
  *capacity = *capacity ? *capacity * 2 : 4;
  void *grown = arena_alloc(arena, *capacity * size);
  if (items) memcpy(grown, items, old_bytes);
  arena_free(arena, items, old_bytes);
  return grown;
}

size_t arena_used(const Arena *arena) { return arena->used; }

static void poison_free_blocks(Arena *arena) {
#ifdef LOPE_SANITIZE
  for (size_t class = 0; class < CLASS_COUNT; class ++) {
    for (FreeBlock *block = arena->free_blocks[class], *next; block; block = next) {
      next = block->next;
      POISON(block, size_of_class(class));
    }
  }
#else
  (void)arena;
#endif
}

void arena_save(Arena *arena, Snapshot *snapshot) {
  ARRAY_RESERVE(&snapshot->bytes, arena->used);
  snapshot->bytes.count = arena->used;
  UNPOISON(arena, arena->used);
  memcpy(snapshot->bytes.items, arena, arena->used);
  poison_free_blocks(arena);
}

void arena_restore(Arena *arena, const Snapshot *snapshot) {
  UNPOISON(arena, arena->used);
  size_t kept = (snapshot->bytes.count / MUCH + 2) * MUCH; // what a runaway script took goes back
  if (arena->used > kept) os_discard_pages((char *)arena + kept, arena->used - kept);
  memcpy(arena, snapshot->bytes.items, snapshot->bytes.count);
  poison_free_blocks(arena);
}

void snapshot_free(Snapshot *snapshot) { ARRAY_FREE(&snapshot->bytes); }
