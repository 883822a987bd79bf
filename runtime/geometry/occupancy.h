// How much of its bounding box a shape occupies, for buoyancy and drag.
#pragma once

#include "geometry/shape.h"

enum { OCCUPANCY_SIDE = 3, OCCUPANCY_CELLS = OCCUPANCY_SIDE * OCCUPANCY_SIDE * OCCUPANCY_SIDE };

struct Occupancy {
  vec3s coverage;               ///< the fraction of each face of the box that its silhouette covers
  float cells[OCCUPANCY_CELLS]; ///< the fraction of its volume in each; x changes fastest, then y
};

/// That of a box.
Occupancy occupancy_of_box(void);

/// A mesh's comes from counting the pixels of its three silhouettes, once.
Occupancy shape_occupancy(const Shape *shape);

/// In the shape's own space.
Box shape_bounds(const Shape *shape);
