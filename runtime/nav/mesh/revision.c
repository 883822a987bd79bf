#include "nav/mesh/revision.h"

#include "nav/search/search.h"

#include <string.h>

#define APPEND_ALL(to, from)                                                                       \
  do {                                                                                             \
    ARRAY_RESERVE(to, (to)->count + (from)->count + 1);                                            \
    if ((from)->count)                                                                             \
      memcpy((to)->items + (to)->count, (from)->items, (from)->count * sizeof *(from)->items);     \
    (to)->count += (from)->count;                                                                  \
  } while (0)

NavGraph *nav_revision_open(NavGraph *ground) {
  NavGraph *graph = memory_new(1, sizeof *graph);
  *graph = (NavGraph){.ground = ground,
                      .heights = ground->heights,
                      .tolerance = ground->tolerance,
                      .island_count = ground->island_count,
                      .least_cost = 1,
                      .revision = memory_new(1, sizeof(NavRevision))};
  APPEND_ALL(&graph->edges, &ground->edges);
  APPEND_ALL(&graph->faces, &ground->faces);
  APPEND_ALL(&graph->corners, &ground->corners);
  APPEND_ALL(&graph->tree, &ground->tree);
  return graph;
}

void nav_revision_free(NavGraph *graph) {
  NavRevision *revision = graph->revision;
  if (revision->owns_heights) heights_free(&graph->heights);
  ARRAY_FREE(&revision->marks);
  ARRAY_FREE(&revision->old_faces);
  ARRAY_FREE(&revision->old_edges);
  ARRAY_FREE(&revision->old_nodes);
  ARRAY_FREE(&revision->cutout_places);
  free(revision);
}

NavFace *revise_face(NavGraph *graph, int face) {
  ARRAY_PUSH(&graph->revision->old_faces, (OldFace){face, graph->faces.items[face]});
  return &graph->faces.items[face];
}

NavEdge *revise_edge(NavGraph *graph, int edge) {
  ARRAY_PUSH(&graph->revision->old_edges, (OldEdge){edge, graph->edges.items[edge]});
  return &graph->edges.items[edge];
}

BoxNode *revise_node(NavGraph *graph, int node) {
  ARRAY_PUSH(&graph->revision->old_nodes, (OldNode){node, graph->tree.items[node]});
  return &graph->tree.items[node];
}

void revise_whole_tree(NavGraph *graph) {
  ARRAY(Box) boxes = {0};
  ARRAY(int) faces = {0};
  for (int face = 0; face < (int)graph->faces.count; face++) {
    if (!revise_face(graph, face)->count) continue;
    ARRAY_PUSH(&boxes, nav_face_box(graph, face));
    ARRAY_PUSH(&faces, face);
  }
  int root = box_tree_append(&graph->tree, boxes.items, faces.items, faces.count);
  *revise_node(graph, 0) = graph->tree.items[root];
  nav_graph_note_leaves(graph, 0, 0);
  ARRAY_FREE(&boxes);
  ARRAY_FREE(&faces);
}

void nav_revision_begin(NavGraph *graph, Hash edit) {
  NavRevision *revision = graph->revision;
  ARRAY_PUSH(
      &revision->marks,
      (NavMark){.edit = edit,
                .faces = graph->faces.count,
                .edges = graph->edges.count,
                .corners = graph->corners.count,
                .links = graph->links.count,
                .nodes = graph->tree.count,
                .patches = graph->heights.patches.count,
                .triangles = graph->heights.triangles.count,
                .old_faces = revision->old_faces.count,
                .old_edges = revision->old_edges.count,
                .old_nodes = revision->old_nodes.count,
                .island_count = graph->island_count,
                .island_numbering = revision->needs_islands ? -1 : revision->island_numbering,
                .has_costs = graph->has_costs,
                .is_level = graph->heights.level,
                .least_cost = graph->least_cost,
                .tolerance = graph->tolerance});
}

static void restore_faces(NavGraph *graph, const NavMark *mark) {
  NavRevision *revision = graph->revision;
  bool only_links = mark->edges == graph->edges.count && mark->nodes == graph->tree.count &&
                    mark->old_nodes == revision->old_nodes.count;
  while (revision->old_faces.count > mark->old_faces) {
    OldFace old = revision->old_faces.items[--revision->old_faces.count];
    if (only_links) old.face.island = graph->faces.items[old.number].island;
    graph->faces.items[old.number] = old.face;
  }
  graph->faces.count = mark->faces;
  if (only_links) return;
  revision->needs_islands |= mark->island_numbering != revision->island_numbering;
  graph->island_count = mark->island_count;
}

static void number_islands(NavGraph *graph) {
  NavRevision *revision = graph->revision;
  if (!revision->needs_islands) return;
  nav_graph_find_islands(graph);
  revision->island_numbering++;
  revision->needs_islands = false;
}

void nav_revision_undo(NavGraph *graph, size_t count) {
  NavRevision *revision = graph->revision;
  if (count >= revision->marks.count) return;
  const NavMark *mark = &revision->marks.items[count];
  restore_faces(graph, mark);
  while (revision->old_edges.count > mark->old_edges) {
    OldEdge old = revision->old_edges.items[--revision->old_edges.count];
    graph->edges.items[old.number] = old.edge;
  }
  while (revision->old_nodes.count > mark->old_nodes) {
    OldNode old = revision->old_nodes.items[--revision->old_nodes.count];
    graph->tree.items[old.number] = old.node;
  }
  graph->edges.count = mark->edges;
  graph->corners.count = mark->corners;
  graph->links.count = mark->links;
  graph->tree.count = mark->nodes;
  graph->heights.patches.count = mark->patches;
  graph->heights.triangles.count = mark->triangles;
  graph->heights.level = mark->is_level;
  graph->has_costs = mark->has_costs;
  graph->least_cost = mark->least_cost;
  graph->tolerance = mark->tolerance;
  revision->marks.count = count;
  number_islands(graph); // now, or taking back the next edit would need it again
}

static int shifted(int number, size_t by) {
  return number == NAV_NONE ? NAV_NONE : number + (int)by;
}

static void attach_heights(NavGraph *graph, const Heights *loose, const NavMark *mark,
                           uint32_t part) {
  Heights *heights = &graph->heights;
  if (!graph->revision->owns_heights) {
    *heights = (Heights){.level = heights->level};
    APPEND_ALL(&heights->triangles, &graph->ground->heights.triangles);
    APPEND_ALL(&heights->patches, &graph->ground->heights.patches);
    graph->revision->owns_heights = true;
  }
  heights->level &= loose->level && loose->patches.items->low == heights->patches.items->low;
  FOR_EACH (own, &loose->triangles) {
    HeightTriangle triangle = *own;
    for (int i = 0; i < 3; i++)
      triangle.neighbours[i] = shifted(triangle.neighbours[i], mark->triangles);
    ARRAY_PUSH(&heights->triangles, triangle);
  }
  FOR_EACH (own, &loose->patches) {
    Patch patch = *own;
    patch.first += (int)mark->triangles;
    patch.part = part;
    ARRAY_PUSH(&heights->patches, patch);
  }
}

/// The old root and the new faces' become the children of the first node. The old faces lie one
/// deeper than they know, which MAX_LOOSE_PARTS leaves room for.
static void attach_tree(NavGraph *graph, const NavGraph *loose, const NavMark *mark) {
  FOR_EACH (own, &loose->tree) {
    BoxNode node = *own;
    node.item = node.item >= 0 ? node.item + (int)mark->faces : ~(~node.item + (int)mark->nodes);
    node.first += (int)mark->nodes;
    ARRAY_PUSH(&graph->tree, node);
  }
  BoxNode root = graph->tree.items[0];
  ARRAY_PUSH(&graph->tree, root);
  int moved = (int)graph->tree.count - 1;
  if (root.item >= 0) revise_face(graph, root.item)->leaf = moved;
  *revise_node(graph, 0) =
      (BoxNode){box_union(root.bounds, loose->tree.items->bounds), ~(int)mark->nodes, moved};
  nav_graph_note_leaves(graph, (int)mark->nodes, 1);
}

void nav_revision_attach(NavGraph *graph, const NavGraph *loose, uint32_t part) {
  const NavMark *mark = &graph->revision->marks.items[graph->revision->marks.count - 1];
  attach_heights(graph, &loose->heights, mark, part);
  FOR_EACH (edge, &loose->edges)
    ARRAY_PUSH(&graph->edges,
               (NavEdge){edge->at, shifted(edge->twin, mark->edges),
                         shifted(edge->neighbour, mark->faces), shifted(edge->face, mark->faces),
                         shifted(edge->corner, mark->corners)});
  FOR_EACH (own, &loose->faces) {
    NavFace face = *own;
    face.first += (int)mark->edges;
    face.patch += (int)mark->patches;
    face.island += graph->island_count;
    ARRAY_PUSH(&graph->faces, face);
  }
  FOR_EACH (own, &loose->corners) {
    NavCorner corner = *own;
    corner.face += (int)mark->faces;
    corner.wall += (int)mark->edges;
    corner.original = NAV_NONE;
    ARRAY_PUSH(&graph->corners, corner);
  }
  graph->island_count += loose->island_count;
  graph->tolerance = max_d(graph->tolerance, loose->tolerance);
  attach_tree(graph, loose, mark);
}

static void add_link_end(NavGraph *graph, NavPlace place) {
  NavFace *face = revise_face(graph, place.face);
  ARRAY_PUSH(&graph->corners, (NavCorner){.at = nav_face_inside(graph, place.face, place.at),
                                          .inward = {0, 0},
                                          .tangent_limit = 1,
                                          .face = place.face,
                                          .wall = NAV_NONE,
                                          .original = NAV_NONE,
                                          .next_link_end = face->first_link_end});
  face->first_link_end = (int)graph->corners.count - 1;
}

void nav_revision_link(NavGraph *graph, NavPlace from, NavPlace to, NavLink link) {
  ASSERT(from.face != NAV_NONE && to.face != NAV_NONE);
  add_link_end(graph, from);
  add_link_end(graph, to);
  ARRAY_PUSH(&graph->links, link);
}

void nav_revision_finish(NavGraph *graph) {
  NavRevision *revision = graph->revision;
  graph->first_link_end = (int)(graph->corners.count - 2 * graph->links.count);
  number_islands(graph);
  if (revision->traced_count <= graph->faces.count) {
    revision->traced_count = graph->faces.capacity + 1;
    free(graph->traced);
    graph->traced = memory_new(revision->traced_count, sizeof *graph->traced);
  }
  nav_search_forget(graph);
}
