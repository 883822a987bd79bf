// The height of the surface, like Recast's detail mesh. Faces are flat shapes seen from above; each
// has a patch of triangles that says how high it is where. The pieces of a carved face share its
// patch.
#pragma once

#include "nav/mesh/draft.h"
#include "nav/mesh/source.h"

typedef struct {
  Point corners[3];  ///< with the inside on the left
  Point slope;       ///< the rise for a metre along each axis
  double y;          ///< at the first corner
  int neighbours[3]; ///< the triangle across the edge from each corner, where exactly one fits
} HeightTriangle;

typedef struct {
  int first, count; ///< its triangles; a single one stands for its whole plane
  int kept;         ///< the same, but also counting those of a plane if they are few
  uint32_t part;
  float low, high;
} Patch;

typedef struct {
  ARRAY(HeightTriangle) triangles;
  ARRAY(Patch) patches;
  bool level; ///< all of it is at one height
} Heights;

static inline double height_on(const HeightTriangle *triangle, Point at) {
  return triangle->y + p2_dot(triangle->slope, p2_sub(at, triangle->corners[0]));
}

double heights_at(const Heights *heights, int patch, Point at);

/// The number of the kept triangle of a patch that covers a point. If none does, the complement
/// of one that is likely to be near.
int heights_triangle_at(const Heights *heights, int patch, Point at);

/// Merges a draft's faces into fewer, larger ones, and gives each a patch, numbered in their order.
/// Until then a face's `patch` is its source face.
void heights_merge_faces(Heights *heights, Draft *draft, const NavSource *source);

void heights_free(Heights *heights);
