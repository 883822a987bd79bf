// What is drawn between ticks.
#include "games.h"

#include "host/pacer.h"

#define PRELUDE                                                                                    \
  "local lope, draw, physics = require 'lope', require 'lope.draw', require 'lope.physics'\n"      \
  "local vec3, root = lope.vec3, lope.root\n"

static DrawList frame_of(const Game *game, Viewpoint viewpoint, DrawItem *last) {
  DrawList list = {0};
  viewpoint.player = 1;
  viewpoint.aspect = 1;
  draw_list_build(&list, &game->sim->scene, game->assets, &viewpoint);
  if (last && list.items.count) *last = list.items.items[list.items.count - 1];
  draw_list_free(&list);
  return list;
}

static float drawn_x(const Game *game, float blend) {
  DrawItem item = {0};
  frame_of(game, (Viewpoint){.blend = blend}, &item);
  return item.transform.origin.x;
}

TEST(moves_are_blended_but_teleports_and_spawns_are_not) {
  Game *game = open_script(
      ".", PRELUDE "local box = root:add_child(draw.MeshInstance3D { mesh = physics.box(1) })\n"
                   "lope.wait(1) box.position = vec3(1, 0, 0) box.position = vec3(4, 0, 0)\n"
                   "lope.wait(2) box:teleport(vec3(100, 0, 0))\n"
                   "lope.wait(1) root:add_child(draw.MeshInstance3D { mesh = box.mesh }).position "
                   "= vec3(7, 0, 0)");
  const float expected[] = {1, 4, 100, 7};
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    tick_with(game, NULL);
    assert_near(drawn_x(game, 0.25f), expected[i], 1e-6);
  }
  game_close(game);
}

static float drawn_yaw(const Game *game, float blend, float unspent_counts) {
  DrawList list = frame_of(game, (Viewpoint){.blend = blend, .mouse_right = unspent_counts}, NULL);
  return quat_to_euler(basis_rotation(&list.eye.basis)).y;
}

TEST(mouse_motion_is_shown_before_its_tick_and_only_once) {
  Game *game = open_script(
      ".", PRELUDE
      "root:add_child(lope.Node3D { require('lope.camera').Orbit { sensitivity = 0.01 } })");
  tick_with(game, NULL);
  Hash before = game_hash(game);
  assert_near(drawn_yaw(game, 0.5f, 30), -0.3, 1e-5);
  assert_int_equal(game_hash(game), before);
  tick_with(game, &(Event){.player = 1, .kind = EVENT_MOUSE_MOTION, .dx = 30});
  assert_near(drawn_yaw(game, 0, 0), -0.3, 1e-5);
  assert_near(drawn_yaw(game, 0.9f, 5), -0.35, 1e-5);
  game_close(game);
}

/// Four frames to a tick, and the stick is pushed just after one.
TEST(a_stick_turns_the_view_on_the_next_frame_and_evenly) {
  Game *game = open_script(
      ".",
      PRELUDE "root:add_child(lope.Node3D { require('lope.camera').Orbit { turn_speed = 2.4 } })");
  tick_with(game, NULL);
  Event push = {.player = 1, .kind = EVENT_PAD_AXIS, .value = 1};
  assert_true(control_find(CONTROL_AXIS, "rightx", &push.code, &(Error){0}));
  EventList pending = {&push, 1, 1};
  StickLead lead = {0};
  float yaw = 0;
  for (int frame = 1; frame <= 200; frame++) {
    bool ticks = frame % 4 == 0;
    if (frame == 81) push.value = 0;
    pending.count |= frame == 81;
    if (ticks) tick_with(game, pending.count ? &push : NULL);
    if (ticks) pending.count = 0;
    stick_lead_advance(&lead, &game->sim->input, &pending, 1.0f / 240, ticks ? 1.0f / 60 : 0);
    Viewpoint viewpoint = {.player = 1, .blend = (float)(frame % 4) / 4, .stick_lead = &lead};
    DrawList list = frame_of(game, viewpoint, NULL);
    float before = yaw;
    yaw = quat_to_euler(basis_rotation(&list.eye.basis)).y;
    assert_near(yaw - before, frame <= 80 ? -0.01 : 0, 0.0015);
  }
  assert_near(yaw, -0.8, 2e-4);
  game_close(game);
}

TEST(any_frame_rate_runs_the_same_ticks_up_to_a_cap) {
  const int rates[] = {5, 30, 60, 144, 1000};
  for (size_t i = 0; i < COUNT_OF(rates); i++) {
    Pacer pacer = {0};
    int ticks = 0;
    for (int frame = 0; frame < 10 * rates[i]; frame++)
      ticks += pacer_advance(&pacer, 1.0 / rates[i], 60);
    assert_int_equal(ticks, 600);
  }
  assert_int_equal(pacer_advance(&(Pacer){0}, 30, 60), 15);
}

TEST(two_games_in_one_process_do_not_meet) {
  const char *script =
      PRELUDE "root.sum = 0 lope.every(1, function() root.sum = root.sum + math.random() end)";
  Game *alone = open_script(".", script);
  for (int i = 0; i < 50; i++) tick_with(alone, NULL);
  Game *pair[] = {open_script("tests", script), open_script(".", script)};
  for (int i = 0; i < 100; i++) tick_with(pair[i % 2], NULL);
  for (int i = 0; i < 2; i++) {
    assert_int_equal(game_hash(pair[i]), game_hash(alone));
    game_close(pair[i]);
  }
  game_close(alone);
}

SUITE(frames, CASE(moves_are_blended_but_teleports_and_spawns_are_not),
      CASE(mouse_motion_is_shown_before_its_tick_and_only_once),
      CASE(a_stick_turns_the_view_on_the_next_frame_and_evenly),
      CASE(any_frame_rate_runs_the_same_ticks_up_to_a_cap),
      CASE(two_games_in_one_process_do_not_meet))
