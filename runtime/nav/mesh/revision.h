// A copy of a ground with a stack of edits on it: carves, costs, loose regions and links. An edit
// costs what it touches, and so does taking the last one back. The graph is then exactly as it was,
// so its numbering depends only on the edits that it has, and never on those that it has had.
#pragma once

#include "nav/mesh/carve.h"

/// How the graph was before an edit.
typedef struct {
  Hash edit;
  size_t faces, edges, corners, links, nodes, patches, triangles;
  size_t old_faces, old_edges, old_nodes;
  int island_count, island_numbering;
  bool has_costs, is_level;
  float least_cost;
  double tolerance;
} NavMark;

typedef struct {
  int number;
  NavFace face;
} OldFace;

typedef struct {
  int number;
  NavEdge edge;
} OldEdge;

typedef struct {
  int number;
  BoxNode node;
} OldNode;

struct NavRevision {
  ARRAY(NavMark) marks;
  ARRAY(OldFace) old_faces;
  ARRAY(OldEdge) old_edges;
  ARRAY(OldNode) old_nodes;
  bool owns_heights;    ///< otherwise they are the ground's
  bool needs_islands;   ///< one may have been cut in two
  int island_numbering; ///< counts the times that they have been found afresh
  size_t traced_count;
  ARRAY(int) cutout_places; ///< for each face, its first edge in the cutout plus one; or 0
};

/// The ground must outlive the result.
NavGraph *nav_revision_open(NavGraph *ground);
void nav_revision_free(NavGraph *graph);

/// Takes back all but the first `count` edits.
void nav_revision_undo(NavGraph *graph, size_t count);

/// Call before each of the next three, with a hash of what it is to do. Links come last.
void nav_revision_begin(NavGraph *graph, Hash edit);

/// Adds a graph that touches nothing here. Its faces get this `part`.
void nav_revision_attach(NavGraph *graph, const NavGraph *loose, uint32_t part);
void nav_revision_link(NavGraph *graph, NavPlace from, NavPlace to, NavLink link);

/// In splice.c. `holes` has just one.
void nav_revision_carve(NavGraph *graph, const Holes *holes);

/// Call after the last edit, before any search.
void nav_revision_finish(NavGraph *graph);

// For splice.c. Each keeps the old value, and gives the one to change.
NavFace *revise_face(NavGraph *graph, int face);
NavEdge *revise_edge(NavGraph *graph, int edge);
BoxNode *revise_node(NavGraph *graph, int node);

/// For when a branch has grown too deep.
void revise_whole_tree(NavGraph *graph);
