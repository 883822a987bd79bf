// One carve of a revision: the faces that a hole may touch are copied out, cut, and put back.
#include "nav/mesh/revision.h"

enum { MOST_NEARBY_FACES = 256 };

/// A graft may take the tree this deep. The rest of a walk's stack is for loose regions.
enum { MAX_GRAFT_DEPTH = BOX_TREE_MAX_DEPTH - 16, UNSEEN = -2 };

typedef ARRAY(int) Numbers;

typedef struct {
  NavGraph *graph;
  Cutout cutout;
  Numbers old_faces;
  Numbers outer_twins; ///< for each edge as it was copied: its twin, if that was not
  int *places;         ///< for each edge of the draft, its number in the graph
  int *numbers;        ///< and for each face
  int first_edge;      ///< of those that have been put back
} Splice;

static void copy_face(Splice *splice, int face) {
  const NavGraph *graph = splice->graph;
  const NavFace *polygon = &graph->faces.items[face];
  int *place = &graph->revision->cutout_places.items[face];
  if (*place) return;
  Draft *draft = &splice->cutout.draft;
  int first = draft_add_face(draft, polygon->count, (int)splice->old_faces.count);
  *place = first + 1;
  ARRAY_PUSH(&splice->old_faces, face);
  ARRAY_PUSH(&splice->cutout.origins, (Origin){face, polygon->cost});
  for (int i = 0; i < polygon->count; i++) {
    draft->edges.items[first + i].at = graph->edges.items[polygon->first + i].at;
    draft->edges.items[first + i].corner = graph->edges.items[polygon->first + i].corner;
  }
}

static void pair_copies(Splice *splice) {
  const NavGraph *graph = splice->graph;
  int *places = graph->revision->cutout_places.items;
  DraftEdge *copy = splice->cutout.draft.edges.items;
  FOR_EACH (face, &splice->old_faces) {
    const NavFace *polygon = &graph->faces.items[*face];
    for (int i = 0; i < polygon->count; i++, copy++) {
      const NavEdge *edge = &graph->edges.items[polygon->first + i];
      int beyond = edge->twin == NAV_NONE ? 0 : places[edge->neighbour];
      if (beyond) copy->twin = beyond - 1 + edge->twin - graph->faces.items[edge->neighbour].first;
      ARRAY_PUSH(&splice->outer_twins, beyond ? NAV_NONE : edge->twin);
    }
  }
  FOR_EACH (face, &splice->old_faces) places[*face] = 0;
}

/// Cutting an edge cuts its twin, so the faces beside those that may be cut come too.
static void copy_out(Splice *splice, const Hole *hole) {
  const NavGraph *graph = splice->graph;
  while (graph->revision->cutout_places.count < graph->faces.count)
    ARRAY_PUSH(&graph->revision->cutout_places, 0);
  Box box = {d3_round(p2_lift(hole->min, hole->low)), d3_round(p2_lift(hole->max, hole->high))};
  BoxWalk walk;
  box_walk(&walk, &graph->tree, box_grow(box, (float)graph->tolerance));
  for (int face = box_walk_next(&walk); face >= 0; face = box_walk_next(&walk)) {
    const NavFace *polygon = &graph->faces.items[face];
    bool is_of_part =
        hole->part == EVERY_PART || graph->heights.patches.items[polygon->patch].part == hole->part;
    if (polygon->count && is_of_part) copy_face(splice, face);
  }
  splice->cutout.inner_count = (int)splice->old_faces.count;
  for (int inner = 0; inner < splice->cutout.inner_count; inner++) {
    const NavFace *polygon = &graph->faces.items[splice->old_faces.items[inner]];
    for (int edge = polygon->first; edge < polygon->first + polygon->count; edge++)
      if (graph->edges.items[edge].twin != NAV_NONE)
        copy_face(splice, graph->edges.items[edge].neighbour);
  }
  pair_copies(splice);
}

static const Origin *origin_of(const Splice *splice, int face) {
  return &splice->cutout.origins.items[splice->cutout.draft.faces.items[face].patch];
}

/// The first piece of a face takes its number.
static void put_faces_back(Splice *splice) {
  NavGraph *graph = splice->graph;
  const Draft *draft = &splice->cutout.draft;
  FOR_EACH (face, &splice->old_faces) revise_face(graph, *face)->count = 0;
  for (int face = 0; face < (int)draft->faces.count; face++) {
    splice->numbers[face] = NAV_NONE;
    if (draft->faces.items[face].edge == NAV_NONE) continue;
    const Origin *origin = origin_of(splice, face);
    NavFace piece = graph->faces.items[origin->face];
    int number = piece.count ? (int)graph->faces.count : origin->face;
    NavFace packed = nav_graph_pack_face(graph, draft, face, number, splice->places);
    piece.first = packed.first;
    piece.count = packed.count;
    piece.cost = origin->cost;
    if (number == origin->face) graph->faces.items[number] = piece;
    else ARRAY_PUSH(&graph->faces, piece);
    splice->numbers[face] = number;
  }
}

static void pair_edges(Splice *splice) {
  NavGraph *graph = splice->graph;
  const Draft *draft = &splice->cutout.draft;
  for (int copy = 0; copy < (int)draft->edges.count; copy++) {
    const DraftEdge *half_edge = &draft->edges.items[copy];
    if (half_edge->face == NAV_NONE) continue;
    NavEdge *edge = &graph->edges.items[splice->places[copy]];
    int outer =
        (size_t)copy < splice->outer_twins.count ? splice->outer_twins.items[copy] : NAV_NONE;
    edge->twin = half_edge->twin == NAV_NONE ? outer : splice->places[half_edge->twin];
    if (edge->twin != NAV_NONE) edge->neighbour = graph->edges.items[edge->twin].face;
    if (outer != NAV_NONE) revise_edge(graph, outer)->twin = splice->places[copy];
    edge->corner = UNSEEN;
  }
}

static void set_corner(Splice *splice, int edge, int corner) {
  NavGraph *graph = splice->graph;
  const NavFace *face = &graph->faces.items[graph->edges.items[edge].face];
  int same[] = {edge, edge == face->first ? face->first + face->count : edge};
  for (int i = 0; i < 2; i++)
    (edge < splice->first_edge ? revise_edge(graph, same[i]) : &graph->edges.items[same[i]])
        ->corner = corner;
}

/// The wall that starts at the same vertex, if there is one.
static int wall_at(const NavGraph *graph, int first) {
  int edge = first;
  while (graph->edges.items[edge].twin != NAV_NONE) {
    edge = nav_next_edge(graph, graph->edges.items[edge].twin);
    if (edge == first) return NAV_NONE;
  }
  return edge;
}

/// Each vertex that has been put back gets a new corner, or none.
static void find_corners(Splice *splice) {
  NavGraph *graph = splice->graph;
  const Draft *draft = &splice->cutout.draft;
  for (int copy = 0; copy < (int)draft->edges.count; copy++) {
    int start = splice->places[copy];
    if (draft->edges.items[copy].face == NAV_NONE || graph->edges.items[start].corner != UNSEEN)
      continue;
    int wall = wall_at(graph, start);
    int old = draft->edges.items[copy].corner;
    NavCorner corner;
    bool is_corner = wall != NAV_NONE && nav_describe_corner(graph, wall, &corner);
    if (is_corner && old != NAV_NONE) corner.original = graph->corners.items[old].original;
    if (is_corner) ARRAY_PUSH(&graph->corners, corner);
    set_corner(splice, start, NAV_NONE);
    for (int edge = wall; edge != NAV_NONE; edge = nav_fan_next(graph, edge))
      set_corner(splice, edge, is_corner ? (int)graph->corners.count - 1 : NAV_NONE);
  }
}

/// The pieces of a face lie inside it, so a branch of them can take the place of its leaf.
static void graft_pieces(Splice *splice) {
  NavGraph *graph = splice->graph;
  int *next =
      memory_new(splice->cutout.draft.faces.count, sizeof *next); // chains, as numbers plus one
  int *firsts = graph->revision->cutout_places.items;
  for (int face = (int)splice->cutout.draft.faces.count - 1; face >= 0; face--) {
    if (splice->numbers[face] == NAV_NONE) continue;
    next[face] = firsts[origin_of(splice, face)->face];
    firsts[origin_of(splice, face)->face] = face + 1;
  }
  ARRAY(Box) boxes = {0};
  Numbers pieces = {0};
  bool is_too_deep = false;
  for (int inner = 0; inner < splice->cutout.inner_count; inner++) {
    NavFace old = graph->faces.items[splice->old_faces.items[inner]];
    boxes.count = 0;
    pieces.count = 0;
    for (int link = firsts[splice->old_faces.items[inner]]; link; link = next[link - 1]) {
      ARRAY_PUSH(&pieces, splice->numbers[link - 1]);
      ARRAY_PUSH(&boxes, nav_face_box(graph, splice->numbers[link - 1]));
    }
    if (!pieces.count) {
      revise_node(graph, old.leaf)->bounds = box_empty();
      continue;
    }
    int root = box_tree_append(&graph->tree, boxes.items, pieces.items, pieces.count);
    *revise_node(graph, old.leaf) = graph->tree.items[root];
    is_too_deep |= nav_graph_note_leaves(graph, old.leaf, old.depth) > MAX_GRAFT_DEPTH;
  }
  FOR_EACH (face, &splice->old_faces) firsts[*face] = 0;
  if (is_too_deep) revise_whole_tree(graph);
  ARRAY_FREE(&boxes);
  ARRAY_FREE(&pieces);
  free(next);
}

/// If what is left of the cutout is in one piece, every walk through it can still be made.
static bool is_in_one_piece(const Draft *draft) {
  bool *seen = memory_new(draft->faces.count, sizeof *seen);
  Numbers pending = {0};
  int pieces = 0;
  for (int seed = 0; seed < (int)draft->faces.count; seed++) {
    if (seen[seed] || draft->faces.items[seed].edge == NAV_NONE) continue;
    pieces++;
    seen[seed] = true;
    ARRAY_PUSH(&pending, seed);
    while (pending.count) {
      int face = pending.items[--pending.count];
      FOR_EACH_DRAFT_EDGE (edge, draft, face) {
        int twin = draft->edges.items[edge].twin;
        if (twin == NAV_NONE || seen[draft->edges.items[twin].face]) continue;
        seen[draft->edges.items[twin].face] = true;
        ARRAY_PUSH(&pending, draft->edges.items[twin].face);
      }
    }
  }
  ARRAY_FREE(&pending);
  free(seen);
  return pieces <= 1;
}

static bool is_listed(const int *faces, int count, int face) {
  for (int i = count - 1; i >= 0; i--)
    if (faces[i] == face) return true;
  return false;
}

static bool is_piece(const Splice *splice, int face) {
  return is_listed(splice->numbers, (int)splice->cutout.draft.faces.count, face);
}

/// The same if its pieces meet a little way outside it, as they do round most obstacles.
static bool is_joined_nearby(const Splice *splice) {
  const NavGraph *graph = splice->graph;
  int reached[MOST_NEARBY_FACES];
  int missing = 0;
  for (size_t i = 0; i < splice->cutout.draft.faces.count; i++) {
    if (splice->numbers[i] == NAV_NONE) continue;
    reached[0] = splice->numbers[i];
    missing++;
  }
  if (!missing) return false;
  missing--;
  for (int next = 0, count = 1; next < count && missing; next++) {
    const NavFace *face = &graph->faces.items[reached[next]];
    for (int edge = face->first; edge < face->first + face->count; edge++) {
      int beyond = graph->edges.items[edge].neighbour;
      if (beyond == NAV_NONE || is_listed(reached, count, beyond)) continue;
      if (count == MOST_NEARBY_FACES) return false;
      reached[count++] = beyond;
      missing -= is_piece(splice, beyond);
    }
  }
  return !missing;
}

void nav_revision_carve(NavGraph *graph, const Holes *holes) {
  const Hole *hole = holes->holes.items;
  Splice splice = {.graph = graph, .first_edge = (int)graph->edges.count};
  copy_out(&splice, hole);
  if (!splice.old_faces.count) return;
  nav_carve(&splice.cutout, graph, holes);
  splice.places = memory_new(splice.cutout.draft.edges.count, sizeof(int));
  splice.numbers = memory_new(splice.cutout.draft.faces.count, sizeof(int));
  put_faces_back(&splice);
  pair_edges(&splice);
  find_corners(&splice);
  graft_pieces(&splice);
  if (splice.cutout.has_lost_faces && !is_in_one_piece(&splice.cutout.draft) &&
      !is_joined_nearby(&splice))
    graph->revision->needs_islands = true;
  if (hole->cost > 0) graph->least_cost = min_f(graph->least_cost, hole->cost);
  graph->has_costs |= hole->cost > 0 && hole->cost != 1;
  free(splice.places);
  free(splice.numbers);
  draft_free(&splice.cutout.draft);
  ARRAY_FREE(&splice.cutout.origins);
  ARRAY_FREE(&splice.old_faces);
  ARRAY_FREE(&splice.outer_twins);
}
