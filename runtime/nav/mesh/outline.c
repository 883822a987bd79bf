#include "nav/mesh/outline.h"

#include <string.h>

double outline_area(const Vec3d *corners, size_t count) {
  double area = 0;
  for (size_t i = 2; i < count; i++)
    area += p2_turn(p2_under(corners[0]), p2_under(corners[i - 1]), p2_under(corners[i]));
  return area;
}

void outline_reverse(Vec3d *corners, size_t count) {
  for (size_t i = 0; i < count / 2; i++) {
    Vec3d first = corners[i];
    corners[i] = corners[count - 1 - i];
    corners[count - 1 - i] = first;
  }
}

bool outline_is_convex(const Vec3d *corners, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Point a = p2_under(corners[i]);
    Point b = p2_under(corners[(i + 1) % count]);
    Point in = p2_sub(b, a);
    Point out = p2_sub(p2_under(corners[(i + 2) % count]), b);
    if (p2_cross(in, out) < -1e-12 * p2_size(in) * p2_size(out)) return false;
    Point first = p2_sub(p2_under(corners[0]), a); // a star turns the same way at every corner too
    if (p2_cross(in, first) < -1e-9 * p2_size(in) * p2_size(first)) return false;
  }
  return true;
}

static bool straddles(Point a, Point b, Point c, Point d) {
  double one = p2_turn(a, b, c);
  double other = p2_turn(a, b, d);
  double slack = 1e-4 * p2_size(p2_sub(b, a));
  return min_d(one, other) < -slack && max_d(one, other) > slack;
}

size_t outline_first_crossing(const vec3s *corners, size_t count) {
  for (size_t i = 0; i < count; i++) {
    Point a = p2(corners[i]);
    Point b = p2(corners[(i + 1) % count]);
    for (size_t j = i + 2; j < count; j++) {
      Point c = p2(corners[j]);
      Point d = p2(corners[(j + 1) % count]);
      if (straddles(a, b, c, d) && straddles(c, d, a, b)) return i;
    }
  }
  return count;
}

void outline_clip(Outline *outline, Point on_line, Point direction) {
  size_t count = outline->count;
  for (size_t i = 0; i < count; i++) { // the result grows behind the corners, then replaces them
    Vec3d a = outline->items[i];
    Vec3d b = outline->items[(i + 1) % count];
    double from = p2_cross(direction, p2_sub(p2_under(a), on_line));
    double to = p2_cross(direction, p2_sub(p2_under(b), on_line));
    if (from >= 0) ARRAY_PUSH(outline, a);
    if ((from < 0 && to > 0) || (from > 0 && to < 0))
      ARRAY_PUSH(outline, d3_along(a, d3_sub(b, a), from / (from - to)));
  }
  outline->count -= count;
  if (count) memmove(outline->items, outline->items + count, outline->count * sizeof(Vec3d));
}

void outline_clip_to_box(Outline *outline, Point low, Point high) {
  outline_clip(outline, low, (Point){1, 0});
  outline_clip(outline, high, (Point){0, 1});
  outline_clip(outline, high, (Point){-1, 0});
  outline_clip(outline, low, (Point){0, -1});
}
