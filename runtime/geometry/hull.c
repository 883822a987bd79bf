// Quickhull: grows a hull by the farthest outside point. All decisions are made exactly, on a grid
// of a million steps across the points, so that coplanar and repeated points cannot tear it.
#include "geometry/hull.h"

#include "core/assert.h"

#include <string.h>

typedef struct {
  int64_t x, y, z;
} GridPoint;

typedef struct {
  uint32_t corner[3];
  GridPoint normal;
  bool removed;
} Face;

typedef struct {
  GridPoint *cells;
  size_t count;
  ARRAY(Face) faces;
  int32_t *conflict_face; ///< for each point, a face that it is outside of, or -1
  double *height;         ///< and by how much
} Hull;

static GridPoint grid_sub(GridPoint a, GridPoint b) {
  return (GridPoint){a.x - b.x, a.y - b.y, a.z - b.z};
}
static int64_t grid_dot(GridPoint a, GridPoint b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static double grid_length(GridPoint a) {
  return d3_length((Vec3d){(double)a.x, (double)a.y, (double)a.z});
}

static int64_t sign_of(int64_t number) {
  if (number == 0) return 0;
  return number > 0 ? 1 : -1;
}

static Face make_face(const Hull *hull, uint32_t a, uint32_t b, uint32_t c) {
  GridPoint u = grid_sub(hull->cells[b], hull->cells[a]);
  GridPoint v = grid_sub(hull->cells[c], hull->cells[a]);
  return (Face){.corner = {a, b, c},
                .normal = {u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x}};
}

static int64_t above(const Hull *hull, const Face *face, size_t point) {
  return grid_dot(face->normal, grid_sub(hull->cells[point], hull->cells[face->corner[0]]));
}

/// Finds a face from `first_face` on for each point that has lost its own.
static void assign_points(Hull *hull, size_t first_face) {
  for (size_t point = 0; point < hull->count; point++) {
    if (first_face &&
        (hull->conflict_face[point] < 0 || !hull->faces.items[hull->conflict_face[point]].removed))
      continue;
    hull->conflict_face[point] = -1;
    hull->height[point] = 0;
    for (size_t i = first_face; i < hull->faces.count; i++) {
      const Face *face = &hull->faces.items[i];
      int64_t volume = above(hull, face, point);
      double height = volume > 0 ? (double)volume / grid_length(face->normal) : 0;
      if (height > hull->height[point]) {
        hull->height[point] = height;
        hull->conflict_face[point] = (int32_t)i;
      }
    }
  }
}

static bool has_edge(const Face *face, uint32_t from, uint32_t to) {
  for (int i = 0; i < 3; i++)
    if (face->corner[i] == from && face->corner[(i + 1) % 3] == to) return true;
  return false;
}

static void add_point(Hull *hull, uint32_t point) {
  ARRAY(Face) visible = {0};
  FOR_EACH (face, &hull->faces) {
    if (face->removed || above(hull, face, point) <= 0) continue;
    face->removed = true;
    ARRAY_PUSH(&visible, *face);
  }
  size_t first_new = hull->faces.count;
  FOR_EACH (face, &visible) {
    for (int i = 0; i < 3; i++) {
      uint32_t from = face->corner[i];
      uint32_t to = face->corner[(i + 1) % 3];
      bool horizon = true;
      FOR_EACH (other, &visible) horizon &= !has_edge(other, to, from);
      if (horizon) ARRAY_PUSH(&hull->faces, make_face(hull, from, to, point));
    }
  }
  ARRAY_FREE(&visible);
  assign_points(hull, first_new);
}

/// A large triangle among the points, facing the side that they reach further on.
static Face first_face(const Hull *hull, uint32_t *apex) {
  uint32_t picked[3] = {0};
  for (int round = 0; round < 3; round++) {
    double most = 0;
    for (uint32_t i = 0; i < hull->count; i++) {
      GridPoint span; // from any point, then from the first corner, then the triangle's normal
      if (round == 0) span = grid_sub(hull->cells[i], hull->cells[0]);
      else if (round == 1) span = grid_sub(hull->cells[i], hull->cells[picked[0]]);
      else span = make_face(hull, picked[0], picked[1], i).normal;
      double size = grid_length(span);
      if (size > most) {
        most = size;
        picked[round] = i;
      }
    }
  }
  Face face = make_face(hull, picked[0], picked[1], picked[2]);
  *apex = 0;
  for (uint32_t i = 0; i < hull->count; i++)
    if (llabs(above(hull, &face, i)) > llabs(above(hull, &face, *apex))) *apex = i;
  return above(hull, &face, *apex) < 0 ? make_face(hull, picked[0], picked[2], picked[1]) : face;
}

/// `extra` is a point that was added to give a flat hull some volume; its faces are left out.
static void write_mesh(const Hull *hull, const vec3s *points, size_t extra, TriangleMesh *mesh) {
  uint32_t *renumbered = memory_new(hull->count + 1, sizeof *renumbered);
  FOR_EACH (face, &hull->faces) {
    if (face->removed || face->corner[0] == extra || face->corner[1] == extra ||
        face->corner[2] == extra)
      continue;
    for (int i = 0; i < 3; i++) {
      uint32_t point = face->corner[i];
      if (!renumbered[point]) {
        ARRAY_PUSH(&mesh->positions, points[point]);
        renumbered[point] = (uint32_t)mesh->positions.count;
      }
      ARRAY_PUSH(&mesh->indices, renumbered[point] - 1);
    }
  }
  free(renumbered);
}

bool hull_build(const vec3s *points, size_t count, TriangleMesh *mesh) {
  Box bounds = box_empty();
  for (size_t i = 0; i < count; i++) bounds = box_include(bounds, points[i]);
  double width = v3_largest(v3_sub(bounds.max, bounds.min));
  if (count < 3 || !(width > 0)) return false;
  Hull hull = {.cells = memory_new(count + 1, sizeof(GridPoint)),
               .count = count,
               .conflict_face = memory_new(count + 1, sizeof(int32_t)),
               .height = memory_new(count + 1, sizeof(double))};
  for (size_t i = 0; i < count; i++) {
    Vec3d cell = d3_scale(d3_sub(d3(points[i]), d3(bounds.min)), 1e6 / width);
    hull.cells[i] =
        (GridPoint){(int64_t)(cell.x + 0.5), (int64_t)(cell.y + 0.5), (int64_t)(cell.z + 0.5)};
  }
  uint32_t apex;
  Face base = first_face(&hull, &apex);
  bool has_area = grid_length(base.normal) > 0;
  bool flat = above(&hull, &base, apex) == 0;
  if (has_area) {
    if (flat) {
      GridPoint on = hull.cells[base.corner[0]];
      GridPoint out = base.normal;
      apex = (uint32_t)hull.count++;
      hull.cells[apex] =
          (GridPoint){on.x + sign_of(out.x), on.y + sign_of(out.y), on.z + sign_of(out.z)};
    }
    ARRAY_PUSH(&hull.faces, make_face(&hull, base.corner[0], base.corner[2], base.corner[1]));
    for (int i = 0; i < 3; i++)
      ARRAY_PUSH(&hull.faces, make_face(&hull, base.corner[i], base.corner[(i + 1) % 3], apex));
    assign_points(&hull, 0);
    for (int corners = 4; corners < MAX_HULL_CORNERS; corners++) {
      uint32_t farthest = 0;
      for (uint32_t i = 0; i < hull.count; i++)
        if (hull.height[i] > hull.height[farthest]) farthest = i;
      if (hull.conflict_face[farthest] < 0) break;
      add_point(&hull, farthest);
    }
    write_mesh(&hull, points, count, mesh);
    ASSERT(mesh->positions.count <= MAX_HULL_CORNERS);
    mesh->convex = !flat;
    triangle_mesh_finish(mesh);
  }
  free(hull.cells);
  free(hull.conflict_face);
  free(hull.height);
  ARRAY_FREE(&hull.faces);
  return has_area;
}
