// A navmesh from above, as a picture.
#pragma once

#include "nav/mesh/graph.h"

typedef enum { HUE_BLUE, HUE_ORANGE, HUE_GREEN, HUE_RED, HUE_PURPLE, HUE_OLIVE, HUE_GREY } Hue;

typedef struct {
  vec3s at;
  Hue hue;
} NavRing;

/// What to show on a mesh, in place of telling its islands apart.
typedef struct {
  const Hue *hues; ///< of each island. A grey one hides no other, and its links are left out
  const NavRing *rings;
  size_t ring_count;
} NavNotes;

/// Each island has a hue, and is lighter where it is higher. Walls are dark. -Z is at the top.
/// `notes` is optional.
bool nav_picture_write(const NavGraph *graph, const NavNotes *notes, const char *path,
                       Error *error);
