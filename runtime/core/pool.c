#include "core/pool.h"

#include "core/assert.h"

Handle pool_add(Pool *pool, Arena *arena, void *item) {
  if (!pool->first_free) {
    ARENA_PUSH(arena, &pool->slots, (PoolSlot){.generation = 1});
    pool->first_free = (uint32_t)pool->slots.count;
  }
  uint32_t index = pool->first_free - 1;
  PoolSlot *slot = &pool->slots.items[index];
  ASSERT(item && !slot->item);
  pool->first_free = slot->next_free;
  pool->live++;
  slot->item = item;
  return (Handle){index, slot->generation};
}

void pool_remove(Pool *pool, Handle handle) {
  ASSERT(pool_get(pool, handle));
  PoolSlot *slot = &pool->slots.items[handle.index];
  *slot = (PoolSlot){.generation = slot->generation + 1, .next_free = pool->first_free};
  pool->first_free = handle.index + 1;
  pool->live--;
}
