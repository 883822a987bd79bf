#include "assets/asset_store.h"

#include "core/assert.h"
#include "core/sort.h"

#include <string.h>

enum { RECURRING_TICKS = 3600 }; // unused for this long, it no longer counts as recurring

static void reserve_words(AssetSet *set, size_t count) {
  ARRAY_RESERVE(set, count);
  while (set->count < count) set->items[set->count++] = 0;
}

void asset_set_add_slot(AssetSet *set, size_t slot) {
  reserve_words(set, slot / 64 + 1);
  set->items[slot / 64] |= (uint64_t)1 << slot % 64;
}

void asset_set_add(AssetSet *set, const Asset *asset) {
  ASSERT(asset->id);
  asset_set_add_slot(set, asset->slot);
}

static bool set_has(const AssetSet *set, const Asset *asset) {
  size_t word = asset->slot / 64;
  return word < set->count && set->items[word] >> asset->slot % 64 & 1;
}

/// Where the key is in the table, or would go.
static Asset **bucket_of(const AssetStore *store, Hash key) {
  size_t mask = store->key_capacity - 1;
  size_t index = (size_t)key & mask;
  while (store->by_key[index] && store->by_key[index]->key != key) index = (index + 1) & mask;
  return &store->by_key[index];
}

/// Leaves the table at most a quarter full.
static void index_keys(AssetStore *store) {
  size_t capacity = 64;
  while (capacity < 4 * store->key_count) capacity *= 2;
  Asset **table = memory_new(capacity, sizeof *table);
  free(store->by_key);
  store->by_key = table;
  store->key_capacity = capacity;
  FOR_EACH (asset, &store->all)
    if ((*asset)->key) *bucket_of(store, (*asset)->key) = *asset;
}

static Hash *freed_key_place(AssetStore *store, Hash key) {
  return &store->freed_keys[key % COUNT_OF(store->freed_keys)];
}

void asset_store_add(AssetStore *store, Asset *asset) {
  ASSERT(asset->destroy && !asset->id);
  ASSERT(!asset->key || !asset_store_find(store, asset->key));
  ARRAY_PUSH(&store->all, asset);
  asset->id = ++store->last_id;
  if (store->free_slots.count) asset->slot = store->free_slots.items[--store->free_slots.count];
  else asset->slot = store->slot_count++;
  asset->used_at = store->clock;
  store->added_bytes += asset->bytes;
  if (!asset->key) return;
  asset->recurs = *freed_key_place(store, asset->key) == asset->key;
  store->key_count++;
  if (2 * store->key_count > store->key_capacity) index_keys(store);
  else *bucket_of(store, asset->key) = asset;
}

Asset *asset_store_find(AssetStore *store, Hash key) {
  Asset *asset = store->by_key ? *bucket_of(store, key) : NULL;
  if (asset) asset->used_at = store->clock;
  return asset;
}

static int compare_id(const void *id, const void *asset) {
  uint32_t wanted = *(const uint32_t *)id;
  uint32_t found = (*(Asset *const *)asset)->id;
  return (wanted > found) - (wanted < found);
}

Asset *asset_store_find_id(const AssetStore *store, uint32_t id) {
  if (!store->all.count) return NULL;
  Asset **found = bsearch(&id, store->all.items, store->all.count, sizeof(Asset *), compare_id);
  return found ? *found : NULL;
}

void asset_store_add_roots(AssetStore *store, AssetRoots *roots) {
  roots->previous = NULL;
  roots->next = store->roots;
  if (roots->next) roots->next->previous = roots;
  store->roots = roots;
}

void asset_store_remove_roots(AssetStore *store, AssetRoots *roots) {
  if (roots->previous) roots->previous->next = roots->next;
  else store->roots = roots->next;
  if (roots->next) roots->next->previous = roots->previous;
  ARRAY_FREE(&roots->set);
}

/// Adds it and all that it needs. Gives the bytes of those that were not there yet.
static size_t mark(AssetSet *kept, const Asset *asset) {
  if (set_has(kept, asset)) return 0;
  asset_set_add(kept, asset);
  size_t bytes = asset->bytes;
  FOR_EACH (needed, &asset->needs) bytes += mark(kept, *needed);
  return bytes;
}

static void mark_live(AssetStore *store, AssetSet *kept, const AssetSet *live) {
  FOR_EACH (asset, &store->all)
    if ((*asset)->is_permanent || (*asset)->is_lent || set_has(live, *asset)) mark(kept, *asset);
  FOR_EACH (asset, &store->all)
    if (set_has(kept, *asset)) (*asset)->used_at = store->clock;
}

static void mark_past(AssetStore *store, AssetSet *kept) {
  AssetSet named = {0};
  for (const AssetRoots *roots = store->roots; roots; roots = roots->next) {
    reserve_words(&named, roots->set.count);
    for (size_t i = 0; i < roots->set.count; i++) named.items[i] |= roots->set.items[i];
  }
  store->past_bytes = 0;
  FOR_EACH (asset, &store->all)
    if (set_has(&named, *asset)) store->past_bytes += mark(kept, *asset);
  ARRAY_FREE(&named);
}

static int latest_first(const void *a, const void *b) {
  const Asset *left = *(Asset *const *)a;
  const Asset *right = *(Asset *const *)b;
  if (left->used_at != right->used_at) return left->used_at > right->used_at ? -1 : 1;
  return left->id > right->id ? -1 : 1;
}

/// Keeps it if it fits in what is left of `room`.
static void mark_within(AssetSet *kept, const Asset *asset, size_t *room) {
  size_t bytes = asset->bytes;
  FOR_EACH (needed, &asset->needs)
    if (!set_has(kept, *needed)) bytes += (*needed)->bytes;
  if (bytes > *room) return;
  size_t marked = mark(kept, asset);
  *room -= marked < *room ? marked : *room;
}

/// The oldest have first claim. Of a cycle that is too long, the latest would each go just before
/// its turn.
static void mark_recurring(const AssetStore *store, AssetSet *kept) {
  size_t room = RECURRING_ASSET_BYTES;
  FOR_EACH (asset, &store->all)
    if ((*asset)->recurs && store->clock - (*asset)->used_at < RECURRING_TICKS)
      mark_within(kept, *asset, &room);
}

/// So that a sound that is played now and then, or a picture that blinks, is not read each time.
static void mark_idle(const AssetStore *store, AssetSet *kept) {
  ARRAY(Asset *) idle = {0};
  FOR_EACH (asset, &store->all)
    if ((*asset)->is_slow_to_get && !set_has(kept, *asset)) ARRAY_PUSH(&idle, *asset);
  sort_stable(idle.items, idle.count, sizeof(Asset *), latest_first);
  size_t room = IDLE_ASSET_BYTES;
  FOR_EACH (asset, &idle) mark_within(kept, *asset, &room);
  ARRAY_FREE(&idle);
}

static void destroy(Asset *asset) {
  ARRAY_FREE(&asset->needs);
  asset->destroy(asset);
}

static void sweep(AssetStore *store, const AssetSet *kept) {
  ARRAY_RESERVE(&store->free_slots, store->slot_count); // so that nothing below can fail
  size_t key_count = store->key_count;
  size_t count = 0;
  FOR_EACH (each, &store->all) {
    Asset *asset = *each;
    if (set_has(kept, asset)) {
      store->all.items[count++] = asset;
      continue;
    }
    ARRAY_PUSH(&store->free_slots, asset->slot);
    if (asset->key) store->key_count--;
    if (asset->is_slow_to_get) *freed_key_place(store, asset->key) = asset->key;
    store->freed++;
    destroy(asset);
  }
  store->all.count = count;
  if (store->key_count != key_count) index_keys(store);
}

void asset_store_collect(AssetStore *store, const AssetSet *live) {
  AssetSet kept = {0};
  mark_live(store, &kept, live);
  mark_past(store, &kept);
  mark_recurring(store, &kept);
  mark_idle(store, &kept);
  sweep(store, &kept);
  ARRAY_FREE(&kept);
  store->added_bytes = 0;
}

void asset_store_free(AssetStore *store) {
  FOR_EACH (asset, &store->all) destroy(*asset);
  ARRAY_FREE(&store->all);
  ARRAY_FREE(&store->free_slots);
  free(store->by_key);
}
