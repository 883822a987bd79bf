// From points in space to places on a navmesh.
#pragma once

#include "core/random.h"
#include "nav/mesh/graph.h"

/// The place under or over a point, or else the one that it would move sideways to. Among storeys
/// the vertically nearest wins, and a metre sideways counts as four in height, so a point just off
/// a balcony's edge stays on the balcony; one in a carve keeps its storey too. `reach` bounds the
/// sideways move; `islands`, if given, says which of them count.
NavPlace nav_locate(const NavGraph *graph, Vec3d point, double reach, const bool *islands);

/// The nearest place in space, within `reach`.
NavPlace nav_closest(const NavGraph *graph, Vec3d point, double reach);

/// A place within `radius` of `centre`. Equal areas, seen from above, are equally likely.
NavPlace nav_sample(const NavGraph *graph, Vec3d centre, double radius, int attempts,
                    Random *random);

/// How many flat, convex facets make up the surface of a face. Some may be empty.
int nav_facet_count(const NavGraph *graph, int face);
void nav_facet(const NavGraph *graph, int face, int number, Outline *facet);
