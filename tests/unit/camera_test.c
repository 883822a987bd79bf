// The arm in real levels, through whole ticks and the frames between them.
#include "games.h"

#include "geometry/closest.h"
#include "geometry/tree.h"
#include "physics/query.h"
#include "scene/spatial.h"

#include <unistd.h>

#define LEVELS "../shared/levels"
enum { PIVOTS = 150, TICKS = 24 };

/// By every triangle of the leaves nearby, with none of the code that the arm uses.
static bool crosses_level(const PlacedShape *level, vec3s from, vec3s to) {
  Vec3d p = transform_undo(&level->to_world, d3(from));
  Vec3d q = transform_undo(&level->to_world, d3(to));
  Box bounds = box_grow(box_between(d3_round(p), d3_round(q)), 0.01f);
  TreeWalk walk;
  tree_walk_begin(&walk, level->mesh->tree);
  double share;
  for (const TreeLeaf *leaf;
       (leaf = tree_next_in_box(&walk, x4_all(bounds.min), x4_all(bounds.max)));)
    for (unsigned i = 0; i < leaf->count; i++)
      if (segment_crosses_triangle(
              p, q,
              (Vec3d[]){d3(x4_get(&leaf->a, i)), d3(x4_get(&leaf->b, i)), d3(x4_get(&leaf->c, i))},
              &share))
        return true;
  return false;
}

static void assert_near_plane_is_clear(const PlacedShape *level, const DrawList *frame,
                                       float aspect, vec3s pivot) {
  vec3s corners[4];
  for (int i = 0; i < 4; i++)
    corners[i] = transform_apply(
        &frame->eye, v3_scale(lens_unproject(&frame->lens, aspect, i < 2 ? -1 : 1, i % 3 ? 1 : -1),
                              frame->lens.near));
  for (int i = 0; i < 4; i++)
    if (crosses_level(level, pivot, corners[i]) ||
        crosses_level(level, corners[i], corners[(i + 1) % 4]))
      fail_msg("from (%g, %g, %g) the camera sees through the level", pivot.x, pivot.y, pivot.z);
}

/// Somewhere with room for the near plane, and often with none for the arm's own sphere.
static vec3s find_pivot(Game *game, const PlacedShape *level, Random *random) {
  for (;;) {
    size_t triangle = random_up_to(random, triangle_mesh_count(level->mesh) - 1);
    vec3s corner =
        transform_apply(&level->to_world, triangle_mesh_corner(level->mesh, triangle, 0));
    vec3s pivot = v3_add(corner, random_point(random, random_unit(random) < 0.5 ? 0.4f : 2));
    QueryFilter filter = query_everything();
    if (!query_overlaps(&game->sim->world, &(Convex){&pivot, 1, transform_at(v3_all(0)), 0.11f},
                        &filter)
             ->count)
      return pivot;
  }
}

static void orbit_in(const char *file, const char *mesh_name) {
  if (access(LEVELS, R_OK) != 0) skip();
  Text script = {0};
  text_add(
      &script,
      "local root, camera = require('lope').root, require 'lope.camera'\n"
      "root:add_child(require('lope.level').load '%s').name = 'Level'\n"
      "root:add_child(camera.SpringArm3D { name = 'Arm', spring_length = 5, camera.Camera3D {} })",
      file);
  Game *game = open_script(LEVELS, script.items);
  Scene *scene = &game->sim->scene;
  const PlacedShape *level = &node_named(game, mesh_name)->body->placed;
  Node *arm = node_named(game, "Arm");
  Random random = {7};
  DrawList frame = {0};
  int shortened = 0;
  for (int i = 0; i < PIVOTS; i++) {
    vec3s pivot = find_pivot(game, level, &random);
    vec3s turn = random_point(&random, 0.3f);
    vec3s angles = random_point(&random, 3);
    spatial_set_position(scene, arm, pivot);
    for (int tick = 0; tick < TICKS; tick++) {
      tick_with(game, NULL);
      Pose before = arm->pose;
      spatial_set_euler(scene, arm, angles = v3_add(angles, turn));
      tick_with(game, NULL);
      arm->previous_pose = before;
      arm->moved_tick = scene->tick; // as if the tick had turned it
      for (int step = 0; step <= 3; step++) {
        draw_list_build(&frame, scene, game->assets,
                        &(Viewpoint){.player = 1, .blend = (float)step / 3, .aspect = 16.0f / 9});
        if (tick || step == 3) assert_near_plane_is_clear(level, &frame, 16.0f / 9, pivot);
      }
      if (v3_length(arm->first_child->pose.position) < 4) shortened++;
    }
  }
  assert_in_range(shortened, PIVOTS * TICKS / 4, PIVOTS * TICKS - 100);
  draw_list_free(&frame);
  ARRAY_FREE(&script);
  game_close(game);
}

TEST(no_corner_of_the_near_plane_is_behind_the_dungeon) { orbit_in("dungeon.obj", "Mesh"); }
TEST(no_corner_of_the_near_plane_is_behind_zdm2) { orbit_in("zdm2.glb", "zdm2"); }

SUITE(camera, CASE(no_corner_of_the_near_plane_is_behind_the_dungeon),
      CASE(no_corner_of_the_near_plane_is_behind_zdm2))
