#include "core/page_pool.h"

#include "core/assert.h"

#include <string.h>

enum { MAX_SPARE_PAGES = 2048, PREFETCHED_BYTES = 512 };

/// The first write to a watched page costs as much as comparing it this many times.
enum { RESTLESS_SAVES = 4 };

#define MAX_UNTRIMMED_BYTES ((size_t)64 << 20)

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

static void release_group(PagePool *pool, PageGroup *group) {
  ASSERT(group->uses > 0);
  group->uses--;
  if (group->uses) return;
  for (size_t i = 0; i < group->count; i++) release_page(pool, group->pages[i]);
  free(group);
}

/// The base's group for a page, which no other copy then has.
static PageGroup *own_group(PagePool *pool, size_t index) {
  PageGroup **place = &pool->base.groups.items[index / GROUP_PAGES];
  if ((*place)->uses == 1) return *place;
  PageGroup *own = memory_copy(*place, sizeof *own);
  own->uses = 1;
  for (size_t i = 0; i < own->count; i++) own->pages[i]->uses++;
  release_group(pool, *place);
  *place = own;
  return own;
}

static void shorten_base(PagePool *pool, size_t count) {
  ArenaCopy *base = &pool->base;
  if (count >= base->count) return;
  while (base->groups.count * GROUP_PAGES >= count + GROUP_PAGES)
    release_group(pool, base->groups.items[--base->groups.count]);
  base->count = count;
  if (count % GROUP_PAGES == 0) return;
  PageGroup *last = own_group(pool, count - 1);
  while (last->count > count % GROUP_PAGES) release_page(pool, last->pages[--last->count]);
}

static void lengthen_base(PagePool *pool, const char *bytes) {
  ArenaCopy *base = &pool->base;
  Page *page = new_page(pool);
  memcpy(page->bytes, bytes, PAGE_BYTES);
  if (base->count % GROUP_PAGES == 0) {
    PageGroup *added = memory_new(1, sizeof *added);
    added->uses = 1;
    ARRAY_PUSH(&base->groups, added);
  }
  PageGroup *last = own_group(pool, base->count++);
  last->pages[last->count++] = page;
}

/// Makes one page of the base hold these bytes, and leaves other copies as they are. False if it
/// held them already.
static bool update_page(PagePool *pool, size_t index, const char *bytes) {
  if (memcmp(arena_copy_page(&pool->base, index)->bytes, bytes, PAGE_BYTES) == 0) return false;
  Page **place = &own_group(pool, index)->pages[index % GROUP_PAGES];
  if ((*place)->uses > 1) {
    Page *changed = new_page(pool);
    release_page(pool, *place);
    *place = changed;
  }
  memcpy((*place)->bytes, bytes, PAGE_BYTES);
  return true;
}

static bool has_watch(PagePool *pool, Arena *arena) {
  if (!pool->has_asked_for_watch && arena_used(arena) >= LARGE_ARENA) {
    pool->has_asked_for_watch = true;
    pool->watch = os_watch_writes(arena, arena_reserved(arena));
  }
  return pool->watch != NULL;
}

static bool *find_written(PagePool *pool, Arena *arena, size_t count) {
  ARRAY_RESERVE(&pool->written, count + 1);
  while (pool->restless.count < count) ARRAY_PUSH(&pool->restless, 0);
  bool *written = pool->written.items;
  memset(written, false, count);
  if (!has_watch(pool, arena) || !os_find_written(pool->watch, count, written))
    memset(written, true, count);
  for (size_t i = pool->base.count; i < count; i++) written[i] = true;
  return written;
}

static size_t next_marked(const bool *marks, size_t first, size_t end) {
  const bool *found = first < end ? memchr(marks + first, true, end - first) : NULL;
  return found ? (size_t)(found - marks) : end;
}

static void watch_again(PagePool *pool, const bool *is_calm, size_t from, size_t count) {
  for (size_t first = next_marked(is_calm, from, count); first < count;) {
    size_t end = first;
    while (end < count && is_calm[end]) end++;
    os_forget_writes(pool->watch, first, end - first);
    first = next_marked(is_calm, end, count);
  }
}

/// Pages lie scattered, so the processor does not guess which comes next.
static inline __attribute__((always_inline)) void prefetch_page(const ArenaCopy *copy,
                                                                size_t index) {
  if (index < copy->count) memory_prefetch(arena_copy_page(copy, index), PREFETCHED_BYTES);
}

/// Looks at no more than `most` pages, from `first` on. Gives the next that it has left; or 0.
static size_t update_base(PagePool *pool, Arena *arena, size_t first, size_t most) {
  size_t used = arena_begin_copy(arena);
  size_t count = (used + PAGE_BYTES - 1) / PAGE_BYTES;
  shorten_base(pool, count);
  if (first > pool->base.count) first = pool->base.count;
  bool *marks = find_written(pool, arena, count); // which are left as those to watch again
  size_t index = next_marked(marks, first, count);
  for (size_t next; index < count && most; index = next) {
    next = next_marked(marks, index + 1, count);
    prefetch_page(&pool->base, next);
    const char *bytes = (const char *)arena + index * PAGE_BYTES;
    uint8_t *restless = &pool->restless.items[index];
    if (index == pool->base.count) lengthen_base(pool, bytes);
    else if (update_page(pool, index, bytes)) *restless = RESTLESS_SAVES;
    else if (*restless) *restless -= 1;
    marks[index] = *restless == 0;
    most--;
  }
  if (pool->watch) watch_again(pool, marks, first, index);
  arena_end_copy(arena, used);
  return index < count ? index : 0;
}

static void share_groups(const ArenaCopy *from, ArenaCopy *to) {
  ARRAY_RESERVE(&to->groups, from->groups.count);
  FOR_EACH (group, &from->groups) {
    (*group)->uses++;
    to->groups.items[to->groups.count++] = *group;
  }
  to->count = from->count;
}

void page_pool_save(PagePool *pool, Arena *arena, ArenaCopy *copy) {
  ASSERT(!copy->count);
  pool->next_to_update = update_base(pool, arena, 0, SIZE_MAX);
  share_groups(&pool->base, copy);
}

void page_pool_keep_up(PagePool *pool, Arena *arena, size_t most_pages) {
  if (has_watch(pool, arena))
    pool->next_to_update = update_base(pool, arena, pool->next_to_update, most_pages);
}

static void mark_differences(const ArenaCopy *a, const ArenaCopy *b, bool *marks) {
  size_t count = a->count < b->count ? a->count : b->count;
  for (size_t first = 0; first < count; first += GROUP_PAGES) {
    if (a->groups.items[first / GROUP_PAGES] == b->groups.items[first / GROUP_PAGES]) continue;
    for (size_t i = first; i < first + GROUP_PAGES && i < count; i++)
      marks[i] |= arena_copy_page(a, i) != arena_copy_page(b, i);
  }
}

void page_pool_restore(PagePool *pool, Arena *arena, const ArenaCopy *copy) {
  ASSERT(copy->count);
  size_t count = copy->count;
  bool *marks = find_written(pool, arena, count);
  mark_differences(&pool->base, copy, marks);
  ArenaCopy base = {0};
  share_groups(copy, &base);
  size_t used_before = arena_begin_copy(arena);
  for (size_t i = next_marked(marks, 0, count), next; i < count; i = next) {
    next = next_marked(marks, i + 1, count);
    prefetch_page(copy, next);
    memcpy((char *)arena + i * PAGE_BYTES, arena_copy_page(copy, i)->bytes, PAGE_BYTES);
  }
  arena_end_copy(arena, used_before);
  page_pool_free_copy(pool, &pool->base);
  pool->base = base;
}

void page_pool_free_copy(PagePool *pool, ArenaCopy *copy) {
  FOR_EACH (group, &copy->groups) release_group(pool, *group);
  ARRAY_FREE(&copy->groups);
  copy->count = 0;
  if (pool->peak_bytes - pool->bytes <= MAX_UNTRIMMED_BYTES) return;
  os_trim_heap();
  pool->peak_bytes = pool->bytes;
}

void page_pool_free(PagePool *pool) {
  page_pool_free_copy(pool, &pool->base);
  ASSERT(pool->bytes == 0);
  FOR_EACH (page, &pool->spare) free(*page);
  ARRAY_FREE(&pool->spare);
  ARRAY_FREE(&pool->written);
  ARRAY_FREE(&pool->restless);
  os_stop_watching_writes(pool->watch);
}

void arena_view_read(const ArenaView *view, const void *address, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    const char *from = (const char *)address + done;
    size_t in_page = PAGE_BYTES - (size_t)(from - (const char *)view->arena) % PAGE_BYTES;
    size_t part = in_page < size - done ? in_page : size - done;
    memcpy((char *)bytes + done, arena_view_at(view, from), part);
    done += part;
  }
}
