// Mass properties of a solid of uniform density.
#pragma once

#include "geometry/shape.h"

typedef struct {
  vec3s centre;     ///< of mass, from the shape's origin
  Basis inertia;    ///< the inertia tensor about that, for one kilogram
  float volume;     ///< cubic metres
  float min_extent; ///< metres: about half of its least thickness
  float max_extent; ///< metres: the furthest that it reaches from its centre
} MassProperties;

/// Whether a shape has an inside: it is round, convex or a compound.
static inline bool shape_is_solid(const Shape *shape) {
  return shape->kind == SHAPE_ROUND ||
         (shape->mesh && (shape->mesh->convex || shape->mesh->pieces.count));
}

/// With no solid shape, that of a ball 1 m across.
MassProperties shape_mass_properties(const Shape *shape, vec3s scale);
