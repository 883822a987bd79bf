// The shortest any-angle path between two places, as the corners that it bends at.
//
// It is A* over a visibility graph of the corners, whose edges are listed once, with the landmark
// heuristic (ALT). Where that graph would be too large, cones of sight go on the open list instead,
// and are expanded only as far as they promise a shorter path, as in Polyanya.

#pragma once

#include "core/min_heap.h"
#include "core/simd.h"
#include "nav/search/sight.h"

typedef struct {
  int corner;
  bool by_link; ///< it is reached through a link from the corner before
} RouteStep;

typedef ARRAY(RouteStep) Route;

/// False if there is no way. Otherwise the corners between the two are left in `*route`, which
/// lasts until the next search of this graph.
bool nav_search(NavGraph *graph, NavPlace from, NavPlace to, const Route **route);

/// For each island, whether links lead to it from this one. The array is to be freed.
bool *nav_reachable_islands(const NavGraph *graph, int from);

/// Drops what it has learnt of a graph that has changed.
void nav_search_forget(NavGraph *graph);

size_t nav_search_bytes(const NavGraph *graph);
void nav_search_destroy(NavSearch *search);

/// The other end of a link that can be entered at this corner, or none.
static inline int nav_link_exit(const NavGraph *graph, int corner) {
  int end = corner - graph->first_link_end;
  if (end < 0 || (end % 2 && !graph->links.items[end / 2].both_ways)) return NAV_NONE;
  return graph->first_link_end + (end ^ 1);
}

static inline const NavLink *nav_link_at(const NavGraph *graph, int corner) {
  return &graph->links.items[(corner - graph->first_link_end) / 2];
}

// The rest is shared by the files of the search.

enum { LANDMARK_GROUPS = 4, LANDMARKS = 4 * LANDMARK_GROUPS };

/// The path lengths from a corner to the landmarks of its island, on the uncarved ground. Carving
/// only makes paths longer, so the bounds that these give hold for every graph derived from it.
typedef struct {
  Float4 to[LANDMARK_GROUPS];
} LandmarkDistances;

/// A straight line from one corner to another that is tangent to both.
typedef struct {
  int to;
  float length;
  float inward_cosine; ///< its direction's part along the first corner's `inward`
} VisibilityEdge;

/// A corner's edges with it on their right, then on their left; the sharpest turns are in the
/// middle.
typedef struct {
  uint32_t first[3];
  uint32_t version; ///< of the search, when it was listed
} VisibilityList;

/// What one search knows of a corner.
typedef struct {
  double cost;         ///< from the start
  float heuristic;     ///< a lower bound on the rest; negative until it is needed
  float goal_distance; ///< if this corner sees the goal; or else negative
  int parent;
  uint32_t search; ///< the one that these are from
} SearchNode;

/// A cone on the open list: Polyanya's search node, an interval with its root.
typedef struct {
  Cone cone;
  int root; ///< a corner, or the start
} ConeNode;

struct NavSearch {
  bool has_visibility_graph;
  uint32_t version; ///< from 1; it changes with the graph
  size_t capacity;  ///< of the arrays for each corner
  VisibilityList *lists;
  ARRAY(VisibilityEdge) edges;
  FaceView *face_views; ///< of a small ground, face by face
  uint32_t *first_face_view;
  LandmarkDistances *
      landmark_distances; ///< for each corner of the ground; in a derived graph, as they are needed
  uint32_t *measured_in;  ///< the version of each of those
  void *landmark_block;   ///< what `landmark_distances` was aligned in, to free

  // Working memory.
  Sight sight;
  Heap open_list;
  SearchNode *nodes;
  uint32_t searches;
  uint64_t *listed_in, listings; ///< for each corner, the last list that it was put on
  ARRAY(ConeNode) cone_nodes;
  Route route;
};

/// The graph's search, which is prepared on first use.
NavSearch *nav_search_of(NavGraph *graph);

// visibility.c

/// Floods the search's sight, and leaves each corner once in its `seen`.
void visibility_flood(NavSearch *search);

/// Leaves in `seen` at least the corners that a line from a point is tangent to.
void visibility_from_point(NavSearch *search, int face, Point eye);

/// Leaves in `seen` what a corner sees in tangent directions, and lists its edges.
void visibility_list_edges(const NavGraph *graph, NavSearch *search, int corner);

// landmarks.c

/// Builds the ground's visibility graph and its landmark distances, unless that would cost too
/// much.
bool landmarks_prepare(const NavGraph *ground, NavSearch *search);

/// The landmark distances of a corner that carving made.
void landmarks_measure(NavGraph *graph, int corner, LandmarkDistances *distances);
