// Cuts a polygon, concave or not, into triangles by ear clipping.
#pragma once

#include "core/vec.h"

#include <stddef.h>
#include <stdint.h>

/// The time taken grows with the square of the corners.
enum { MAX_POLYGON_CORNERS = 20000 };

/// Writes `count - 2` triangles, wound as the polygon is, as indices into `corners`.
/// The polygon may lie in any plane, or roughly so.
void triangulate(const vec3s *corners, size_t count, uint32_t *indices);
