#include "nav/mesh/draft.h"

#include "core/assert.h"

/// Every query scans whole faces, so merging stops here.
enum { MAX_MERGED_EDGES = 20 };

#define STRAIGHT 1e-12 // radians

int draft_add_face(Draft *draft, int count, int patch) {
  ASSERT(count >= 3);
  int first = (int)draft->edges.count;
  int face = (int)draft->faces.count;
  ARRAY_PUSH(&draft->faces, (DraftFace){first, patch});
  for (int i = 0; i < count; i++)
    ARRAY_PUSH(&draft->edges, (DraftEdge){.next = first + (i + 1 < count ? i + 1 : 0),
                                          .previous = first + (i ? i : count) - 1,
                                          .twin = NAV_NONE,
                                          .face = face,
                                          .corner = NAV_NONE});
  return first;
}

void draft_remove_face(Draft *draft, int face) {
  DraftEdge *edges = draft->edges.items;
  FOR_EACH_DRAFT_EDGE (edge, draft, face) {
    if (edges[edge].twin != NAV_NONE) edges[edges[edge].twin].twin = NAV_NONE;
    edges[edge].face = NAV_NONE;
    edges[edge].twin = NAV_NONE;
  }
  draft->faces.items[face].edge = NAV_NONE;
}

static void chain(DraftEdge *edges, int first, int second) {
  edges[first].next = second;
  edges[second].previous = first;
}

static void pair(DraftEdge *edges, int a, int b) {
  ASSERT(a != b && edges[a].face != NAV_NONE && edges[b].face != NAV_NONE);
  edges[a].twin = b;
  edges[b].twin = a;
}

static int copy_edge(Draft *draft, int edge) {
  DraftEdge copy = draft->edges.items[edge];
  ARRAY_PUSH(&draft->edges, copy);
  return (int)draft->edges.count - 1;
}

static int insert_after(Draft *draft, int edge, Point at) {
  int added = copy_edge(draft, edge);
  DraftEdge *edges = draft->edges.items;
  edges[added].at = at;
  edges[added].corner = NAV_NONE;
  chain(edges, added, edges[edge].next);
  chain(edges, edge, added);
  return added;
}

int draft_split_edge(Draft *draft, int edge, Point at) {
  int twin = draft->edges.items[edge].twin;
  int added = insert_after(draft, edge, at);
  if (twin == NAV_NONE) return added;
  int beyond = insert_after(draft, twin, at);
  pair(draft->edges.items, edge, beyond);
  pair(draft->edges.items, added, twin);
  return added;
}

int draft_split_face(Draft *draft, int first, int second) {
  ASSERT(first != second && draft->edges.items[first].face == draft->edges.items[second].face);
  int there = copy_edge(draft, first);
  int back = copy_edge(draft, second);
  DraftEdge *edges = draft->edges.items;
  int face = edges[first].face;
  int added = (int)draft->faces.count;
  chain(edges, edges[first].previous, there);
  chain(edges, edges[second].previous, back);
  chain(edges, there, second);
  chain(edges, back, first);
  pair(edges, there, back);
  DraftFace half = {first, draft->faces.items[face].patch};
  ARRAY_PUSH(&draft->faces, half);
  draft->faces.items[face].edge = second;
  FOR_EACH_DRAFT_EDGE (edge, draft, added) edges[edge].face = added;
  return added;
}

static int face_beyond(const DraftEdge *edges, int edge) {
  return edges[edge].twin == NAV_NONE ? NAV_NONE : edges[edges[edge].twin].face;
}

/// How a ring would turn from one edge into another: above 1 left, below -1 right.
static double bend(const Draft *draft, int in, int out) {
  Point at = draft->edges.items[out].at;
  Point before = p2_sub(at, draft->edges.items[in].at);
  Point after = p2_sub(draft_end(draft, out), at);
  double turn = p2_cross(before, after) / (STRAIGHT * p2_size(before) * p2_size(after));
  return fabs(turn) <= 1 && p2_dot(before, after) <= 0 ? -2 : turn;
}

static int count_edges(const Draft *draft, int face) {
  int count = 0;
  FOR_EACH_DRAFT_EDGE (edge, draft, face) count++;
  return count;
}

static void unlink_edge(Draft *draft, int edge) {
  DraftEdge *edges = draft->edges.items;
  chain(edges, edges[edge].previous, edges[edge].next);
  draft->faces.items[edges[edge].face].edge = edges[edge].next;
  edges[edge].face = NAV_NONE;
}

/// Drops the vertex at the start of an edge if it is straight and no third face meets there.
static void drop_idle_vertex(Draft *draft, int out) {
  DraftEdge *edges = draft->edges.items;
  if (edges[out].face == NAV_NONE) return;
  int in = edges[out].previous;
  int beyond = face_beyond(edges, out);
  if (face_beyond(edges, in) != beyond || !(fabs(bend(draft, in, out)) <= 1)) return;
  if (count_edges(draft, edges[out].face) == 3) return;
  if (beyond != NAV_NONE) {
    if (count_edges(draft, beyond) == 3) return;
    unlink_edge(draft, edges[in].twin);
    pair(edges, in, edges[out].twin);
  }
  unlink_edge(draft, out);
}

bool draft_merge(Draft *draft, int edge, MergeRule rule, void *context) {
  DraftEdge *edges = draft->edges.items;
  int kept = edges[edge].face;
  int dropped = kept == NAV_NONE ? NAV_NONE : face_beyond(edges, edge);
  if (dropped == NAV_NONE || dropped == kept) return false;
  int first = edge;
  int last = edge; // the run of edges that the two share
  while (edges[first].previous != last &&
         edges[edges[first].previous].twin == edges[edges[first].twin].next)
    first = edges[first].previous;
  while (edges[last].next != first &&
         edges[edges[last].next].twin == edges[edges[last].twin].previous)
    last = edges[last].next;
  if (edges[last].next == first) return false;
  int before = edges[first].previous;
  int across = edges[edges[first].twin].next;
  int back = edges[edges[last].twin].previous;
  int after = edges[last].next;
  double bends[] = {bend(draft, before, across), bend(draft, back, after)};
  if (!(bends[0] >= -1 && bends[1] >= -1)) return false;
  int count = count_edges(draft, kept) + count_edges(draft, dropped);
  for (int shared = first; shared != after; shared = edges[shared].next) count -= 2;
  if (count > MAX_MERGED_EDGES || !rule(context, kept, dropped)) return false;

  FOR_EACH_DRAFT_EDGE (other, draft, dropped) edges[other].face = kept;
  for (int shared = first; shared != after; shared = edges[shared].next) {
    edges[edges[shared].twin].face = NAV_NONE;
    edges[shared].face = NAV_NONE;
  }
  chain(edges, before, across);
  chain(edges, back, after);
  draft->faces.items[dropped].edge = NAV_NONE;
  draft->faces.items[kept].edge = before;
  drop_idle_vertex(draft, across);
  drop_idle_vertex(draft, after);
  return true;
}

void draft_free(Draft *draft) {
  ARRAY_FREE(&draft->edges);
  ARRAY_FREE(&draft->faces);
}
