#include "nav/search/sight.h"

#include "core/assert.h"

#define SEEN_WITHIN 1e-9 // radians outside a cone
#define TOO_THIN 1e-12   // radians. What only such a cone shows is also seen from its corners

/// Metres by which a vertex that carving computed may be off its line. On a short ray that is a
/// noticeable angle.
static double noise_of(const Sight *sight) { return sight->graph->tolerance * 1e-7; }

static double slack_of(const Sight *sight, Point ray) {
  return -SEEN_WITHIN * p2_size(ray) - 4 * noise_of(sight);
}

static inline bool shows(const Sight *sight, Wedge wedge, Point direction) {
  return (p2_cross(wedge.right, direction) >= slack_of(sight, wedge.right) * p2_size(direction)) &&
         (p2_cross(direction, wedge.left) >= slack_of(sight, wedge.left) * p2_size(direction));
}

static inline bool is_open(Wedge wedge, double noise) {
  double right = p2_size(wedge.right);
  double left = p2_size(wedge.left);
  double turn = p2_cross(wedge.right, wedge.left);
  return turn > TOO_THIN * right * left + noise * (right + left) ||
         (turn > 0 && p2_dot(wedge.right, wedge.left) < 0);
}

/// Looks for the goal and the ends of links. With no wedge the whole face is in view.
static void find_goal_and_link_ends(Sight *sight, int face, const Wedge *wedge) {
  const NavCorner *corners = sight->graph->corners.items;
  if (face == sight->goal.face)
    sight->sees_goal |= !wedge || shows(sight, *wedge, p2_sub(sight->goal.at, sight->eye));
  for (int link_end = sight->graph->faces.items[face].first_link_end; link_end != NAV_NONE;
       link_end = corners[link_end].next_link_end)
    if (!wedge || shows(sight, *wedge, p2_sub(corners[link_end].at, sight->eye)))
      ARRAY_PUSH(&sight->seen, link_end);
}

static bool holds(Wedge wedge, Point direction) {
  return p2_cross(wedge.right, direction) >= 0 && p2_cross(direction, wedge.left) >= 0;
}

static void add_overlap(Sight *sight, Cone cone, Wedge limit) {
  Wedge wedge = cone.wedge;
  if (!holds(limit, wedge.right)) cone.wedge.right = limit.right;
  if (!holds(limit, wedge.left)) cone.wedge.left = limit.left;
  if (holds(wedge, cone.wedge.right) && holds(wedge, cone.wedge.left) &&
      is_open(cone.wedge, noise_of(sight)))
    ARRAY_PUSH(&sight->cones, cone);
}

/// For a face that has the eye. With no limits it looks all around.
static void look_out(Sight *sight, int face, const Wedge *limits, int limit_count) {
  const NavFace *polygon = &sight->graph->faces.items[face];
  const NavEdge *edge = &sight->graph->edges.items[polygon->first];
  const NavEdge *end = edge + polygon->count;
  for (; edge < end; edge++) {
    if (edge->corner != NAV_NONE) ARRAY_PUSH(&sight->seen, edge->corner);
    Cone cone = {.wedge = {p2_sub(edge->at, sight->eye), p2_sub(edge[1].at, sight->eye)},
                 .edge = edge->twin,
                 .depth = 0};
    if (edge->twin == NAV_NONE || !is_open(cone.wedge, noise_of(sight))) continue;
    if (!limit_count) ARRAY_PUSH(&sight->cones, cone);
    for (int i = 0; i < limit_count; i++) add_overlap(sight, cone, limits[i]);
  }
  find_goal_and_link_ends(sight, face, NULL);
  if (sight->face_views) ARRAY_PUSH(sight->face_views, (FaceView){.face = face});
}

void sight_from_point(Sight *sight, int face, Point eye) {
  sight_begin(sight, eye);
  look_out(sight, face, NULL, 0);
}

static Wedge widened(Point right, Point left) {
  return (Wedge){p2_along(right, p2_left(right), -2 * NAV_ANGLE_TOLERANCE),
                 p2_along(left, p2_left(left), 2 * NAV_ANGLE_TOLERANCE)};
}

void sight_from_corner(Sight *sight, int corner, Point arriving) {
  const NavGraph *graph = sight->graph;
  const NavCorner *vertex = &graph->corners.items[corner];
  sight_begin(sight, vertex->at);
  if (vertex->wall == NAV_NONE) {
    look_out(sight, vertex->face, NULL, 0);
    return;
  }
  Point first = p2_sub(graph->edges.items[vertex->wall + 1].at, vertex->at);
  Point last = p2_sub(graph->edges.items[nav_wall_before(graph, vertex->wall)].at, vertex->at);
  Wedge limits[] = {widened(first, p2_scale(last, -1)), widened(p2_scale(first, -1), last)};
  int count = p2_size(vertex->inward) > 0 ? 2 : 0;
  if (count && p2_size(arriving) > 0) {
    Wedge taut = corner_side(vertex, arriving) ? widened(arriving, last) : widened(first, arriving);
    limits[0] = is_open(taut, 0) ? taut : limits[corner_side(vertex, arriving)];
    count = 1;
  }
  for (int edge = vertex->wall; edge != NAV_NONE; edge = nav_fan_next(graph, edge))
    look_out(sight, graph->edges.items[edge].face, limits, count);
}

void sight_advance(Sight *sight, Cone cone) {
  ASSERT(cone.edge >= 0 && (size_t)cone.edge < sight->graph->edges.count);
  const NavGraph *graph = sight->graph;
  const NavEdge *edges = graph->edges.items;
  int face = edges[cone.edge].face;
  if ((size_t)cone.depth > graph->faces.count) return; // only a folded mesh leads a ray in a circle
  const NavFace *polygon = &graph->faces.items[face];
  ARRAY_RESERVE(&sight->cones, sight->cones.count + (size_t)polygon->count);
  ARRAY_RESERVE(&sight->seen, sight->seen.count + (size_t)polygon->count);
  Point eye = sight->eye;
  Point right = cone.wedge.right;
  Point left = cone.wedge.left;
  double right_slack = slack_of(sight, right);
  double left_slack = slack_of(sight, left);
  double noise = noise_of(sight);
  int end = polygon->first + polygon->count;
  int edge = cone.edge + 1 == end ? polygon->first : cone.edge + 1;
  Point from = p2_sub(edges[edge].at, eye);
  // The far side runs from the right of the cone to its left.
  for (; edge != cone.edge; edge = edge + 1 == end ? polygon->first : edge + 1) {
    Point to = p2_sub(edges[edge + 1].at, eye);
    Point start = from;
    double past_right = p2_cross(right, to);
    double size = p2_size(to);
    from = to;
    if (past_right < right_slack * size) continue;
    double before_left = p2_cross(to, left);
    bool beyond = before_left < left_slack * size;
    if (edges[edge + 1].corner != NAV_NONE && !beyond)
      sight->seen.items[sight->seen.count++] = edges[edge + 1].corner;
    if (edges[edge].twin != NAV_NONE) {
      __builtin_prefetch(&edges[edges[edge].twin]);
      __builtin_prefetch(&edges[edges[edge].twin + 2]);
      __builtin_prefetch(&graph->faces.items[edges[edge].neighbour]);
      Wedge wedge = {p2_cross(right, start) > 0 ? start : right, before_left > 0 ? to : left};
      if (is_open(wedge, noise))
        sight->cones.items[sight->cones.count++] =
            (Cone){.wedge = wedge, .edge = edges[edge].twin, .depth = cone.depth + 1};
    }
    if (beyond) break;
  }
  if (polygon->first_link_end != NAV_NONE || face == sight->goal.face)
    find_goal_and_link_ends(sight, face, &cone.wedge);
  if (sight->face_views)
    ARRAY_PUSH(sight->face_views, (FaceView){.wedge = cone.wedge, .corner = 0, .face = face});
  sight->work++;
}

void sight_flood(Sight *sight) {
  // Oldest first, which gives each face time to arrive from memory.
  for (size_t next = 0; next < sight->cones.count; next++)
    sight_advance(sight, sight->cones.items[next]);
  sight->cones.count = 0;
}

void sight_from_face_views(Sight *sight, Point eye, const FaceView *first, const FaceView *end) {
  sight_begin(sight, eye);
  ARRAY_RESERVE(&sight->seen, (size_t)(end - first) + 1);
  const NavCorner *corners = sight->graph->corners.items;
  size_t count = 0;
  for (const FaceView *view = first; view < end; view++) {
    Point direction = p2_sub(eye, corners[view->corner].at);
    sight->seen.items[count] = view->corner;
    double slack = -SEEN_WITHIN * p2_size(direction); // their rays are of unit length
    // Branch-free: always written above, and kept only if the eye is in the wedge.
    count += min_d(p2_cross(view->wedge.right, direction), p2_cross(direction, view->wedge.left)) >=
             slack;
  }
  sight->seen.count = count;
}

void sight_free(Sight *sight) {
  ARRAY_FREE(&sight->cones);
  ARRAY_FREE(&sight->seen);
}
