// Cuts holes in a navmesh. Faces are split along the holes' edges until each piece is wholly in a
// hole or wholly out of it, so any outline will do, and the mesh's resolution does not matter.
#pragma once

#include "nav/mesh/graph.h"

typedef struct {
  Point from, to;
} Segment;

#define EVERY_PART UINT32_MAX

typedef struct {
  size_t first, count; ///< its segments, which make closed loops
  double low, high;    ///< it cuts only what is between these heights
  uint32_t part;       ///< and only this mesh of a map
  bool inverted;       ///< it cuts everything but what an odd number of loops enclose
  float cost;          ///< above 0, it leaves what is in it, and gives that this cost
  Point min, max;
} Hole;

typedef struct {
  ARRAY(Hole) holes;
  ARRAY(Segment) segments;
} Holes;

/// Adds `hole` with an outline of either winding, grown by at least `margin`. The corners of an
/// inverted one are the ends of its segments, in pairs.
void holes_add(Holes *holes, Hole hole, const Vec3d *corners, size_t count, double margin);
void holes_free(Holes *holes);

/// What a draft's face was cut from. The face's `patch` is its place in a list of these.
typedef struct {
  int face; ///< of the graph
  float cost;
} Origin;

/// Some faces of a graph, and all that lie beside them.
typedef struct {
  Draft draft;
  ARRAY(Origin) origins;
  int inner_count; ///< of the faces that may be cut, which come first
  bool has_lost_faces;
} Cutout;

/// `holes` has just one.
void nav_carve(Cutout *cutout, const NavGraph *graph, const Holes *holes);
