#include "nav/search/weighted.h"

#include "nav/mesh/walk.h"
#include "nav/search/search.h"

enum { MAX_POINTS = 12, ROUNDS = 4, SWEEPS = 12, HALVINGS = 24 };

#define SPACING 1.5 // metres between the points of an edge, up to that many

/// A point of an edge, a link's end, the start or the goal.
typedef struct {
  Bend bend;
  double cost;
  int parent;
  bool is_closed;
} Station;

typedef struct {
  NavGraph *graph;
  NavPlace goal;
  double by_links; ///< at most the cost from any link on
  ARRAY(Station) stations;
  int *first_of_edge; ///< its first station; 0 until it has any
  Heap open_list;
} Search;

enum { START, GOAL, FIRST_LINK_END };

static int count_points(const NavGraph *graph, int edge) {
  const NavEdge *edges = graph->edges.items;
  return (int)min_d(p2_distance(edges[edge].at, edges[edge + 1].at) / SPACING + 2, MAX_POINTS);
}

static int stations_of(Search *search, int edge) {
  if (search->first_of_edge[edge]) return search->first_of_edge[edge];
  const NavEdge *half_edge = &search->graph->edges.items[edge];
  int count = count_points(search->graph, edge);
  search->first_of_edge[edge] = (int)search->stations.count;
  for (int i = 0; i < count; i++) {
    Point at = p2_lerp(half_edge->at, half_edge[1].at, (double)i / (count - 1));
    ARRAY_PUSH(&search->stations,
               (Station){{at, half_edge->face, edge, NAV_NONE}, .cost = INFINITY});
  }
  return search->first_of_edge[edge];
}

static void relax(Search *search, int number, int parent, double cost, int corner) {
  Station *station = &search->stations.items[number];
  if (cost >= station->cost || station->is_closed) return;
  station->cost = cost;
  station->parent = parent;
  station->bend.corner = corner;
  double on_foot = p2_distance(station->bend.at, search->goal.at) * search->graph->least_cost;
  heap_push(&search->open_list, cost + min_d(on_foot, search->by_links), number);
}

static void walk_to(Search *search, int from, int to, double face_cost) {
  const Station *stations = search->stations.items;
  double length = p2_distance(stations[from].bend.at, stations[to].bend.at);
  relax(search, to, from, stations[from].cost + length * face_cost, NAV_NONE);
}

/// Into the face beyond its edge, and from there to every edge, that one too: the way may follow a
/// border on its cheaper side.
static void expand(Search *search, int number) {
  const NavGraph *graph = search->graph;
  Station station = search->stations.items[number];
  int face = station.bend.edge == NAV_NONE ? station.bend.face
                                           : graph->edges.items[station.bend.edge].neighbour;
  const NavFace *polygon = &graph->faces.items[face];
  for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++) {
    if (graph->edges.items[edge].twin == NAV_NONE) continue;
    int first = stations_of(search, edge);
    for (int i = count_points(graph, edge); i-- > 0;)
      walk_to(search, number, first + i, polygon->cost);
  }
  if (face == search->goal.face) walk_to(search, number, GOAL, polygon->cost);
  int offset = FIRST_LINK_END - graph->first_link_end;
  for (int end = polygon->first_link_end; end != NAV_NONE;
       end = graph->corners.items[end].next_link_end)
    walk_to(search, number, end + offset, polygon->cost);
  bool is_link_end = number >= FIRST_LINK_END && station.bend.edge == NAV_NONE;
  int exit = is_link_end ? nav_link_exit(graph, number - offset) : NAV_NONE;
  if (exit != NAV_NONE)
    relax(search, exit + offset, number, station.cost + nav_link_at(graph, exit)->cost, exit);
}

static void begin(Search *search, NavPlace from) {
  const NavGraph *graph = search->graph;
  ARRAY_PUSH(&search->stations,
             (Station){{from.at, from.face, NAV_NONE, NAV_NONE}, .cost = INFINITY});
  ARRAY_PUSH(&search->stations,
             (Station){{search->goal.at, search->goal.face, NAV_NONE, NAV_NONE}, .cost = INFINITY});
  for (int end = graph->first_link_end; end < (int)graph->corners.count; end++) {
    const NavCorner *corner = &graph->corners.items[end];
    ARRAY_PUSH(&search->stations,
               (Station){{corner->at, corner->face, NAV_NONE, NAV_NONE}, .cost = INFINITY});
    double onward = p2_distance(corner->at, search->goal.at) * graph->least_cost;
    search->by_links = min_d(search->by_links, nav_link_at(graph, end)->cost + onward);
  }
  relax(search, START, NAV_NONE, 0, NAV_NONE);
}

double nav_cost_of_walk(NavGraph *graph, int face, Point from, Point to, int to_face) {
  NavTrace trace = nav_trace(graph, face, from, (NavTarget){to, to_face, NAV_NONE});
  if (!trace.arrived) return INFINITY;
  double cost = 0;
  double left = p2_distance(from, to);
  for (int step = trace.step; step != NAV_NONE; step = graph->steps.items[step].from) {
    double entered = min_d(graph->steps.items[step].entered, left);
    cost += (left - entered) * graph->faces.items[graph->steps.items[step].face].cost;
    left = entered;
  }
  return cost;
}

/// The cost of the two legs is convex along the edge, so its slope can be bisected.
static void slide(const NavGraph *graph, Bend *bend) {
  const NavEdge *edge = &graph->edges.items[bend->edge];
  Point along = p2_sub(edge[1].at, edge->at);
  double before = graph->faces.items[bend->face].cost;
  double after = graph->faces.items[bend[1].face].cost;
  double low = 0;
  double high = 1;
  for (int i = 0; i < HALVINGS; i++) {
    Point at = p2_along(edge->at, along, (low + high) / 2);
    double slope = before * p2_dot(p2_unit(p2_sub(at, bend[-1].at)), along) +
                   after * p2_dot(p2_unit(p2_sub(at, bend[1].at)), along);
    *(slope > 0 ? &high : &low) = (low + high) / 2;
  }
  double fraction = high == 1 ? 1 : low;
  bend->at = p2_along(edge->at, along, fraction);
}

static double cost_of_leg(const NavGraph *graph, const Bend *to) {
  return p2_distance(to[-1].at, to->at) * graph->faces.items[to->face].cost;
}

/// The furthest bend that a straight walk gets to for no more than the way by those between.
static size_t find_shortcut(NavGraph *graph, const Bends *bends, size_t from) {
  const Bend *all = bends->items;
  size_t best = from + 1;
  double cost = 0;
  for (size_t to = from + 1, misses = 0;
       to < bends->count && all[to].corner == NAV_NONE && misses < 8; to++) {
    cost += cost_of_leg(graph, &all[to]);
    double straight =
        nav_cost_of_walk(graph, all[from + 1].face, all[from].at, all[to].at, all[to].face);
    misses = straight <= cost + 1e-6 ? 0 : misses + 1;
    if (!misses) best = to;
  }
  return best;
}

/// Appends a bend at each edge that a straight walk crosses.
static void add_crossings(NavGraph *graph, int face, Point from, const Bend *to, Bends *bends) {
  NavTrace trace = nav_trace(graph, face, from, (NavTarget){to->at, to->face, NAV_NONE});
  const TraceStep *steps = graph->steps.items;
  size_t first = bends->count;
  for (int step = trace.step; steps[step].from != NAV_NONE; step = steps[step].from) {
    int before = steps[steps[step].from].face;
    Point at = p2_along(from, p2_unit(p2_sub(to->at, from)), steps[step].entered);
    Bend bend = {at, before, NAV_NONE, NAV_NONE};
    double least = INFINITY;
    const NavFace *polygon = &graph->faces.items[before];
    for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++) {
      Point near = p2_on_segment(at, graph->edges.items[edge].at, graph->edges.items[edge + 1].at);
      if (graph->edges.items[edge].neighbour != steps[step].face || p2_distance(near, at) >= least)
        continue;
      least = p2_distance(near, at);
      bend = (Bend){near, before, edge, NAV_NONE};
    }
    ARRAY_PUSH(bends, bend);
  }
  for (size_t i = first, j = bends->count; i + 1 < j; i++, j--) {
    Bend swapped = bends->items[i];
    bends->items[i] = bends->items[j - 1];
    bends->items[j - 1] = swapped;
  }
}

/// With `keeps_edges` every leg stays within one face, so that it can be slid again.
static void straighten(NavGraph *graph, Bends *bends, bool keeps_edges) {
  Bends straight = {0};
  ARRAY_PUSH(&straight, bends->items[0]);
  for (size_t from = 0, to; from + 1 < bends->count; from = to) {
    to = find_shortcut(graph, bends, from);
    if (keeps_edges && to > from + 1)
      add_crossings(graph, bends->items[from + 1].face, bends->items[from].at, &bends->items[to],
                    &straight);
    ARRAY_PUSH(&straight, bends->items[to]);
  }
  ARRAY_FREE(bends);
  *bends = straight;
}

static void improve(NavGraph *graph, Bends *bends) {
  for (int round = 0; round < ROUNDS; round++) {
    straighten(graph, bends, true);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
      for (size_t i = 1; i + 1 < bends->count; i++)
        if (bends->items[i].edge != NAV_NONE) slide(graph, &bends->items[i]);
  }
  straighten(graph, bends, false);
}

bool nav_search_weighted(NavGraph *graph, NavPlace from, NavPlace to, Bends *bends) {
  Search search = {graph, to, INFINITY,
                   .first_of_edge = memory_new(graph->edges.count, sizeof(int))};
  begin(&search, from);
  while (search.open_list.count && !search.stations.items[GOAL].is_closed) {
    int number = heap_pop(&search.open_list).item;
    if (search.stations.items[number].is_closed) continue;
    search.stations.items[number].is_closed = true;
    if (number != GOAL) expand(&search, number);
  }
  const Station *stations = search.stations.items;
  bool found = stations[GOAL].is_closed;
  bends->count = 0;
  for (int number = GOAL; found && number != NAV_NONE; number = stations[number].parent)
    bends->count++;
  ARRAY_RESERVE(bends, bends->count);
  for (size_t place = bends->count, number = GOAL; place-- > 0;
       number = (size_t)stations[number].parent)
    bends->items[place] = stations[number].bend;
  if (found) improve(graph, bends);
  ARRAY_FREE(&search.stations);
  ARRAY_FREE(&search.open_list);
  free(search.first_of_edge);
  return found;
}
