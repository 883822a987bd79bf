// Index-and-generation handles to records in the arena: a stale handle finds nothing.
#pragma once

#include "core/arena.h"

#include <stdint.h>

/// All zeros names nothing.
typedef struct {
  uint32_t index, generation;
} Handle;

typedef struct {
  void *item; ///< NULL while the slot is free
  uint32_t generation;
  uint32_t next_free; ///< an index plus one, or 0
} PoolSlot;

/// All zeros is an empty pool.
typedef struct {
  ARRAY(PoolSlot) slots;
  uint32_t first_free; ///< an index plus one, or 0
  uint32_t live;
} Pool;

Handle pool_add(Pool *pool, Arena *arena, void *item);
void pool_remove(Pool *pool, Handle handle);

static inline void *pool_get(const Pool *pool, Handle handle) {
  if (handle.index >= pool->slots.count) return NULL;
  const PoolSlot *slot = &pool->slots.items[handle.index];
  return slot->generation == handle.generation ? slot->item : NULL;
}

static inline bool handle_equal(Handle a, Handle b) {
  return a.index == b.index && a.generation == b.generation;
}
