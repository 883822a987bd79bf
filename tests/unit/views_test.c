// What a view gathers, against a walk of the whole tree.
#include "games.h"

#include "render/batches.h"
#include "render/light_block.h"

#define PRELUDE                                                                                    \
  "local lope, draw, physics = require 'lope', require 'lope.draw', require 'lope.physics'\n"      \
  "local vec3, root, random = lope.vec3, lope.root, math.random\n"                                 \
  "local function anywhere(reach) return vec3(random() - 0.5, random() - 0.5, random() - 0.5) * "  \
  "reach end\n"

static const char RESTLESS[] = PRELUDE
    "local all = { root }\n"
    "local function make()\n"
    "  local kind, node = random(12)\n"
    "  if kind == 1 then node = draw.Sprite3D {} elseif kind == 2 then node = lope.Node3D {}\n"
    "  elseif kind == 3 then node = require('lope.animation').Model3D { path = "
    "'lope:assets/character.glb' } node:play 'Run_Loop'\n"
    "  elseif kind == 4 then node = physics.RigidBody3D { shape = physics.sphere(1), color = "
    "'#fff', collision_mask = 0 }\n"
    "  else node = draw.MeshInstance3D { mesh = physics.capsule(0.5, random(2, 6)) } end\n"
    "  node.position = anywhere(40)\n"
    "  local parent = all[kind == 4 and 1 or random(#all)]\n"
    "  all[#all + 1] = (lope.is_instance_valid(parent) and parent or root):add_child(node)\n"
    "end\n"
    "for _ = 1, 300 do make() end\n"
    "lope.every(2, function()\n"
    "  local node, change = all[random(2, #all)], random(8)\n"
    "  if not lope.is_instance_valid(node) then return make() end\n"
    "  if change == 1 then node.visible = not node.visible elseif change == 2 then "
    "node:rotate_y(1)\n"
    "  elseif change == 3 then node.global_position = anywhere(80) elseif change == 4 then "
    "node:reparent(root, false)\n"
    "  elseif change == 5 and node.mesh then node.mesh = physics.box(random(30))\n"
    "  elseif change == 6 and node:get_child_count() < 2 then node:queue_free() else make() end\n"
    "end)";

static Transform any_eye(Random *random) {
  return (Transform){basis_from_quat(quat_from_euler(random_point(random, 3))),
                     random_point(random, 40)};
}

static int count_like(const DrawList *list, const DrawItem *wanted) {
  int count = 0;
  FOR_EACH (item, &list->items)
    count += item->node == wanted->node && item->mesh == wanted->mesh &&
             v3_distance(item->transform.origin, wanted->transform.origin) < 0.01f;
  return count;
}

/// Its middle is in view, or the middle's shadow falls there.
static bool must_be_drawn(const DrawList *list, const DrawItem *item) {
  ViewVolume near = view_volume_of_lens(&list->eye, &list->lens, 1, SUN_SHADOW_REACH);
  vec3s centre = box_centre(item->bounds);
  bool is_needed = view_volume_meets(&list->volume, box_around(centre, v3_all(0)));
  for (int metres = 0; metres < 300; metres += 2) {
    vec3s below = v3_along(centre, list->environment.sun_direction, (float)-metres);
    is_needed |= view_volume_meets(&near, box_around(below, v3_all(0)));
  }
  return is_needed;
}

TEST(a_view_has_all_that_shows_in_it_once_as_the_scene_changes_and_rewinds) {
  Game *game = open_script(".", RESTLESS);
  Snapshot *start = snapshots_take(&game->snapshots);
  DrawList all = {0};
  DrawList seen = {0};
  Random random = {3};
  size_t needed = 0;
  size_t spared = 0;
  for (int round = 0; round < 120; round++) {
    if (round == 80) game_restore(game, start);
    for (int i = 0; i < 3; i++) tick_with(game, NULL);
    Viewpoint viewpoint = {1, (float)random_unit(&random), 1, .has_eye = true,
                           .eye = any_eye(&random)};
    draw_list_build(&all, &game->sim->scene, game->assets, &viewpoint);
    draw_list_begin(&seen, &game->sim->scene, game->assets, &viewpoint);
    draw_list_gather(&seen, &viewpoint.eye);
    FOR_EACH (item, &all.items) {
      bool is_needed = must_be_drawn(&seen, item);
      if (is_needed) assert_int_equal(count_like(&seen, item), count_like(&all, item));
      needed += is_needed;
    }
    spared += all.items.count - seen.items.count;
  }
  assert_true(needed > 3000 && spared > 3000);
  snapshots_free(&game->snapshots, start);
  draw_list_free(&all);
  draw_list_free(&seen);
  game_close(game);
}

TEST(what_is_out_of_view_is_not_visited_and_the_rest_is_grouped_by_mesh) {
  Game *game = open_script(
      ".", PRELUDE
      "root:add_child(require('lope.camera').Camera3D { fov = math.pi / 2 })\n"
      "for x = -50, 50 do root:add_child(draw.MeshInstance3D { position = vec3(x, 0, -10),\n"
      "  mesh = x % 2 == 0 and physics.box(0.2) or physics.sphere(0.1) }) end\n"
      "lope.wait(1) for _ = 1, 10000 do\n"
      "  root:add_child(draw.MeshInstance3D { position = vec3(0, 0, 600) + anywhere(300), mesh = "
      "physics.box(1) }) end");
  DrawList list = {0};
  Batches batches = {0};
  Viewpoint viewpoint = {.player = 1, .aspect = 1};
  for (int tick = 0; tick < 200; tick++) tick_with(game, NULL);
  draw_list_begin(&list, &game->sim->scene, game->assets, &viewpoint);
  Transform eye = list.eye;
  draw_list_gather(&list, &eye);
  assert_in_range(list.visited, 21, 500);
  batches_sort(&batches, &list);
  batches_choose(&batches, &list, &batches.all, &list.volume, PASS_OPAQUE);
  assert_int_equal(batches.chosen.count, 21);
  int changes = 0;
  for (size_t i = 1; i < batches.chosen.count; i++)
    changes += batches.chosen.items[i].key != batches.chosen.items[i - 1].key;
  assert_int_equal(changes, 1);
  batches_free(&batches);
  draw_list_free(&list);
  game_close(game);
}

TEST(each_point_in_view_has_the_lights_that_reach_it_and_few_others) {
  Game *game = open_script(".", PRELUDE "for _ = 1, 64 do root:add_child(draw.OmniLight3D { "
                                        "position = anywhere(60), range = random(2, 14) }) end");
  Random random = {5};
  DrawList list = {0};
  LightBlock block;
  size_t reaching = 0;
  size_t listed = 0;
  for (int round = 0; round < 40; round++) {
    Viewpoint viewpoint = {1, 1, 1.5f, .has_eye = true, .eye = any_eye(&random)};
    draw_list_begin(&list, &game->sim->scene, game->assets, &viewpoint);
    draw_list_gather(&list, &viewpoint.eye);
    light_block_fill(&block, &list);
    for (int trial = 0; trial < 1000; trial++) {
      vec3s on_screen = random_in(&random, (Box){v3(0, 0, 0.1f), v3(0.9999f, 0.9999f, 50)});
      vec3s seen = v3_scale(
          lens_unproject(&list.lens, 1.5f, 2 * on_screen.x - 1, 2 * on_screen.y - 1), on_screen.z);
      vec3s point = transform_apply(&list.eye, seen);
      for (size_t i = 0; i < list.lights.count; i++) {
        uint32_t bits = block.columns[(int)(32 * on_screen.x)][i / 32] &
                        block.rows[(int)(32 * on_screen.y)][i / 32] &
                        block.shells[(int)(3 * log2f(v3_length(seen) + 1))][i / 32];
        bool reaches =
            v3_distance(point, list.lights.items[i].position) < list.lights.items[i].range;
        if (reaches) assert_true(bits >> i % 32 & 1);
        reaching += reaches;
        listed += bits >> i % 32 & 1;
      }
    }
  }
  assert_in_range(listed, 5000, 4 * reaching);
  draw_list_free(&list);
  game_close(game);
}

TEST(each_drivers_log_gives_the_games_line) {
  const char *logs[] = {"0:1000012(7): error: `foo' undeclared\n0:1000013(1): error: more",
                        "0:1000003(2): warning: unused\n0(1000012) : error C1008: `foo' undeclared",
                        "ERROR: 0:1000012: `foo' undeclared\n"};
  for (size_t i = 0; i < COUNT_OF(logs); i++) {
    Error error;
    shaders_explain(&error, "a.glsl", logs[i]);
    assert_true(text_starts_with(error.text, "a.glsl:12: ") &&
                text_ends_with(error.text, "`foo' undeclared"));
  }
}

SUITE(views, CASE(a_view_has_all_that_shows_in_it_once_as_the_scene_changes_and_rewinds),
      CASE(what_is_out_of_view_is_not_visited_and_the_rest_is_grouped_by_mesh),
      CASE(each_point_in_view_has_the_lights_that_reach_it_and_few_others),
      CASE(each_drivers_log_gives_the_games_line))
