// The store of snapshots, and the lives of the assets that they name.
#include "games.h"

#include "tools/misprediction.h"
#include "tools/timeline.h"

#define PRELUDE                                                                                    \
  "local lope, physics = require 'lope', require 'lope.physics' local vec3 = lope.vec3 "           \
  "local function hull(n) return physics.convex { vec3(0, 0, 0), vec3(n, 0, 0), vec3(0, 1, 0), "   \
  "vec3(0, 0, 1) } end "

static Run open_run(const char *script) {
  Run run;
  Error error;
  RunOptions options = {.setup = {.path = ".", .script = script}, .last_tick = NO_LAST_TICK};
  if (!run_open(&run, &options, &error)) fail_msg("%s", error.text);
  assert_int_equal(run.game->status, STATUS_OK);
  return run;
}

static void wait_ticks(Game *game, int ticks) {
  for (int i = 0; i < ticks; i++) tick_with(game, NULL);
}

static void type_in(Game *game, const char *lua) {
  tick_with(game, &(Event){.player = 1, .kind = EVENT_CONSOLE, .body = lua});
}

static bool is_alive(const Game *game, uint32_t id) {
  return asset_store_find_id(&game->assets->store, id) != NULL;
}

static void collect_all(Game *game) {
  lua_gc(game->sim->vm->state, LUA_GCCOLLECT);
  sim_collect_assets(game->sim);
}

TEST(a_shape_lives_while_a_node_a_value_a_compound_or_a_snapshot_names_it) {
  Game *game = open_script(
      ".", PRELUDE "lope.root:add_child(physics.StaticBody3D { name = 'Rock', shape = hull(2) })");
  uint32_t id = node_named(game, "Rock")->model.mesh->asset.id;
  static const char *const HANDOVERS[] = {
      "nothing = 1", "kept = Rock.shape Rock.shape = nil",
      "kept = require('lope.physics').compound { { shape = kept } }"};
  for (size_t i = 0; i < COUNT_OF(HANDOVERS); i++) {
    type_in(game, HANDOVERS[i]);
    collect_all(game);
    assert_true(is_alive(game, id));
  }
  assert_null(node_named(game, "Rock")->model.mesh);
  Snapshot *snapshot = snapshots_take(&game->snapshots);
  type_in(game, "kept = nil");
  collect_all(game);
  assert_true(is_alive(game, id));
  game_restore(game, snapshot);
  snapshots_free(&game->snapshots, snapshot);
  collect_all(game);
  assert_true(is_alive(game, id));
  type_in(game, "kept = nil");
  collect_all(game);
  assert_false(is_alive(game, id));
  game_close(game);
}

TEST(a_shape_of_a_tick_that_was_undone_is_freed) {
  Game *game = open_script(
      ".", PRELUDE
      "lope.wait(1) lope.root:add_child(physics.StaticBody3D { name = 'Rock', shape = hull(2) })");
  Snapshot *snapshot = snapshots_take(&game->snapshots);
  wait_ticks(game, 1);
  uint32_t id = node_named(game, "Rock")->model.mesh->asset.id;
  game_restore(game, snapshot);
  sim_collect_assets(game->sim);
  assert_false(is_alive(game, id));
  assert_int_equal(game->sim->scene.holdings.spent[BUDGET_SHAPES], 0);
  snapshots_free(&game->snapshots, snapshot);
  game_close(game);
}

static void free_asset(Asset *asset) { free(asset); }

/// How many of a cycle of files, each of 16 MB, have to be read on its fifth round.
static int reads_in_a_cycle(int count) {
  AssetStore store = {0};
  int reads = 0;
  for (int turn = 0; turn < 5 * count; turn++) {
    Hash key = 1 + (Hash)(turn % count);
    store.clock++;
    asset_store_collect(&store, &(AssetSet){0});
    if (asset_store_find(&store, key)) continue;
    Asset *asset = memory_new(1, sizeof *asset);
    *asset = (Asset){.destroy = free_asset, .key = key, .bytes = 16 << 20, .is_slow_to_get = true};
    asset_store_add(&store, asset);
    if (turn >= 4 * count) reads++;
  }
  asset_store_free(&store);
  return reads;
}

TEST(files_that_come_round_again_stay_loaded_as_far_as_they_fit) {
  assert_int_equal(reads_in_a_cycle(2), 0);
  assert_int_equal(reads_in_a_cycle(10), 0);
  assert_int_equal(reads_in_a_cycle(30), 30 - 8);
}

static size_t snapshot_bytes(const Game *game) {
  return game->snapshots.pool.bytes + game->assets->store.past_bytes;
}

/// Plays under a timeline, and then checks that ticks in any order have the hashes that they had.
static void play_and_seek(const char *script, int ticks, size_t least_bytes) {
  Run run = open_run(script);
  Timeline timeline = {.run = &run};
  const int64_t stops[] = {ticks - 1, ticks - 2, ticks / 2, 1, ticks - 10, ticks};
  Hash hashes[COUNT_OF(stops)] = {0};
  size_t most_bytes = 0;
  timeline_begin(&timeline);
  for (int tick = 1; tick <= ticks; tick++) {
    if (tick % 7 == 0)
      run_send(&run,
               &(Event){.player = 1, .kind = EVENT_CONSOLE, .body = "root.sum = root.sum * 3 + 1"});
    timeline_play(&timeline);
    if (snapshot_bytes(run.game) > most_bytes) most_bytes = snapshot_bytes(run.game);
    for (size_t i = 0; i < COUNT_OF(stops); i++)
      if (stops[i] == tick) hashes[i] = game_hash(run.game);
  }
  assert_in_range(most_bytes, least_bytes, SNAPSHOT_BYTES);
  for (size_t i = 0; i < COUNT_OF(stops); i++) {
    timeline_seek(&timeline, stops[i]);
    assert_int_equal(game_now(run.game), stops[i]);
    assert_int_equal(game_hash(run.game), hashes[i]);
  }
  timeline_play(&timeline);
  assert_in_range(snapshot_bytes(run.game), 0, SNAPSHOT_BYTES);
  assert_string_equal(text_string(&run.game->outputs.printed), "started\n");
  timeline_free(&timeline);
  run_close(&run);
}

#define STARTED PRELUDE "lope.root.sum = 0 print 'started' "

TEST(keyframes_of_a_changing_heap_stay_within_the_cap) {
  play_and_seek(STARTED "DATA = {} lope.every(1, function() "
                        "DATA[lope.tick() % 30] = ('%08d'):format(lope.tick()):rep(20000) end)",
                1500, SNAPSHOT_BYTES / 2);
}

TEST(the_assets_that_only_keyframes_name_count_against_the_cap) {
  play_and_seek(STARTED "local indices = {} "
                        "for i = 1, 300000 do indices[i] = i % 3 + 1 end "
                        "lope.every(60, function() KEPT = physics.triangles({ vec3(0, 0, 0), "
                        "vec3(lope.tick(), 0, 0), vec3(0, 1, 0) }, indices) end)",
                1200, SNAPSHOT_BYTES / 2);
}

TEST(a_game_larger_than_the_cap_keeps_no_keyframe_and_still_rewinds) {
  play_and_seek(STARTED "DATA = {} for i = 1, 110 do DATA[i] = ('x'):rep(1000000) end", 300, 0);
}

TEST(a_misprediction_has_other_input_and_leaves_no_trace) {
  Run run = open_run(
      PRELUDE
      "local input = require 'lope.input' lope.every(1, function() "
      "if input.is_action_pressed 'jump' then print 'jumped' KEPT = hull(lope.tick()) end end)");
  run.options.replay = &(Replay){0};
  Game *game = run.game;
  Misprediction misprediction = {0};
  uint32_t assets_before = game->assets->store.last_id;
  for (int tick = 0; tick < 30; tick++) {
    Hash hash = game_hash(game);
    misprediction_play(&misprediction, &run);
    assert_int_equal(game_hash(game), hash);
    wait_ticks(game, 1);
  }
  assert_true(game->assets->store.last_id > assets_before);
  assert_int_equal(game->outputs.printed.count, 0);
  misprediction_free(&misprediction, &run);
  run_close(&run);
}

SUITE(snapshots, CASE(a_shape_lives_while_a_node_a_value_a_compound_or_a_snapshot_names_it),
      CASE(a_shape_of_a_tick_that_was_undone_is_freed),
      CASE(files_that_come_round_again_stay_loaded_as_far_as_they_fit),
      CASE(keyframes_of_a_changing_heap_stay_within_the_cap),
      CASE(the_assets_that_only_keyframes_name_count_against_the_cap),
      CASE(a_game_larger_than_the_cap_keeps_no_keyframe_and_still_rewinds),
      CASE(a_misprediction_has_other_input_and_leaves_no_trace))
