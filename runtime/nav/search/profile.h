// Gives a straight leg of a path the waypoints at which its slope changes.
#pragma once

#include "nav/mesh/walk.h"
#include "nav/search/path.h"

/// The end of the last leg.
typedef struct {
  NavPlace place;
  int triangle; ///< under `clear`, if that is known
  Point clear;  ///< the place, or a point beside it that is clear of the walls
} LegEnd;

/// Adds the waypoints between `end` and the target, and moves `end` there. `face` has the target.
void nav_profile_leg(NavGraph *graph, NavPath *path, LegEnd *end, NavTarget target, int face);
