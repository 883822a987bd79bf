// Gives a face its heights, as a Delaunay triangulation that takes in the floor's worst-fitted
// point until it fits. Where an edge is split depends on that edge alone, so faces leave no cracks.
#include "nav/bake/tile.h"

enum { MAX_DETAIL_TRIANGLES = 900, MAX_RING = 400, SHORTEST_EDGE = 2 }; ///< the last is in cells

Vec3d tile_drape(const Tile *tile, Point at) {
  int middle_x = (int)(at.x / tile->cell);
  int middle_z = (int)(at.z / tile->cell);
  int span = tile->layer_grid.items[tile_cell(tile, middle_x, middle_z)];
  double least = span == NAV_NONE ? INFINITY : 0;
  for (int i = 0; i < 9 && least > 0; i++) { // a point of an outline may be just outside
    int x = middle_x + i % 3 - 1;
    int z = middle_z + i / 3 - 1;
    int other = tile->layer_grid.items[tile_cell(tile, x, z)];
    double distance = p2_distance(at, p2_scale((Point){x + 0.5, z + 0.5}, tile->cell));
    if (other == NAV_NONE || distance >= least) continue;
    least = distance;
    span = other;
  }
  float y = tile->spans.items[span == NAV_NONE ? tile->layer_spans.items[0] : span].floor;
  tile_find_floor(tile, at, tile->options.max_climb + 2 * tile->cell, false, &y);
  return p2_lift(at, y);
}

void tile_measure_heights(Tile *tile) {
  ARRAY_RESERVE(&tile->centre_heights, (size_t)tile->side * (size_t)tile->side);
  tile->is_layer_level = true;
  FOR_EACH (number, &tile->layer_spans) {
    const Span *span = &tile->spans.items[*number];
    const TileTriangle *floor = &tile->triangles.items[span->triangle];
    float fall = (fabsf(floor->rise_x) + fabsf(floor->rise_z)) * tile->cell / 2;
    tile->centre_heights.items[tile_cell(tile, span->x, span->z)] = span->floor - fall;
    tile->is_layer_level &= span->floor == tile->spans.items[tile->layer_spans.items[0]].floor;
  }
}

static bool comes_before(Vec3d a, Vec3d b) { return a.x != b.x ? a.x < b.x : a.z < b.z; }

bool tile_line_strays(const Tile *tile, Vec3d from, Vec3d to, Vec3d *worst) {
  if (tile->is_layer_level) return false;
  if (comes_before(to, from)) return tile_line_strays(tile, to, from, worst);
  int steps = (int)(p2_distance(p2_under(from), p2_under(to)) / tile->cell);
  double most = tile->options.cell_height;
  for (int step = SHORTEST_EDGE; step <= steps - SHORTEST_EDGE; step++) {
    Vec3d on_line = d3_along(from, d3_sub(to, from), (double)step / steps);
    Vec3d on_floor = tile_drape(tile, p2_under(on_line));
    if (fabs(on_floor.y - on_line.y) <= most) continue;
    most = fabs(on_floor.y - on_line.y);
    *worst = on_floor;
  }
  return most > tile->options.cell_height;
}

/// Finds where the floor is furthest from a triangle, among every other cell's centre.
static void measure_error(const Tile *tile, DetailTriangle *triangle) {
  const Vec3d *corners = triangle->corners;
  double area = outline_area(corners, 3);
  Box bounds =
      box_include(box_between(d3_round(corners[0]), d3_round(corners[1])), d3_round(corners[2]));
  triangle->error = 0;
  for (int z = (int)(bounds.min.z / tile->cell) & ~1; z <= (int)(bounds.max.z / tile->cell);
       z += 2) {
    for (int x = (int)(bounds.min.x / tile->cell) & ~1; x <= (int)(bounds.max.x / tile->cell);
         x += 2) {
      Point at = p2_scale((Point){x + 0.5, z + 0.5}, tile->cell);
      bool is_inside = tile->layer_grid.items[tile_cell(tile, x, z)] != NAV_NONE;
      double y = 0;
      for (int i = 0; i < 3 && is_inside; i++) {
        double weight = p2_turn(p2_under(corners[(i + 1) % 3]), p2_under(corners[(i + 2) % 3]), at);
        is_inside = weight > 1e-3;
        y += weight * corners[i].y / area;
      }
      if (!is_inside) continue;
      double floor = tile->centre_heights.items[tile_cell(tile, x, z)];
      if (fabs(floor - y) <= triangle->error) continue;
      triangle->error = fabs(floor - y);
      triangle->worst = p2_lift(at, floor);
    }
  }
}

static DetailTriangle triangle_of(Vec3d a, Vec3d b, Vec3d c) {
  return (DetailTriangle){.corners = {a, b, c}, .error = -1};
}

static bool is_in_circumcircle(const Vec3d corners[3], Vec3d point) {
  Point ways[3];
  for (int i = 0; i < 3; i++) ways[i] = p2_under(d3_sub(corners[i], point));
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += p2_dot(ways[i], ways[i]) * p2_cross(ways[(i + 1) % 3], ways[(i + 2) % 3]);
  return sum > 1e-6;
}

/// Lawson's flip, of a triangle's first edge and then of those that that uncovers.
static void legalise(Tile *tile, DetailTriangle *triangle) {
  Vec3d from = triangle->corners[0];
  Vec3d to = triangle->corners[1];
  Vec3d apex = triangle->corners[2];
  FOR_EACH (other, &tile->detail_triangles) {
    for (int i = 0; i < 3; i++) {
      if (!p2_equal(p2_under(other->corners[i]), p2_under(to)) ||
          !p2_equal(p2_under(other->corners[(i + 1) % 3]), p2_under(from)))
        continue;
      Vec3d across = other->corners[(i + 2) % 3];
      if (!is_in_circumcircle(triangle->corners, across) ||
          outline_area((Vec3d[]){from, across, apex}, 3) < 1e-9 ||
          outline_area((Vec3d[]){across, to, apex}, 3) < 1e-9)
        return;
      *triangle = triangle_of(from, across, apex);
      *other = triangle_of(across, to, apex);
      legalise(tile, triangle);
      legalise(tile, other);
      return;
    }
  }
}

static void add_triangle(Tile *tile, Vec3d from, Vec3d to, Vec3d apex) {
  ARRAY_PUSH(&tile->detail_triangles, triangle_of(from, to, apex));
}

static void follow_edge(Tile *tile, Vec3d from, Vec3d to) {
  Vec3d middle;
  if (tile->detail.count >= MAX_RING || !tile_line_strays(tile, from, to, &middle)) return;
  follow_edge(tile, from, middle);
  ARRAY_PUSH(&tile->detail, middle);
  follow_edge(tile, middle, to);
}

/// Cuts off the ear with the shortest base, again and again, but none that would leave only a line.
static void triangulate_ring(Tile *tile) {
  Vec3d *ring = tile->detail.items;
  for (size_t count = tile->detail.count; count >= 3; count--) {
    size_t best = count;
    double least = INFINITY;
    double whole = outline_area(ring, count);
    for (size_t i = 0; i < count; i++) {
      Vec3d ear[] = {ring[i ? i - 1 : count - 1], ring[i], ring[i + 1 < count ? i + 1 : 0]};
      Point base = p2_under(d3_sub(ear[0], ear[2]));
      double area = outline_area(ear, 3);
      if (area < 1e-9 || (count > 3 && whole - area < 1e-9) || p2_dot(base, base) >= least)
        continue;
      least = p2_dot(base, base);
      best = i;
    }
    if (best == count) return;
    add_triangle(tile, ring[(best + count - 1) % count], ring[best], ring[(best + 1) % count]);
    for (size_t i = best + 1; i < count; i++) ring[i - 1] = ring[i];
  }
}

/// False once it fits.
static bool insert_worst_point(Tile *tile) {
  size_t count = tile->detail_triangles.count;
  ARRAY_RESERVE(&tile->detail_triangles, count + 2);
  DetailTriangle *worst = tile->detail_triangles.items;
  FOR_EACH (triangle, &tile->detail_triangles) {
    if (triangle->error < 0) measure_error(tile, triangle);
    if (triangle->error > worst->error) worst = triangle;
  }
  // Its edges may already be off by the tolerance.
  if (!count || count >= MAX_DETAIL_TRIANGLES || worst->error <= 1.25 * tile->options.cell_height)
    return false;
  DetailTriangle old = *worst;
  *worst = triangle_of(old.corners[0], old.corners[1], old.worst);
  add_triangle(tile, old.corners[1], old.corners[2], old.worst);
  add_triangle(tile, old.corners[2], old.corners[0], old.worst);
  legalise(tile, worst);
  legalise(tile, &tile->detail_triangles.items[count]);
  legalise(tile, &tile->detail_triangles.items[count + 1]);
  return true;
}

static void triangulate_face(Tile *tile) {
  tile->detail.count = 0;
  tile->detail_triangles.count = 0;
  for (size_t i = 0; i < tile->corners.count; i++) {
    ARRAY_PUSH(&tile->detail, tile->corners.items[i]);
    follow_edge(tile, tile->corners.items[i], tile->corners.items[(i + 1) % tile->corners.count]);
  }
  triangulate_ring(tile);
  while (!tile->is_layer_level && insert_worst_point(tile)) continue;
  tile->detail.count = 0;
  FOR_EACH (triangle, &tile->detail_triangles)
    for (int i = 0; i < 3; i++) ARRAY_PUSH(&tile->detail, triangle->corners[i]);
}

/// As floats, which is how a file has them.
static void move_to_world(const Tile *tile, Outline *points) {
  FOR_EACH (point, points) *point = d3(d3_round(d3_add(*point, p2_lift(tile->origin, 0))));
}

void tile_add_face(Tile *tile, NavSource *source) {
  outline_clip_to_box(&tile->corners, p2_sub(tile->low, tile->origin),
                      p2_sub(tile->high, tile->origin));
  if (tile->corners.count < 3 || tile->corners.count > MAX_BAKED_CORNERS) return;
  FOR_EACH (corner, &tile->corners) *corner = tile_drape(tile, p2_under(*corner));
  triangulate_face(tile);
  if (!tile->detail.count) return;
  move_to_world(tile, &tile->corners);
  move_to_world(tile, &tile->detail);
  nav_source_add_face(source, tile->corners.items, tile->corners.count, tile->detail.items,
                      tile->detail.count);
}
