#include "nav_maze.h"

#include "nav/mesh/locate.h"
#include "nav/mesh/revision.h"

static bool chance(Random *random, double odds) { return random_unit(random) < odds; }
static double between(Random *random, double low, double high) {
  return low + (high - low) * random_unit(random);
}
static int below(Random *random, int limit) {
  return (int)random_up_to(random, (uint64_t)limit - 1);
}

static void make_lattice(Maze *maze, Random *random) {
  double bend = chance(random, 0.5) ? 0.2 : 0;
  double angle = chance(random, 0.5) ? between(random, 0, 7) : 0;
  double hills = chance(random, 0.4) ? 0.6 : 0;
  double tilt = chance(random, 0.3) ? 0.4 : 0;
  Point origin = {chance(random, 0.3) ? 70 : 0, 0};
  Point along = {2 * cos(angle), 2 * sin(angle)};
  for (int i = 0; i <= maze->side; i++) {
    for (int j = 0; j <= maze->side; j++) {
      double x = i + between(random, -bend, bend);
      double z = j + between(random, -bend, bend);
      Point at = p2_along(p2_along(origin, along, x), p2_left(along), z);
      maze->lattice[i][j] = d3_round(p2_lift(at, tilt * x + between(random, 0, hills)));
    }
  }
}

static void add_triangle(Maze *maze, Random *random, vec3s a, vec3s b, vec3s c) {
  bool reversed = chance(random, 0.5);
  vec3s corners[] = {a, reversed ? c : b, reversed ? b : c};
  nav_source_add_polygon(&maze->source, corners, 3, chance(random, 0.1) ? 0.7f : 0);
}

static void add_cell(Maze *maze, Random *random, const vec3s corners[4]) {
  int turn = below(random, 4);
  int style = below(random, 4);
  vec3s a = corners[turn];
  vec3s b = corners[(turn + 1) % 4];
  vec3s c = corners[(turn + 2) % 4];
  vec3s d = corners[(turn + 3) % 4];
  if (style == 0) {
    vec3s middle = v3_lerp(v3_lerp(a, b, 0.4f), v3_lerp(d, c, 0.4f), 0.6f);
    for (int i = 0; i < 4; i++)
      add_triangle(maze, random, corners[i], corners[(i + 1) % 4], middle);
    return;
  }
  add_triangle(maze, random, a, c, d);
  if (style == 1) { // a T-junction
    add_triangle(maze, random, a, v3_lerp(a, b, 0.5f), c);
    a = v3_lerp(a, b, 0.5f);
  }
  add_triangle(maze, random, a, b, c);
}

static void add_block(Maze *maze, const vec3s *corners, int count) {
  Block block = {.count = count};
  for (int i = 0; i < count; i++) block.corners[i] = p2(corners[i]);
  ARRAY_PUSH(&maze->blocks, block);
}

static void make_cells(Maze *maze, Random *random) {
  double closed = between(random, 0.05, 0.35);
  for (int i = 0; i < maze->side; i++) {
    for (int j = 0; j < maze->side; j++) {
      vec3s corners[] = {maze->lattice[i][j], maze->lattice[i + 1][j], maze->lattice[i + 1][j + 1],
                         maze->lattice[i][j + 1]};
      bool frame = i == 0 || j == 0 || i == maze->side - 1 || j == maze->side - 1;
      if (frame || (i + j > 2 && chance(random, closed))) add_block(maze, corners, 4);
      else add_cell(maze, random, corners);
    }
  }
}

Point maze_random_point(const Maze *maze, Random *random) {
  int i = 1 + below(random, maze->side - 2);
  int j = 1 + below(random, maze->side - 2);
  double x = random_unit(random);
  double z = random_unit(random);
  Point near = p2_lerp(p2(maze->lattice[i][j]), p2(maze->lattice[i + 1][j]), x);
  return p2_lerp(near, p2_lerp(p2(maze->lattice[i][j + 1]), p2(maze->lattice[i + 1][j + 1]), x), z);
}

/// A star, maybe tiny, or a shape through the mesh's own vertices, where every test is a tie.
static void add_hole(Maze *maze, Random *random) {
  vec3s corners[MAZE_MAX_CORNERS];
  int count = 3 + below(random, MAZE_MAX_CORNERS - 2);
  if (chance(random, 0.4)) {
    int i = 2 + below(random, maze->side - 3);
    int j = 1 + below(random, maze->side - 3);
    int width = 1 + below(random, 2);
    int depth = 1 + below(random, 2);
    corners[0] = maze->lattice[i][j];
    corners[1] = maze->lattice[i + width][j];
    corners[2] = maze->lattice[i + width][j + depth];
    corners[3] = maze->lattice[i][j + depth];
    count = 3 + below(random, 2);
  } else {
    Point centre = maze_random_point(maze, random);
    double size = chance(random, 0.25) ? 0.02 : between(random, 0.4, 2);
    for (int i = 0; i < count; i++) {
      double angle = 2 * PI * (i + between(random, 0, 0.4)) / count;
      double out = size * between(random, 0.3, 1);
      corners[i] = d3_round(p2_lift(p2_along(centre, (Point){cos(angle), sin(angle)}, out), 0));
    }
  }
  add_block(maze, corners, count);
  Vec3d outline[MAZE_MAX_CORNERS];
  bool reversed = chance(random, 0.5);
  for (int i = 0; i < count; i++) outline[i] = d3(corners[reversed ? count - 1 - i : i]);
  Holes holes = {0};
  holes_add(&holes, (Hole){.low = -1e9, .high = 1e9}, outline, (size_t)count, 0);
  nav_revision_begin(maze->graph, 0);
  nav_revision_carve(maze->graph, &holes);
  holes_free(&holes);
}

static double distance_to(Point at, Point a, Point b) {
  return p2_distance(at, p2_on_segment(at, a, b));
}

double maze_clearance(const Maze *maze, Point at) {
  double least = INFINITY;
  FOR_EACH (block, &maze->blocks) {
    double distance = INFINITY;
    bool inside = false;
    for (int i = 0, j = block->count - 1; i < block->count; j = i++) {
      Point a = block->corners[j];
      Point b = block->corners[i];
      distance = min_d(distance, distance_to(at, a, b));
      if ((a.z > at.z) != (b.z > at.z))
        inside ^= at.x < a.x + (b.x - a.x) * (at.z - a.z) / (b.z - a.z);
    }
    least = min_d(least, inside ? -distance : distance);
  }
  return least;
}

Point maze_random_open_point(const Maze *maze, Random *random) {
  Point at;
  do at = maze_random_point(maze, random);
  while (maze_clearance(maze, at) < 0.01);
  return at;
}

static double crossing(Point from, Point to, Point a, Point b) {
  double before = p2_turn(a, b, from);
  double after = p2_turn(a, b, to);
  bool crosses = before * after < 0 && p2_turn(from, to, a) * p2_turn(from, to, b) <= 0;
  return crosses ? before / (before - after) : 2;
}

double maze_first_hit(const Maze *maze, Point from, Point to) {
  double first = 2;
  FOR_EACH (block, &maze->blocks)
    for (int i = 0, j = block->count - 1; i < block->count; j = i++)
      first = min_d(first, crossing(from, to, block->corners[j], block->corners[i]));
  return first;
}

static double leg_between(const Maze *maze, Point from, Point to) {
  FOR_EACH (block, &maze->blocks)
    for (int i = 0, j = block->count - 1; i < block->count; j = i++)
      if (crossing(from, to, block->corners[j], block->corners[i]) <= 1) return INFINITY;
  FOR_EACH (block, &maze->blocks)
    for (int i = 0; i < block->count; i++)
      if (distance_to(block->corners[i], from, to) < MAZE_CLEARANCE) return INFINITY;
  return p2_distance(from, to);
}

/// Two nodes just off each vertex of each block, and the ends of the links.
static void make_nodes(Maze *maze) {
  FOR_EACH (link, &maze->links) {
    ARRAY_PUSH(&maze->nodes, link->from);
    ARRAY_PUSH(&maze->nodes, link->to);
  }
  FOR_EACH (block, &maze->blocks) {
    for (int i = 0; i < 2 * block->count; i++) {
      Point at = block->corners[i / 2];
      Point along = p2_unit(
          p2_sub(at, block->corners[(i / 2 + (i % 2 ? 1 : block->count - 1)) % block->count]));
      Point node =
          p2_along(at, p2_along(along, p2_left(along), i % 2 ? 1 : -1), 1.5 * MAZE_CLEARANCE);
      if (maze_clearance(maze, node) > MAZE_CLEARANCE) ARRAY_PUSH(&maze->nodes, node);
    }
  }
  size_t count = maze->nodes.count;
  maze->legs = memory_new(count * count + 1, sizeof *maze->legs);
  for (size_t i = 0; i < count; i++)
    for (size_t j = 0; j < i; j++)
      maze->legs[i * count + j] = maze->legs[j * count + i] =
          leg_between(maze, maze->nodes.items[i], maze->nodes.items[j]);
  for (size_t i = 0; i < maze->links.count; i++) {
    double *there = &maze->legs[2 * i * count + 2 * i + 1];
    double *back = &maze->legs[(2 * i + 1) * count + 2 * i];
    *there = min_d(*there, maze->links.items[i].cost);
    if (maze->links.items[i].both_ways) *back = *there;
  }
}

void maze_create(Maze *maze, Random *random, int hole_count, int link_count) {
  *maze = (Maze){.side = 6 + below(random, MAZE_MAX_SIDE - 5)};
  make_lattice(maze, random);
  make_cells(maze, random);
  maze->graph = maze->ground = nav_graph_build(&maze->source);
  if (hole_count || link_count) maze->graph = nav_revision_open(maze->ground);
  for (int i = 0; i < hole_count; i++) add_hole(maze, random);
  for (int i = 0; i < link_count; i++) {
    MazeLink link = {.from = maze_random_open_point(maze, random)};
    link.to = maze_random_open_point(maze, random);
    link.cost = between(random, 0, 10);
    link.both_ways = chance(random, 0.5);
    ARRAY_PUSH(&maze->links, link);
    nav_revision_begin(maze->graph, 0);
    nav_revision_link(maze->graph, nav_locate(maze->graph, p2_lift(link.from, 0), 0, NULL),
                      nav_locate(maze->graph, p2_lift(link.to, 0), 0, NULL),
                      (NavLink){link.cost, link.both_ways, i});
  }
  if (maze->graph != maze->ground) nav_revision_finish(maze->graph);
  make_nodes(maze);
}

void maze_destroy(Maze *maze) {
  if (maze->graph != maze->ground) nav_graph_destroy(maze->graph);
  nav_graph_destroy(maze->ground);
  nav_source_free(&maze->source);
  ARRAY_FREE(&maze->blocks);
  ARRAY_FREE(&maze->links);
  ARRAY_FREE(&maze->nodes);
  free(maze->legs);
}

double maze_shortest(const Maze *maze, Point from, Point to) {
  size_t count = maze->nodes.count;
  double *costs = memory_new(count + 1, sizeof *costs);
  double best = leg_between(maze, from, to);
  bool *done = memory_new(count + 1, sizeof *done);
  for (size_t i = 0; i < count; i++) costs[i] = leg_between(maze, from, maze->nodes.items[i]);
  for (;;) {
    size_t next = count;
    for (size_t i = 0; i < count; i++)
      if (!done[i] && costs[i] < best && (next == count || costs[i] < costs[next])) next = i;
    if (next == count) break;
    done[next] = true;
    best = min_d(best, costs[next] + leg_between(maze, maze->nodes.items[next], to));
    for (size_t i = 0; i < count; i++)
      costs[i] = min_d(costs[i], costs[next] + maze->legs[next * count + i]);
  }
  free(done);
  free(costs);
  return best;
}

double maze_height(const Maze *maze, Point at) {
  double most_inside = -INFINITY;
  double height = 0;
  for (size_t i = 0; i < maze->source.corners.count; i += 3) {
    const Vec3d *c = &maze->source.corners.items[i];
    double area = outline_area(c, 3);
    double inside = INFINITY;
    double y = 0;
    for (int j = 0; j < 3 && fabs(area) > 1e-6; j++) {
      double weight = p2_turn(at, p2_under(c[(j + 1) % 3]), p2_under(c[(j + 2) % 3])) / area;
      inside = min_d(inside, weight);
      y += weight * c[j].y;
    }
    if (fabs(area) > 1e-6 && inside > most_inside) {
      most_inside = inside;
      height = y;
    }
  }
  return height;
}
