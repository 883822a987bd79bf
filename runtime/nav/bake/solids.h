// A level's triangles, gathered for a bake, and which of them enclose something solid.
#pragma once

#include "core/transform.h"
#include "geometry/triangle_mesh.h"

typedef enum {
  TRIANGLE_OF_SHEET,
  TRIANGLE_OF_SOLID,     ///< it faces out of a closed surface
  TRIANGLE_OF_NEIGHBOUR, ///< not of the level: it only shows where a floor goes on past the bounds
} TriangleKind;

typedef struct {
  vec3s corners[3];
  uint32_t kind;
} BakeTriangle;

/// Triangles that their edges link.
typedef struct {
  size_t first, count;
  Box bounds;
  vec3s top;        ///< its highest corner
  bool may_be_room; ///< it is closed, but no convex shape
} BakePart;

/// All zeros is an empty one.
typedef struct {
  ARRAY(BakeTriangle) triangles;
  ARRAY(BakePart) parts;
  Box bounds; ///< set by `bake_level_finish`; it may then be narrowed
} BakeLevel;

void bake_level_add(BakeLevel *level, const TriangleMesh *mesh, const Transform *pose);

/// A closed surface with other parts inside it is a room or a sky, and is not solid.
void bake_level_finish(BakeLevel *level);

/// After that, adds what lies across its bounds, within a margin.
void bake_level_add_neighbour(BakeLevel *level, const TriangleMesh *mesh, const Transform *pose,
                              float margin);

void bake_level_free(BakeLevel *level);

static inline Box bake_triangle_bounds(const BakeTriangle *triangle) {
  return box_include(box_between(triangle->corners[0], triangle->corners[1]), triangle->corners[2]);
}

/// Whether a vertical line goes through it, and if so at what height.
bool bake_triangle_height(const BakeTriangle *triangle, float x, float z, float *y);

/// Twice its area as seen from above; negative if it faces down.
static inline float bake_triangle_facing(const BakeTriangle *triangle) {
  const vec3s *corners = triangle->corners;
  return v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])).y;
}
