// lope.geometry: segments, triangles and polygons.
#include "bindings/bindings.h"
#include "geometry/closest.h"
#include "script/check.h"

/// Reads the first `count` arguments. Given TAG_NONE, they may be all vec2 or all vec3.
static ValueTag read_points(lua_State *L, ValueTag tag, Vec3d *points, int count) {
  if (tag == TAG_NONE) tag = value_tag(L, 1) == TAG_VEC2 ? TAG_VEC2 : TAG_VEC3;
  for (int i = 0; i < count; i++)
    points[i] = d3(check_vector_within(L, i + 1, "each point", tag, MAX_COORDINATE));
  return tag;
}

static int push_along(lua_State *L, ValueTag tag, Vec3d from, Vec3d to, double share) {
  return push_vector(L, tag, d3_round(d3_along(from, d3_sub(to, from), share)));
}

static int push_crossing(lua_State *L, ValueTag tag, const Vec3d ends[2], double share) {
  push_along(L, tag, ends[0], ends[1], share);
  return 1 + push_number(L, share);
}

static int closest_point_to_segment(lua_State *L) {
  Vec3d p[3];
  ValueTag tag = read_points(L, TAG_NONE, p, 3);
  return push_along(L, tag, p[1], p[2], closest_on_segment(p[0], p[1], p[2]));
}

static int closest_point_to_triangle(lua_State *L) {
  Vec3d p[4];
  ValueTag tag = read_points(L, TAG_NONE, p, 4);
  return push_vector(
      L, tag,
      d3_round(weighted_point(closest_on_triangle(p[0], p[1], p[2], p[3]), p[1], p[2], p[3])));
}

static int closest_points_between_segments(lua_State *L) {
  Vec3d p[4];
  ValueTag tag = read_points(L, TAG_NONE, p, 4);
  double first;
  double second;
  closest_between_segments(p[0], p[1], p[2], p[3], &first, &second);
  push_along(L, tag, p[0], p[1], first);
  return 1 + push_along(L, tag, p[2], p[3], second);
}

static int segment_intersects_segment(lua_State *L) {
  Vec3d p[4];
  double share;
  read_points(L, TAG_VEC2, p, 4);
  return segment_crosses_segment(p[0], p[1], p[2], p[3], &share)
             ? push_crossing(L, TAG_VEC2, p, share)
             : push_nil(L);
}

static int segment_intersects_triangle(lua_State *L) {
  Vec3d p[5];
  double share;
  read_points(L, TAG_VEC3, p, 5);
  return segment_crosses_triangle(p[0], p[1], p + 2, &share) ? push_crossing(L, TAG_VEC3, p, share)
                                                             : push_nil(L);
}

static int segment_intersects_polygon(lua_State *L) {
  Vec3d p[2];
  double share;
  size_t count;
  read_points(L, TAG_VEC2, p, 2);
  const vec3s *outline = check_points(L, 3, "the polygon", TAG_VEC2, &count);
  ptrdiff_t edge = segment_crosses_polygon(p[0], p[1], outline, count, &share);
  if (edge < 0) return push_nil(L);
  push_crossing(L, TAG_VEC2, p, share);
  return 2 + push_integer(L, edge + 1);
}

static int is_point_in_polygon(lua_State *L) {
  Vec3d point;
  size_t count;
  read_points(L, TAG_VEC2, &point, 1);
  const vec3s *outline = check_points(L, 2, "the polygon", TAG_VEC2, &count);
  return push_boolean(L, polygon_contains(outline, count, point));
}

void open_geometry(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {
      {"get_closest_point_to_segment", closest_point_to_segment, 3},
      {"get_closest_point_to_triangle", closest_point_to_triangle, 4},
      {"get_closest_points_between_segments", closest_points_between_segments, 4},
      {"segment_intersects_segment", segment_intersects_segment, 4},
      {"segment_intersects_triangle", segment_intersects_triangle, 5},
      {"segment_intersects_polygon", segment_intersects_polygon, 3},
      {"is_point_in_polygon", is_point_in_polygon, 2},
      {0}};
  vm_set_public_functions(L, FUNCTIONS);
}
