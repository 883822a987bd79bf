// Cuts a layer's outlines into convex faces. Each reflex vertex gets a diagonal, which splits its
// ring in two, or joins it to that of a hole.
#include "nav/bake/tile.h"

enum { MAX_FACE_CORNERS = 20 };

static Point point_of(const Tile *tile, int vertex) {
  return (Point){tile->vertices.items[vertex].x, tile->vertices.items[vertex].z};
}

static Point in_metres(const Tile *tile, Point pixel) {
  return p2_scale(pixel, (double)tile->cell / CELL_PIXELS);
}

static void push_vertex(Tile *tile, int x, int z) {
  int number = (int)tile->vertices.count;
  ARRAY_PUSH(&tile->vertices, (RingVertex){x, z, number + 1, number - 1, false});
}

/// A seam follows the floor, so that its other side is found at the same height.
static void add_seam_vertices(Tile *tile, Point from, Point to) {
  Vec3d worst;
  if (!tile_line_strays(tile, tile_drape(tile, in_metres(tile, from)),
                        tile_drape(tile, in_metres(tile, to)), &worst))
    return;
  Point middle = {floor(worst.x / tile->cell * CELL_PIXELS + 0.5),
                  floor(worst.z / tile->cell * CELL_PIXELS + 0.5)};
  add_seam_vertices(tile, from, middle);
  push_vertex(tile, (int)middle.x, (int)middle.z);
  add_seam_vertices(tile, middle, to);
}

static void add_ring(Tile *tile, const Loop *loop) {
  const Pixel *pixels = &tile->pixels.items[loop->first];
  int first = (int)tile->vertices.count;
  for (int i = 0; i < loop->count; i++) {
    const Pixel *next = &pixels[(i + 1) % loop->count];
    if (pixels[i].is_kept) push_vertex(tile, pixels[i].x, pixels[i].z);
    if (pixels[i].starts_seam)
      add_seam_vertices(tile, (Point){pixels[i].x, pixels[i].z}, (Point){next->x, next->z});
  }
  int last = (int)tile->vertices.count - 1;
  tile->vertices.items[first].previous = last;
  tile->vertices.items[last].next = first;
}

/// How a line from a vertex lies to its two edges: each is positive on the inner side.
static void find_sides(const Tile *tile, int vertex, Point to, double sides[2]) {
  const RingVertex *own = &tile->vertices.items[vertex];
  sides[0] = p2_turn(point_of(tile, own->previous), point_of(tile, vertex), to);
  sides[1] = p2_turn(point_of(tile, vertex), point_of(tile, own->next), to);
}

static bool is_reflex(const Tile *tile, int vertex) {
  const RingVertex *own = &tile->vertices.items[vertex];
  return p2_turn(point_of(tile, own->previous), point_of(tile, vertex), point_of(tile, own->next)) <
         0;
}

/// 0 if a diagonal would not leave it inward; 2 if it would also end its being reflex; else 1.
static int merit_at(const Tile *tile, int vertex, Point to) {
  double sides[2];
  find_sides(tile, vertex, to, sides);
  if (!is_reflex(tile, vertex)) return sides[0] > 0 && sides[1] > 0;
  if (sides[0] <= 0 && sides[1] <= 0) return 0;
  return sides[0] >= 0 && sides[1] >= 0 ? 2 : 1;
}

static bool is_clear(const Tile *tile, Point from, Point to) {
  FOR_EACH (vertex, &tile->vertices) {
    Point start = {vertex->x, vertex->z};
    Point end = point_of(tile, vertex->next);
    double side = p2_turn(from, to, start);
    if (side == 0 && p2_dot(p2_sub(from, start), p2_sub(to, start)) < 0) return false;
    if (side * p2_turn(from, to, end) < 0 &&
        p2_turn(start, end, from) * p2_turn(start, end, to) < 0)
      return false;
  }
  return true;
}

/// The shortest, with a liking for those that leave fewer reflex vertices.
static int choose_diagonal(const Tile *tile, int vertex, double *costs) {
  int count = (int)tile->vertices.count;
  Point from = point_of(tile, vertex);
  for (int other = 0; other < count; other++) {
    Point to = point_of(tile, other);
    int here = merit_at(tile, vertex, to);
    int there = here ? merit_at(tile, other, from) : 0;
    costs[other] =
        there ? p2_distance(from, to) * (here == 2 ? 1 : 4) * (there == 2 ? 1 : 2) : INFINITY;
  }
  for (;;) {
    int best = 0;
    for (int other = 1; other < count; other++) best = costs[other] < costs[best] ? other : best;
    if (costs[best] == INFINITY) return NAV_NONE;
    if (is_clear(tile, from, point_of(tile, best))) return best;
    costs[best] = INFINITY;
  }
}

static void chain(Tile *tile, int first, int second) {
  tile->vertices.items[first].next = second;
  tile->vertices.items[second].previous = first;
}

static void add_diagonal(Tile *tile, int from, int to) {
  RingVertex ends[] = {tile->vertices.items[from], tile->vertices.items[to]};
  int copy = (int)tile->vertices.count;
  ARRAY_PUSH(&tile->vertices, ends[0]);
  ARRAY_PUSH(&tile->vertices, ends[1]);
  chain(tile, from, to);
  chain(tile, ends[1].previous, copy + 1);
  chain(tile, copy + 1, copy);
  chain(tile, copy, ends[0].next);
}

static void add_ring_as_faces(Tile *tile, int first, NavSource *source) {
  RingVertex *vertices = tile->vertices.items;
  bool is_convex = true;
  for (int vertex = first; !vertices[vertex].is_used; vertex = vertices[vertex].next) {
    vertices[vertex].is_used = true;
    is_convex &= !is_reflex(tile, vertex);
  }
  tile->corners.count = 0;
  for (int vertex = first; is_convex && (vertex != first || !tile->corners.count);
       vertex = vertices[vertex].next)
    ARRAY_PUSH(&tile->corners, p2_lift(in_metres(tile, point_of(tile, vertex)), 0));
  if (is_convex) tile_add_face(tile, source);
}

/// Gives a ring with too many corners a diagonal across its middle.
static void halve_ring(Tile *tile, int first) {
  int count = 1;
  for (int vertex = tile->vertices.items[first].next; vertex != first;
       vertex = tile->vertices.items[vertex].next)
    count++;
  if (count <= MAX_FACE_CORNERS) return;
  int across = first;
  for (int i = 0; i < count / 2; i++) across = tile->vertices.items[across].next;
  if (merit_at(tile, first, point_of(tile, across)) &&
      merit_at(tile, across, point_of(tile, first)))
    add_diagonal(tile, first, across);
}

void tile_add_faces(Tile *tile, NavSource *source) {
  tile->vertices.count = 0;
  FOR_EACH (loop, &tile->loops) add_ring(tile, loop);
  ARRAY(double) costs = {0};
  for (int vertex = 0; vertex < (int)tile->vertices.count; vertex++) {
    while (is_reflex(tile, vertex)) {
      ARRAY_RESERVE(&costs, tile->vertices.count);
      int other = choose_diagonal(tile, vertex, costs.items);
      if (other == NAV_NONE) break;
      add_diagonal(tile, vertex, other);
    }
  }
  ARRAY_FREE(&costs);
  for (int vertex = 0; vertex < (int)tile->vertices.count; vertex++) halve_ring(tile, vertex);
  for (int vertex = 0; vertex < (int)tile->vertices.count; vertex++)
    if (!tile->vertices.items[vertex].is_used) add_ring_as_faces(tile, vertex, source);
}
