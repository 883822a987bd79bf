// Copies of an arena that share the pages in which they do not differ.
#pragma once

#include "core/arena.h"

enum { PAGE_BYTES = 4096 };

typedef struct Page Page;

/// The used part of an arena at one moment, valid for that arena only. All zeros is an empty one.
typedef ARRAY(Page *) ArenaCopy;

/// All zeros is an empty one.
typedef struct {
  ArenaCopy base;      ///< as the arena was when it was last saved or restored
  ARRAY(Page *) spare; ///< pages that the system has handed over are several times as quick to fill
  size_t bytes;        ///< in pages that some copy has
  size_t peak_bytes;   ///< since the heap was last trimmed

  /// Optional: called before a page is added. It may free copies.
  void (*make_room)(void *context);
  void *context;
} PagePool;

/// Fills an empty copy.
void page_pool_save(PagePool *pool, Arena *arena, ArenaCopy *copy);
void page_pool_restore(PagePool *pool, Arena *arena, const ArenaCopy *copy);

/// Leaves the copy empty. Freeing `base` is allowed, and only makes the next save slower.
void page_pool_free_copy(PagePool *pool, ArenaCopy *copy);

/// Once all other copies are freed.
void page_pool_free(PagePool *pool);
