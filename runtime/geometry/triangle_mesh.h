// Triangles that never change. They live outside the arena.
#pragma once

#include "core/hash.h"
#include "core/memory.h"
#include "core/vec.h"

#include <stdatomic.h>

typedef struct TriangleTree TriangleTree;
typedef struct Polytope Polytope;
typedef struct Occupancy Occupancy;
typedef struct ShapePiece ShapePiece;

typedef struct {
  ARRAY(vec3s) positions;
  ARRAY(uint32_t) indices;      ///< three to a triangle, anticlockwise from the front
  bool convex;                  ///< a closed convex solid, so that it has an inside
  bool is_cylinder;             ///< it stands for a true one, 1 across and 1 high
  Box bounds;                   ///< set by triangle_mesh_finish
  Hash hash;                    ///< set by triangle_mesh_finish
  _Atomic(TriangleTree *) tree; ///< a cache; use triangle_mesh_tree
  _Atomic(Polytope *) polytope; ///< a cache; use triangle_mesh_polytope
  Occupancy *occupancy;         ///< a cache; use shape_occupancy
  ARRAY(ShapePiece) pieces;     ///< of a compound, whose triangles are theirs
} TriangleMesh;

static inline size_t triangle_mesh_count(const TriangleMesh *mesh) {
  return mesh->indices.count / 3;
}

static inline vec3s triangle_mesh_corner(const TriangleMesh *mesh, size_t triangle, int corner) {
  return mesh->positions.items[mesh->indices.items[3 * triangle + (size_t)corner]];
}

/// Call once, after the last triangle is added.
void triangle_mesh_finish(TriangleMesh *mesh);

/// Builds the tree on first use: a mesh that is only drawn never pays for one.
const TriangleTree *triangle_mesh_tree(TriangleMesh *mesh);

void triangle_mesh_free(TriangleMesh *mesh);
