// The outlines that carve a navmesh.
#include "nav/mesh/carve.h"

typedef struct {
  Holes *holes;
  Point first, last;
  bool begun;
} Pen;

static void draw_to(Pen *pen, Point at) {
  if (!pen->begun) pen->first = at;
  else if (!p2_equal(pen->last, at)) ARRAY_PUSH(&pen->holes->segments, (Segment){pen->last, at});
  pen->last = at;
  pen->begun = true;
}

/// Goes round `at` from one unit normal to another, on tangents of the circle, never inside it.
static void draw_arc(Pen *pen, Point at, Point from, Point to, double margin) {
  Point middle = p2_unit(p2_add(p2_add(from, to), p2_left(p2_sub(from, to))));
  double cosine = p2_dot(from, middle);
  if (cosine > 0.96) { // up to 32 degrees at a time: at most 4% too far out
    draw_to(pen, p2_along(at, middle, margin / cosine));
    return;
  }
  draw_arc(pen, at, from, middle, margin);
  draw_arc(pen, at, middle, to, margin);
}

/// The loop may cross itself. It winds around the polygon, a strip along each edge and a wedge at
/// each corner, all the same way, so together they are where its winding is not zero.
static void draw_grown(Pen *pen, const Vec3d *corners, size_t count, double margin) {
  for (size_t i = 0; i < count; i++) {
    Point at = p2_under(corners[i]);
    Point in = p2_left(p2_unit(p2_sub(p2_under(corners[(i + count - 1) % count]), at)));
    Point out = p2_left(p2_unit(p2_sub(at, p2_under(corners[(i + 1) % count]))));
    if (p2_cross(in, out) >= 0) {
      draw_arc(pen, at, in, out, margin);
      continue;
    }
    draw_to(pen, p2_along(at, in, margin));
    draw_to(pen, at);
    draw_to(pen, p2_along(at, out, margin));
  }
}

static void add_loop(Holes *holes, const Vec3d *corners, size_t count, double margin) {
  Outline loop = {0};
  for (size_t i = 0; i < count; i++)
    if (!p2_equal(p2_under(corners[i]), p2_under(corners[(i + 1) % count])))
      ARRAY_PUSH(&loop, corners[i]);
  if (outline_area(loop.items, loop.count) < 0) outline_reverse(loop.items, loop.count);
  Pen pen = {.holes = holes};
  if (margin == 0) {
    FOR_EACH (corner, &loop) draw_to(&pen, p2_under(*corner));
  } else if (loop.count) {
    draw_grown(&pen, loop.items, loop.count, margin);
  } else if (count) { // all in one place
    draw_arc(&pen, p2_under(*corners), (Point){1, 0}, (Point){-1, 0}, margin);
    draw_arc(&pen, p2_under(*corners), (Point){-1, 0}, (Point){1, 0}, margin);
  }
  draw_to(&pen, pen.first);
  ARRAY_FREE(&loop);
}

void holes_add(Holes *holes, Hole hole, const Vec3d *corners, size_t count, double margin) {
  hole.first = holes->segments.count;
  if (!hole.inverted) add_loop(holes, corners, count, margin);
  for (size_t i = 0; hole.inverted && i + 1 < count; i += 2)
    ARRAY_PUSH(&holes->segments, (Segment){p2_under(corners[i]), p2_under(corners[i + 1])});
  hole.count = holes->segments.count - hole.first;
  double far = hole.inverted ? -1e30 : 1e30;
  hole.min = (Point){far, far};
  hole.max = (Point){-far, -far};
  for (size_t i = hole.first; i < holes->segments.count; i++) {
    Point at = holes->segments.items[i].from;
    hole.min = (Point){min_d(hole.min.x, at.x), min_d(hole.min.z, at.z)};
    hole.max = (Point){max_d(hole.max.x, at.x), max_d(hole.max.z, at.z)};
  }
  ARRAY_PUSH(&holes->holes, hole);
}

void holes_free(Holes *holes) {
  ARRAY_FREE(&holes->holes);
  ARRAY_FREE(&holes->segments);
}
