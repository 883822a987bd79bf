// What can collide, and the queries against one shape in its place.
#pragma once

#include "geometry/convex.h"
#include "geometry/triangle_mesh.h"

typedef enum { SHAPE_NONE, SHAPE_ROUND, SHAPE_MESH } ShapeKind;

/// Centred on its owner.
typedef struct {
  ShapeKind kind;
  vec3s size;         ///< a round one's whole size, long along y; a mesh's scale
  TriangleMesh *mesh; ///< a box is the unit cube with a size
} Shape;

struct ShapePiece {
  Shape shape; ///< round or convex
  Transform pose;
};

/// A sphere when `height` is no more than twice `radius`.
static inline Shape shape_capsule(float radius, float height) {
  return (Shape){SHAPE_ROUND, v3(2 * radius, max_f(height, 2 * radius), 2 * radius), NULL};
}

static inline Shape shape_mesh(TriangleMesh *mesh, vec3s scale) {
  return (Shape){SHAPE_MESH, scale, mesh};
}

/// Whether it is a cylinder, and is still round when it has these axes.
static inline bool shape_is_cylinder(const Shape *shape, const Basis *axes) {
  if (!shape->mesh || !shape->mesh->is_cylinder) return false;
  float width = v3_length(axes->x) * shape->size.x;
  return fabsf(width - v3_length(axes->z) * shape->size.z) < 1e-3f * width;
}

Hash shape_hash(Hash hash, const Shape *shape);

/// A shape in the world, in the form that queries need.
typedef struct {
  ShapeKind kind;
  Box bounds;
  vec3s ends[2]; ///< round: the centres of its caps
  float radius;  ///< round
  TriangleMesh *mesh;
  Transform to_world; ///< mesh: with its scale
  Basis to_mesh;      ///< mesh: the inverse of that basis
} PlacedShape;

/// A round shape stays round: its radius takes the larger of the x and z scales.
/// A shape that is scaled flat or out of the world's range becomes SHAPE_NONE.
PlacedShape shape_place(const Shape *shape, const Transform *pose);

/// False for a mesh that is only a surface. The result points into `shape`.
bool shape_as_convex(const PlacedShape *shape, Convex *convex);

/// The casts look for a hit by `hit->fraction`. A ray that starts in a solid does not hit it.
bool shape_raycast(const PlacedShape *shape, vec3s from, vec3s motion, CastHit *hit);
bool shape_cast(const PlacedShape *shape, const Convex *moving, vec3s motion, CastHit *hit);
bool shape_overlaps(const PlacedShape *shape, const Convex *other);

/// Whether it is a compound, and one of its pieces overlaps the other.
bool shape_pieces_overlap(const PlacedShape *shape, const Convex *other);
