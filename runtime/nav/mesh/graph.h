// A navmesh in the form that answers queries: convex faces (polygons), their adjacency, and the
// corners that a shortest path can bend at. It lives outside the arena. Only revision.h changes its
// shape; what queries add to it is a cache that cannot change a result.
//
// A wall is a boundary edge, a link is an off-mesh connection, an island is a connected component,
// and the ground is the graph before carving.
#pragma once

#include "core/text.h"
#include "nav/mesh/box_tree.h"
#include "nav/mesh/heights.h"

/// A half-edge. A face's edges are in a row, and one more repeats the first, so each ends where the
/// next starts.
typedef struct {
  Point at;
  int twin;      ///< none for a wall
  int neighbour; ///< the twin's face
  int face;
  int corner; ///< the one at its start, if any
} NavEdge;

typedef struct {
  int first, count; ///< its edges; none once it has been carved away
  int patch;
  int island;         ///< faces that can be walked between have the same
  int first_link_end; ///< a chain of the ends of links in it
  float cost;         ///< of a metre
  int leaf, depth;    ///< in the tree
} NavFace;

/// A place where a path can bend: a reflex vertex of the walls, or the end of a link.
typedef struct {
  Point at;
  Point inward; ///< unit, into the middle of what it is a corner of; zero if paths may bend any way
  double tangent_limit; ///< a unit direction is tangent if its part along `inward` is at most this
  int face;
  int wall;          ///< the wall that starts at it; none for the end of a link
  int original;      ///< the same corner of the uncarved graph, if any
  int next_link_end; ///< for the end of a link
} NavCorner;

/// Its ends are the corners `first_spot + 2 * i` and the one after.
typedef struct {
  double cost;
  bool both_ways;
  int number; ///< among the links that were offered
} NavLink;

/// A point on the surface.
typedef struct {
  Point at;
  double y;
  int face; ///< none if there is no such place
} NavPlace;

typedef struct NavSearch NavSearch;
typedef struct NavRevision NavRevision;

/// A face that a straight walk went through.
typedef struct {
  int face, from; ///< `from` is an earlier step
  double entered; ///< metres along
} TraceStep;

typedef struct NavGraph {
  Hash key;                ///< of everything that it was made from
  struct NavGraph *ground; ///< the same without carves and links; itself if there are none
  Heights heights;         ///< the ground's face `i` has patch `i`
  Text problems;           ///< of the ground
  double tolerance;        ///< metres: what rounding a position to a float can amount to

  ARRAY(NavEdge) edges;
  ARRAY(NavFace) faces;
  ARRAY(NavCorner) corners;
  ARRAY(NavLink) links;
  int first_link_end, island_count;
  bool has_costs;   ///< some face's may not be 1
  float least_cost; ///< at most that of any face
  BoxTree tree;

  NavRevision *revision; ///< NULL for a ground
  NavSearch *search;     ///< made by the first search for a path
  ARRAY(TraceStep) steps;
  uint32_t *traced, traces; ///< for each face, the last trace that reached it
} NavGraph;

/// A graph as one of several threads sees it: with marks of its own for tracing, and no search. All
/// zeros is an empty one.
typedef struct {
  NavGraph graph;
  size_t traced_capacity;
} NavGraphView;

/// It lasts until the graph changes.
void nav_graph_view(NavGraphView *view, const NavGraph *graph);
void nav_graph_view_free(NavGraphView *view);

NavGraph *nav_graph_build(const NavSource *source);

/// Appends the edges of a draft's face, with the draft's twins and corners, and notes in `places`
/// where each has gone. Gives the face that they make.
NavFace nav_graph_pack_face(NavGraph *graph, const Draft *draft, int face, int number, int *places);

/// Whether the faces around the start of a wall open wider than a half turn.
bool nav_describe_corner(const NavGraph *graph, int wall, NavCorner *corner);

void nav_graph_find_islands(NavGraph *graph);
Box nav_face_box(const NavGraph *graph, int face);

/// Tells the faces under a node of the tree where they are. Gives the greatest depth.
int nav_graph_note_leaves(NavGraph *graph, int node, int depth);

size_t nav_graph_bytes(const NavGraph *graph);
void nav_graph_destroy(NavGraph *graph);

/// False for a face of a loose region: see store.c.
static inline bool nav_is_of_ground(const NavGraph *graph, int face) {
  return (size_t)graph->faces.items[face].patch < graph->ground->faces.count;
}

static inline double nav_height(const NavGraph *graph, int face, Point at) {
  return heights_at(&graph->heights, graph->faces.items[face].patch, at);
}

static inline NavPlace nav_place(const NavGraph *graph, int face, Point at) {
  return (NavPlace){at, nav_height(graph, face, at), face};
}

static inline int nav_next_edge(const NavGraph *graph, int edge) {
  const NavFace *face = &graph->faces.items[graph->edges.items[edge].face];
  return edge + 1 == face->first + face->count ? face->first : edge + 1;
}

static inline int nav_previous_edge(const NavGraph *graph, int edge) {
  const NavFace *face = &graph->faces.items[graph->edges.items[edge].face];
  return edge == face->first ? edge + face->count - 1 : edge - 1;
}

/// The edge that leaves the same vertex in the next face to the left; none at a wall.
static inline int nav_fan_next(const NavGraph *graph, int edge) {
  return graph->edges.items[nav_previous_edge(graph, edge)].twin;
}

/// The wall that ends where this one starts, and the one that starts where it ends.
int nav_wall_before(const NavGraph *graph, int wall);
int nav_wall_after(const NavGraph *graph, int wall);

bool nav_face_contains(const NavGraph *graph, int face, Point at);
Point nav_face_nearest(const NavGraph *graph, int face, Point at);
double nav_face_area(const NavGraph *graph, int face);
Point nav_face_middle(const NavGraph *graph, int face);

/// A point of a face, nudged inwards if it is on the border, so that it is strictly inside.
Point nav_face_inside(const NavGraph *graph, int face, Point at);

/// The floats nearest to a place that are still on its face, if any are.
vec3s nav_round(const NavGraph *graph, NavPlace place);
