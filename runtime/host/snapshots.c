#include "host/snapshots.h"

#include "core/assert.h"

#include <string.h>

/// Added to a keyframe's age, so that the last minute thins out evenly. Also what starting the game
/// over is taken to cost.
enum { MINUTE_OF_TICKS = 3600 };

static size_t bytes_of(const Snapshots *store) {
  return store->pool.bytes + store->sim->assets->store.past_bytes;
}

static void destroy(Snapshots *store, Snapshot *snapshot) {
  page_pool_free_copy(&store->pool, &snapshot->pages);
  asset_store_remove_roots(&store->sim->assets->store, &snapshot->assets);
  free(snapshot);
  store->count--;
}

/// The pool's own copy only makes the next save quicker, so it may not break the cap by itself.
static void drop_oversized_base(Snapshots *store) {
  if (store->pool.bytes > SNAPSHOT_BYTES && !store->count && !store->keeps_base)
    page_pool_free_copy(&store->pool, &store->pool.base);
}

void snapshots_free(Snapshots *store, Snapshot *snapshot) {
  if (!snapshot) return;
  destroy(store, snapshot);
  drop_oversized_base(store);
}

static Snapshot *remove_keyframe(Snapshots *store, size_t index) {
  Snapshot **place = &store->keyframes.items[index];
  Snapshot *removed = *place;
  store->keyframes.count--;
  memmove(place, place + 1, (store->keyframes.count - index) * sizeof *place);
  return removed;
}

/// The gap that a keyframe would leave, for its age.
static double worth_of(const Snapshots *store, size_t index) {
  Snapshot *const *all = store->keyframes.items;
  int64_t now = store->sim->scene.tick;
  int64_t before = index ? all[index - 1]->tick : -MINUTE_OF_TICKS;
  int64_t after = index + 1 < store->keyframes.count ? all[index + 1]->tick : now;
  double age = fabs((double)(now - all[index]->tick));
  return fabs((double)(after - before)) / (age + MINUTE_OF_TICKS);
}

/// False if all are required.
static bool drop_least_worthy(Snapshots *store) {
  size_t chosen = 0;
  double least = INFINITY;
  for (size_t i = 0; i < store->keyframes.count; i++) {
    if (store->keyframes.items[i]->is_required) continue;
    double worth = worth_of(store, i);
    if (worth < least) {
      least = worth;
      chosen = i;
    }
  }
  if (least == INFINITY) return false;
  destroy(store, remove_keyframe(store, chosen));
  return true;
}

/// The assets of those that go are counted out later, by `thin_out`.
static void make_room_for_page(void *context) {
  Snapshots *store = context;
  while (store->pool.bytes + PAGE_BYTES > SNAPSHOT_BYTES)
    if (!drop_least_worthy(store)) return;
}

static void thin_out(Snapshots *store) {
  if (bytes_of(store) > SNAPSHOT_BYTES) sim_collect_assets(store->sim);
  while (bytes_of(store) > SNAPSHOT_BYTES && drop_least_worthy(store))
    if (store->sim->assets->store.past_bytes) sim_collect_assets(store->sim);
  drop_oversized_base(store);
}

void snapshots_open(Snapshots *store, Sim *sim) {
  *store = (Snapshots){.sim = sim, .pool = {.make_room = make_room_for_page, .context = store}};
}

void snapshots_close(Snapshots *store) {
  keyframes_forget_after(store, NO_KEYFRAME);
  ASSERT(!store->count);
  ARRAY_FREE(&store->keyframes);
  page_pool_free(&store->pool);
}

Snapshot *snapshots_take(Snapshots *store) {
  Sim *sim = store->sim;
  Snapshot *snapshot = memory_new(1, sizeof *snapshot);
  snapshot->tick = sim->scene.tick;
  page_pool_save(&store->pool, sim->arena, &snapshot->pages);
  sim_list_assets(sim, &snapshot->assets.set);
  asset_store_add_roots(&sim->assets->store, &snapshot->assets);
  store->count++;
  return snapshot;
}

void snapshots_restore(Snapshots *store, const Snapshot *snapshot) {
  page_pool_restore(&store->pool, store->sim->arena, &snapshot->pages);
}

bool snapshots_can_hold_game(const Snapshots *store) {
  return arena_used(store->sim->arena) < SNAPSHOT_BYTES - SNAPSHOT_BYTES / 64; // pages have headers
}

/// How many are not after this tick.
static size_t count_up_to(const Snapshots *store, int64_t tick) {
  size_t count = store->keyframes.count;
  while (count && store->keyframes.items[count - 1]->tick > tick) count--;
  return count;
}

void keyframes_add(Snapshots *store, bool is_required) {
  int64_t now = store->sim->scene.tick;
  if (keyframes_tick(store, now) == now) {
    store->keyframes.items[count_up_to(store, now) - 1]->is_required |= is_required;
    return;
  }
  if (is_required || snapshots_can_hold_game(store)) {
    Snapshot *added = snapshots_take(store);
    added->is_required = is_required;
    size_t index = count_up_to(store, now);
    size_t later = store->keyframes.count - index;
    ARRAY_PUSH(&store->keyframes, added);
    Snapshot **place = &store->keyframes.items[index];
    memmove(place + 1, place, later * sizeof *place);
    *place = added;
  }
  thin_out(store);
}

void keyframes_stop_requiring(Snapshots *store) {
  FOR_EACH (keyframe, &store->keyframes) (*keyframe)->is_required = false;
  thin_out(store);
}

const Snapshot *keyframes_find(const Snapshots *store, int64_t tick) {
  size_t count = count_up_to(store, tick);
  return count ? store->keyframes.items[count - 1] : NULL;
}

int64_t keyframes_tick(const Snapshots *store, int64_t tick) {
  const Snapshot *keyframe = keyframes_find(store, tick);
  return keyframe ? keyframe->tick : NO_KEYFRAME;
}

void keyframes_forget_after(Snapshots *store, int64_t tick) {
  size_t kept = count_up_to(store, tick);
  while (store->keyframes.count > kept)
    snapshots_free(store, remove_keyframe(store, store->keyframes.count - 1));
}

void keyframes_forget_before(Snapshots *store, int64_t tick) {
  while (store->keyframes.count > 1 && store->keyframes.items[1]->tick <= tick)
    snapshots_free(store, remove_keyframe(store, 0));
}
