#include "nav/search/profile.h"

#define HEIGHT_SLACK 1e-3 // metres by which a path may miss the surface to save a waypoint

typedef struct {
  NavGraph *graph;
  NavPath *path;
  NavPlace from;
  Point to;
  double length;
} Profile;

/// Seen from the side, a leg is points whose x is a fraction of it and whose z is a height.
static inline void add_point(const Profile *leg, double fraction, double y) {
  ARRAY_PUSH(&leg->path->side_view, (Point){fraction, y});
}

/// Keeps a point only where no line from the last kept one passes near enough to all between.
static void keep_kinks(const Profile *leg) {
  NavPath *path = leg->path;
  ARRAY_RESERVE(&path->waypoints, path->waypoints.count + path->side_view.count);
  Waypoint *out = path->waypoints.items + path->waypoints.count;
  Point kept = {0, leg->from.y};
  Point last = kept;
  Point low = {0, -1};
  Point high = {0, 1};
  double short_fraction = HEIGHT_SLACK / leg->length;
  FOR_EACH (point, &path->side_view) {
    Point at = {max_d(point->x, last.x), point->z};
    Point way = p2_sub(at, kept);
    if (at.x - last.x < short_fraction && fabs(at.z - last.z) < HEIGHT_SLACK) continue;
    bool bends = min_d(p2_cross(low, way), p2_cross(way, high)) < 0;
    *out = (Waypoint){.at = d3_round(p2_lift(p2_lerp(leg->from.at, leg->to, last.x), last.z)),
                      .is_corner = false,
                      .link = NAV_NONE};
    out += bends; // branch-free: always written, and kept only at a bend
    if (bends) {
      kept = last;
      way = p2_sub(at, last);
      low = (Point){0, -1};
      high = (Point){0, 1};
    }
    way.x = max_d(way.x, 1e-12);
    Point under = {way.x, way.z - HEIGHT_SLACK};
    Point over = {way.x, way.z + HEIGHT_SLACK};
    if (p2_cross(low, under) > 0) low = under;
    if (p2_cross(over, high) > 0) high = over;
    last = at;
  }
  path->waypoints.count = (size_t)(out - path->waypoints.items);
}

static void add_stretch(Profile *leg, Stretch stretch) {
  add_point(leg, stretch.first,
            height_on(stretch.plane, p2_lerp(leg->from.at, leg->to, stretch.first)));
  add_point(leg, stretch.last,
            height_on(stretch.plane, p2_lerp(leg->from.at, leg->to, stretch.last)));
}

static bool crosses_triangle(const Profile *leg, Stretch *stretch) {
  const Point *c = stretch->plane->corners;
  Point from = leg->from.at;
  Point way = p2_sub(leg->to, from);
  double slack = leg->graph->tolerance * leg->length;
  double sides[] = {p2_cross(way, p2_sub(c[0], from)), p2_cross(way, p2_sub(c[1], from)),
                    p2_cross(way, p2_sub(c[2], from))};
  if ((min_d(sides[0], min_d(sides[1], sides[2])) > slack) ||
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
    add_stretch(leg, (Stretch){.first = first, .last = last, .plane = triangles});
    return;
  }
  ARRAY_RESERVE(&leg->path->stretches, (size_t)patch->count);
  Stretch *stretches = leg->path->stretches.items;
  int count = 0;
  for (int i = 0; i < patch->count; i++) {
    Stretch stretch = {.first = first, .last = last, .plane = &triangles[i]};
    if (!crosses_triangle(leg, &stretch)) continue;
    int place = count++;
    for (; place && stretches[place - 1].first > stretch.first; place--)
      stretches[place] = stretches[place - 1];
    stretches[place] = stretch;
  }
  for (int i = 0; i < count; i++) {
    stretches[i].first = max_d(stretches[i].first, first); // along an edge, two cover the same
    if (stretches[i].last > first) {
      add_stretch(leg, stretches[i]);
      first = stretches[i].last;
    }
  }
}

/// The sure way: through the faces, and in each through every triangle of its patch.
static NavPlace cross_faces(Profile *leg, NavTarget target, int face) {
  NavGraph *graph = leg->graph;
  NavPath *path = leg->path;
  NavTrace trace = nav_trace(graph, leg->from.face, leg->from.at, target);
  NavPlace end = nav_place(graph, trace.arrived ? trace.face : face, target.at);
  if (!trace.arrived || leg->length <= graph->tolerance) return end;
  const TraceStep *steps = graph->steps.items;
  path->steps.count = 0;
  for (int step = trace.step; step != NAV_NONE; step = steps[step].from)
    ARRAY_PUSH(&path->steps, step);
  double entered = 0;
  for (size_t i = path->steps.count; i-- > 0;) {
    double left = i ? steps[path->steps.items[i - 1]].entered : leg->length;
    if (left <= entered + graph->tolerance) continue;
    cross_face(leg, steps[path->steps.items[i]].face, entered / leg->length, left / leg->length);
    entered = left;
  }
  return end;
}

/// The quick way: from each triangle to its neighbour. Gives the last, or none if the chain breaks.
static int cross_triangles(Profile *leg, int number, Point from, Point to) {
  const Heights *heights = &leg->graph->heights;
  Point way = p2_sub(to, from);
  double last = 1 - leg->graph->tolerance / leg->length;
  for (size_t steps = 0; number >= 0 && steps < heights->triangles.count; steps++) {
    const HeightTriangle *triangle = &heights->triangles.items[number];
    const Point *c = triangle->corners;
    unsigned left = 0;
    for (unsigned i = 0; i < 3; i++) left |= (unsigned)(p2_cross(way, p2_sub(c[i], from)) > 0) << i;
    if (left == 0 || left == 7) break;
    // It leaves by the edge that runs from its right to its left.
    static const uint8_t STARTS[] = {0, 2, 0, 2, 1, 1, 0};
    static const uint8_t ENDS[] = {0, 0, 1, 0, 2, 2, 1};
    Point start = c[STARTS[left]];
    Point edge = p2_sub(c[ENDS[left]], start);
    double fraction = p2_cross(p2_sub(start, from), edge) / p2_cross(way, edge);
    if (!(fraction < last)) return number;
    if (fraction > 0) add_point(leg, fraction, height_on(triangle, p2_along(from, way, fraction)));
    number = triangle->neighbours[STARTS[left]];
  }
  return NAV_NONE;
}

void nav_profile_leg(NavGraph *graph, NavPath *path, LegEnd *end, NavTarget target, int face) {
  NavPlace from = end->place;
  if (graph->heights.level) {
    end->place = (NavPlace){target.at, from.y, face};
    return;
  }
  Profile leg = {.graph = graph,
                 .path = path,
                 .from = from,
                 .to = target.at,
                 .length = p2_distance(from.at, target.at)};
  path->side_view.count = 0;
  Point inward =
      target.corner == NAV_NONE ? (Point){0, 0} : graph->corners.items[target.corner].inward;
  Point clear = p2_along(target.at, inward, -graph->tolerance);
  if (end->triangle == NAV_NONE)
    end->triangle =
        heights_triangle_at(&graph->heights, graph->faces.items[from.face].patch, end->clear);
  end->triangle = leg.length > graph->tolerance
                      ? cross_triangles(&leg, end->triangle, end->clear, clear)
                      : NAV_NONE;
  end->clear = clear;
  if (end->triangle != NAV_NONE) {
    end->place = (NavPlace){
        target.at, height_on(&graph->heights.triangles.items[end->triangle], target.at), face};
  } else {
    path->side_view.count = 0;
    end->place = cross_faces(&leg, target, face);
  }
  if (!path->side_view.count) return;
  add_point(&leg, 1, end->place.y);
  keep_kinks(&leg);
}
