#include "geometry/occupancy.h"

enum { PIXELS_PER_CELL = 48, PIXELS = OCCUPANCY_SIDE * PIXELS_PER_CELL };

/// A view along one axis of a mesh that has been stretched to a cube of PIXELS.
typedef struct {
  int axis;
  bool covered[PIXELS][PIXELS];
  double cells[OCCUPANCY_CELLS];
} Silhouette;

Occupancy occupancy_of_box(void) {
  Occupancy occupancy = {v3_all(1), {0}};
  for (int i = 0; i < OCCUPANCY_CELLS; i++) occupancy.cells[i] = 1.0f / OCCUPANCY_CELLS;
  return occupancy;
}

Box shape_bounds(const Shape *shape) {
  Box bounds = shape->mesh ? shape->mesh->bounds : box_around(v3_all(0), v3_all(0.5f));
  return box_between(v3_mul(bounds.min, shape->size), v3_mul(bounds.max, shape->size));
}

/// Under a face that looks along the axis there is solid, and one that looks back takes it away.
static void add_pixel(Silhouette *view, int u, int v, double height, double sign) {
  view->covered[u][v] = true;
  for (int layer = 0; layer < OCCUPANCY_SIDE && view->axis == 2; layer++)
    view->cells[u / PIXELS_PER_CELL +
                OCCUPANCY_SIDE * (v / PIXELS_PER_CELL + OCCUPANCY_SIDE * layer)] +=
        sign * clamp_d(height / PIXELS_PER_CELL - layer, 0, 1);
}

static int pixel_at(double place) { return (int)clamp_d(place, 0, PIXELS - 1); }

static void add_triangle(Silhouette *view, Vec3d a, Vec3d b, Vec3d c) {
  Vec3d to_b = d3_sub(b, a);
  Vec3d to_c = d3_sub(c, a);
  double area = d3_cross(to_b, to_c).z;
  if (area == 0) return;
  int last_u = pixel_at(max_d(a.x, max_d(b.x, c.x)));
  int last_v = pixel_at(max_d(a.y, max_d(b.y, c.y)));
  for (int u = pixel_at(min_d(a.x, min_d(b.x, c.x))); u <= last_u; u++) {
    for (int v = pixel_at(min_d(a.y, min_d(b.y, c.y))); v <= last_v; v++) {
      // Just off the pixel's middle, which the diagonal of a square would go through.
      Vec3d to_pixel = {u + 0.5013 - a.x, v + 0.4971 - a.y, 0};
      double of_b = d3_cross(to_pixel, to_c).z / area;
      double of_c = d3_cross(to_b, to_pixel).z / area;
      if (of_b >= 0 && of_c >= 0 && of_b + of_c <= 1)
        add_pixel(view, u, v, a.z + of_b * to_b.z + of_c * to_c.z, area > 0 ? 1 : -1);
    }
  }
}

static Vec3d seen_along(int axis, Box bounds, vec3s point) {
  double parts[3];
  for (int i = 0; i < 3; i++) {
    int source_axis = (axis + 1 + i) % 3;
    double low = bounds.min.raw[source_axis];
    double size = bounds.max.raw[source_axis] - low;
    parts[i] = size > 0 ? (point.raw[source_axis] - low) / size * PIXELS : 0;
  }
  return (Vec3d){parts[0], parts[1], parts[2]};
}

static void normalize_cells(Occupancy *occupancy, const double cells[OCCUPANCY_CELLS]) {
  double total = 0;
  for (int i = 0; i < OCCUPANCY_CELLS; i++) total += fabs(cells[i]);
  for (int i = 0; i < OCCUPANCY_CELLS && total > 0; i++)
    occupancy->cells[i] = (float)(fabs(cells[i]) / total);
}

static Occupancy occupancy_of_mesh(const TriangleMesh *mesh) {
  Occupancy occupancy = occupancy_of_box();
  for (int axis = 0; axis < 3; axis++) {
    Silhouette view = {.axis = axis};
    for (size_t i = 0; i < triangle_mesh_count(mesh); i++) {
      Vec3d at[3];
      for (int j = 0; j < 3; j++)
        at[j] = seen_along(axis, mesh->bounds, triangle_mesh_corner(mesh, i, j));
      add_triangle(&view, at[0], at[1], at[2]);
    }
    int count = 0;
    for (int u = 0; u < PIXELS; u++)
      for (int v = 0; v < PIXELS; v++) count += view.covered[u][v];
    occupancy.coverage.raw[axis] = (float)count / (PIXELS * PIXELS);
    normalize_cells(&occupancy, view.cells);
  }
  return occupancy;
}

static Occupancy occupancy_of_capsule(float across, float height) {
  static const double DISC[] = {0.1415, 0.1364, 0.0782}; // its middle ninth, an edge's, a corner's
  float side = 1 - (1 - (float)PI / 4) * across / height;
  Occupancy occupancy = {v3(side, (float)PI / 4, side), {0}};
  // Volumes are over that of a disc 1 m thick.
  double radius = across / 2.0;
  double layer = height / (double)OCCUPANCY_SIDE;
  double cap = min_d(layer, radius);
  double end = cap * cap * (radius - cap / 3) / (radius * radius) + layer - cap;
  double middle = height - 2 * radius / 3 - 2 * end;
  double cells[OCCUPANCY_CELLS];
  for (int i = 0; i < OCCUPANCY_CELLS; i++) {
    int sides_touched = 0; // of the square around the disc
    if (i % 3 != 1) sides_touched++;
    if (i / 9 != 1) sides_touched++;
    bool is_middle_layer = i / 3 % 3 == 1;
    cells[i] = (is_middle_layer ? middle : end) * DISC[sides_touched];
  }
  normalize_cells(&occupancy, cells);
  return occupancy;
}

Occupancy shape_occupancy(const Shape *shape) {
  if (shape->kind == SHAPE_ROUND) return occupancy_of_capsule(shape->size.x, shape->size.y);
  TriangleMesh *mesh = shape->mesh;
  if (!mesh) return occupancy_of_box();
  if (!mesh->occupancy) {
    mesh->occupancy = memory_new(1, sizeof(Occupancy));
    *mesh->occupancy = occupancy_of_mesh(mesh);
  }
  return *mesh->occupancy;
}
