// The lives of assets. They never change and lie outside the arena, so a snapshot only names them.
// One is freed once nothing names it: not the game's state, a snapshot, or an asset that is named.
#pragma once

#include "core/hash.h"
#include "core/memory.h"

#include <stdbool.h>

/// Bytes of what nothing names, but would be slow to read or bake again, that are kept anyway.
#define IDLE_ASSET_BYTES ((size_t)32 << 20)

/// Bytes more, for those that were needed again after being freed and so are likely to be again.
#define RECURRING_ASSET_BYTES ((size_t)128 << 20)

/// What a game may have only so much of at a time.
typedef enum { BUDGET_SHAPES, BUDGET_TRIANGLES, BUDGET_NAVMESH_BYTES, BUDGET_COUNT } Budget;

/// The start of a mesh, an image, a sound, a level and a navmesh's source.
typedef struct Asset {
  // Set these before adding it.
  void (*destroy)(struct Asset *asset);
  Hash key;     ///< by which it is found again; 0 for none
  size_t bytes; ///< about what it takes, with its caches and its copy on a device
  size_t costs[BUDGET_COUNT];
  bool is_slow_to_get;

  ARRAY(struct Asset *) needs; ///< they live at least as long; a cycle does no harm
  bool is_permanent;
  bool recurs;      ///< it has been freed before
  bool is_lent;     ///< the embedding program has it
  uint32_t id;      ///< from 1, and never used again
  uint32_t slot;    ///< small, and used again once it is freed
  uint64_t used_at; ///< the store's `clock` when it was last found or named
} Asset;

/// A bit for each slot. All zeros is an empty one.
typedef ARRAY(uint64_t) AssetSet;

void asset_set_add(AssetSet *set, const Asset *asset);
void asset_set_add_slot(AssetSet *set, size_t slot);

/// The assets that a snapshot names.
typedef struct AssetRoots {
  AssetSet set;
  struct AssetRoots *previous, *next;
} AssetRoots;

/// All zeros is an empty one.
typedef struct {
  ARRAY(Asset *) all; ///< by id
  Asset **by_key;     ///< a hash table, with open addressing
  size_t key_count, key_capacity;
  ARRAY(uint32_t) free_slots;
  uint32_t last_id, slot_count;
  AssetRoots *roots;
  Hash freed_keys[1024]; ///< of some that were slow to get, each at a place that its key picks
  uint64_t clock;        ///< counts the ticks that have been played, undone ones too
  size_t added_bytes;    ///< since the last collection
  size_t past_bytes;     ///< of the assets that only snapshots named, at the last collection
  uint64_t freed;        ///< a count, by which a device knows when to look for copies to delete
} AssetStore;

/// The store takes it over. It lasts at least until the next collection.
void asset_store_add(AssetStore *store, Asset *asset);

// These give NULL if there is none, or none any more.
Asset *asset_store_find(AssetStore *store, Hash key);
Asset *asset_store_find_id(const AssetStore *store, uint32_t id);

/// Roots must not move while they are added.
void asset_store_add_roots(AssetStore *store, AssetRoots *roots);

/// Also frees their set.
void asset_store_remove_roots(AssetStore *store, AssetRoots *roots);

/// Frees what neither `live` nor any roots name.
void asset_store_collect(AssetStore *store, const AssetSet *live);
void asset_store_free(AssetStore *store);
