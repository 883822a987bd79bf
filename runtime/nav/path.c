#include "nav/path.h"

#include "nav/search.h"
#include "nav/walk.h"

#define HEIGHT_SLACK 1e-3 // metres by which a path may miss the surface to save a waypoint

typedef struct {
  NavGraph *graph;
  NavPath *path;
  NavPlace from; ///< of the leg
  Point to;
  double length;

  // The leg from the side: the last waypoint, the newest point, and the slopes from the first that
  // pass near enough to every point between.
  double kept_along, kept_y, along, y, least_slope, most_slope;
} Profile;

static void add_waypoint(NavPath *path, Point at, double y, bool steers) {
  ARRAY_PUSH(&path->waypoints, (Waypoint){d3_round(p2_lift(at, y)), steers, NAV_NONE});
}

static void keep_point(Profile *leg) {
  add_waypoint(leg->path, p2_lerp(leg->from.at, leg->to, leg->along / leg->length), leg->y, false);
  leg->kept_along = leg->along, leg->kept_y = leg->y;
  leg->least_slope = -INFINITY, leg->most_slope = INFINITY;
}

static void add_point(Profile *leg, double along, double y) {
  along = max_d(along, leg->along);
  if (along - leg->along < HEIGHT_SLACK && fabs(y - leg->y) < HEIGHT_SLACK) return;
  double run = max_d(along - leg->kept_along, 1e-9), rise = y - leg->kept_y;
  if (rise < leg->least_slope * run || rise > leg->most_slope * run) {
    keep_point(leg);
    run = max_d(along - leg->kept_along, 1e-9), rise = y - leg->kept_y;
  }
  leg->least_slope = max_d(leg->least_slope, (rise - HEIGHT_SLACK) / run);
  leg->most_slope = min_d(leg->most_slope, (rise + HEIGHT_SLACK) / run);
  leg->along = along, leg->y = y;
}

static void add_stretch(Profile *leg, Stretch stretch) {
  add_point(leg, stretch.first * leg->length,
            height_on(stretch.plane, p2_lerp(leg->from.at, leg->to, stretch.first)));
  add_point(leg, stretch.last * leg->length,
            height_on(stretch.plane, p2_lerp(leg->from.at, leg->to, stretch.last)));
}

static bool crosses_triangle(const Profile *leg, Stretch *stretch) {
  const Point *c = stretch->plane->corners;
  Point from = leg->from.at, way = p2_sub(leg->to, from);
  double slack = leg->graph->tolerance * leg->length;
  double sides[] = {p2_cross(way, p2_sub(c[0], from)), p2_cross(way, p2_sub(c[1], from)),
                    p2_cross(way, p2_sub(c[2], from))};
  if ((min_d(sides[0], min_d(sides[1], sides[2])) > slack) |
      (max_d(sides[0], max_d(sides[1], sides[2])) < -slack))
    return false;
  for (int i = 0, j = 2; i < 3; j = i++) {
    if (fabs(sides[i]) <= slack && fabs(sides[j]) <= slack) continue; // the leg runs along it
    if (!clip_to_positive(p2_turn(c[j], c[i], from), p2_turn(c[j], c[i], leg->to), &stretch->first,
                          &stretch->last))
      return false;
  }
  return (stretch->last - stretch->first) * leg->length > leg->graph->tolerance;
}

static void cross_face(Profile *leg, int face, double first, double last) {
  const Heights *heights = &leg->graph->heights;
  const Patch *patch = &heights->patches.items[leg->graph->faces.items[face].patch];
  const HeightTriangle *triangles = &heights->triangles.items[patch->first];
  if (patch->count == 1) {
    add_stretch(leg, (Stretch){first, last, triangles});
    return;
  }
  ARRAY_RESERVE(&leg->path->stretches, (size_t)patch->count);
  Stretch *stretches = leg->path->stretches.items;
  int count = 0;
  for (int i = 0; i < patch->count; i++) {
    Stretch stretch = {first, last, &triangles[i]};
    if (!crosses_triangle(leg, &stretch)) continue;
    int place = count++;
    for (; place && stretches[place - 1].first > stretch.first; place--)
      stretches[place] = stretches[place - 1];
    stretches[place] = stretch;
  }
  for (int i = 0; i < count; i++) {
    stretches[i].first = max_d(stretches[i].first, first); // along an edge, two cover the same
    if (stretches[i].last > first) add_stretch(leg, stretches[i]), first = stretches[i].last;
  }
}

/// Adds the waypoints between the two ends of a straight leg, and gives the place where it ends.
static NavPlace follow_surface(NavGraph *graph, NavPath *path, NavPlace from, NavAim aim,
                               int face) {
  if (graph->heights.level) return (NavPlace){aim.at, from.y, face};
  NavTrace trace = nav_trace(graph, from.face, from.at, aim);
  NavPlace end = nav_place(graph, trace.arrived ? trace.face : face, aim.at);
  Profile leg = {graph, path,   from,      aim.at,  p2_distance(from.at, aim.at), 0, from.y,
                 0,     from.y, -INFINITY, INFINITY};
  if (!trace.arrived || leg.length <= graph->tolerance) return end;
  const TraceStep *steps = graph->steps.items;
  path->steps.count = 0;
  for (int step = trace.step; step != NAV_NONE; step = steps[step].from)
    ARRAY_PUSH(&path->steps, step);
  double entered = 0;
  for (size_t i = path->steps.count; i-- > 0;) {
    double left = i ? steps[path->steps.items[i - 1]].entered : leg.length;
    if (left <= entered + graph->tolerance) continue;
    cross_face(&leg, steps[path->steps.items[i]].face, entered / leg.length, left / leg.length);
    entered = left;
  }
  add_point(&leg, leg.length, end.y);
  return end;
}

static bool is_between(Vec3d a, Vec3d point, Vec3d b, double slack) {
  Vec3d way = d3_sub(b, a), off = d3_sub(point, a);
  double length2 = d3_dot(way, way), share = length2 > 0 ? d3_dot(off, way) / length2 : 0;
  off = d3_along(off, way, -clamp_d(share, 0, 1));
  return d3_dot(off, off) <= slack * slack;
}

static void drop_collinear(NavPath *path, double slack) {
  Waypoint *points = path->waypoints.items;
  size_t kept = 1, count = path->waypoints.count;
  for (size_t i = 1; i < count; i++) {
    bool idle = i + 1 < count && points[i].link == NAV_NONE && points[kept - 1].link == NAV_NONE &&
                is_between(d3(points[kept - 1].at), d3(points[i].at), d3(points[i + 1].at), slack);
    // A corner that is nearly in line may still be what keeps a long leg off the wall.
    if (idle && points[i].steers && kept > 1) points[kept - 1].steers = true;
    if (idle && points[i].steers) points[i + 1].steers = true;
    if (!idle) points[kept++] = points[i];
  }
  path->waypoints.count = kept;
}

static NavAim aim_at(const NavGraph *graph, int corner) {
  const NavCorner *own = &graph->corners.items[corner];
  return own->wall == NAV_NONE ? (NavAim){own->at, own->face, NAV_NONE}
                               : (NavAim){own->at, NAV_NONE, corner};
}

bool nav_path_find(NavGraph *graph, NavPlace from, NavPlace to, NavPath *path) {
  path->waypoints.count = 0;
  const Route *route;
  if (from.face == NAV_NONE || to.face == NAV_NONE || !nav_search(graph, from, to, &route))
    return false;
  ARRAY_PUSH(&path->waypoints, (Waypoint){nav_round(graph, from), true, NAV_NONE});
  FOR_EACH (step, route) {
    const NavCorner *corner = &graph->corners.items[step->corner];
    if (step->by_link) {
      path->waypoints.items[path->waypoints.count - 1].link =
          graph->links.items[(step->corner - graph->first_spot) / 2].number;
      from = nav_place(graph, corner->face, corner->at);
    } else {
      from = follow_surface(graph, path, from, aim_at(graph, step->corner), corner->face);
    }
    add_waypoint(path, from.at, from.y, true);
  }
  follow_surface(graph, path, from, (NavAim){to.at, to.face, NAV_NONE}, to.face);
  ARRAY_PUSH(&path->waypoints, (Waypoint){nav_round(graph, to), true, NAV_NONE});
  drop_collinear(path, graph->tolerance / 2);
  return true;
}

void nav_path_lift_ends(NavPath *path, float first, float last) {
  Waypoint *start = path->waypoints.items, *end = start + path->waypoints.count - 1;
  if (start->at.y == first && end->at.y == last) return;
  start->at.y = first;
  end->at.y = last;
  drop_collinear(path, 1e-5);
}

void nav_path_free(NavPath *path) {
  ARRAY_FREE(&path->waypoints);
  ARRAY_FREE(&path->stretches);
  ARRAY_FREE(&path->steps);
}
