// A convex mesh as whole faces and the edges between them, which is what contacts are made from.
#pragma once

#include "geometry/triangle_mesh.h"

typedef struct {
  vec3s normal;
  int first, count; ///< its corners in `loops`, anticlockwise from outside
} PolytopeFace;

/// It runs from `from` to `to` as its first face goes round.
typedef struct {
  int from, to, faces[2];
} PolytopeEdge;

struct Polytope {
  ARRAY(vec3s) corners;
  ARRAY(PolytopeFace) faces;
  ARRAY(PolytopeEdge) edges;
  ARRAY(int) loops;
};

/// Of a convex mesh. It is built on first use.
const Polytope *triangle_mesh_polytope(TriangleMesh *mesh);
void polytope_destroy(Polytope *polytope);
