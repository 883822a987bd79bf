// Paths over faces that differ in cost. Such a path bends where the cost changes, as light does, so
// corners are not enough: it is A* over points along the faces' edges, which are then slid to their
// best places.
#pragma once

#include "nav/mesh/graph.h"

typedef struct {
  Point at;
  int face;   ///< that the way to it is in
  int edge;   ///< of that face, along which it may slide; or none
  int corner; ///< the end of a link, if it is reached through that
} Bend;

typedef ARRAY(Bend) Bends;

/// Fills `bends` from the start to the goal, both included. False if there is no way.
bool nav_search_weighted(NavGraph *graph, NavPlace from, NavPlace to, Bends *bends);

/// Of a straight walk; infinite if it is blocked.
double nav_cost_of_walk(NavGraph *graph, int face, Point from, Point to, int to_face);
