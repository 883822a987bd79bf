// Polygons as lists of corners, seen from above. Heights are carried along.
#pragma once

#include "core/memory.h"
#include "nav/point.h"

typedef ARRAY(Vec3d) Outline;

/// Twice the area; negative for a polygon whose inside is on the right.
double outline_area(const Vec3d *corners, size_t count);

void outline_reverse(Vec3d *corners, size_t count);

/// For a polygon whose inside is on the left. Straight corners are allowed.
bool outline_is_convex(const Vec3d *corners, size_t count);

/// The first corner whose edge goes right through another, or else `count`. Touching is allowed.
size_t outline_first_crossing(const vec3s *corners, size_t count);

/// Keeps what is left of the line through `on_line` along `direction`. For a convex polygon.
void outline_clip(Outline *outline, Point on_line, Point direction);

/// Keeps what is between two corners of a rectangle. For a convex polygon.
void outline_clip_to_box(Outline *outline, Point low, Point high);
