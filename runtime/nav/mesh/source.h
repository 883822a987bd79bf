// The faces that a navmesh is made from, before they are joined.
#pragma once

#include "core/hash.h"
#include "core/transform.h"
#include "nav/mesh/outline.h"

#include <stdint.h>

/// Metres. Open edges that face each other across at most this are joined.
#define NAV_WELD 0.002

enum { NAV_MAX_FACES = 2 << 20 };

/// A convex polygon of either winding. One with more than three corners has detail.
typedef struct {
  uint32_t first_corner, corner_count;
  uint32_t first_detail, detail_count; ///< corners of the triangles that give its height, if any
  uint32_t part;                       ///< which of a map's meshes it came from
} SourceFace;

typedef struct {
  ARRAY(SourceFace) faces;
  Outline corners, detail;
  Hash hash; ///< set by nav_source_finish
} NavSource;

void nav_source_add_face(NavSource *source, const Vec3d *corners, size_t count, const Vec3d *detail,
                         size_t detail_count);

static inline void nav_source_add_triangle(NavSource *source, Vec3d a, Vec3d b, Vec3d c) {
  nav_source_add_face(source, (Vec3d[]){a, b, c}, 3, NULL, 0);
}

/// Convex or not. With a `cell_size` above zero it is cut along a grid.
void nav_source_add_polygon(NavSource *source, const vec3s *corners, size_t count, float cell_size);

/// At most how many faces `nav_source_add_polygon` would add.
double nav_source_polygon_cost(const vec3s *corners, size_t count, float cell_size);

void nav_source_append(NavSource *source, const NavSource *other, const Transform *pose,
                       uint32_t part);

void nav_source_finish(NavSource *source);
void nav_source_free(NavSource *source);
