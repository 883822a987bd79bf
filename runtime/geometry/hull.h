// Convex hulls.
#pragma once

#include "geometry/triangle_mesh.h"

/// Past this many, the hull keeps the corners that stand out most.
enum { MAX_HULL_CORNERS = 512 };

/// Fills an empty mesh and finishes it. Points in one plane give a flat hull with two sides.
/// False when the points lie on one line.
bool hull_build(const vec3s *points, size_t count, TriangleMesh *hull);
