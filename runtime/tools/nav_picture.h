// A navmesh from above, as a picture.
#pragma once

#include "nav/mesh/graph.h"

/// Each island has a hue, and is lighter where it is higher. Walls are dark. -Z is at the top.
bool nav_picture_write(const NavGraph *graph, const char *path, Error *error);
