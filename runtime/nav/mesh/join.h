// Joins loose faces along their edges. What meets to within rounding is joined first, so that
// slivers and small features survive; only edges that are still open are then pulled together.
#pragma once

#include "core/text.h"
#include "nav/mesh/draft.h"
#include "nav/mesh/source.h"

/// Metres. Treads with an upright face up to this tall between them are joined.
#define NAV_MAX_RISER 0.5

/// Each face's `patch` is the index of the source face that it came from. What cannot be joined is
/// described in `problems`, a line each.
void nav_join(Draft *draft, const NavSource *source, Text *problems);

// weld.c

/// Gives each corner of the source the number of its vertex, in an array to be freed.
int *nav_weld(const NavSource *source, double reach, Outline *vertices);

/// Whether a face has no area when seen from above, yet is not just a line.
bool nav_is_upright(const Vec3d *corners, size_t count);
