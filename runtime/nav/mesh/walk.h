// Moving over the surface: in a straight line (Detour's raycast), and sliding along walls (its
// moveAlongSurface).
#pragma once

#include "nav/mesh/graph.h"

/// Where to go. Where storeys overlap, a face or a corner says which is meant.
typedef struct {
  Point at;
  int face, corner; ///< either or both may be none
} NavTarget;

static inline NavTarget nav_target(Point at) { return (NavTarget){at, NAV_NONE, NAV_NONE}; }

typedef struct {
  bool arrived;
  Point at;        ///< where it ended
  int face;        ///< that has `at`
  int wall;        ///< that stopped it, if any
  double fraction; ///< of the way
  int step;        ///< the last of `graph->steps` on the way, until the next trace
} NavTrace;

/// Walks a straight line from a point of a face. Brushing a wall or a corner does not stop it.
NavTrace nav_trace(NavGraph *graph, int face, Point from, NavTarget target);

/// Unit, from a wall into the open.
Point nav_wall_normal(const NavGraph *graph, int wall);

enum { NAV_MAX_BENDS = 4 };

typedef struct {
  Point at;
  int face;
  int wall;     ///< the last that it met, if any
  bool wedged;  ///< it ended in a corner, held by two walls
  bool ran_out; ///< the way round was longer than the move
  int bend_count;
  NavPlace bends[NAV_MAX_BENDS]; ///< the first places where it changed direction
} NavSlide;

/// Gets as near to `to` as it can without ever moving away from it, or further than it is.
NavSlide nav_slide(NavGraph *graph, int face, Point from, Point to);

/// Where something that moves was last found. All zeros is nowhere.
typedef struct {
  Hash graph;
  vec3s position; ///< its own, which may be off the surface
  NavPlace place;
} NavTracker;

/// Finds its new place. It keeps to the storey and the side of a wall that it was on.
void nav_tracker_update(NavGraph *graph, NavTracker *tracker, vec3s position);

Hash nav_tracker_hash(Hash hash, const NavTracker *tracker);
