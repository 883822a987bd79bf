// Blocks come from a list for each size class. When a list is empty they are cut from a free
// extent, or else from the end. Before the arena grows by much, free blocks that lie side by side
// are coalesced into extents, so that memory freed at one size can be used at another.
#include "core/arena.h"

#include "core/assert.h"
#include "os/memory.h"
#include "os/system.h"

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
enum {
  GRAIN = 8,
  SMALL_LIMIT = 256,
  SMALL_CLASSES = SMALL_LIMIT / GRAIN,
  CLASS_COUNT = SMALL_CLASSES + 4 * 24
};
enum { EXTENT_BINS = 31 };

#define MAX_RESERVE ((size_t)1 << 30)
#define COMMIT_STEP ((size_t)1 << 20)
#define MIN_RESERVE ((size_t)1 << 24)
#define DISCARD_STEP ((size_t)1 << 24)
#define SMALL_GAME ((size_t)1 << 21) // it would not fill a large page
#define LARGE_BLOCK ((size_t)1 << 16)
#define MIN_CUT_BETWEEN_COALESCING ((size_t)1 << 21)

typedef struct FreeBlock {
  struct FreeBlock *next;
} FreeBlock;

/// Free memory of any size above SMALL_LIMIT.
typedef struct Extent {
  struct Extent *next;
  size_t size;
} Extent;

/// The header is the start of the block, so a snapshot holds the allocator's state too.
struct Arena {
  size_t reserved, used;
  FreeBlock *free_blocks[CLASS_COUNT];
  size_t cut;           ///< bytes that did not come from those lists, since it last coalesced
  uint64_t filled_bins; ///< a bit for each
  Extent *extents[EXTENT_BINS]; ///< by the highest bit of their size
};

static inline unsigned highest_bit(size_t size) { return 63 - (unsigned)__builtin_clzll(size); }

static inline unsigned class_of(size_t size) {
  if (size <= SMALL_LIMIT) return size ? (unsigned)(size - 1) / GRAIN : 0;
  unsigned power = highest_bit(size - 1);
  return SMALL_CLASSES + 4 * (power - 8) + (unsigned)((size - 1) >> (power - 2) & 3);
}

static inline size_t size_of_class(size_t size_class) {
  ASSERT(size_class < CLASS_COUNT);
  if (size_class < SMALL_CLASSES) return (size_class + 1) * GRAIN;
  size_t step = size_class - SMALL_CLASSES;
  return (5 + step % 4) << (6 + step / 4);
}

Arena *arena_create(void) {
  for (size_t reserved = OS_TRAITS.most_reserved; reserved >= MIN_RESERVE; reserved /= 2) {
    Arena *arena = os_reserve_pages(reserved);
    if (!arena) continue;
    if (!os_commit_pages(arena, COMMIT_STEP)) {
      os_release_pages(arena, reserved);
      return NULL;
    }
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

/// After it has shrunk, gives the system back what it is unlikely to need again soon.
static void discard_end(Arena *arena, size_t used_before) {
  size_t kept = (arena->used / DISCARD_STEP + 2) * DISCARD_STEP;
  if (used_before > kept) os_discard_pages((char *)arena + kept, used_before - kept);
}

void arena_clear(Arena *arena) {
  size_t used_before = arena_begin_copy(arena);
  *arena = (Arena){.reserved = arena->reserved, .used = sizeof *arena};
  arena_end_copy(arena, used_before);
}

void arena_free(Arena *arena, void *block, size_t size) {
  if (!block) return;
  unsigned size_class = class_of(size);
  ASSERT((char *)block >= (char *)(arena + 1) &&
         (char *)block + size_of_class(size_class) <= (char *)arena + arena->used);
  ((FreeBlock *)block)->next = arena->free_blocks[size_class];
  arena->free_blocks[size_class] = block;
  POISON(block, size_of_class(size_class));
}

/// The memory is poisoned already.
static void add_free_memory(Arena *arena, char *start, size_t size) {
  ASSERT(size && size % GRAIN == 0);
  if (size <= SMALL_LIMIT) {
    UNPOISON(start, size);
    arena_free(arena, start, size);
    return;
  }
  unsigned bin = highest_bit(size);
  UNPOISON(start, sizeof(Extent));
  *(Extent *)start = (Extent){arena->extents[bin], size};
  arena->extents[bin] = (Extent *)start;
  arena->filled_bins |= (uint64_t)1 << bin;
}

/// Where the pointer to an extent of at least this size is kept; or NULL.
static Extent **find_extent(Arena *arena, size_t size) {
  unsigned own_bin = highest_bit(size);
  if (size >= LARGE_BLOCK) // there are few of these, and one that only just fits is worth a search
    for (Extent **link = &arena->extents[own_bin]; *link; link = &(*link)->next)
      if ((*link)->size >= size) return link;
  uint64_t larger_bins = arena->filled_bins >> (own_bin + 1) << (own_bin + 1);
  return larger_bins ? &arena->extents[__builtin_ctzll(larger_bins)] : NULL;
}

static void *cut_from_extent(Arena *arena, size_t size) {
  Extent **link = find_extent(arena, size);
  if (!link) return NULL;
  char *start = (char *)*link;
  size_t whole = (*link)->size;
  unsigned bin = highest_bit(whole);
  *link = (*link)->next;
  if (!arena->extents[bin]) arena->filled_bins &= ~((uint64_t)1 << bin);
  if (whole > size) add_free_memory(arena, start + size, whole - size);
  UNPOISON(start, size);
  return start;
}

/// `map` has a bit for each GRAIN of the arena.
static void mark_free(const Arena *arena, uint64_t *map, const void *block, size_t size) {
  size_t bit = (size_t)((const char *)block - (const char *)arena) / GRAIN;
  for (size_t left = size / GRAIN; left;) {
    size_t in_word = 64 - bit % 64 < left ? 64 - bit % 64 : left;
    uint64_t ones = in_word < 64 ? ((uint64_t)1 << in_word) - 1 : UINT64_MAX;
    uint64_t bits = ones << bit % 64;
    ASSERT(!(map[bit / 64] & bits)); // or it was freed twice
    map[bit / 64] |= bits;
    bit += in_word;
    left -= in_word;
  }
}

/// The first bit from `bit` on that has this value; or `end`.
static size_t find_bit(const uint64_t *map, size_t bit, size_t end, bool value) {
  for (; bit < end; bit += 64 - bit % 64) {
    uint64_t word = (value ? map[bit / 64] : ~map[bit / 64]) >> bit % 64;
    if (word) return bit + (size_t)__builtin_ctzll(word);
  }
  return end;
}

static void move_free_memory_to_map(Arena *arena, uint64_t *map) {
  for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
    for (FreeBlock *block = arena->free_blocks[size_class]; block; block = block->next) {
      UNPOISON(block, sizeof *block);
      mark_free(arena, map, block, size_of_class(size_class));
    }
    arena->free_blocks[size_class] = NULL;
  }
  for (size_t bin = 0; bin < EXTENT_BINS; bin++) {
    for (Extent *extent = arena->extents[bin]; extent; extent = extent->next)
      mark_free(arena, map, extent, extent->size);
    arena->extents[bin] = NULL;
  }
  arena->filled_bins = 0;
}

static void coalesce(Arena *arena) {
  size_t used_before = arena->used;
  size_t grains = used_before / GRAIN;
  uint64_t *map = calloc(grains / 64 + 1, sizeof *map); // Lua may be calling, so this cannot jump
  arena->cut = 0;
  if (!map) return;
  move_free_memory_to_map(arena, map);
  for (size_t first = find_bit(map, 0, grains, true); first < grains;) {
    size_t end = find_bit(map, first, grains, false);
    char *start = (char *)arena + first * GRAIN;
    size_t size = (end - first) * GRAIN;
    if (end == grains) {
      UNPOISON(start, size);
      arena->used -= size;
    } else {
      POISON(start, size);
      add_free_memory(arena, start, size);
    }
    first = find_bit(map, end, grains, true);
  }
  free(map);
  discard_end(arena, used_before);
}

static inline void *take_from_list(Arena *arena, unsigned size_class) {
  FreeBlock *block = arena->free_blocks[size_class];
  if (!block) return NULL;
  UNPOISON(block, size_of_class(size_class));
  arena->free_blocks[size_class] = block->next;
  return block;
}

/// Coalescing goes over all that is free, so it waits until an eighth of the arena has been cut.
static bool should_coalesce(const Arena *arena, size_t size, size_t limit) {
  size_t cut = arena->cut + size;
  return arena->used + size > limit ||
         (cut >= MIN_CUT_BETWEEN_COALESCING && cut >= arena->used / 8);
}

/// All whole steps up to its end are usable already.
static bool make_room_at_end(Arena *arena, size_t size) {
  size_t first = (arena->used + COMMIT_STEP - 1) / COMMIT_STEP;
  size_t end = (arena->used + size + COMMIT_STEP - 1) / COMMIT_STEP;
  return first == end ||
         os_commit_pages((char *)arena + first * COMMIT_STEP, (end - first) * COMMIT_STEP);
}

__attribute__((noinline)) static void *cut_block(Arena *arena, unsigned size_class, size_t limit) {
  size_t size = size_of_class(size_class);
  void *block = cut_from_extent(arena, size);
  if (!block && should_coalesce(arena, size, limit)) {
    coalesce(arena);
    block = take_from_list(arena, size_class);
    if (!block) block = cut_from_extent(arena, size);
  }
  if (!block && arena->used + size <= limit && make_room_at_end(arena, size)) {
    block = (char *)arena + arena->used;
    arena->used += size;
  }
  if (block) arena->cut += size;
  return block;
}

static inline void *take(Arena *arena, size_t size, size_t limit) {
  if (size > limit) return NULL;
  unsigned size_class = class_of(size);
  void *block = take_from_list(arena, size_class);
  return block ? block : cut_block(arena, size_class, limit);
}

void *arena_try_alloc(Arena *arena, size_t size) { return take(arena, size, arena->reserved / 2); }

void *arena_alloc(Arena *arena, size_t size) {
  void *block = take(arena, size, arena->reserved);
  if (!block) memory_exhausted();
  return memset(block, 0, size);
}

bool arena_resize_in_place(void *block, size_t old_size, size_t new_size) {
  return block && new_size <= MAX_RESERVE && class_of(old_size) == class_of(new_size);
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
size_t arena_reserved(const Arena *arena) { return arena->reserved; }

size_t arena_begin_copy(Arena *arena) {
  UNPOISON(arena, arena->used);
  return arena->used;
}

void arena_end_copy(Arena *arena, size_t used_before) {
  discard_end(arena, used_before);
#ifdef LOPE_SANITIZE
  for (size_t size_class = 0; size_class < CLASS_COUNT; size_class++) {
    for (FreeBlock *block = arena->free_blocks[size_class], *next; block; block = next) {
      next = block->next;
      POISON(block, size_of_class(size_class));
    }
  }
  for (size_t bin = 0; bin < EXTENT_BINS; bin++)
    for (Extent *extent = arena->extents[bin]; extent; extent = extent->next)
      POISON(extent + 1, extent->size - sizeof *extent);
#endif
}
