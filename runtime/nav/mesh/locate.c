#include "nav/mesh/locate.h"

#include "geometry/closest.h"

#define SIDEWAYS_COST 4
#define COST_ACROSS_CARVE 0.1
#define STOREY 1.0 // metres
#define NEARBY 1.5 // metres

enum { MAX_DEFERRED = 8 };

typedef struct {
  const NavGraph *graph;
  Vec3d point;
  bool in_space;
  double sideways_cost; ///< of a metre, in metres of height
  double reach;         ///< sideways
  const bool *islands;
  double cost; ///< of the best so far
  NavPlace best;
  Outline facet;

  // A face beside the point waits, as one under it is usually found next and rules it out.
  bool defers;
  int deferred[MAX_DEFERRED], deferred_count;
} Nearest;

static inline double least_cost(const Nearest *search, vec3s point, const Box *box) {
  vec3s out = v3_max(v3_max(v3_sub(box->min, point), v3_sub(point, box->max)), v3_all(0));
  if (search->in_space) return v3_length(out) * (1 - 1e-6);
  float sideways = max_f(out.x, out.z);
  return sideways > search->reach ? INFINITY
                                  : (search->sideways_cost * sideways + out.y) * (1 - 1e-6);
}

int nav_facet_count(const NavGraph *graph, int face) {
  return graph->heights.patches.items[graph->faces.items[face].patch].count;
}

static const HeightTriangle *triangle_of(const NavGraph *graph, int face, int number) {
  const Patch *patch = &graph->heights.patches.items[graph->faces.items[face].patch];
  return &graph->heights.triangles.items[patch->first + number];
}

void nav_facet(const NavGraph *graph, int face, int number, Outline *facet) {
  const NavFace *polygon = &graph->faces.items[face];
  const HeightTriangle *triangle = triangle_of(graph, face, number);
  const Point *c = triangle->corners;
  facet->count = 0;
  for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++) {
    Point at = graph->edges.items[edge].at;
    ARRAY_PUSH(facet, p2_lift(at, height_on(triangle, at)));
  }
  if (nav_facet_count(graph, face) == 1) return;
  for (int i = 0; i < 3; i++) outline_clip(facet, c[i], p2_sub(c[(i + 1) % 3], c[i]));
  if (p2_turn(c[0], c[1], c[2]) <= 0) facet->count = 0;
}

static void offer(Nearest *search, NavPlace place, double cost) {
  if (cost < search->cost) {
    search->cost = cost;
    search->best = place;
  }
}

static void offer_in_space(Nearest *search, int face, Vec3d at) {
  offer(search, (NavPlace){p2_under(at), at.y, face}, d3_length(d3_sub(at, search->point)));
}

static void try_facet(Nearest *search, int face, int number) {
  const HeightTriangle *triangle = triangle_of(search->graph, face, number);
  Point slope = triangle->slope;
  Point under = p2_under(search->point);
  double above = search->point.y - height_on(triangle, under);
  double tilt = 1 + p2_dot(slope, slope);
  if (above * above >= search->cost * search->cost * tilt) return;
  Point foot = p2_along(under, slope, above / tilt);
  nav_facet(search->graph, face, number, &search->facet);
  size_t count = search->facet.count;
  bool inside = outline_area(search->facet.items, count) > 0;
  for (size_t i = 0; i < count; i++) {
    Vec3d a = search->facet.items[i];
    Vec3d b = search->facet.items[(i + 1) % count];
    inside &= p2_turn(foot, p2_under(a), p2_under(b)) >= 0;
    offer_in_space(search, face,
                   d3_along(a, d3_sub(b, a), closest_on_segment(search->point, a, b)));
  }
  if (inside) offer_in_space(search, face, p2_lift(foot, height_on(triangle, foot)));
}

static void try_face(Nearest *search, int face) {
  const NavGraph *graph = search->graph;
  if (!graph->faces.items[face].count) return;
  if (search->islands && !search->islands[graph->faces.items[face].island]) return;
  Point under = p2_under(search->point);
  Point at = under;
  if (!nav_face_contains(graph, face, under)) {
    if (search->defers && search->deferred_count < MAX_DEFERRED) {
      search->deferred[search->deferred_count++] = face;
      return;
    }
    at = nav_face_nearest(graph, face, under);
  }
  double sideways = p2_distance(at, under);
  if (sideways > search->reach || search->sideways_cost * sideways >= search->cost) return;
  NavPlace place = nav_place(graph, face, at);
  if (!search->in_space) {
    offer(search, place, search->sideways_cost * sideways + fabs(place.y - search->point.y));
    return;
  }
  offer_in_space(search, face, p2_lift(at, place.y));
  for (int i = 0; !graph->heights.level && i < nav_facet_count(graph, face); i++)
    try_facet(search, face, i);
}

static void search_tree(Nearest *search) {
  const BoxNode *nodes = search->graph->tree.items;
  vec3s point = d3_round(search->point);
  int pending[BOX_TREE_MAX_DEPTH + 1];
  double costs[BOX_TREE_MAX_DEPTH + 1];
  search->deferred_count = 0;
  pending[0] = 0;
  costs[0] = 0;
  // What is no better by more than rounding is not worth a look.
  double slack = search->graph->tolerance / 4;
  for (int count = search->graph->tree.count > 0 ? 1 : 0; count;) {
    int node = pending[--count];
    double cost = costs[count];
    while (cost < search->cost - slack && nodes[node].item < 0) {
      int first = nodes[node].first;
      int second = ~nodes[node].item;
      double one = least_cost(search, point, &nodes[first].bounds);
      double other = least_cost(search, point, &nodes[second].bounds);
      node = other < one ? second : first;
      cost = min_d(one, other);
      pending[count] = first + second - node;
      costs[count++] = max_d(one, other);
    }
    if (cost < search->cost - slack) try_face(search, nodes[node].item);
  }
  search->defers = false;
  for (int i = 0; i < search->deferred_count && search->cost > slack; i++)
    try_face(search, search->deferred[i]);
}

/// Most points are near the surface, and a search that assumes so has far less to look at.
static NavPlace find_nearest(Nearest *search) {
  double limit = search->cost;
  search->cost = min_d(limit, NEARBY);
  search->defers = true;
  search_tree(search);
  if (search->best.face == NAV_NONE && limit > NEARBY) {
    search->cost = limit;
    search_tree(search);
  }
  ARRAY_FREE(&search->facet);
  return search->best;
}

static NavPlace locate(const NavGraph *graph, Vec3d point, double sideways_cost, double reach,
                       const bool *islands) {
  return find_nearest(&(Nearest){.graph = graph,
                                 .point = point,
                                 .in_space = false,
                                 .sideways_cost = sideways_cost,
                                 .reach = reach + graph->tolerance,
                                 .islands = islands,
                                 .cost = INFINITY,
                                 .best.face = NAV_NONE});
}

NavPlace nav_locate(const NavGraph *graph, Vec3d point, double reach, const bool *islands) {
  NavPlace place = locate(graph, point, SIDEWAYS_COST, reach, islands);
  if (graph == graph->ground || islands || place.face == NAV_NONE ||
      fabs(place.y - point.y) < STOREY / 2 || !nav_is_of_ground(graph, place.face))
    return place;
  // A carve does not change which storey a point is on.
  NavPlace uncarved = locate(graph->ground, point, SIDEWAYS_COST, reach, NULL);
  if (uncarved.face == NAV_NONE ||
      fabs(place.y - uncarved.y) <= STOREY + p2_distance(place.at, uncarved.at))
    return place;
  place = locate(graph, p2_lift(p2_under(point), uncarved.y), COST_ACROSS_CARVE, INFINITY, NULL);
  if (p2_distance(place.at, p2_under(point)) > reach + graph->tolerance) place.face = NAV_NONE;
  return place;
}

NavPlace nav_closest(const NavGraph *graph, Vec3d point, double reach) {
  reach += graph->tolerance;
  return find_nearest(&(Nearest){.graph = graph,
                                 .point = point,
                                 .in_space = true,
                                 .sideways_cost = 1,
                                 .reach = reach,
                                 .islands = NULL,
                                 .cost = reach,
                                 .best.face = NAV_NONE});
}

typedef struct {
  Point a, b, c;
  double area_so_far;
  int face;
} Candidate;

typedef ARRAY(Candidate) Candidates;

/// The triangles of the surface in a square around the centre.
static void gather(const NavGraph *graph, Vec3d centre, double radius, Candidates *candidates) {
  Point half = {radius, radius};
  Outline outline = {0};
  double area = 0;
  BoxWalk walk;
  box_walk(&walk, &graph->tree, box_near(centre, radius));
  for (int face = box_walk_next(&walk); face >= 0; face = box_walk_next(&walk)) {
    const NavFace *polygon = &graph->faces.items[face];
    outline.count = 0;
    for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++)
      ARRAY_PUSH(&outline, p2_lift(graph->edges.items[edge].at, 0));
    outline_clip_to_box(&outline, p2_sub(p2_under(centre), half), p2_add(p2_under(centre), half));
    for (size_t i = 2; i < outline.count; i++) {
      Point a = p2_under(outline.items[0]);
      Point b = p2_under(outline.items[i - 1]);
      Point c = p2_under(outline.items[i]);
      if (p2_turn(a, b, c) <= 0) continue;
      area += p2_turn(a, b, c);
      ARRAY_PUSH(candidates,
                 (Candidate){.a = a, .b = b, .c = c, .area_so_far = area, .face = face});
    }
  }
  ARRAY_FREE(&outline);
}

static NavPlace draw_place(const NavGraph *graph, const Candidates *candidates, Random *random) {
  size_t low = 0;
  size_t high = candidates->count - 1;
  double wanted = random_unit(random) * candidates->items[high].area_so_far;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (candidates->items[middle].area_so_far <= wanted) low = middle + 1;
    else high = middle;
  }
  const Candidate *chosen = &candidates->items[low];
  double across = random_unit(random);
  double out = sqrt(random_unit(random));
  Point at = p2_lerp(chosen->a, p2_lerp(chosen->b, chosen->c, across), out);
  return nav_place(graph, chosen->face, at);
}

NavPlace nav_sample(const NavGraph *graph, Vec3d centre, double radius, int attempts,
                    Random *random) {
  if (radius == 0) return nav_closest(graph, centre, 0);
  Candidates candidates = {0};
  gather(graph, centre, radius, &candidates);
  NavPlace found = {.face = NAV_NONE};
  for (int i = 0; i < attempts && candidates.count && found.face == NAV_NONE; i++) {
    NavPlace place = draw_place(graph, &candidates, random);
    if (d3_length(d3_sub(p2_lift(place.at, place.y), centre)) <= radius) found = place;
  }
  ARRAY_FREE(&candidates);
  return found;
}
