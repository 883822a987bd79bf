#include "nav/search/search.h"

#include "core/assert.h"
#include "nav/mesh/walk.h"

#include <string.h>

enum { START = -2, MAX_BOUNDED_LINKS = 8 };

/// Where a link can be entered.
typedef struct {
  int corner;
  float rest; ///< at most the cost from there, through the link, to the goal
} Entrance;

typedef struct {
  NavGraph *graph;
  NavSearch *search;
  Point start, goal;
  double shortcut; ///< at least the cost from the last link that beats walking, on to the goal
  bool has_bounds;
  int goal_island;
  float by_links; ///< at most the cost from the last link of any kind on; if there are many
  Entrance entrances[2 * MAX_BOUNDED_LINKS];
  int entrance_count;
  LandmarkDistances least, most; ///< bounds on the goal's, from the corners that see it
  double best;                   ///< the cost of the best way so far
  int last;                      ///< its last corner
} Query;

static int island_of_corner(const NavGraph *graph, int corner) {
  return graph->faces.items[graph->corners.items[corner].face].island;
}

static double link_cost(const NavGraph *graph, int corner) {
  return nav_link_at(graph, corner)->cost;
}

static void free_corner_arrays(NavSearch *search) {
  free(search->lists);
  free(search->nodes);
  free(search->listed_in);
  free(search->landmark_block);
  free(search->measured_in);
}

static void make_corner_arrays(NavSearch *search, size_t count) {
  search->capacity = count;
  search->lists = memory_new(count, sizeof *search->lists);
  search->nodes = memory_new(count, sizeof *search->nodes);
  search->listed_in = memory_new(count, sizeof *search->listed_in);
  size_t line = sizeof(LandmarkDistances); // each fills one of the cache's
  char *block = memory_resize(NULL, count + 1, line);
  search->landmark_block = block;
  search->landmark_distances = (LandmarkDistances *)(block + line - (uintptr_t)block % line);
  search->measured_in = memory_new(count, sizeof *search->measured_in);
}

NavSearch *nav_search_of(NavGraph *graph) {
  if (graph->search) return graph->search;
  NavSearch *search = memory_new(1, sizeof *search);
  graph->search = search;
  search->version = 1;
  search->sight = (Sight){.graph = graph, .goal.face = NAV_NONE};
  make_corner_arrays(search, graph->corners.count + 1);
  ARRAY_RESERVE(&search->edges, 1);
  search->has_visibility_graph = graph->ground == graph
                                     ? landmarks_prepare(graph, search)
                                     : nav_search_of(graph->ground)->has_visibility_graph;
  return search;
}

void nav_search_forget(NavGraph *graph) {
  NavSearch *search = graph->search;
  if (!search) return;
  search->version++;
  search->edges.count = 0;
  if (graph->corners.count < search->capacity) return;
  free_corner_arrays(search);
  make_corner_arrays(search, graph->corners.capacity + 1);
}

size_t nav_search_bytes(const NavGraph *graph) {
  if (!graph->search) return 0;
  size_t face_views =
      graph->search->face_views ? graph->search->first_face_view[graph->faces.count] : 0;
  return face_views * sizeof(FaceView) +
         graph->corners.count *
             (sizeof(VisibilityList) + sizeof(SearchNode) + sizeof(LandmarkDistances)) +
         graph->search->edges.capacity * sizeof(VisibilityEdge) +
         graph->search->cone_nodes.capacity * sizeof(ConeNode);
}

void nav_search_destroy(NavSearch *search) {
  if (!search) return;
  sight_free(&search->sight);
  ARRAY_FREE(&search->edges);
  ARRAY_FREE(&search->open_list);
  ARRAY_FREE(&search->cone_nodes);
  ARRAY_FREE(&search->route);
  free(search->face_views);
  free(search->first_face_view);
  free_corner_arrays(search);
  free(search);
}

bool *nav_reachable_islands(const NavGraph *graph, int from) {
  size_t islands = (size_t)graph->island_count;
  bool *reached = memory_new(islands, sizeof *reached);
  int *pending = memory_new(2 * islands + 2 * graph->links.count, sizeof *pending);
  int *first = pending + islands;
  int *next = first + islands; // chains of ends, as numbers plus one
  for (int end = 0; end < 2 * (int)graph->links.count; end++) {
    int island = island_of_corner(graph, graph->first_link_end + end);
    next[end] = first[island];
    first[island] = end + 1;
  }
  pending[0] = from;
  reached[from] = true;
  for (int count = 1; count;) {
    int island = pending[--count];
    for (int end = first[island]; end; end = next[end - 1]) {
      int exit = nav_link_exit(graph, graph->first_link_end + end - 1);
      if (exit == NAV_NONE) continue;
      int beyond = island_of_corner(graph, exit);
      if (reached[beyond]) continue;
      reached[beyond] = true;
      pending[count++] = beyond;
    }
  }
  free(pending);
  return reached;
}

static bool has_way(const NavGraph *graph, NavPlace from, NavPlace to) {
  int first = graph->faces.items[from.face].island;
  int last = graph->faces.items[to.face].island;
  if (first == last || !graph->links.count) return first == last;
  bool *reached = nav_reachable_islands(graph, first);
  bool found = reached[last];
  free(reached);
  return found;
}

static const LandmarkDistances *landmark_distances_of(Query *query, int corner) {
  NavGraph *graph = query->graph;
  NavSearch *search = query->search;
  if (graph->ground == graph) return &search->landmark_distances[corner];
  int original = graph->corners.items[corner].original;
  if (original != NAV_NONE) return &graph->ground->search->landmark_distances[original];
  if (search->measured_in[corner] != search->version)
    landmarks_measure(graph, corner, &search->landmark_distances[corner]);
  search->measured_in[corner] = search->version;
  return &search->landmark_distances[corner];
}

static float largest_part(Float4 parts) {
  return max_f(max_f(parts[0], parts[1]), max_f(parts[2], parts[3]));
}

/// At most the length of the walk from a corner to the goal, with no link.
static inline float bound_to_goal(Query *query, int corner) {
  const LandmarkDistances *distances = landmark_distances_of(query, corner);
  Float4 bound = f4(0);
  for (int i = 0; i < LANDMARK_GROUPS; i++)
    bound = f4_max(
        bound, f4_max(query->least.to[i] - distances->to[i], distances->to[i] - query->most.to[i]));
  return largest_part(bound);
}

static float bound_between(Query *query, int from, int to) {
  const NavGraph *graph = query->graph;
  if (island_of_corner(graph, from) != island_of_corner(graph, to)) return INFINITY;
  const LandmarkDistances *a = landmark_distances_of(query, from);
  const LandmarkDistances *b = landmark_distances_of(query, to);
  Float4 bound = f4((float)p2_distance(graph->corners.items[from].at, graph->corners.items[to].at));
  for (int i = 0; i < LANDMARK_GROUPS; i++)
    bound = f4_max(bound, f4_max(a->to[i], b->to[i]) * f4(1 - 1e-6f) - f4_min(a->to[i], b->to[i]));
  return largest_part(bound) * (1 - 1e-6f);
}

static float bound_on_foot(Query *query, int corner) {
  if (island_of_corner(query->graph, corner) != query->goal_island) return INFINITY;
  double straight = p2_distance(query->graph->corners.items[corner].at, query->goal);
  return max_f((float)(straight * (1 - 1e-7)), bound_to_goal(query, corner));
}

/// A way either takes no link, or walks to a first one.
static float bound_with_links(Query *query, int corner) {
  float bound = min_f(bound_on_foot(query, corner), query->by_links);
  for (const Entrance *entrance = query->entrances;
       entrance < query->entrances + query->entrance_count; entrance++)
    if (entrance->rest < bound)
      bound = min_f(bound, entrance->rest + bound_between(query, corner, entrance->corner));
  return bound;
}

static float heuristic_of(Query *query, int corner) {
  double straight = p2_distance(query->graph->corners.items[corner].at, query->goal);
  float heuristic = (float)(min_d(straight, query->shortcut) * (1 - 1e-7));
  if (!query->has_bounds) return heuristic;
  return max_f(heuristic, query->graph->links.count ? bound_with_links(query, corner)
                                                    : bound_to_goal(query, corner));
}

/// Each round allows for one more link in a row.
static void bound_entrances(Query *query) {
  const NavGraph *graph = query->graph;
  bool are_few = graph->links.count <= MAX_BOUNDED_LINKS;
  query->by_links = INFINITY;
  for (int end = graph->first_link_end; end < (int)graph->corners.count; end++) {
    int exit = nav_link_exit(graph, end);
    if (exit == NAV_NONE) continue;
    float rest = ((float)link_cost(graph, end) + bound_on_foot(query, exit)) * (1 - 1e-6f);
    if (are_few) query->entrances[query->entrance_count++] = (Entrance){end, rest};
    else query->by_links = min_f(query->by_links, rest);
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (Entrance *entrance = query->entrances; entrance < query->entrances + query->entrance_count;
         entrance++) {
      float rest = (float)link_cost(graph, entrance->corner) +
                   bound_with_links(query, nav_link_exit(graph, entrance->corner));
      has_changed |= rest < entrance->rest;
      entrance->rest = min_f(entrance->rest, rest);
    }
  }
}

static SearchNode *node_of(NavSearch *search, int corner) {
  SearchNode *node = &search->nodes[corner];
  if (node->search != search->searches)
    *node = (SearchNode){.cost = INFINITY,
                         .heuristic = -1,
                         .goal_distance = -1,
                         .parent = NAV_NONE,
                         .search = search->searches};
  return node;
}

static void offer_goal(Query *query, int last, double cost) {
  if (cost < query->best) {
    query->best = cost;
    query->last = last;
  }
}

static inline void relax(Query *query, int corner, int parent, double cost) {
  ASSERT(corner >= 0 && (size_t)corner < query->graph->corners.count);
  ASSERT(!(cost < 0));
  SearchNode *node = node_of(query->search, corner);
  if (cost >= node->cost) return;
  if (node->heuristic < 0) node->heuristic = heuristic_of(query, corner);
  node->cost = cost;
  node->parent = parent;
  if (node->goal_distance >= 0) offer_goal(query, corner, cost + node->goal_distance);
  if (cost + node->heuristic >= query->best) return;
  heap_push(&query->search->open_list, cost + node->heuristic, corner);
  // On a large map the time goes in waiting for memory.
  __builtin_prefetch(&query->search->edges.items[query->search->lists[corner].first[1]]);
}

/// Marks the corners that a path can end from, and bounds the goal's landmark distances by theirs.
static void look_from_goal(Query *query, int face) {
  NavSearch *search = query->search;
  visibility_from_point(search, face, query->goal);
  query->has_bounds = true;
  query->goal_island = query->graph->faces.items[face].island;
  for (int i = 0; i < LANDMARK_GROUPS; i++) {
    query->least.to[i] = f4(1e30f);
    query->most.to[i] = f4(-1e30f);
  }
  FOR_EACH (corner, &search->sight.seen) {
    const NavCorner *vertex = &query->graph->corners.items[*corner];
    Point way = p2_sub(query->goal, vertex->at);
    double length = p2_length(way);
    if (!corner_is_tangent(vertex, way, length)) continue;
    node_of(search, *corner)->goal_distance = (float)length;
    for (int i = 0; i < LANDMARK_GROUPS; i++) {
      Float4 distance = landmark_distances_of(query, *corner)->to[i];
      Float4 leg = f4((float)length);
      query->least.to[i] = f4_min(query->least.to[i], (distance + leg) * f4(1 - 4e-7f));
      query->most.to[i] = f4_max(query->most.to[i], distance * f4(1 + 4e-7f) - leg);
    }
  }
}

static Point position_of(const Query *query, int corner) {
  return corner == START ? query->start : query->graph->corners.items[corner].at;
}

static double cost_of(const Query *query, int corner) {
  return corner == START ? 0 : query->search->nodes[corner].cost;
}

/// Relaxes what has been seen from a corner or the start.
static void relax_seen(Query *query, int root) {
  Sight *sight = &query->search->sight;
  double cost = cost_of(query, root);
  if (sight->sees_goal) offer_goal(query, root, cost + p2_distance(sight->eye, query->goal));
  FOR_EACH (corner, &sight->seen) {
    const NavCorner *vertex = &query->graph->corners.items[*corner];
    Point way = p2_sub(vertex->at, sight->eye);
    double length = p2_length(way);
    if (corner_is_tangent(vertex, way, length)) relax(query, *corner, root, cost + length);
  }
}

static Point arrival_at(const Query *query, int corner) {
  return p2_sub(position_of(query, corner),
                position_of(query, query->search->nodes[corner].parent));
}

static void relax_edges(Query *query, int corner) {
  NavSearch *search = query->search;
  const NavCorner *vertex = &query->graph->corners.items[corner];
  const VisibilityList *list = &search->lists[corner];
  if (list->version != search->version) visibility_list_edges(query->graph, search, corner);
  Point arriving = p2_unit(arrival_at(query, corner));
  bool either_side = p2_size(arriving) == 0;
  int side = corner_side(vertex, arriving);
  float taut = (float)(p2_dot(arriving, vertex->inward) - NAV_ANGLE_TOLERANCE);
  double cost = search->nodes[corner].cost;
  const VisibilityEdge *edges = search->edges.items;
  uint32_t first = list->first[1];
  uint32_t end = first;
  if (either_side) {
    first = list->first[0];
    end = list->first[2];
  }
  while (side && end < list->first[2] && edges[end].inward_cosine >= taut) end++;
  while (!side && first > list->first[0] && edges[first - 1].inward_cosine >= taut) first--;
  for (const VisibilityEdge *edge = edges + first; edge < edges + end; edge++) {
    __builtin_prefetch(&search->nodes[edge->to]);
    __builtin_prefetch(&search->lists[edge->to]);
    __builtin_prefetch(&search->landmark_distances[edge->to]);
    __builtin_prefetch(&query->graph->corners.items[edge->to]);
  }
  for (const VisibilityEdge *edge = edges + first; edge < edges + end; edge++)
    relax(query, edge->to, corner, cost + edge->length);
}

/// The length of the shortest line from the eye, through a cone's edge, to the goal.
static double least_through(const Query *query, Point eye, Cone cone) {
  const NavEdge *edge = &query->graph->edges.items[cone.edge];
  Point along = p2_sub(edge[1].at, edge->at);
  Point goal = p2_sub(query->goal, eye);
  double depth = p2_cross(along, p2_sub(edge->at, eye));
  double short_by = depth - p2_cross(along, goal);
  if (short_by > 0) goal = p2_along(goal, p2_left(along), 2 * short_by / p2_dot(along, along));
  bool past_right = p2_cross(cone.wedge.right, goal) < 0;
  bool past_left = p2_cross(goal, cone.wedge.left) < 0;
  double least = past_right || past_left ? INFINITY : p2_length(goal);
  for (int side = 0; side < 2; side++) {
    Point ray = side ? cone.wedge.left : cone.wedge.right;
    if (!(side ? past_left : past_right)) continue;
    if (!(depth > 0 && p2_cross(along, ray) > 1e-6 * p2_size(along) * p2_size(ray)))
      return p2_length(goal); // nearly edge on, where the crossing cannot be trusted
    Point crossing = p2_scale(ray, depth / p2_cross(along, ray));
    least = min_d(least, p2_length(crossing) + p2_distance(crossing, goal));
  }
  return least;
}

static void queue_cones(Query *query, int root, double at_least) {
  NavSearch *search = query->search;
  Sight *sight = &search->sight;
  while (sight->cones.count == 1) {
    sight->cones.count = 0;
    sight_advance(sight, sight->cones.items[0]);
  }
  relax_seen(query, root);
  FOR_EACH (cone, &sight->cones) {
    double heuristic = min_d(least_through(query, sight->eye, *cone), query->shortcut);
    double key = max_d(at_least, cost_of(query, root) + heuristic);
    if (key >= query->best) continue;
    heap_push(&search->open_list, key, ~(int)search->cone_nodes.count);
    ARRAY_PUSH(&search->cone_nodes, (ConeNode){*cone, root});
  }
}

static void expand_next(Query *query) {
  NavSearch *search = query->search;
  HeapEntry next = heap_pop(&search->open_list);
  if (next.item < 0) {
    ConeNode node = search->cone_nodes.items[~next.item];
    sight_begin(&search->sight, position_of(query, node.root));
    sight_advance(&search->sight, node.cone);
    queue_cones(query, node.root, next.key);
    return;
  }
  int corner = next.item;
  int exit = nav_link_exit(query->graph, corner);
  const SearchNode *node = &search->nodes[corner];
  if (next.key > node->cost + node->heuristic) return; // it has been reached a shorter way since
  if (exit != NAV_NONE) relax(query, exit, corner, node->cost + link_cost(query->graph, corner));
  if (search->has_visibility_graph) {
    relax_edges(query, corner);
    return;
  }
  sight_from_corner(&search->sight, corner, arrival_at(query, corner));
  queue_cones(query, corner, next.key);
}

static double least_by_shortcut(const NavGraph *graph, Point goal) {
  double least = INFINITY;
  for (int end = graph->first_link_end; end < (int)graph->corners.count; end++) {
    int exit = nav_link_exit(graph, end);
    if (exit == NAV_NONE) continue;
    Point at = graph->corners.items[exit].at;
    if (link_cost(graph, end) < p2_distance(graph->corners.items[end].at, at) - 1e-6)
      least = min_d(least, link_cost(graph, end) + p2_distance(at, goal));
  }
  return least;
}

static void run(Query *query, int first_face, int last_face) {
  NavSearch *search = query->search;
  search->searches++;
  if (search->searches == 0) {
    memset(search->nodes, 0, query->graph->corners.count * sizeof *search->nodes);
    search->searches = 1;
  }
  search->open_list.count = 0;
  search->cone_nodes.count = 0;
  if (search->has_visibility_graph) look_from_goal(query, last_face);
  if (search->has_visibility_graph) bound_entrances(query);
  search->sight.goal = (NavPlace){query->goal, 0, last_face};
  if (search->has_visibility_graph) visibility_from_point(search, first_face, query->start);
  else sight_from_point(&search->sight, first_face, query->start);
  queue_cones(query, START, 0);
  while (search->open_list.count && search->open_list.items[0].key < query->best)
    expand_next(query);
  search->sight.goal.face = NAV_NONE;
}

/// Where one end of a link sees the other, the way between may have been walked.
static bool came_by_link(const Query *query, int corner) {
  ASSERT(query->search->nodes[corner].search == query->search->searches);
  const SearchNode *nodes = query->search->nodes;
  int parent = nodes[corner].parent;
  return parent != START && nav_link_exit(query->graph, parent) == corner &&
         nodes[corner].cost >= nodes[parent].cost + link_cost(query->graph, parent);
}

bool nav_search(NavGraph *graph, NavPlace from, NavPlace to, const Route **route) {
  if (!has_way(graph, from, to)) return false;
  NavSearch *search = nav_search_of(graph);
  Route *corners = &search->route;
  *route = corners;
  corners->count = 0;
  Query query = {.graph = graph,
                 .search = search,
                 .start = nav_face_inside(graph, from.face, from.at),
                 .goal = nav_face_inside(graph, to.face, to.at),
                 .shortcut = least_by_shortcut(graph, to.at),
                 .best = INFINITY};
  if (query.shortcut >= p2_distance(from.at, to.at) &&
      nav_trace(graph, from.face, from.at, (NavTarget){to.at, to.face, NAV_NONE}).arrived)
    return true;
  run(&query, from.face, to.face);
  if (query.best == INFINITY) return false;
  for (int corner = query.last; corner != START; corner = search->nodes[corner].parent)
    ARRAY_PUSH(corners, (RouteStep){corner, came_by_link(&query, corner)});
  for (size_t i = 0, j = corners->count; i + 1 < j; i++, j--) {
    RouteStep first = corners->items[i];
    corners->items[i] = corners->items[j - 1];
    corners->items[j - 1] = first;
  }
  return true;
}
