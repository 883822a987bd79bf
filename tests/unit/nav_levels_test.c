// Bodies and paths on navmeshes baked from real levels.
#include "games.h"

#include "nav/mesh/locate.h"
#include "nodes/navigation.h"
#include "scene/spatial.h"

#include <stdio.h>
#include <unistd.h>

#define LEVELS "../shared/levels"
#define TICK (1.0f / 60)

enum { MOVES = 334000, MOVES_FROM_ONE_START = 400, PATHS = 300 };

static Game *open_baked(const char *level) {
  if (access(LEVELS, R_OK) != 0) skip();
  char script[512];
  snprintf(script, sizeof script,
           "local root, nav = require('lope').root, require 'lope.nav' "
           "local mesh = nav.NavigationMesh3D():bake(require('lope.level').load('%s')) "
           "root:add_child(nav.NavigationRegion3D { navigation_mesh = mesh }) "
           "root:add_child(nav.NavigationBody3D { name = 'Body' })",
           level);
  return open_script(LEVELS, script);
}

static NavPlace anywhere(const NavGraph *graph, Random *random) {
  return nav_sample(graph, (Vec3d){0}, 1e5, 1, random);
}

/// To within what floats can say there: one of the levels is 5 km from the origin.
static bool is_on_mesh(const NavGraph *graph, vec3s point, double slack) {
  return nav_closest(graph, d3(point), slack).face != NAV_NONE;
}

static vec3s move(Scene *scene, NavigationBody *body, vec3s motion) {
  body->velocity = v3_divide(motion, TICK);
  navigation_body_move(scene, body, TICK);
  return body->node.global.origin;
}

static void wander(const char *level) {
  Game *game = open_baked(level);
  Scene *scene = &game->sim->scene;
  NavigationBody *body = (NavigationBody *)node_named(game, "Body");
  NavGraph *graph = navigation_graph(scene, 1);
  Random random = {7};
  vec3s heading = v3_all(0);
  vec3s at = heading;
  int walls = 0;
  for (int i = 0; i < MOVES; i++) {
    if (i % MOVES_FROM_ONE_START == 0) {
      at = nav_round(graph, anywhere(graph, &random));
      spatial_set_position(scene, &body->node, at);
    }
    if (i % 20 == 0)
      heading = v3_scale(random_point(&random, 1), powf(10, random_between(&random, -2.5f, 1.3f)));
    heading.y = 0;
    vec3s before = at;
    at = move(scene, body, heading);
    if (!is_on_mesh(graph, at, 0))
      fail_msg("%s, move %d: off the mesh at (%f, %f, %f)", level, i, at.x, at.y, at.z);
    if (v3_length2(body->wall_normal) == 0) {
      assert_near(p2_distance(p2(at), p2(v3_add(before, heading))), 0, 4 * graph->tolerance);
      continue;
    }
    if (++walls % 8)
      continue; // from against a wall, the way to the middle of its face is always open
    Point middle = nav_face_middle(graph, body->tracker.place.face);
    at = move(scene, body, d3_round(p2_lift(p2_sub(middle, p2(at)), 0)));
    assert_near(p2_distance(p2(at), middle), 0, 4 * graph->tolerance);
  }
  assert_true(walls > MOVES / 20);
  game_close(game);
}

TEST(a_million_moves_never_leave_the_mesh_or_stick) {
  wander("dungeon.obj");
  wander("nav_test.obj");
  wander("undulating.obj");
}

/// Where a bake parts two floors on purpose it leaves a slit, of a pixel (12 mm) at its widest. So
/// a wall that faces another across no gap is a failed join.
static void assert_no_cracks(const NavGraph *graph) {
  FOR_EACH (face, &graph->faces) {
    for (int wall = face->first; wall < face->first + face->count; wall++) {
      const NavEdge *edge = &graph->edges.items[wall];
      if (edge->twin != NAV_NONE) continue;
      Point middle = p2_lerp(edge->at, edge[1].at, 0.5);
      double y = nav_height(graph, edge->face, middle);
      Point outside = p2_along(middle, nav_wall_normal(graph, wall), -NAV_WELD);
      NavPlace beyond = nav_locate(graph, p2_lift(outside, y), 0, NULL);
      assert_true(beyond.face == NAV_NONE || fabs(beyond.y - y) > 0.3);
    }
  }
}

TEST(paths_keep_to_the_baked_surface) {
  static const char *const NAMES[] = {"dungeon.obj", "nav_test.obj", "undulating.obj"};
  for (size_t level = 0; level < COUNT_OF(NAMES); level++) {
    Game *game = open_baked(NAMES[level]);
    NavGraph *graph = navigation_graph(&game->sim->scene, 1);
    assert_no_cracks(graph);
    NavPath *path = &game->nav.path;
    Random random = {level};
    for (int i = 0; i < PATHS; i++) {
      NavPlace from = anywhere(graph, &random);
      NavPlace to = anywhere(graph, &random);
      bool found = nav_path_find(graph, from, to, path);
      assert_int_equal(found,
                       graph->faces.items[from.face].island == graph->faces.items[to.face].island);
      for (size_t j = 1; j < path->waypoints.count; j++) {
        vec3s at = v3_lerp(path->waypoints.items[j - 1].at, path->waypoints.items[j].at, 0.4f);
        if (!is_on_mesh(graph, at, 0.002))
          fail_msg("%s, path %d: (%f, %f, %f) is off the mesh", NAMES[level], i, at.x, at.y, at.z);
      }
    }
    game_close(game);
  }
}

SUITE(nav_levels, CASE(a_million_moves_never_leave_the_mesh_or_stick),
      CASE(paths_keep_to_the_baked_surface))
