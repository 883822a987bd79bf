#include "nav/mesh/carve.h"

#define LEAST_CELL 3.0 // metres beyond a hole to which a large face is cut down first

/// What a piece of a face has yet to deal with: a segment that may cross it, or a hole that it may
/// lie in.
typedef struct {
  Segment segment;  ///< for a hole, two corners of its box
  const Hole *hole; ///< NULL for a segment
} Item;

typedef struct {
  int face;
  size_t first_item; ///< its items run from here to the next piece's
} Piece;

typedef struct {
  const NavGraph *graph;
  const Holes *holes;
  Cutout *cutout;
  Draft *draft;
  ARRAY(Item) items, kept;
  ARRAY(Piece) pieces; ///< a stack
} Carving;

/// Narrows a segment to where it is at least `depth` inside a face.
static bool clip_to_face(const Draft *draft, int face, Segment segment, double depth,
                         double fractions[2]) {
  fractions[0] = 0;
  fractions[1] = 1;
  FOR_EACH_DRAFT_EDGE (edge, draft, face) {
    Point a = draft->edges.items[edge].at;
    Point b = draft_end(draft, edge);
    double least = depth > 0 ? depth * p2_distance(a, b) : 0;
    if (!clip_to_positive(p2_turn(a, b, segment.from) - least, p2_turn(a, b, segment.to) - least,
                          &fractions[0], &fractions[1]))
      return false;
  }
  return true;
}

/// Whether a segment goes right across a face, or deeper into it than rounding could explain. One
/// that only follows its border must not leave a hairline crack for paths to slip through.
static bool crosses(const Carving *carving, int face, Segment segment) {
  double fractions[2];
  if (!clip_to_face(carving->draft, face, segment, 0, fractions)) return false;
  return (fractions[0] > 0 && fractions[1] < 1) ||
         clip_to_face(carving->draft, face, segment, carving->graph->tolerance, fractions);
}

static Segment bounds_of(const Draft *draft, int face) {
  Segment box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
  FOR_EACH_DRAFT_EDGE (edge, draft, face) {
    Point at = draft->edges.items[edge].at;
    box = (Segment){{min_d(box.from.x, at.x), min_d(box.from.z, at.z)},
                    {max_d(box.to.x, at.x), max_d(box.to.z, at.z)}};
  }
  return box;
}

static bool boxes_meet(Segment box, Segment other) {
  return max_d(other.from.x, other.to.x) >= box.from.x &&
         min_d(other.from.x, other.to.x) <= box.to.x &&
         max_d(other.from.z, other.to.z) >= box.from.z &&
         min_d(other.from.z, other.to.z) <= box.to.z;
}

/// Stacks a piece, with those of the kept items that concern it.
static void add_piece(Carving *carving, int face) {
  ARRAY_PUSH(&carving->pieces, (Piece){face, carving->items.count});
  Segment box = bounds_of(carving->draft, face);
  FOR_EACH (item, &carving->kept)
    if (boxes_meet(box, item->segment) && (item->hole || crosses(carving, face, item->segment)))
      ARRAY_PUSH(&carving->items, *item);
}

/// From the vertex furthest to the right of a line, goes round to where the face meets that line,
/// and gives the edge that starts there.
static int meet_line(Carving *carving, int face, Point on_line, Point direction) {
  Draft *draft = carving->draft;
  int edge = NAV_NONE;
  double side = INFINITY;
  double tolerance = carving->graph->tolerance / 2;
  FOR_EACH_DRAFT_EDGE (other, draft, face) {
    double other_side = p2_cross(direction, p2_sub(draft->edges.items[other].at, on_line));
    if (other_side < side) {
      side = other_side;
      edge = other;
    }
  }
  for (int start = edge, next; side < -tolerance; edge = next) {
    next = draft->edges.items[edge].next;
    if (next == start) break;
    Point a = draft->edges.items[edge].at;
    Point b = draft->edges.items[next].at;
    double ahead = p2_cross(direction, p2_sub(b, on_line));
    if (ahead > tolerance)
      return draft_split_edge(draft, edge, p2_lerp(a, b, side / (side - ahead)));
    if (ahead >= -tolerance) return next;
    side = ahead;
  }
  return NAV_NONE;
}

/// Gives the new face, if the line has parted one off.
static int cut_along(Carving *carving, int face, Segment segment) {
  Point direction = p2_unit(p2_sub(segment.to, segment.from));
  int first = meet_line(carving, face, segment.from, direction);
  int second = meet_line(carving, face, segment.from, p2_scale(direction, -1));
  const DraftEdge *edges = carving->draft->edges.items;
  if (first == NAV_NONE || second == NAV_NONE || first == second || edges[first].next == second ||
      edges[second].next == first)
    return NAV_NONE;
  return draft_split_face(carving->draft, first, second);
}

static void split(Carving *carving, int face, Segment segment) {
  int added = cut_along(carving, face, segment);
  if (added != NAV_NONE) add_piece(carving, added);
  add_piece(carving, face);
}

static bool hole_contains(const Holes *holes, const Hole *hole, Point at) {
  int winding = 0;
  for (size_t i = hole->first; i < hole->first + hole->count; i++) {
    Segment s = holes->segments.items[i];
    if ((s.from.z <= at.z) == (s.to.z <= at.z)) continue;
    int way = s.from.z <= at.z ? 1 : -1;
    if (p2_turn(s.from, s.to, at) * way > 0) winding += way;
  }
  return hole->inverted ? winding % 2 == 0 : winding != 0;
}

/// The centre of its area: the mean of its vertices may hug a side that has many.
static Point centre_of(const Draft *draft, int face) {
  Point origin = draft->edges.items[draft->faces.items[face].edge].at;
  Point sum = {0, 0};
  double total = 0;
  FOR_EACH_DRAFT_EDGE (edge, draft, face) {
    Point a = p2_sub(draft->edges.items[edge].at, origin);
    Point b = p2_sub(draft_end(draft, edge), origin);
    sum = p2_along(sum, p2_add(a, b), p2_cross(a, b));
    total += 3 * p2_cross(a, b);
  }
  return total > 0 ? p2_along(origin, sum, 1 / total) : origin;
}

static Origin *origin_of(const Carving *carving, int face) {
  return &carving->cutout->origins.items[carving->draft->faces.items[face].patch];
}

static int patch_of(const Carving *carving, int face) {
  return carving->graph->faces.items[origin_of(carving, face)->face].patch;
}

/// After this it merges with no other piece of the same face.
static void set_apart(Carving *carving, int face) {
  Origin origin = *origin_of(carving, face);
  carving->draft->faces.items[face].patch = (int)carving->cutout->origins.count;
  ARRAY_PUSH(&carving->cutout->origins, origin);
}

static void take_piece(Carving *carving, int face) {
  float cost = carving->holes->holes.items->cost;
  if (cost > 0) {
    set_apart(carving, face);
    origin_of(carving, face)->cost = cost;
    return;
  }
  draft_remove_face(carving->draft, face);
  carving->cutout->has_lost_faces = true;
}

static bool lies_in_hole(const Carving *carving, int face) {
  Point centre = centre_of(carving->draft, face);
  double y = heights_at(&carving->graph->heights, patch_of(carving, face), centre);
  double slack = carving->graph->tolerance;
  FOR_EACH (item, &carving->kept)
    if (y >= item->hole->low - slack && y <= item->hole->high + slack &&
        hole_contains(carving->holes, item->hole, centre))
      return true;
  return false;
}

/// Takes the top piece off the stack, and splits it or decides its fate.
static void handle_piece(Carving *carving) {
  Piece piece = carving->pieces.items[--carving->pieces.count];
  size_t count = carving->items.count - piece.first_item;
  size_t chosen = count;
  const Item *items = carving->items.items + piece.first_item;
  for (size_t i = 0; i < count && chosen == count; i++) // one near the middle keeps the stack low
    if (!items[(count / 2 + i) % count].hole) chosen = (count / 2 + i) % count;
  carving->kept.count = 0;
  for (size_t i = 0; i < count; i++)
    if (i != chosen) ARRAY_PUSH(&carving->kept, items[i]);
  carving->items.count = piece.first_item;
  if (chosen < count) split(carving, piece.face, items[chosen].segment);
  else if (count && lies_in_hole(carving, piece.face)) take_piece(carving, piece.face);
}

/// Where a patch passes a height, so that a hole's range ends there and not at a face's edge.
static void keep_contour(Carving *carving, const Patch *patch, const Hole *hole, double y) {
  if (y <= patch->low || y >= patch->high) return;
  for (int i = 0; i < patch->count; i++) {
    const HeightTriangle *triangle = &carving->graph->heights.triangles.items[patch->first + i];
    const Point *c = triangle->corners;
    double steepness = p2_dot(triangle->slope, triangle->slope);
    double first = 0;
    double last = 1;
    if (steepness == 0) continue;
    Point near =
        p2_along(hole->min, triangle->slope, (y - height_on(triangle, hole->min)) / steepness);
    Point half = p2_scale(p2_left(p2_unit(triangle->slope)), p2_distance(hole->min, hole->max));
    Point from = p2_sub(near, half);
    Point to = p2_add(near, half);
    bool inside = true;
    for (int j = 0; patch->count > 1 && inside && j < 3; j++)
      inside = clip_to_positive(p2_turn(c[j], c[(j + 1) % 3], from),
                                p2_turn(c[j], c[(j + 1) % 3], to), &first, &last);
    if (inside && first < last)
      ARRAY_PUSH(&carving->kept, (Item){{p2_lerp(from, to, first), p2_lerp(from, to, last)}, NULL});
  }
}

static void keep_hole(Carving *carving, int face, const Hole *hole) {
  ARRAY_PUSH(&carving->kept, (Item){{hole->min, hole->max}, hole});
  for (size_t i = hole->first; i < hole->first + hole->count; i++)
    ARRAY_PUSH(&carving->kept, (Item){carving->holes->segments.items[i], NULL});
  keep_contour(carving, &carving->graph->heights.patches.items[patch_of(carving, face)], hole,
               hole->low);
  keep_contour(carving, &carving->graph->heights.patches.items[patch_of(carving, face)], hole,
               hole->high);
}

/// Cuts off the far half of the side that reaches furthest past the hole. Gives the part that has
/// the hole; or none once that is small.
static int cut_off_far_side(Carving *carving, int face, const Hole *hole) {
  Segment box = bounds_of(carving->draft, face);
  double reaches[] = {hole->min.x - box.from.x, box.to.x - hole->max.x, hole->min.z - box.from.z,
                      box.to.z - hole->max.z};
  int side = 0;
  for (int i = 1; i < 4; i++) side = reaches[i] > reaches[side] ? i : side;
  if (reaches[side] <= max_d(LEAST_CELL, p2_distance(hole->min, hole->max))) return NAV_NONE;
  Point out = side < 2 ? (Point){side ? 1 : -1, 0} : (Point){0, side == 3 ? 1 : -1};
  Point on_line = p2_along(side % 2 ? hole->max : hole->min, out, 0.47 * reaches[side]);
  int added = cut_along(carving, face, (Segment){on_line, p2_add(on_line, p2_left(out))});
  if (added == NAV_NONE) return NAV_NONE;
  set_apart(carving, added);
  return p2_dot(p2_sub(centre_of(carving->draft, added), on_line), out) < 0 ? added : face;
}

static bool share_origin(void *context, int kept, int dropped) {
  const Draft *draft = context;
  return draft->faces.items[kept].patch == draft->faces.items[dropped].patch;
}

void nav_carve(Cutout *cutout, const NavGraph *graph, const Holes *holes) {
  Carving carving = {.graph = graph, .holes = holes, .cutout = cutout, .draft = &cutout->draft};
  const Hole *hole = holes->holes.items;
  int first_cut = (int)cutout->draft.edges.count;
  ARRAY_RESERVE(&carving.items, 1);
  for (int inner = 0; inner < cutout->inner_count; inner++) {
    // Or the hole's edges would make slivers right across it, for every later hole to cut again.
    int face = inner;
    for (int near = face; near != NAV_NONE; near = cut_off_far_side(&carving, near, hole))
      face = near;
    carving.kept.count = 0;
    keep_hole(&carving, face, hole);
    add_piece(&carving, face);
    while (carving.pieces.count) handle_piece(&carving);
  }
  for (int edge = (int)cutout->draft.edges.count - 1; edge >= first_cut; edge--)
    draft_merge(&cutout->draft, edge, share_origin, &cutout->draft);
  ARRAY_FREE(&carving.items);
  ARRAY_FREE(&carving.kept);
  ARRAY_FREE(&carving.pieces);
}
