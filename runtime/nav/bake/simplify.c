// Simplifies a layer's outlines, by Douglas and Peucker's method. Seams are kept as they are, so
// that their two sides meet, and no outline is left to cross another.
#include "nav/bake/tile.h"

#define TOLERANCE 1.25 // pixels
#define LEAST_AREA 24  // square pixels, of an island

static Pixel *pixel_of(const Tile *tile, const Loop *loop, int place) {
  return &tile->pixels.items[loop->first + place % loop->count];
}

static Point point_of(const Pixel *pixel) { return (Point){pixel->x, pixel->z}; }

/// The pixel between two that is furthest from their segment, if that is over the tolerance.
static int find_furthest(const Tile *tile, const Loop *loop, int from, int to, double tolerance) {
  Point start = point_of(pixel_of(tile, loop, from));
  Point end = point_of(pixel_of(tile, loop, to));
  int furthest = NAV_NONE;
  double most = tolerance * tolerance;
  for (int place = from + 1; place < to; place++) {
    Point at = point_of(pixel_of(tile, loop, place));
    Point off = p2_sub(at, p2_on_segment(at, start, end));
    if (p2_dot(off, off) <= most) continue;
    most = p2_dot(off, off);
    furthest = place;
  }
  return furthest;
}

static int next_kept(const Tile *tile, const Loop *loop, int place) {
  do place++;
  while (!pixel_of(tile, loop, place)->is_kept);
  return place;
}

static int first_kept(const Tile *tile, const Loop *loop) {
  return next_kept(tile, loop, loop->count - 1) % loop->count;
}

/// The first split of a stretch is often in the middle of a straight wall.
static void drop_needless(const Tile *tile, const Loop *loop) {
  int first = first_kept(tile, loop);
  for (int from = first, place = next_kept(tile, loop, from); place <= first + loop->count;) {
    int to = next_kept(tile, loop, place);
    Pixel *pixel = pixel_of(tile, loop, place);
    bool is_on_seam = pixel->starts_seam || pixel_of(tile, loop, place - 1)->starts_seam;
    if (!is_on_seam && to - from < loop->count &&
        find_furthest(tile, loop, from, to, TOLERANCE) == NAV_NONE)
      pixel->is_kept = false;
    else from = place;
    place = to;
  }
}

static void simplify_loop(const Tile *tile, const Loop *loop) {
  int lowest = 0;
  bool has_seam = false;
  for (int place = 0; place < loop->count; place++) {
    const Pixel *pixel = pixel_of(tile, loop, place);
    const Pixel *best = pixel_of(tile, loop, lowest);
    if (pixel->x + pixel->z < best->x + best->z) lowest = place;
    if (!pixel->starts_seam) continue;
    pixel_of(tile, loop, place)->is_kept = true;
    pixel_of(tile, loop, place + 1)->is_kept = true;
    has_seam = true;
  }
  if (!has_seam) pixel_of(tile, loop, lowest)->is_kept = true;
  int first = first_kept(tile, loop);
  for (int from = first; from < first + loop->count;) {
    int to = next_kept(tile, loop, from);
    int furthest = find_furthest(tile, loop, from, to, TOLERANCE);
    if (furthest == NAV_NONE) from = to;
    else pixel_of(tile, loop, furthest)->is_kept = true;
  }
  drop_needless(tile, loop);
}

static double area_of(const Tile *tile, const Loop *loop, bool of_kept) {
  double area = 0;
  int first = of_kept ? first_kept(tile, loop) : 0;
  for (int from = first; from < first + loop->count;) {
    int to = of_kept ? next_kept(tile, loop, from) : from + 1;
    area += p2_cross(point_of(pixel_of(tile, loop, from)), point_of(pixel_of(tile, loop, to)));
    from = to;
  }
  return area / 2;
}

typedef struct {
  const Loop *loop;
  int from, to;
  Point start, end;
} Chord;

static bool is_within(Point at, const Chord *chord) {
  return p2_turn(chord->start, chord->end, at) == 0 &&
         p2_dot(p2_sub(chord->start, at), p2_sub(chord->end, at)) < 0;
}

/// They may share an end.
static bool collide(const Chord *a, const Chord *b) {
  double b_sides = p2_turn(a->start, a->end, b->start) * p2_turn(a->start, a->end, b->end);
  if (b_sides > 0) return false;
  return (b_sides < 0 &&
          p2_turn(b->start, b->end, a->start) * p2_turn(b->start, b->end, a->end) < 0) ||
         is_within(a->start, b) || is_within(a->end, b) || is_within(b->start, a) ||
         is_within(b->end, a) || (p2_equal(a->start, b->end) && p2_equal(a->end, b->start));
}

static bool refine(const Tile *tile, const Chord *chord) {
  int furthest = find_furthest(tile, chord->loop, chord->from, chord->to, 0);
  if (furthest != NAV_NONE) pixel_of(tile, chord->loop, furthest)->is_kept = true;
  return furthest != NAV_NONE;
}

/// True if it has kept more pixels.
static bool untangle(const Tile *tile) {
  ARRAY(Chord) chords = {0};
  bool has_refined = false;
  FOR_EACH (loop, &tile->loops) {
    bool is_flattened = area_of(tile, loop, true) * area_of(tile, loop, false) <= 0;
    int first = first_kept(tile, loop);
    for (int from = first; from < first + loop->count;) {
      int to = next_kept(tile, loop, from);
      Chord chord = {loop, from, to, point_of(pixel_of(tile, loop, from)),
                     point_of(pixel_of(tile, loop, to))};
      ARRAY_PUSH(&chords, chord);
      if (is_flattened) has_refined |= refine(tile, &chord);
      from = to;
    }
  }
  FOR_EACH (chord, &chords) {
    for (const Chord *other = chords.items; other < chord; other++) {
      if (!collide(chord, other)) continue;
      has_refined |= refine(tile, chord);
      has_refined |= refine(tile, other);
    }
  }
  ARRAY_FREE(&chords);
  return has_refined;
}

static bool is_speck(const Tile *tile, const Loop *loop) {
  for (int place = 0; place < loop->count; place++)
    if (pixel_of(tile, loop, place)->starts_seam) return false;
  double area = area_of(tile, loop, false);
  return area > 0 && area < LEAST_AREA;
}

void tile_simplify(Tile *tile) {
  size_t kept = 0;
  FOR_EACH (loop, &tile->loops)
    if (!is_speck(tile, loop)) tile->loops.items[kept++] = *loop;
  tile->loops.count = kept;
  FOR_EACH (loop, &tile->loops) simplify_loop(tile, loop);
  while (untangle(tile)) continue;
}
