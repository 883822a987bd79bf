#include "geometry/closest.h"

double closest_on_segment(Vec3d point, Vec3d a, Vec3d b) {
  Vec3d along = d3_sub(b, a);
  double length2 = d3_dot(along, along);
  return length2 > 0 ? clamp_d(d3_dot(d3_sub(point, a), along) / length2, 0, 1) : 0;
}

Vec3d closest_on_triangle(Vec3d point, Vec3d a, Vec3d b, Vec3d c) {
  Vec3d ab = d3_sub(b, a);
  Vec3d ac = d3_sub(c, a);
  Vec3d ap = d3_sub(point, a);
  Vec3d normal = d3_cross(ab, ac);
  double area2 = d3_dot(normal, normal);
  if (area2 > 1e-22 * d3_dot(ab, ab) * d3_dot(ac, ac)) {
    double of_b = d3_dot(d3_cross(ap, ac), normal) / area2;
    double of_c = d3_dot(d3_cross(ab, ap), normal) / area2;
    if (of_b >= 0 && of_c >= 0 && of_b + of_c <= 1) return (Vec3d){1 - (of_b + of_c), of_b, of_c};
  }
  double s = closest_on_segment(point, a, b);
  double t = closest_on_segment(point, b, c);
  double u = closest_on_segment(point, c, a);
  double least = INFINITY;
  Vec3d on_edges[] = {{1 - s, s, 0}, {0, 1 - t, t}, {u, 0, 1 - u}};
  Vec3d best = on_edges[0];
  for (int i = 0; i < 3; i++) {
    Vec3d offset = d3_sub(weighted_point(on_edges[i], a, b, c), point);
    if (d3_dot(offset, offset) < least) {
      least = d3_dot(offset, offset);
      best = on_edges[i];
    }
  }
  return best;
}

void closest_between_segments(Vec3d p, Vec3d q, Vec3d a, Vec3d b, double *on_pq, double *on_ab) {
  Vec3d pq = d3_sub(q, p);
  Vec3d ab = d3_sub(b, a);
  Vec3d normal = d3_cross(pq, ab);
  double area2 = d3_dot(normal, normal);
  // From where the two lines come nearest, one projection each way settles the clamping.
  double start = area2 > 0 ? clamp_d(d3_dot(d3_cross(d3_sub(a, p), ab), normal) / area2, 0, 1) : 0;
  *on_ab = closest_on_segment(d3_along(p, pq, start), a, b);
  *on_pq = closest_on_segment(d3_along(a, ab, *on_ab), p, q);
}

bool segment_crosses_triangle(Vec3d p, Vec3d q, const Vec3d corners[3], double *on_pq) {
  Vec3d pq = d3_sub(q, p);
  Vec3d a = d3_sub(corners[0], p);
  Vec3d b = d3_sub(corners[1], p);
  Vec3d c = d3_sub(corners[2], p);
  double u = d3_dot(pq, d3_cross(b, c));
  double v = d3_dot(pq, d3_cross(c, a));
  double w = d3_dot(pq, d3_cross(a, b));
  double sum = u + v + w;
  if (sum == 0 || ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0))) return false;
  *on_pq = d3_dot(a, d3_cross(b, c)) / sum;
  return *on_pq >= 0 && *on_pq <= 1;
}

bool segment_crosses_segment(Vec3d p, Vec3d q, Vec3d a, Vec3d b, double *on_pq) {
  Vec3d pq = d3_sub(q, p);
  Vec3d ab = d3_sub(b, a);
  Vec3d pa = d3_sub(a, p);
  double area = d3_cross(pq, ab).z;
  if (area == 0) return false;
  double on_ab = d3_cross(pa, pq).z / area;
  *on_pq = d3_cross(pa, ab).z / area;
  return *on_pq >= 0 && *on_pq <= 1 && on_ab >= 0 && on_ab <= 1;
}

ptrdiff_t segment_crosses_polygon(Vec3d p, Vec3d q, const vec3s *outline, size_t count,
                                  double *on_pq) {
  ptrdiff_t first = -1;
  for (size_t i = 0; i < count; i++) {
    double along;
    if (segment_crosses_segment(p, q, d3(outline[i]), d3(outline[(i + 1) % count]), &along) &&
        (first < 0 || along < *on_pq)) {
      first = (ptrdiff_t)i;
      *on_pq = along;
    }
  }
  return first;
}

bool polygon_contains(const vec3s *outline, size_t count, Vec3d point) {
  bool inside = false;
  for (size_t i = 0; i < count; i++) {
    Vec3d a = d3(outline[i]);
    Vec3d b = d3(outline[(i + 1) % count]);
    if ((a.y > point.y) != (b.y > point.y) &&
        point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x))
      inside = !inside;
  }
  return inside;
}
