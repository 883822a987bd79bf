// Navigation against brute force, on random meshes with random carves.
#include "suites.h"

#include "nav/mesh/locate.h"
#include "nav/mesh/walk.h"
#include "nav/search/path.h"
#include "nav/search/search.h"
#include "nav_maze.h"

/// LOPE_TRIALS=100 tries a hundred times as many mazes.
static uint64_t trials(uint64_t usual) {
  const char *times = getenv("LOPE_TRIALS");
  return times ? usual * strtoull(times, NULL, 10) : usual;
}

static NavPlace place_of(const Maze *maze, Point at) {
  NavPlace place = nav_locate(maze->graph, p2_lift(at, 0), 0, NULL);
  assert_int_not_equal(place.face, NAV_NONE);
  return place;
}

/// Also checks that the path is on the surface, and has no idle waypoints.
static double cost_of(const Maze *maze, const NavPath *path) {
  double cost = path->waypoints.count ? 0 : INFINITY;
  for (size_t i = 1; i < path->waypoints.count; i++) {
    const Waypoint *to = &path->waypoints.items[i];
    const Waypoint *from = to - 1;
    cost += from->link != NAV_NONE ? maze->links.items[from->link].cost
                                   : p2_distance(p2(from->at), p2(to->at));
    if (from->link != NAV_NONE) continue;
    for (int part = 0; part <= 4; part++) {
      vec3s at = v3_lerp(from->at, to->at, (float)part / 4);
      assert_true(maze_clearance(maze, p2(at)) > -2 * NAV_WELD);
      assert_near(at.y, maze_height(maze, p2(at)), 0.005);
    }
    if (i > 1 && from[-1].link == NAV_NONE)
      assert_true(v3_length(v3_cross(v3_sub(to->at, from->at), v3_sub(from->at, from[-1].at))) > 0);
  }
  return cost;
}

/// One end in four is a vertex of the mesh, or on one of its edges.
static NavPlace random_end(const Maze *maze, Random *random, Point *nearby) {
  *nearby = maze_random_open_point(maze, random);
  NavPlace place = place_of(maze, *nearby);
  if (random_unit(random) < 0.75) return place;
  const NavFace *face = &maze->graph->faces.items[place.face];
  const NavEdge *edge =
      &maze->graph->edges.items[face->first + (int)random_up_to(random, (uint64_t)face->count - 1)];
  Point at = p2_lerp(edge->at, edge[1].at, (double)random_up_to(random, 1) / 2);
  Point inside = p2_along(at, p2_unit(p2_sub(*nearby, at)), 1e-3);
  if (maze_clearance(maze, inside) < 2 * MAZE_CLEARANCE) return place;
  *nearby = inside;
  return nav_place(maze->graph, place.face, at);
}

static void compare_paths(uint64_t first_seed, uint64_t mazes, int most_holes, int links) {
  NavPath path = {0};
  int found = 0;
  int missing = 0;
  for (uint64_t seed = first_seed; seed < first_seed + mazes; seed++) {
    Random random = {seed};
    Maze maze;
    maze_create(&maze, &random, (int)random_up_to(&random, (uint64_t)most_holes), links);
    for (int query = 0; query < 12; query++) {
      Point from;
      Point to;
      NavPlace start = random_end(&maze, &random, &from);
      NavPlace goal = random_end(&maze, &random, &to);
      double shortest = maze_shortest(&maze, from, to);
      double costs[2];
      for (int lists = 0; lists < 2; lists++) { // both ways of searching
        NavSearch *search = nav_search_of(maze.graph);
        bool can_list = search->has_visibility_graph;
        search->has_visibility_graph &= lists;
        nav_path_find(maze.graph, start, goal, &path);
        search->has_visibility_graph = can_list;
        costs[lists] = cost_of(&maze, &path);
        if (costs[lists] != shortest && !(fabs(costs[lists] - shortest) < 0.006))
          fail_msg("maze %d, query %d, lists %d: %.6f, but the shortest is %.6f", (int)seed, query,
                   lists, costs[lists], shortest);
      }
      if (shortest < INFINITY) assert_near(costs[0], costs[1], 1e-4);
      found += shortest < INFINITY;
      missing += shortest == INFINITY;
    }
    maze_destroy(&maze);
  }
  nav_path_free(&path);
  assert_true(found > missing && missing > 0);
}

TEST(paths_are_the_shortest) { compare_paths(1000000, trials(100), 0, 0); }
TEST(paths_round_carves_are_the_shortest) { compare_paths(2000000, trials(150), 6, 0); }
TEST(paths_through_links_are_the_cheapest) { compare_paths(3000000, trials(60), 3, 3); }

TEST(the_mesh_is_exactly_what_is_not_blocked) {
  for (uint64_t seed = 0; seed < trials(60); seed++) {
    Random random = {seed};
    Maze maze;
    maze_create(&maze, &random, 5, 0);
    assert_string_equal(text_string(&maze.ground->problems), "");
    for (int i = 0; i < 200; i++) {
      const Block *hole = &maze.blocks.items[maze.blocks.count - 1 - (size_t)i % 5];
      Point at = maze_random_point(&maze, &random);
      if (i % 2)
        at = p2_lerp(hole->corners[0], hole->corners[2], random_between(&random, -0.5f, 1.5f));
      double clearance = maze_clearance(&maze, at);
      NavPlace place = nav_locate(maze.graph, p2_lift(at, 0), 0, NULL);
      if (clearance < -1e-3) assert_int_equal(place.face, NAV_NONE);
      if (clearance < 1e-3 || i % 2) continue;
      assert_int_not_equal(place.face, NAV_NONE);
      assert_near(place.y, maze_height(&maze, at), 0.002);
    }
    maze_destroy(&maze);
  }
}

TEST(no_place_is_nearer_than_the_closest) {
  for (uint64_t seed = 0; seed < trials(30); seed++) {
    Random random = {seed};
    Maze maze;
    maze_create(&maze, &random, 3, 0);
    for (int i = 0; i < 10; i++) {
      Point under = maze_random_point(&maze, &random);
      Vec3d point = p2_lift(under, random_between(&random, -2, 4));
      NavPlace closest = nav_closest(maze.graph, point, INFINITY);
      double distance = d3_length(d3_sub(p2_lift(closest.at, closest.y), point));
      assert_true(maze_clearance(&maze, closest.at) > -1e-3);
      assert_near(closest.y, maze_height(&maze, closest.at), 0.002);
      assert_int_equal(nav_closest(maze.graph, point, distance - 1e-3).face, NAV_NONE);
      for (int j = 0; j < 60; j++) {
        Point other = maze_random_open_point(&maze, &random);
        if (j % 2) other = p2_lerp(closest.at, other, 0.02);
        if (maze_clearance(&maze, other) < 1e-3) continue;
        assert_true(d3_length(d3_sub(p2_lift(other, maze_height(&maze, other)), point)) >
                    distance - 0.002);
      }
    }
    maze_destroy(&maze);
  }
}

TEST(a_ray_stops_at_the_first_block) {
  for (uint64_t seed = 0; seed < trials(60); seed++) {
    Random random = {seed};
    Maze maze;
    maze_create(&maze, &random, 4, 0);
    for (int i = 0; i < 50; i++) {
      Point from = maze_random_open_point(&maze, &random);
      Point to = maze_random_open_point(&maze, &random);
      NavTrace trace = nav_trace(maze.graph, place_of(&maze, from).face, from, nav_target(to));
      double first = maze_first_hit(&maze, from, to);
      // It may go on past a corner that it only brushes.
      if (trace.fraction > first + 1e-3)
        assert_true(maze_clearance(&maze, p2_lerp(from, to, first + 5e-4)) >
                    -2 * maze.graph->tolerance);
      assert_true(trace.fraction > min_d(first, 1) - 1e-3);
      if (trace.arrived) continue;
      Point normal = nav_wall_normal(maze.graph, trace.wall);
      assert_true(p2_dot(normal, p2_sub(to, from)) < 0);
      assert_near(maze_clearance(&maze, trace.at), 0, 1e-3);
    }
    maze_destroy(&maze);
  }
}

TEST(a_slide_ends_where_no_step_brings_it_nearer) {
  for (uint64_t seed = 0; seed < trials(60); seed++) {
    Random random = {seed};
    Maze maze;
    maze_create(&maze, &random, 4, 0);
    NavPlace place = place_of(&maze, maze_random_open_point(&maze, &random));
    int island = maze.graph->faces.items[place.face].island;
    for (int i = 0; i < 100; i++) {
      Point to = p2_add(place.at, p2(random_point(&random, i % 3 ? 2 : 0.01f)));
      if (i % 7 == 0) to = p2(maze.lattice[random_up_to(&random, 5)][random_up_to(&random, 5)]);
      NavSlide slide = nav_slide(maze.graph, place.face, place.at, to);
      double left = p2_distance(slide.at, to);
      assert_true(maze_clearance(&maze, slide.at) > -1e-3 &&
                  left <= p2_distance(place.at, to) + 1e-4);
      assert_int_equal(maze.graph->faces.items[slide.face].island, island);
      assert_true(p2_distance(place.at, slide.at) <= p2_distance(place.at, to) + 1e-4);
      place = nav_place(maze.graph, slide.face, slide.at);
      for (int j = 0; j < 8 && left > 1e-3 && !slide.ran_out; j++) {
        Point step = p2_unit(p2(random_point(&random, 1)));
        NavTrace trace = nav_trace(maze.graph, place.face, place.at,
                                   nav_target(p2_along(place.at, step, 0.001)));
        if (trace.arrived && p2_distance(trace.at, to) < left - 0.0005)
          fail_msg("maze %d, move %d: stuck at (%f, %f)", (int)seed, i, place.at.x, place.at.z);
      }
    }
    maze_destroy(&maze);
  }
}

SUITE(nav, CASE(paths_are_the_shortest), CASE(paths_round_carves_are_the_shortest),
      CASE(paths_through_links_are_the_cheapest), CASE(the_mesh_is_exactly_what_is_not_blocked),
      CASE(no_place_is_nearer_than_the_closest), CASE(a_ray_stops_at_the_first_block),
      CASE(a_slide_ends_where_no_step_brings_it_nearer))
