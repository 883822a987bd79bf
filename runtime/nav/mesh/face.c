// Questions about one face.
#include "nav/mesh/graph.h"

static const NavEdge *first_edge(const NavGraph *graph, int face) {
  return &graph->edges.items[graph->faces.items[face].first];
}

/// Just past its last edge, which is where the copy of its first edge is.
static const NavEdge *end_of_edges(const NavGraph *graph, int face) {
  return first_edge(graph, face) + graph->faces.items[face].count;
}

/// The least, over its edges, of how far left of one a point is, times that edge's length.
static double least_turn(const NavGraph *graph, int face, Point at) {
  double least = INFINITY;
  const NavEdge *end = end_of_edges(graph, face);
  for (const NavEdge *edge = first_edge(graph, face); edge < end; edge++)
    least = min_d(least, p2_turn(at, edge->at, edge[1].at));
  return least;
}

bool nav_face_contains(const NavGraph *graph, int face, Point at) {
  return least_turn(graph, face, at) >= 0;
}

Point nav_face_nearest(const NavGraph *graph, int face, Point at) {
  if (nav_face_contains(graph, face, at)) return at;
  Point nearest = at;
  // Every edge is tried: along a straight run, rounding decides which one the point is outside of.
  double least = INFINITY;
  const NavEdge *end = end_of_edges(graph, face);
  for (const NavEdge *edge = first_edge(graph, face); edge < end; edge++) {
    Point near = p2_on_segment(at, edge->at, edge[1].at);
    Point apart = p2_sub(near, at);
    if (p2_dot(apart, apart) < least) {
      least = p2_dot(apart, apart);
      nearest = near;
    }
  }
  return nearest;
}

double nav_face_area(const NavGraph *graph, int face) {
  double area = 0;
  const NavEdge *first = first_edge(graph, face);
  const NavEdge *end = end_of_edges(graph, face);
  for (const NavEdge *edge = first; edge < end; edge++)
    area += p2_turn(first->at, edge->at, edge[1].at);
  return area / 2;
}

Point nav_face_middle(const NavGraph *graph, int face) {
  Point sum = {0, 0};
  const NavEdge *end = end_of_edges(graph, face);
  for (const NavEdge *edge = first_edge(graph, face); edge < end; edge++)
    sum = p2_add(sum, edge->at);
  return p2_scale(sum, 1.0 / graph->faces.items[face].count);
}

Point nav_face_inside(const NavGraph *graph, int face, Point at) {
  if (least_turn(graph, face, at) > 1e-9) return at;
  Point middle = nav_face_middle(graph, face);
  double fraction = 0x1p-32;
  while (fraction < 1 && least_turn(graph, face, p2_lerp(at, middle, fraction)) <= 1e-9)
    fraction *= 4;
  return p2_lerp(at, middle, fraction);
}

vec3s nav_round(const NavGraph *graph, NavPlace place) {
  vec3s nearest = d3_round(p2_lift(place.at, place.y));
  if (p2_equal(p2(nearest), place.at)) return nearest;
  for (int attempt = 0; attempt < 4; attempt++) { // the four floats around it
    vec3s tried = nearest;
    if (attempt & 1) tried.x = nextafterf(tried.x, tried.x < place.at.x ? INFINITY : -INFINITY);
    if (attempt & 2) tried.z = nextafterf(tried.z, tried.z < place.at.z ? INFINITY : -INFINITY);
    if (nav_face_contains(graph, place.face, p2(tried))) return tried;
  }
  return nearest;
}
