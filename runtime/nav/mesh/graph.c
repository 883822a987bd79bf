#include "nav/mesh/graph.h"

#include "core/assert.h"
#include "nav/mesh/join.h"
#include "nav/mesh/revision.h"
#include "nav/search/search.h"

/// Around a corner sharper than this cosine (10 degrees), left and right are too hard to tell.
#define SHARPEST 0.985

NavFace nav_graph_pack_face(NavGraph *graph, const Draft *draft, int face, int number,
                            int *places) {
  int first = (int)graph->edges.count;
  FOR_EACH_DRAFT_EDGE (edge, draft, face) {
    const DraftEdge *half_edge = &draft->edges.items[edge];
    ASSERT(half_edge->face == face);
    ASSERT(draft->edges.items[half_edge->next].previous == edge);
    ASSERT(half_edge->twin == NAV_NONE || draft->edges.items[half_edge->twin].twin == edge);
    places[edge] = (int)graph->edges.count;
    ARRAY_PUSH(&graph->edges, (NavEdge){.at = half_edge->at,
                                        .twin = half_edge->twin,
                                        .neighbour = NAV_NONE,
                                        .face = number,
                                        .corner = half_edge->corner});
  }
  NavEdge repeated = graph->edges.items[first];
  ARRAY_PUSH(&graph->edges, repeated);
  return (NavFace){.first = first,
                   .count = (int)graph->edges.count - 1 - first,
                   .patch = draft->faces.items[face].patch,
                   .island = NAV_NONE,
                   .first_link_end = NAV_NONE,
                   .cost = 1};
}

static void pack(NavGraph *graph, const Draft *draft) {
  int *places = memory_new(draft->edges.count + 1, sizeof *places);
  for (int face = 0; face < (int)draft->faces.count; face++) {
    if (draft->faces.items[face].edge == NAV_NONE) continue;
    NavFace packed = nav_graph_pack_face(graph, draft, face, (int)graph->faces.count, places);
    ARRAY_PUSH(&graph->faces, packed);
  }
  FOR_EACH (edge, &graph->edges) {
    if (edge->twin == NAV_NONE) continue;
    edge->twin = places[edge->twin];
    edge->neighbour = graph->edges.items[edge->twin].face;
  }
  free(places);
}

int nav_wall_before(const NavGraph *graph, int wall) {
  ASSERT(graph->edges.items[wall].twin == NAV_NONE);
  for (int edge = wall; edge != NAV_NONE; edge = nav_fan_next(graph, edge)) wall = edge;
  return nav_previous_edge(graph, wall);
}

int nav_wall_after(const NavGraph *graph, int wall) {
  ASSERT(graph->edges.items[wall].twin == NAV_NONE);
  const NavEdge *edges = graph->edges.items;
  int edge = nav_next_edge(graph, wall);
  while (edges[edge].twin != NAV_NONE) edge = nav_next_edge(graph, edges[edge].twin);
  return edge;
}

bool nav_describe_corner(const NavGraph *graph, int wall, NavCorner *corner) {
  const NavEdge *edges = graph->edges.items;
  Point at = edges[wall].at;
  Point first = p2_sub(edges[wall + 1].at, at);
  Point last = first;
  bool is_reflex = false;
  bool wraps = false; // a ramp over a floor can go on past a whole turn
  for (int edge = wall; edge != NAV_NONE; edge = nav_fan_next(graph, edge)) {
    Point before = last;
    last = p2_sub(edges[nav_previous_edge(graph, edge)].at, at);
    bool behind = p2_cross(first, last) < 0;
    bool opposite = p2_cross(first, last) == 0 && p2_dot(first, last) > 0 &&
                    p2_dot(first, before) < 0; // two straight angles make a slit
    wraps |= (is_reflex && !behind) || opposite;
    is_reflex |= behind || opposite;
  }
  if (!is_reflex) return false;
  *corner = (NavCorner){.at = at,
                        .inward = {0, 0},
                        .tangent_limit = 1,
                        .face = edges[wall].face,
                        .wall = wall,
                        .original = NAV_NONE,
                        .next_link_end = NAV_NONE};
  first = p2_unit(first);
  last = p2_unit(last);
  if (wraps || p2_dot(first, last) > SHARPEST) return true;
  // The sum fails when the corner is nearly straight, and the difference when it is sharp.
  corner->inward = p2_unit(p2_add(p2_add(first, last), p2_left(p2_sub(last, first))));
  corner->tangent_limit = p2_dot(first, corner->inward);
  return true;
}

static void find_corners(NavGraph *graph) {
  NavEdge *edges = graph->edges.items;
  FOR_EACH (face, &graph->faces) {
    for (int wall = face->first; wall < face->first + face->count; wall++) {
      NavCorner corner;
      if (edges[wall].twin != NAV_NONE || !nav_describe_corner(graph, wall, &corner)) continue;
      corner.original = (int)graph->corners.count;
      ARRAY_PUSH(&graph->corners, corner);
    }
  }
  FOR_EACH (edge, &graph->edges) edge->corner = NAV_NONE;
  graph->first_link_end = (int)graph->corners.count;
  for (int corner = 0; corner < graph->first_link_end; corner++)
    for (int edge = graph->corners.items[corner].wall; edge != NAV_NONE;
         edge = nav_fan_next(graph, edge))
      edges[edge].corner = corner;
  FOR_EACH (face, &graph->faces) edges[face->first + face->count] = edges[face->first];
}

void nav_graph_find_islands(NavGraph *graph) {
  NavFace *faces = graph->faces.items;
  graph->island_count = 0;
  FOR_EACH (face, &graph->faces) face->island = face->count ? NAV_NONE : 0;
  int *pending = memory_new(graph->faces.count + 1, sizeof *pending);
  for (int seed = 0; seed < (int)graph->faces.count; seed++) {
    if (faces[seed].island != NAV_NONE) continue;
    faces[seed].island = graph->island_count++;
    pending[0] = seed;
    for (int count = 1; count;) {
      const NavFace *face = &faces[pending[--count]];
      for (int edge = face->first; edge < face->first + face->count; edge++) {
        int beyond = graph->edges.items[edge].neighbour;
        if (beyond == NAV_NONE || faces[beyond].island != NAV_NONE) continue;
        faces[beyond].island = face->island;
        pending[count++] = beyond;
      }
    }
  }
  free(pending);
}

static float rounding_of(Box box) {
  return 1.2e-7f * v3_largest(v3_max(v3_abs(box.min), v3_abs(box.max)));
}

Box nav_face_box(const NavGraph *graph, int face) {
  const NavFace *polygon = &graph->faces.items[face];
  const Patch *patch = &graph->heights.patches.items[polygon->patch];
  Box box = box_empty();
  for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++)
    box = box_include(box, d3_round(p2_lift(graph->edges.items[edge].at, 0)));
  box.min.y = patch->low;
  box.max.y = patch->high;
  return box_grow(box, rounding_of(box));
}

int nav_graph_note_leaves(NavGraph *graph, int node, int depth) {
  const BoxNode *branch = &graph->tree.items[node];
  if (branch->item >= 0) {
    graph->faces.items[branch->item].leaf = node;
    graph->faces.items[branch->item].depth = depth;
    return depth;
  }
  int first = nav_graph_note_leaves(graph, branch->first, depth + 1);
  int second = nav_graph_note_leaves(graph, ~branch->item, depth + 1);
  return first > second ? first : second;
}

static void build_tree(NavGraph *graph) {
  if (!graph->faces.count) return;
  ARRAY(Box) boxes = {0};
  for (int face = 0; face < (int)graph->faces.count; face++)
    ARRAY_PUSH(&boxes, nav_face_box(graph, face));
  box_tree_build(&graph->tree, boxes.items, boxes.count);
  nav_graph_note_leaves(graph, 0, 0);
  graph->tolerance = 1e-5 + 2 * rounding_of(graph->tree.items->bounds);
  ARRAY_FREE(&boxes);
}

NavGraph *nav_graph_build(const NavSource *source) {
  NavGraph *graph = memory_new(1, sizeof *graph);
  graph->ground = graph;
  graph->least_cost = 1;
  Draft draft = {0};
  nav_join(&draft, source, &graph->problems);
  heights_merge_faces(&graph->heights, &draft, source);
  pack(graph, &draft);
  find_corners(graph);
  nav_graph_find_islands(graph);
  build_tree(graph);
  graph->traced = memory_new(graph->faces.count + 1, sizeof *graph->traced);
  draft_free(&draft);
  return graph;
}

#define BYTES_OF(array) ((array).capacity * sizeof *(array).items)

size_t nav_graph_bytes(const NavGraph *graph) {
  size_t heights = BYTES_OF(graph->heights.triangles) + BYTES_OF(graph->heights.patches);
  return BYTES_OF(graph->edges) + BYTES_OF(graph->faces) + BYTES_OF(graph->corners) +
         BYTES_OF(graph->tree) + (graph->ground == graph ? heights : 0) + nav_search_bytes(graph);
}

void nav_graph_destroy(NavGraph *graph) {
  if (graph->ground == graph) heights_free(&graph->heights);
  if (graph->revision) nav_revision_free(graph);
  nav_search_destroy(graph->search);
  ARRAY_FREE(&graph->problems);
  ARRAY_FREE(&graph->edges);
  ARRAY_FREE(&graph->faces);
  ARRAY_FREE(&graph->corners);
  ARRAY_FREE(&graph->links);
  ARRAY_FREE(&graph->tree);
  ARRAY_FREE(&graph->steps);
  free(graph->traced);
  free(graph);
}

void nav_graph_view(NavGraphView *view, const NavGraph *graph) {
  NavGraph before = view->graph;
  if (view->traced_capacity <= graph->faces.count) {
    uint32_t *traced = memory_new(graph->faces.capacity + 1, sizeof *traced);
    free(before.traced);
    before.traced = traced;
    view->traced_capacity = graph->faces.capacity + 1;
  }
  view->graph = *graph;
  view->graph.search = NULL;
  view->graph.steps = before.steps;
  view->graph.traced = before.traced;
  view->graph.traces = before.traces;
}

void nav_graph_view_free(NavGraphView *view) {
  ARRAY_FREE(&view->graph.steps);
  free(view->graph.traced);
}
