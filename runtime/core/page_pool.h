// Copies of an arena that share the pages in which they do not differ.
#pragma once

#include "core/arena.h"
#include "os/memory.h"

#include <stdalign.h>
#include <stdint.h>

enum { PAGE_BYTES = OS_PAGE_BYTES, GROUP_PAGES = 64 };

/// From this size on, the system is asked which pages have been written, where it can tell. Below
/// it, comparing them all is as quick.
#define LARGE_ARENA ((size_t)4 << 20)

typedef struct {
  size_t uses; ///< by groups
  alignas(16) char bytes[PAGE_BYTES];
} Page;

/// Copies share these too, so that a copy's cost follows what has changed.
typedef struct {
  size_t uses, count;
  Page *pages[GROUP_PAGES];
} PageGroup;

/// The used part of an arena at one moment, valid for that arena only. All zeros is an empty one.
typedef struct {
  ARRAY(PageGroup *) groups;
  size_t count; ///< of pages
} ArenaCopy;

/// For one arena. All zeros is an empty one.
typedef struct {
  ArenaCopy base;      ///< as the arena was when it was last saved or restored
  ARRAY(Page *) spare; ///< pages that the system has handed over are several times as quick to fill
  size_t bytes;        ///< in pages that some copy has
  size_t peak_bytes;   ///< since the heap was last trimmed

  OsWriteWatch *watch;
  bool has_asked_for_watch;
  size_t next_to_update;   ///< where `page_pool_keep_up` has had to stop; or 0
  ARRAY(bool) written;     ///< for each page: it may differ from the base's
  ARRAY(uint8_t) restless; ///< for each page: the saves for which it is still left unwatched

  /// Optional: called before a page is added. It may free copies.
  void (*make_room)(void *context);
  void *context;
} PagePool;

/// Fills an empty copy.
void page_pool_save(PagePool *pool, Arena *arena, ArenaCopy *copy);
void page_pool_restore(PagePool *pool, Arena *arena, const ArenaCopy *copy);

/// Does now some of the work that the next save would have, if the pool can tell what has been
/// written.
void page_pool_keep_up(PagePool *pool, Arena *arena, size_t most_pages);

/// Leaves the copy empty. Freeing `base` is allowed, and only makes the next save slower.
void page_pool_free_copy(PagePool *pool, ArenaCopy *copy);

/// Once all other copies are freed.
void page_pool_free(PagePool *pool);

static inline Page *arena_copy_page(const ArenaCopy *copy, size_t index) {
  return copy->groups.items[index / GROUP_PAGES]->pages[index % GROUP_PAGES];
}

/// For reading an arena as it is, or as it was.
typedef struct {
  const Arena *arena;
  const ArenaCopy *copy; ///< NULL for the present
} ArenaView;

/// Where what was at this address is kept. The bytes that follow it are there to the page's end.
static inline const void *arena_view_at(const ArenaView *view, const void *address) {
  if (!view->copy) return address;
  size_t offset = (size_t)((const char *)address - (const char *)view->arena);
  return arena_copy_page(view->copy, offset / PAGE_BYTES)->bytes + offset % PAGE_BYTES;
}

/// The value of a number or pointer in the arena. Being aligned, it is within one page.
#define ARENA_VIEW_GET(view, place) (*(__typeof__(place) const *)arena_view_at(view, &(place)))

void arena_view_read(const ArenaView *view, const void *address, void *bytes, size_t size);
