// How much of its bounding box a shape fills, which is what a fluid needs to know of it.
#pragma once

#include "geometry/shape.h"

enum { FILL_SIDE = 3, FILL_CELLS = FILL_SIDE * FILL_SIDE * FILL_SIDE };

struct Fill {
  vec3s coverage;          ///< the share of each face of the box that its silhouette covers
  float cells[FILL_CELLS]; ///< the share of its volume in each; x changes fastest, then y
};

/// That of a box.
Fill fill_whole(void);

/// A mesh's comes from counting the pixels of its three silhouettes, once.
Fill fill_of(const Shape *shape);

/// In the shape's own space.
Box shape_bounds(const Shape *shape);
