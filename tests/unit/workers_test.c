// Threads, and the forms of vector code.
#include "games.h"

#include "core/workers.h"

enum { ITEMS = 5000 };

static void count_visits(void *context, WorkPart part) {
  int *visits = context;
  for (size_t i = part.first; i < part.end; i++) visits[i] += part.thread < 4 ? 1 : 100;
}

TEST(workers_do_each_item_once) {
  Workers *workers = workers_create(4);
  Random random = {1};
  for (int round = 0; round < 300; round++) {
    int visits[ITEMS] = {0};
    size_t count = random_up_to(&random, ITEMS);
    workers_run(workers, count, 1 + random_up_to(&random, 99), count_visits, visits);
    for (size_t i = 0; i < ITEMS; i++)
      if (visits[i] != (i < count)) fail_msg("item %zu of %zu: %d", i, count, visits[i]);
  }
  workers_free(workers);
}

static void run_out_of_memory(void *context, WorkPart part) {
  (void)context;
  (void)part;
  memory_exhausted();
}

TEST(workers_hand_a_lack_of_memory_to_their_caller) {
  Workers *workers = workers_create(3);
  jmp_buf place;
  jmp_buf *before = memory_rescue(&place);
  if (setjmp(place) == 0) {
    workers_run(workers, ITEMS, 1, run_out_of_memory, NULL);
    fail();
  }
  memory_rescue(before);
  int visits[ITEMS] = {0};
  workers_run(workers, ITEMS, 1, count_visits, visits);
  assert_int_equal(visits[ITEMS - 1], 1);
  workers_free(workers);
}

static Hash play_heap(bool avoids_avx2) {
  Game *game = open_script(
      ".",
      "local lope, physics = require 'lope', require 'lope.physics' "
      "lope.root:add_child(physics.StaticBody3D { shape = physics.box(lope.vec3(99, 1, 99)) }) "
      "for i = 0, 199 do lope.root:add_child(physics.RigidBody3D { "
      "shape = i % 3 == 0 and physics.capsule(0.3, 1) or physics.box(0.7), "
      "position = lope.vec3(i % 5 + math.random() / 4, 1 + i // 25 * 1.1, i // 5 % 5) }) end");
  game->dynamics.avoids_avx2 = avoids_avx2;
  for (int tick = 0; tick < 90; tick++) tick_with(game, NULL);
  Hash hash = game_hash(game);
  assert_in_range(game->sim->scene.root->last_child->global.origin.y * 10, 7, 70);
  game_close(game);
  return hash;
}

TEST(four_lanes_give_the_bits_of_eight) { assert_int_equal(play_heap(true), play_heap(false)); }

SUITE(workers, CASE(workers_do_each_item_once), CASE(workers_hand_a_lack_of_memory_to_their_caller),
      CASE(four_lanes_give_the_bits_of_eight))
