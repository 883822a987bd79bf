#include "nav/mesh/walk.h"

#include "core/assert.h"
#include "nav/mesh/locate.h"

#include <string.h>

enum { MAX_SLIDE_WALLS = 4096 };

#define MAX_FOLLOWED 4.0 // metres: a longer move is a jump to somewhere else
#define MAX_LIFT 1.0     // metres of change in height over the surface that keep to one storey

/// The line is a strip as wide as the graph's tolerance, and every face that the strip leads to is
/// visited. That settles lines through vertices and along walls with no cases of their own.
typedef struct {
  NavGraph *graph;
  Point from, direction;
  double length;
  NavTarget target;
  NavTrace blocked, near_miss; ///< the furthest wall, and the nearest miss of the target
  double blocked_at, missed_by;
} Tracing;

static void visit(NavGraph *graph, TraceStep step) {
  graph->traced[step.face] = graph->traces;
  ARRAY_PUSH(&graph->steps, step);
}

static void cross_edge(Tracing *trace, int step, int number, double side_a, double side_b) {
  NavGraph *graph = trace->graph;
  const NavEdge *edge = &graph->edges.items[number];
  double tolerance = graph->tolerance;
  double first = 0;
  double last = 1;
  double middle = 0;
  double along = p2_dot(trace->direction, p2_sub(edge->at, trace->from));
  double run = p2_dot(trace->direction, p2_sub(edge[1].at, edge->at));
  if (fabs(side_b - side_a) > 1e-30) {
    double scale = 1 / (side_b - side_a);
    first = clamp_d((-tolerance - side_a) * scale, 0, 1);
    last = clamp_d((tolerance - side_a) * scale, 0, 1);
    middle = clamp_d(-side_a * scale, 0, 1);
  }
  double nearest = along + min_d(first * run, last * run);
  double furthest = along + max_d(first * run, last * run);
  if (furthest < -tolerance || nearest > trace->length + tolerance) return;
  double crossing = clamp_d(along + middle * run, 0, trace->length);
  if (edge->twin != NAV_NONE && graph->traced[edge->neighbour] != graph->traces)
    visit(graph, (TraceStep){edge->neighbour, step, crossing});
  if (edge->twin == NAV_NONE && side_b > side_a && crossing >= trace->blocked_at) {
    Point at = p2_along(trace->from, trace->direction, crossing);
    trace->blocked_at = crossing;
    trace->blocked = (NavTrace){.arrived = false,
                                .at = p2_on_segment(at, edge->at, edge[1].at),
                                .face = edge->face,
                                .wall = number,
                                .fraction = crossing / trace->length,
                                .step = step};
  }
  if (furthest < trace->length - tolerance || trace->target.corner != NAV_NONE) return;
  if (trace->target.face != NAV_NONE && trace->target.face != edge->face) return;
  Point near = p2_on_segment(trace->target.at, edge->at, edge[1].at);
  double miss = p2_distance(near, trace->target.at);
  if (miss > trace->missed_by) return;
  trace->missed_by = miss;
  trace->near_miss = (NavTrace){.arrived = true,
                                .at = near,
                                .face = edge->face,
                                .wall = NAV_NONE,
                                .fraction = 1,
                                .step = step};
}

static bool has_target(const NavGraph *graph, int face, NavTarget target) {
  const NavFace *polygon = &graph->faces.items[face];
  if (target.corner == NAV_NONE)
    return (target.face == NAV_NONE || target.face == face) &&
           nav_face_contains(graph, face, target.at);
  for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++)
    if (graph->edges.items[edge].corner == target.corner) return true;
  return false;
}

NavTrace nav_trace(NavGraph *graph, int face, Point from, NavTarget target) {
  ASSERT(face >= 0 && (size_t)face < graph->faces.count);
  graph->traces++;
  if (graph->traces == 0) {
    memset(graph->traced, 0, graph->faces.count * sizeof *graph->traced);
    graph->traces = 1;
  }
  graph->steps.count = 0;
  visit(graph, (TraceStep){face, NAV_NONE, 0});
  if (has_target(graph, face, target))
    return (NavTrace){
        .arrived = true, .at = target.at, .face = face, .wall = NAV_NONE, .fraction = 1, .step = 0};
  double length = max_d(p2_distance(from, target.at), 1e-30);
  double tolerance = graph->tolerance;
  Point direction = length > 1e-30 ? p2_scale(p2_sub(target.at, from), 1 / length) : (Point){1, 0};
  Tracing trace = {
      .graph = graph,
      .from = from,
      .direction = direction,
      .length = length,
      .target = target,
      .missed_by = tolerance,
      .blocked = {
          .arrived = false, .at = from, .face = face, .wall = NAV_NONE, .fraction = 0, .step = 0}};
  for (int step = 0; step < (int)graph->steps.count; step++) {
    face = graph->steps.items[step].face;
    if (step && has_target(graph, face, target))
      return (NavTrace){.arrived = true,
                        .at = target.at,
                        .face = face,
                        .wall = NAV_NONE,
                        .fraction = 1,
                        .step = step};
    const NavFace *polygon = &graph->faces.items[face];
    const NavEdge *edges = graph->edges.items;
    double side = p2_cross(direction, p2_sub(edges[polygon->first].at, from));
    for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++) {
      double next = p2_cross(direction, p2_sub(edges[edge + 1].at, from));
      if (min_d(side, next) <= tolerance && max_d(side, next) >= -tolerance)
        cross_edge(&trace, step, edge, side, next);
      side = next;
    }
  }
  return trace.near_miss.arrived ? trace.near_miss : trace.blocked;
}

Point nav_wall_normal(const NavGraph *graph, int wall) {
  ASSERT(graph->edges.items[wall].twin == NAV_NONE);
  const NavEdge *edge = &graph->edges.items[wall];
  return p2_left(p2_unit(p2_sub(edge[1].at, edge->at)));
}

static void note_bend(const NavGraph *graph, NavSlide *slide) {
  if (slide->bend_count < NAV_MAX_BENDS)
    slide->bends[slide->bend_count++] = nav_place(graph, slide->face, slide->at);
}

/// Goes along a wall to the nearest that it comes to `to`. At the wall's end, gives the next one
/// if that helps, and says whether the way is free from there.
static int follow_wall(const NavGraph *graph, NavSlide *slide, int wall, Point to, bool *is_free) {
  const NavEdge *edges = graph->edges.items;
  double fraction = p2_fraction_along(to, edges[wall].at, edges[wall + 1].at);
  slide->wall = wall;
  slide->face = edges[wall].face;
  slide->at = p2_on_segment(to, edges[wall].at, edges[wall + 1].at);
  bool forward = fraction > 0.5;
  Point vertex = edges[forward ? wall + 1 : wall].at; // the nearer end of the wall
  if (p2_distance(slide->at, vertex) > graph->tolerance) return NAV_NONE;
  int next = forward ? nav_wall_after(graph, wall) : nav_wall_before(graph, wall);
  Point a = edges[next].at;
  Point b = edges[next + 1].at;
  bool is_reflex = edges[forward ? next : wall].corner != NAV_NONE;
  // Beside a vertex but still along this wall, only a real gain is worth going on to the next.
  bool is_past = fraction <= 0 || fraction >= 1;
  Point onward = p2_unit(forward ? p2_sub(b, a) : p2_sub(a, b));
  bool leads_on = p2_dot(p2_sub(to, vertex), onward) > (is_past ? 0 : 4 * graph->tolerance);
  *is_free = is_reflex && (p2_turn(a, b, to) > 0 || !leads_on);
  slide->wedged = is_past && !*is_free && !leads_on;
  return *is_free || leads_on ? next : NAV_NONE;
}

/// Takes the length of the last stretch out of what is left, and cuts the stretch short if need be.
static void limit_distance(NavGraph *graph, NavSlide *slide, int face, Point from, double *left) {
  double length = p2_distance(from, slide->at);
  slide->ran_out = length > *left + graph->tolerance / 8;
  if (slide->ran_out) {
    NavTrace trace =
        nav_trace(graph, face, from, nav_target(p2_lerp(from, slide->at, *left / length)));
    slide->at = trace.at;
    slide->face = trace.face;
    slide->wedged = false;
  }
  *left = max_d(*left - length, 0);
}

NavSlide nav_slide(NavGraph *graph, int face, Point from, Point to) {
  NavSlide slide;
  slide.at = from;
  slide.face = face;
  slide.wall = NAV_NONE;
  slide.wedged = false;
  slide.ran_out = false;
  slide.bend_count = 0;
  bool is_free = true;
  double left = p2_distance(from, to);
  double set_off_from = INFINITY;
  for (int turns = 0, wall = NAV_NONE; turns < MAX_SLIDE_WALLS && !slide.ran_out; turns++) {
    from = slide.at;
    face = slide.face;
    if (is_free) {
      if (p2_distance(from, to) >= set_off_from) break;
      set_off_from = p2_distance(from, to);
      NavTrace trace = nav_trace(graph, face, from, nav_target(to));
      slide.at = trace.at;
      slide.face = trace.face;
      wall = trace.wall;
      is_free = false;
    } else {
      note_bend(graph, &slide);
      wall = follow_wall(graph, &slide, wall, to, &is_free);
    }
    if (!turns && wall == NAV_NONE) break;
    limit_distance(graph, &slide, face, from, &left);
    if (wall == NAV_NONE) break;
  }
  return slide;
}

static bool track_by_raycast(NavGraph *graph, NavTracker *tracker, vec3s position) {
  if (tracker->graph != graph->key || tracker->place.face == NAV_NONE) return false;
  if (v3_equal(tracker->position, position)) return true;
  if (p2_size(p2_sub(p2(position), tracker->place.at)) > MAX_FOLLOWED) return false;
  NavTrace trace =
      nav_trace(graph, tracker->place.face, tracker->place.at, nav_target(p2(position)));
  if (!trace.arrived) return false;
  NavPlace place = nav_place(graph, trace.face, trace.at);
  if (fabs(position.y - place.y) > MAX_LIFT) return false;
  tracker->place = place;
  return true;
}

void nav_tracker_update(NavGraph *graph, NavTracker *tracker, vec3s position) {
  if (!track_by_raycast(graph, tracker, position)) {
    // The nearest place tells the storey, even when what was underfoot has just been carved away.
    tracker->place = nav_closest(graph, d3(position), INFINITY);
    if (tracker->place.face != NAV_NONE) {
      NavSlide slide = nav_slide(graph, tracker->place.face, tracker->place.at, p2(position));
      tracker->place = nav_place(graph, slide.face, slide.at);
    }
  }
  tracker->graph = graph->key;
  tracker->position = position;
}

Hash nav_tracker_hash(Hash hash, const NavTracker *tracker) {
  return hash_int(HASH_FIELD(hash, tracker->place.at), (uint64_t)tracker->place.face);
}
