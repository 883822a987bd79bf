#include "nav/mesh/join.h"

#include "geometry/closest.h"
#include "nav/mesh/box_tree.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PROBLEMS = 100, MAX_OVERLAP_CANDIDATES = 16 };

#define NEAR_MISS 0.05 // metres: a gap up to this wide was probably meant to be closed

typedef ARRAY(int) Numbers;

/// Until the end, an edge's `corner` holds the number of the vertex at its start.
typedef struct {
  Draft *draft;
  const NavSource *source;
  Outline vertices, outline;
  double reach; ///< metres within which things meet, in this round
  Text *problems;
  int problem_count;
} Join;

static int start_of(const Join *join, int edge) { return join->draft->edges.items[edge].corner; }
static int end_of(const Join *join, int edge) {
  return start_of(join, join->draft->edges.items[edge].next);
}
static Vec3d vertex(const Join *join, int number) { return join->vertices.items[number]; }

static void report(Join *join, Vec3d a, Vec3d b, const char *problem) {
  join->problem_count++;
  if (join->problem_count > MAX_PROBLEMS) return;
  text_add(join->problems, "the edge from (%.6g, %.6g, %.6g) to (%.6g, %.6g, %.6g) %s\n", a.x + 0.0,
           a.y + 0.0, a.z + 0.0, b.x + 0.0, b.y + 0.0, b.z + 0.0, problem);
}

static bool is_baked(const Join *join, int edge) {
  const Draft *draft = join->draft;
  return join->source->faces.items[draft->faces.items[draft->edges.items[edge].face].patch]
             .detail_count > 0;
}

/// A bake only follows the floor closely, so the two sides of a seam may differ in height.
static double distance_across(const Join *join, int edge, int other, Vec3d from, Vec3d to) {
  Vec3d apart = d3_sub(to, from);
  if (fabs(apart.y) <= NAV_MAX_RISER && (is_baked(join, edge) || is_baked(join, other)))
    apart.y = 0;
  return d3_length(apart);
}

static void report_edge(Join *join, int edge, const char *problem) {
  if (is_baked(join, edge)) return; // nobody modelled it
  report(join, vertex(join, start_of(join, edge)), vertex(join, end_of(join, edge)), problem);
}

static double load_outline(Join *join, const int *ring, size_t count) {
  join->outline.count = 0;
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&join->outline, vertex(join, ring[i]));
  return outline_area(join->outline.items, count);
}

static void add_ring(Join *join, const int *ring, size_t count, int patch, bool reversed) {
  int first = draft_add_face(join->draft, (int)count, patch);
  for (size_t i = 0; i < count; i++) {
    DraftEdge *edge = &join->draft->edges.items[(size_t)first + i];
    edge->corner = ring[reversed ? count - 1 - i : i];
    edge->at = p2_under(vertex(join, edge->corner));
  }
}

/// Adds a ring of vertices as one face, or as a fan around its middle if it is no longer convex.
static void add_face(Join *join, const int *ring, size_t count, int patch) {
  double area = count < 3 ? 0 : load_outline(join, ring, count);
  if (fabs(area) < 1e-12) return;
  if (area < 0) outline_reverse(join->outline.items, count);
  if (outline_is_convex(join->outline.items, count)) {
    add_ring(join, ring, count, patch, area < 0);
    return;
  }
  Vec3d middle = {0};
  FOR_EACH (corner, &join->outline) middle = d3_along(middle, *corner, 1 / (double)count);
  ARRAY_PUSH(&join->vertices, middle);
  for (size_t i = 0; i < count; i++) {
    int blade[] = {ring[i], ring[(i + 1) % count], (int)join->vertices.count - 1};
    if (load_outline(join, blade, 3) * area > 0) add_ring(join, blade, 3, patch, area < 0);
  }
}

static void add_faces(Join *join) {
  const NavSource *source = join->source;
  int *numbers = nav_weld(source, join->reach / 4, &join->vertices);
  Numbers ring = {0};
  FOR_EACH (face, &source->faces) {
    const int *face_vertices = &numbers[face->first_corner];
    const Vec3d *corners = &source->corners.items[face->first_corner];
    ring.count = 0;
    for (uint32_t i = 0; i < face->corner_count; i++)
      if (face_vertices[i] != face_vertices[(i + 1) % face->corner_count])
        ARRAY_PUSH(&ring, face_vertices[i]);
    if (face->detail_count || !nav_is_upright(corners, face->corner_count))
      add_face(join, ring.items, ring.count, (int)(face - source->faces.items));
    else if (ring.count >= 3)
      report(join, corners[0], corners[1],
             "belongs to an upright face that is no stair riser, so that face is left out");
  }
  ARRAY_FREE(&ring);
  free(numbers);
}

/// An open-addressed table from an edge's two vertices to the edge, as its number plus one.
typedef struct {
  int *slots;
  size_t mask;
} EdgeTable;

static int *slot_of(const Join *join, const EdgeTable *table, int from, int to) {
  size_t i = ((uint64_t)from * 0x9e3779b97f4a7c15u + (uint64_t)to * 0xbf58476d1ce4e5b9u) >> 32;
  for (;; i++) {
    int *slot = &table->slots[i & table->mask];
    if (!*slot || (start_of(join, *slot - 1) == from && end_of(join, *slot - 1) == to)) return slot;
  }
}

/// How steeply a face rises from one of its edges.
static double rise_from(const Join *join, int edge) {
  Vec3d a = vertex(join, start_of(join, edge));
  Vec3d b = vertex(join, end_of(join, edge));
  Vec3d inner = a;
  double furthest = 0;
  FOR_EACH_DRAFT_EDGE (other, join->draft, join->draft->edges.items[edge].face) {
    double turn = p2_turn(p2_under(a), p2_under(b), join->draft->edges.items[other].at);
    if (turn > furthest) {
      furthest = turn;
      inner = vertex(join, start_of(join, other));
    }
  }
  double foot = a.y + (b.y - a.y) * p2_fraction_along(p2_under(inner), p2_under(a), p2_under(b));
  return furthest > 0 ? (inner.y - foot) / furthest : 0;
}

static bool same_faces(const Join *join, int a, int b) {
  const DraftEdge *edges = join->draft->edges.items;
  int other = b;
  for (int edge = a;;) {
    if (edges[edge].corner != edges[other].corner) return false;
    edge = edges[edge].next;
    other = edges[other].next;
    if (edge == a) return other == b;
  }
}

/// Where a ramp starts from a floor that goes on under it, the ramp gets the edge: there is no
/// headroom on that floor. A face that is there twice is kept once.
static void enter_edge(Join *join, const EdgeTable *table, int edge, bool reports) {
  const DraftEdge *edges = join->draft->edges.items;
  int *slot = slot_of(join, table, start_of(join, edge), end_of(join, edge));
  int rival = *slot - 1;
  bool contested = *slot && edges[rival].face != NAV_NONE;
  if (contested && same_faces(join, edge, rival)) {
    draft_remove_face(join->draft, edges[edge].face);
    return;
  }
  if (contested && reports)
    report_edge(join, edge, "has two faces on one side; only the upper one is joined");
  if (!contested || rise_from(join, edge) > rise_from(join, rival)) *slot = edge + 1;
}

static void pair_edges(Join *join, bool reports) {
  DraftEdge *edges = join->draft->edges.items;
  int count = (int)join->draft->edges.count;
  size_t size = 16;
  while (size < 2 * (size_t)count) size *= 2;
  EdgeTable table = {memory_new(size, sizeof(int)), size - 1};
  for (int edge = 0; edge < count; edge++) edges[edge].twin = NAV_NONE;
  for (int edge = 0; edge < count; edge++)
    if (edges[edge].face != NAV_NONE) enter_edge(join, &table, edge, reports);
  for (size_t i = 0; i < size; i++) {
    int edge = table.slots[i] - 1;
    if (edge == NAV_NONE || edges[edge].face == NAV_NONE) continue;
    int twin = *slot_of(join, &table, end_of(join, edge), start_of(join, edge)) - 1;
    if (twin != NAV_NONE && edges[twin].face != NAV_NONE) edges[edge].twin = twin;
  }
  free(table.slots);
}

/// The edges that are not yet joined.
typedef struct {
  Numbers edges;
  BoxTree tree;
} Walls;

static Box box_of_edge(const Join *join, int edge, double margin) {
  Box box = box_union(box_near(vertex(join, start_of(join, edge)), margin),
                      box_near(vertex(join, end_of(join, edge)), margin));
  if (!is_baked(join, edge)) return box;
  box.min.y -= (float)NAV_MAX_RISER;
  box.max.y += (float)NAV_MAX_RISER;
  return box;
}

static Walls find_walls(const Join *join) {
  Walls walls = {0};
  ARRAY(Box) boxes = {0};
  FOR_EACH (edge, &join->draft->edges) {
    if (edge->face == NAV_NONE || edge->twin != NAV_NONE) continue;
    int number = (int)(edge - join->draft->edges.items);
    ARRAY_PUSH(&walls.edges, number);
    ARRAY_PUSH(&boxes, box_of_edge(join, number, 0));
  }
  box_tree_build(&walls.tree, boxes.items, boxes.count);
  ARRAY_FREE(&boxes);
  return walls;
}

static void free_walls(Walls *walls) {
  ARRAY_FREE(&walls->edges);
  ARRAY_FREE(&walls->tree);
}

/// How far apart two walls are along the stretch where they face each other. Infinite
/// unless that stretch is longer than `least`.
static double gap_between(const Join *join, int edge, int other, double least) {
  Vec3d a = vertex(join, start_of(join, edge));
  Vec3d b = vertex(join, end_of(join, edge));
  Vec3d c = vertex(join, end_of(join, other));
  Vec3d d = vertex(join, start_of(join, other));
  double from = p2_fraction_along(p2_under(c), p2_under(a), p2_under(b));
  double to = p2_fraction_along(p2_under(d), p2_under(a), p2_under(b));
  double first = max_d(from, 0);
  double last = min_d(to, 1);
  if ((last - first) * p2_distance(p2_under(a), p2_under(b)) <= least) return INFINITY;
  double gap = 0;
  for (int end = 0; end < 2; end++) {
    double fraction = end ? last : first;
    Vec3d across = d3_along(c, d3_sub(d, c), (fraction - from) / (to - from));
    gap =
        max_d(gap, distance_across(join, edge, other, across, d3_along(a, d3_sub(b, a), fraction)));
  }
  return gap;
}

static bool has_vertex(const Join *join, int face, int number) {
  FOR_EACH_DRAFT_EDGE (edge, join->draft, face)
    if (start_of(join, edge) == number) return true;
  return false;
}

/// Closes T-junctions: adds to the ring, in order, the ends of other walls that lie along this one.
static void add_junctions(const Join *join, const Walls *walls, int edge, Numbers *ring) {
  const DraftEdge *edges = join->draft->edges.items;
  Point a = edges[edge].at;
  Point b = draft_end(join->draft, edge);
  size_t first = ring->count;
  BoxWalk walk;
  box_walk(&walk, &walls->tree, box_of_edge(join, edge, join->reach));
  for (;;) {
    int found = box_walk_next(&walk);
    if (found < 0) break;
    int other = walls->edges.items[found];
    if (edges[other].face == edges[edge].face ||
        gap_between(join, edge, other, join->reach / 8) > join->reach)
      continue;
    for (int end = 0; end < 2; end++) {
      int number = end ? end_of(join, other) : start_of(join, other);
      double fraction = p2_fraction_along(p2_under(vertex(join, number)), a, b);
      if (fraction <= 0 || fraction >= 1 || has_vertex(join, edges[edge].face, number)) continue;
      size_t place = ring->count;
      while (place > first &&
             p2_fraction_along(p2_under(vertex(join, ring->items[place - 1])), a, b) > fraction)
        place--;
      if (place > first && ring->items[place - 1] == number) continue;
      ARRAY_PUSH(ring, number);
      memmove(ring->items + place + 1, ring->items + place,
              (ring->count - 1 - place) * sizeof(int));
      ring->items[place] = number;
    }
  }
}

static bool replace_faces(Join *join, Numbers *replaced) {
  bool any = replaced->count > 0;
  FOR_EACH (face, replaced) draft_remove_face(join->draft, *face);
  ARRAY_FREE(replaced);
  return any;
}

static bool close_junctions(Join *join) {
  Draft *draft = join->draft;
  Walls walls = find_walls(join);
  Numbers ring = {0};
  Numbers replaced = {0};
  for (int face = 0, count = (int)draft->faces.count; face < count; face++) {
    size_t edge_count = 0;
    ring.count = 0;
    FOR_EACH_DRAFT_EDGE (edge, draft, face) {
      ARRAY_PUSH(&ring, start_of(join, edge));
      edge_count++;
      if (draft->edges.items[edge].twin == NAV_NONE) add_junctions(join, &walls, edge, &ring);
    }
    if (ring.count == edge_count) continue;
    add_face(join, ring.items, ring.count, draft->faces.items[face].patch);
    ARRAY_PUSH(&replaced, face);
  }
  ARRAY_FREE(&ring);
  free_walls(&walls);
  return replace_faces(join, &replaced);
}

static int find_root(const int *targets, int number) {
  while (targets[number]) number = targets[number] - 1;
  return number;
}

/// The start of an edge, and the end of one that faces it.
static void weld_if_near(const Join *join, int *targets, int edge, int other) {
  int a = find_root(targets, start_of(join, edge));
  int b = find_root(targets, end_of(join, other));
  Vec3d start = vertex(join, start_of(join, edge));
  if (a == b ||
      !(distance_across(join, edge, other, start, vertex(join, end_of(join, other))) <= NAV_WELD))
    return;
  if (a > b) targets[a] = b + 1;
  else targets[b] = a + 1;
}

/// Welds the near-equal ends of walls that face each other.
static bool close_gaps(Join *join) {
  Draft *draft = join->draft;
  Walls walls = find_walls(join);
  int *targets = memory_new(join->vertices.count + 1, sizeof *targets); // numbers plus one
  FOR_EACH (edge, &walls.edges) {
    BoxWalk walk;
    box_walk(&walk, &walls.tree, box_of_edge(join, *edge, NAV_WELD));
    for (;;) {
      int found = box_walk_next(&walk);
      if (found < 0) break;
      int other = walls.edges.items[found];
      if (draft->edges.items[other].face == draft->edges.items[*edge].face ||
          gap_between(join, *edge, other, 0) > NAV_WELD)
        continue;
      weld_if_near(join, targets, *edge, other);
      weld_if_near(join, targets, other, *edge);
    }
  }
  Numbers ring = {0};
  Numbers replaced = {0};
  for (int face = 0, count = (int)draft->faces.count; face < count; face++) {
    bool moves = false;
    ring.count = 0;
    FOR_EACH_DRAFT_EDGE (edge, draft, face) {
      int number = find_root(targets, start_of(join, edge));
      moves |= number != start_of(join, edge);
      if (number != find_root(targets, end_of(join, edge))) ARRAY_PUSH(&ring, number);
    }
    if (!moves) continue;
    add_face(join, ring.items, ring.count, draft->faces.items[face].patch);
    ARRAY_PUSH(&replaced, face);
  }
  free(targets);
  ARRAY_FREE(&ring);
  free_walls(&walls);
  return replace_faces(join, &replaced);
}

static void report_gaps(Join *join) {
  const DraftEdge *edges = join->draft->edges.items;
  Walls walls = find_walls(join);
  FOR_EACH (edge, &walls.edges) {
    if (join->problem_count > MAX_PROBLEMS) break;
    BoxWalk walk;
    box_walk(&walk, &walls.tree, box_of_edge(join, *edge, NEAR_MISS));
    for (;;) {
      int found = box_walk_next(&walk);
      if (found < 0) break;
      int other = walls.edges.items[found];
      if (other <= *edge || edges[other].face == edges[*edge].face) continue;
      double gap = gap_between(join, *edge, other, 2 * NEAR_MISS);
      if (gap > NEAR_MISS) continue;
      char problem[160];
      snprintf(problem, sizeof problem,
               "is %.3g m from another face's edge; move them within %g m to join them", gap,
               NAV_WELD);
      report_edge(join, *edge, problem);
      break;
    }
  }
  free_walls(&walls);
}

/// Whether a point is on the inside of a face, and not just on its border.
static bool lies_on(Join *join, int face, Vec3d point) {
  join->outline.count = 0;
  FOR_EACH_DRAFT_EDGE (edge, join->draft, face) {
    Point a = join->draft->edges.items[edge].at;
    Point b = draft_end(join->draft, edge);
    if (p2_turn(a, b, p2_under(point)) < 0) return false;
    ARRAY_PUSH(&join->outline, vertex(join, start_of(join, edge)));
  }
  const Vec3d *corners = join->outline.items;
  for (size_t i = 2; i < join->outline.count; i++) {
    Vec3d a = corners[0];
    Vec3d b = corners[i - 1];
    Vec3d c = corners[i];
    Vec3d nearest = weighted_point(closest_on_triangle(point, a, b, c), a, b, c);
    if (d3_length(d3_sub(nearest, point)) < NEAR_MISS) return true;
  }
  return false;
}

static void report_overlaps(Join *join) {
  const Draft *draft = join->draft;
  ARRAY(Box) boxes = {0};
  for (int face = 0; face < (int)draft->faces.count; face++) {
    Box box = box_empty();
    FOR_EACH_DRAFT_EDGE (edge, draft, face)
      box = box_union(box, box_near(vertex(join, start_of(join, edge)), 0));
    ARRAY_PUSH(&boxes, box);
  }
  BoxTree tree = {0};
  box_tree_build(&tree, boxes.items, boxes.count);
  for (int edge = 0; edge < (int)draft->edges.count && join->problem_count <= MAX_PROBLEMS;
       edge++) {
    const DraftEdge *wall = &draft->edges.items[edge];
    if (wall->face == NAV_NONE || wall->twin != NAV_NONE) continue;
    Vec3d a = vertex(join, start_of(join, edge));
    Vec3d b = vertex(join, end_of(join, edge));
    Point out = p2_scale(p2_left(p2_unit(p2_under(d3_sub(a, b)))), 1e-4);
    Vec3d outside = d3_add(d3_scale(d3_add(a, b), 0.5), p2_lift(out, 0));
    BoxWalk walk;
    box_walk(&walk, &tree, box_near(outside, NEAR_MISS));
    for (int looks = 0; looks < MAX_OVERLAP_CANDIDATES; looks++) {
      int face = box_walk_next(&walk);
      if (face < 0) break;
      if (!lies_on(join, face, outside)) continue;
      report_edge(join, edge, "lies on another face; faces join only where their edges meet");
      break;
    }
  }
  ARRAY_FREE(&tree);
  ARRAY_FREE(&boxes);
}

void nav_join(Draft *draft, const NavSource *source, Text *problems) {
  Join join = {.draft = draft, .source = source, .problems = problems};
  FOR_EACH (corner, &source->corners)
    join.reach = max_d(join.reach, v3_largest(v3_abs(d3_round(*corner))));
  join.reach = 2e-6 + 2.4e-7 * join.reach;
  add_faces(&join);
  pair_edges(&join, false);
  if (close_junctions(&join)) pair_edges(&join, false);
  join.reach = max_d(join.reach, 1.5 * NAV_WELD); // closing a gap moves edges too
  if (close_gaps(&join)) pair_edges(&join, false);
  close_junctions(&join);
  pair_edges(&join, true);
  bool is_modelled = false;
  FOR_EACH (face, &source->faces) is_modelled |= !face->detail_count;
  if (is_modelled) report_gaps(&join);
  if (is_modelled) report_overlaps(&join);
  FOR_EACH (edge, &draft->edges) edge->corner = NAV_NONE;
  ARRAY_FREE(&join.vertices);
  ARRAY_FREE(&join.outline);
}
