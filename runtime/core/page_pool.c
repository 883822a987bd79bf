#include "core/page_pool.h"

#include "core/assert.h"
#include "os/memory.h"

#include <stdalign.h>
#include <string.h>

enum { MAX_SPARE_PAGES = 2048, PREFETCHED_BYTES = 512 };

#define MAX_UNTRIMMED_BYTES ((size_t)64 << 20)

struct Page {
  size_t uses;
  alignas(16) char bytes[PAGE_BYTES];
};

static Page *new_page(PagePool *pool) {
  if (pool->make_room) pool->make_room(pool->context);
  Page *page;
  if (pool->spare.count) page = pool->spare.items[--pool->spare.count];
  else page = memory_resize(NULL, 1, sizeof *page);
  page->uses = 1;
  pool->bytes += sizeof *page;
  if (pool->bytes > pool->peak_bytes) pool->peak_bytes = pool->bytes;
  return page;
}

static void release_page(PagePool *pool, Page *page) {
  ASSERT(page->uses > 0);
  page->uses--;
  if (page->uses) return;
  pool->bytes -= sizeof *page;
  if (pool->spare.count < MAX_SPARE_PAGES) ARRAY_PUSH(&pool->spare, page);
  else free(page);
}

/// Pages lie scattered, so the processor does not guess which comes next.
static void prefetch_page(const ArenaCopy *copy, size_t index) {
  if (index < copy->count) memory_prefetch(copy->items[index], PREFETCHED_BYTES);
}

static void shorten(PagePool *pool, ArenaCopy *copy, size_t count) {
  while (copy->count > count) release_page(pool, copy->items[--copy->count]);
}

/// Makes one page of the base hold these bytes, and leaves other copies as they are.
static Page *update_base(PagePool *pool, size_t index, const char *bytes) {
  ArenaCopy *base = &pool->base;
  if (index == base->count) {
    Page *added = new_page(pool);
    ARRAY_PUSH(base, added);
  } else if (memcmp(base->items[index]->bytes, bytes, PAGE_BYTES) == 0) {
    return base->items[index];
  } else if (base->items[index]->uses > 1) {
    Page *changed = new_page(pool);
    release_page(pool, base->items[index]);
    base->items[index] = changed;
  }
  memcpy(base->items[index]->bytes, bytes, PAGE_BYTES);
  return base->items[index];
}

void page_pool_save(PagePool *pool, Arena *arena, ArenaCopy *copy) {
  ASSERT(!copy->count);
  size_t used = arena_begin_copy(arena);
  size_t count = (used + PAGE_BYTES - 1) / PAGE_BYTES;
  shorten(pool, &pool->base, count);
  ARRAY_RESERVE(copy, count);
  for (size_t i = 0; i < count; i++) {
    prefetch_page(&pool->base, i + 1);
    Page *page = update_base(pool, i, (const char *)arena + i * PAGE_BYTES);
    page->uses++;
    copy->items[copy->count++] = page;
  }
  arena_end_copy(arena, used);
}

void page_pool_restore(PagePool *pool, Arena *arena, const ArenaCopy *copy) {
  ASSERT(copy->count);
  ArenaCopy *base = &pool->base;
  shorten(pool, base, copy->count);
  ARRAY_RESERVE(base, copy->count);
  size_t used_before = arena_begin_copy(arena);
  for (size_t i = 0; i < copy->count; i++) {
    prefetch_page(copy, i + 1);
    Page *page = copy->items[i];
    memcpy((char *)arena + i * PAGE_BYTES, page->bytes, PAGE_BYTES);
    page->uses++;
    if (i < base->count) release_page(pool, base->items[i]);
    base->items[i] = page;
  }
  base->count = copy->count;
  arena_end_copy(arena, used_before);
}

void page_pool_free_copy(PagePool *pool, ArenaCopy *copy) {
  shorten(pool, copy, 0);
  ARRAY_FREE(copy);
  if (pool->peak_bytes - pool->bytes <= MAX_UNTRIMMED_BYTES) return;
  os_trim_heap();
  pool->peak_bytes = pool->bytes;
}

void page_pool_free(PagePool *pool) {
  page_pool_free_copy(pool, &pool->base);
  ASSERT(pool->bytes == 0);
  FOR_EACH (page, &pool->spare) free(*page);
  ARRAY_FREE(&pool->spare);
}
