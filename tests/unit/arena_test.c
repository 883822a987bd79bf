// The arena's allocator, and copies of it that share pages.
#include "suites.h"

#include "core/page_pool.h"

#include <string.h>

#define MEGABYTE ((size_t)1 << 20)

typedef struct {
  unsigned char *bytes;
  size_t size;
  unsigned char fill;
} Block;

enum { BLOCKS = 3000, COPIES = 6 };

typedef struct {
  Block blocks[BLOCKS];
} Blocks;

static void assert_intact(const Block *block) {
  for (size_t i = 0; i < block->size; i++)
    if (block->bytes[i] != block->fill) fail_msg("byte %zu of %zu was overwritten", i, block->size);
}

/// The sizes drift, so that the lists of one size are of no use for the next.
static void churn(Arena *arena, Blocks *all, Random *random, size_t usual_size) {
  for (int i = 0; i < 2 * BLOCKS; i++) {
    Block *block = &all->blocks[random_up_to(random, BLOCKS - 1)];
    assert_intact(block);
    arena_free(arena, block->bytes, block->size);
    block->size = 1 + random_up_to(random, i % 500 ? usual_size : 200000);
    block->fill = (unsigned char)random_next(random);
    block->bytes = arena_try_alloc(arena, block->size);
    assert_int_equal((uintptr_t)block->bytes % 8, 0);
    memset(block->bytes, block->fill, block->size);
  }
}

TEST(blocks_never_overlap_and_any_copy_restores_them) {
  Arena *arena = arena_create();
  Blocks *now = memory_new(1, sizeof *now);
  Blocks *then = memory_new(COPIES, sizeof *then);
  ArenaCopy copies[COPIES] = {0};
  PagePool pool = {0};
  Random random = {3};
  for (int round = 0; round < 40; round++) {
    churn(arena, now, &random, (size_t)16 << random_up_to(&random, 8));
    size_t chosen = random_up_to(&random, COPIES - 1);
    if (copies[chosen].count && round % 2) {
      page_pool_restore(&pool, arena, &copies[chosen]);
      *now = then[chosen];
    } else {
      page_pool_free_copy(&pool, &copies[chosen]);
      page_pool_save(&pool, arena, &copies[chosen]);
      then[chosen] = *now;
    }
    for (int i = 0; i < BLOCKS; i++) assert_intact(&now->blocks[i]);
  }
  for (int i = 0; i < COPIES; i++) page_pool_free_copy(&pool, &copies[i]);
  page_pool_free(&pool);
  assert_int_equal(pool.bytes, 0);
  free(now);
  free(then);
  arena_destroy(arena);
}

TEST(memory_freed_at_one_size_serves_any_other) {
  Arena *arena = arena_create();
  ARRAY(void *) blocks = {0};
  for (size_t size = 24; size < 8 * MEGABYTE; size = size * 3 / 2) {
    for (size_t total = 0; total < 16 * MEGABYTE; total += size)
      ARRAY_PUSH(&blocks, arena_try_alloc(arena, size));
    FOR_EACH (block, &blocks) arena_free(arena, *block, size);
    blocks.count = 0;
    assert_in_range(arena_used(arena), 16 * MEGABYTE, 32 * MEGABYTE);
  }
  assert_null(arena_try_alloc(arena, SIZE_MAX / 2));
  ARRAY_FREE(&blocks);
  arena_destroy(arena);
}

TEST(a_restored_arena_allocates_as_it_did) {
  Arena *arena = arena_create();
  PagePool pool = {0};
  ArenaCopy copy = {0};
  char *kept = arena_copy_string(arena, "before");
  page_pool_save(&pool, arena, &copy);
  void *next = arena_alloc(arena, 5000);
  arena_free_string(arena, kept);
  arena_copy_string(arena, "after!");
  page_pool_restore(&pool, arena, &copy);
  assert_string_equal(kept, "before");
  assert_ptr_equal(arena_alloc(arena, 5000), next);
  page_pool_free_copy(&pool, &copy);
  page_pool_free(&pool);
  arena_destroy(arena);
}

TEST(a_copy_costs_only_the_pages_that_changed) {
  Arena *arena = arena_create();
  PagePool pool = {0};
  ArenaCopy first = {0};
  ArenaCopy second = {0};
  char *block = arena_alloc(arena, 4 * MEGABYTE);
  page_pool_save(&pool, arena, &first);
  size_t page_bytes = pool.bytes / first.count;
  block[MEGABYTE] = block[2 * MEGABYTE] = block[3 * MEGABYTE] = 1;
  page_pool_save(&pool, arena, &second);
  assert_int_equal(pool.bytes, (first.count + 3) * page_bytes);
  page_pool_free_copy(&pool, &first);
  assert_int_equal(pool.bytes, second.count * page_bytes);
  page_pool_free_copy(&pool, &second);
  page_pool_free(&pool);
  arena_destroy(arena);
}

/// Few pages change at a time, so that most are watched. The arena also shrinks by enough to give
/// memory back.
TEST(a_large_arena_is_restored_to_the_byte) {
  enum { KEPT = 6 << 20, PASSING = 64 << 20 };
  Arena *arena = arena_create();
  PagePool pool = {0};
  ArenaCopy copies[COPIES] = {0};
  char *whole[COPIES] = {0};
  size_t sizes[COPIES] = {0};
  Random random = {5};
  char *kept = arena_alloc(arena, KEPT);
  for (int round = 0; round < 60; round++) {
    for (uint64_t i = random_up_to(&random, 40); i > 0; i--)
      kept[random_up_to(&random, KEPT - 1)] = (char)random_next(&random);
    if (round % 3 == 0) page_pool_keep_up(&pool, arena, random_up_to(&random, 30));
    if (round == 12) memset(arena_alloc(arena, PASSING), round, PASSING);
    size_t chosen = random_up_to(&random, COPIES - 1);
    bool restores = whole[chosen] && round % 2;
    if (restores) page_pool_restore(&pool, arena, &copies[chosen]);
    if (!restores) page_pool_free_copy(&pool, &copies[chosen]);
    if (!restores) page_pool_save(&pool, arena, &copies[chosen]);
    size_t used = arena_begin_copy(arena);
    if (!restores) {
      free(whole[chosen]);
      whole[chosen] = memory_copy(arena, used);
      sizes[chosen] = used;
    }
    assert_int_equal(used, sizes[chosen]);
    assert_true(memcmp(arena, whole[chosen], used) == 0);
    arena_end_copy(arena, used);
  }
  for (int i = 0; i < COPIES; i++) {
    page_pool_free_copy(&pool, &copies[i]);
    free(whole[i]);
  }
  page_pool_free(&pool);
  arena_destroy(arena);
}

SUITE(arena, CASE(a_large_arena_is_restored_to_the_byte),
      CASE(blocks_never_overlap_and_any_copy_restores_them),
      CASE(memory_freed_at_one_size_serves_any_other), CASE(a_restored_arena_allocates_as_it_did),
      CASE(a_copy_costs_only_the_pages_that_changed))
