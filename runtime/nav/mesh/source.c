#include "nav/mesh/source.h"

#include "geometry/triangulate.h"

void nav_source_add_face(NavSource *source, const Vec3d *corners, size_t count, const Vec3d *detail,
                         size_t detail_count) {
  ARRAY_PUSH(&source->faces, (SourceFace){.first_corner = (uint32_t)source->corners.count,
                                          .corner_count = (uint32_t)count,
                                          .first_detail = (uint32_t)source->detail.count,
                                          .detail_count = (uint32_t)detail_count,
                                          .part = 0});
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&source->corners, corners[i]);
  for (size_t i = 0; i < detail_count; i++) ARRAY_PUSH(&source->detail, detail[i]);
}

static void add_fan(NavSource *source, const Vec3d *corners, size_t count) {
  for (size_t i = 2; i < count; i++)
    nav_source_add_triangle(source, corners[0], corners[i - 1], corners[i]);
}

static Box bounds_of(const vec3s *corners, size_t count) {
  Box bounds = box_empty();
  for (size_t i = 0; i < count; i++) bounds = box_include(bounds, corners[i]);
  return bounds;
}

typedef struct {
  Point origin;
  double size;
} Grid;

/// A line that would cut off a strip too thin to survive welding moves out of the way.
static double grid_line(double origin, double size, int64_t number, double low, double high) {
  double line = origin + (double)number * size;
  if (line < low + 2 * NAV_WELD) return low - 1;
  if (line > high - 2 * NAV_WELD) return high + 1;
  return line;
}

static void add_cells(NavSource *source, const Vec3d *corners, size_t count, Grid grid) {
  Point low = p2_under(corners[0]);
  Point high = low;
  for (size_t i = 1; i < count; i++) {
    low = (Point){min_d(low.x, corners[i].x), min_d(low.z, corners[i].z)};
    high = (Point){max_d(high.x, corners[i].x), max_d(high.z, corners[i].z)};
  }
  Point first = p2_scale(p2_sub(low, grid.origin), 1 / grid.size);
  Point last = p2_scale(p2_sub(high, grid.origin), 1 / grid.size);
  Outline cell = {0};
  for (int64_t row = (int64_t)first.z; row <= (int64_t)last.z; row++) {
    for (int64_t column = (int64_t)first.x; column <= (int64_t)last.x; column++) {
      Point limits[2];
      for (int side = 0; side < 2; side++)
        limits[side] = (Point){grid_line(grid.origin.x, grid.size, column + side, low.x, high.x),
                               grid_line(grid.origin.z, grid.size, row + side, low.z, high.z)};
      cell.count = 0;
      for (size_t i = 0; i < count; i++) ARRAY_PUSH(&cell, corners[i]);
      outline_clip_to_box(&cell, limits[0], limits[1]);
      add_fan(source, cell.items, cell.count);
    }
  }
  ARRAY_FREE(&cell);
}

static void add_convex(NavSource *source, const Vec3d *corners, size_t count, Grid grid) {
  if (grid.size > 0) add_cells(source, corners, count, grid);
  else add_fan(source, corners, count);
}

static bool is_convex(const vec3s *corners, size_t count) {
  Outline outline = {0};
  for (size_t i = 0; i < count; i++) ARRAY_PUSH(&outline, d3(corners[i]));
  if (outline_area(outline.items, count) < 0) outline_reverse(outline.items, count);
  bool convex = outline_is_convex(outline.items, count);
  ARRAY_FREE(&outline);
  return convex;
}

static bool is_level(const vec3s *corners, size_t count) {
  Box bounds = bounds_of(corners, count);
  return bounds.min.y == bounds.max.y;
}

void nav_source_add_polygon(NavSource *source, const vec3s *corners, size_t count,
                            float cell_size) {
  if (count < 3) return;
  Grid grid = {p2(bounds_of(corners, count).min), cell_size};
  // A polygon that is not flat is cut into triangles first, or each cell would bend its own way.
  if (is_convex(corners, count) && (cell_size == 0 || is_level(corners, count))) {
    Outline outline = {0};
    for (size_t i = 0; i < count; i++) ARRAY_PUSH(&outline, d3(corners[i]));
    add_convex(source, outline.items, count, grid);
    ARRAY_FREE(&outline);
    return;
  }
  uint32_t *indices = memory_new(3 * count, sizeof *indices);
  vec3s *shadow = memory_new(count, sizeof *shadow);
  for (size_t i = 0; i < count; i++) shadow[i] = v3(corners[i].x, 0, corners[i].z);
  triangulate(shadow, count, indices);
  for (const uint32_t *i = indices; i < indices + 3 * (count - 2); i += 3)
    add_convex(source, (Vec3d[]){d3(corners[i[0]]), d3(corners[i[1]]), d3(corners[i[2]])}, 3, grid);
  free(shadow);
  free(indices);
}

double nav_source_polygon_cost(const vec3s *corners, size_t count, float cell_size) {
  if (cell_size == 0) return (double)count - 2;
  Box bounds = bounds_of(corners, count);
  double columns = (bounds.max.x - bounds.min.x) / (double)cell_size + 1;
  double rows = (bounds.max.z - bounds.min.z) / (double)cell_size + 1;
  return 2 * columns * rows + 4 * (double)count * (columns + rows);
}

void nav_source_append(NavSource *source, const NavSource *other, const Transform *pose,
                       uint32_t part) {
  FOR_EACH (face, &other->faces) {
    SourceFace moved = *face;
    moved.first_corner += (uint32_t)source->corners.count;
    moved.first_detail += (uint32_t)source->detail.count;
    moved.part = part;
    ARRAY_PUSH(&source->faces, moved);
  }
  FOR_EACH (corner, &other->corners)
    ARRAY_PUSH(&source->corners, transform_apply_exactly(pose, *corner));
  FOR_EACH (corner, &other->detail)
    ARRAY_PUSH(&source->detail, transform_apply_exactly(pose, *corner));
}

void nav_source_finish(NavSource *source) {
  Hash hash = hash_bytes(0, source->faces.items, source->faces.count * sizeof(SourceFace));
  hash = hash_bytes(hash, source->corners.items, source->corners.count * sizeof(Vec3d));
  source->hash = hash_bytes(hash, source->detail.items, source->detail.count * sizeof(Vec3d));
}

void nav_source_free(NavSource *source) {
  ARRAY_FREE(&source->faces);
  ARRAY_FREE(&source->corners);
  ARRAY_FREE(&source->detail);
}
