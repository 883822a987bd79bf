// Shortest paths, as waypoints that follow the surface.
#pragma once

#include "nav/mesh/graph.h"

typedef struct {
  vec3s at;
  bool is_corner; ///< the path turns or ends here; at other waypoints only its slope changes
  int link;       ///< the number of the link that is taken from here to the next waypoint, if any
} Waypoint;

/// A stretch of a straight leg that lies on one plane, in fractions of the leg.
typedef struct {
  double first, last;
  const HeightTriangle *plane;
} Stretch;

typedef struct {
  ARRAY(Waypoint) waypoints;

  // Working memory.
  ARRAY(Point) side_view;
  ARRAY(Stretch) stretches;
  ARRAY(int) steps;
} NavPath;

static inline void nav_path_add(NavPath *path, Point at, double y, bool steers) {
  ARRAY_PUSH(&path->waypoints,
             (Waypoint){.at = d3_round(p2_lift(at, y)), .is_corner = steers, .link = NAV_NONE});
}

/// Leaves no waypoints, and gives false, if there is no way. No waypoint lies on the line between
/// its neighbours, but for the ends of links.
bool nav_path_find(NavGraph *graph, NavPlace from, NavPlace to, NavPath *path);

/// Gives the ends of a path other heights.
void nav_path_lift_ends(NavPath *path, float first, float last);

void nav_path_free(NavPath *path);
