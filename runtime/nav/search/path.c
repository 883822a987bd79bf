#include "nav/search/path.h"

#include "nav/search/profile.h"
#include "nav/search/search.h"
#include "nav/search/weighted.h"

static bool is_between(Vec3d a, Vec3d point, Vec3d b, double slack) {
  Vec3d way = d3_sub(b, a);
  Vec3d off = d3_sub(point, a);
  double length2 = d3_dot(way, way);
  double fraction = length2 > 0 ? d3_dot(off, way) / length2 : 0;
  off = d3_along(off, way, -clamp_d(fraction, 0, 1));
  return d3_dot(off, off) <= slack * slack;
}

static void drop_collinear(NavPath *path, double slack) {
  Waypoint *points = path->waypoints.items;
  size_t kept = 1;
  size_t last = path->waypoints.count - 1;
  for (size_t i = 1; i < last; i++) {
    Waypoint *before = &points[kept - 1];
    Waypoint *current = &points[i];
    Waypoint *after = current + 1;
    // The middle of a leg has no idle points to begin with.
    if (!(before->is_corner | current->is_corner | after->is_corner) || current->link != NAV_NONE ||
        before->link != NAV_NONE ||
        !is_between(d3(before->at), d3(current->at), d3(after->at), slack)) {
      points[kept++] = *current;
    } else if (current->is_corner) {
      // A corner that is nearly in line may still keep a long leg off the wall.
      before->is_corner = true;
      after->is_corner = true;
    }
  }
  points[kept] = points[last];
  path->waypoints.count = kept + 1;
}

static NavTarget aim_at(const NavGraph *graph, int corner) {
  const NavCorner *vertex = &graph->corners.items[corner];
  return vertex->wall == NAV_NONE ? (NavTarget){vertex->at, vertex->face, NAV_NONE}
                                  : (NavTarget){vertex->at, NAV_NONE, corner};
}

static void add_link(NavGraph *graph, NavPath *path, LegEnd *end, int exit) {
  const NavCorner *corner = &graph->corners.items[exit];
  path->waypoints.items[path->waypoints.count - 1].link = nav_link_at(graph, exit)->number;
  *end = (LegEnd){.place = nav_place(graph, corner->face, corner->at),
                  .triangle = NAV_NONE,
                  .clear = corner->at};
}

/// Whether the shortest way is the cheapest too, as it is if it costs the least at every step.
static bool is_cheapest(NavGraph *graph, NavPlace from, NavPlace to, const Route *route) {
  if (graph->least_cost != 1) return false;
  for (size_t i = 0; i <= route->count; i++) {
    const NavCorner *corner =
        i < route->count ? &graph->corners.items[route->items[i].corner] : NULL;
    NavPlace next = corner ? (NavPlace){corner->at, 0, corner->face} : to;
    bool is_walked = !corner || !route->items[i].by_link;
    if (is_walked && nav_cost_of_walk(graph, from.face, from.at, next.at, next.face) >
                         p2_distance(from.at, next.at) + 1e-6)
      return false;
    from = next;
  }
  return true;
}

static void follow_route(NavGraph *graph, NavPath *path, LegEnd *end, const Route *route) {
  FOR_EACH (step, route) {
    if (step->by_link) add_link(graph, path, end, step->corner);
    else
      nav_profile_leg(graph, path, end, aim_at(graph, step->corner),
                      graph->corners.items[step->corner].face);
    nav_path_add(path, end->place.at, end->place.y, true);
  }
}

static void follow_cheapest(NavGraph *graph, NavPath *path, LegEnd *end, NavPlace to) {
  Bends bends = {0};
  nav_search_weighted(graph, end->place, to, &bends);
  for (size_t i = 1; i + 1 < bends.count; i++) {
    const Bend *bend = &bends.items[i];
    end->triangle = NAV_NONE;
    if (bend->corner != NAV_NONE) add_link(graph, path, end, bend->corner);
    else nav_profile_leg(graph, path, end, (NavTarget){bend->at, bend->face, NAV_NONE}, bend->face);
    nav_path_add(path, end->place.at, end->place.y, true);
  }
  ARRAY_FREE(&bends);
}

bool nav_path_find(NavGraph *graph, NavPlace from, NavPlace to, NavPath *path) {
  path->waypoints.count = 0;
  const Route *route;
  if (from.face == NAV_NONE || to.face == NAV_NONE || !nav_search(graph, from, to, &route))
    return false;
  ARRAY_PUSH(&path->waypoints,
             (Waypoint){.at = nav_round(graph, from), .is_corner = true, .link = NAV_NONE});
  LegEnd end = {.place = from, .triangle = NAV_NONE, .clear = from.at};
  if (graph->has_costs && !is_cheapest(graph, from, to, route))
    follow_cheapest(graph, path, &end, to);
  else follow_route(graph, path, &end, route);
  nav_profile_leg(graph, path, &end, (NavTarget){to.at, to.face, NAV_NONE}, to.face);
  ARRAY_PUSH(&path->waypoints,
             (Waypoint){.at = nav_round(graph, to), .is_corner = true, .link = NAV_NONE});
  drop_collinear(path, graph->tolerance / 2);
  return true;
}

void nav_path_lift_ends(NavPath *path, float first, float last) {
  Waypoint *start = path->waypoints.items;
  Waypoint *end = start + path->waypoints.count - 1;
  if (start->at.y == first && end->at.y == last) return;
  start->at.y = first;
  end->at.y = last;
  drop_collinear(path, 1e-5);
}

void nav_path_free(NavPath *path) {
  ARRAY_FREE(&path->waypoints);
  ARRAY_FREE(&path->stretches);
  ARRAY_FREE(&path->steps);
  ARRAY_FREE(&path->side_view);
}
