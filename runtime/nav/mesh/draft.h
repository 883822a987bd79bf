// A half-edge mesh of convex faces, which can be cut and merged. A `NavGraph` is packed from one.
#pragma once

#include "core/memory.h"
#include "nav/point.h"

enum { NAV_NONE = -1 };

typedef struct {
  Point at; ///< where it starts
  int next, previous;
  int twin;   ///< the same edge of the face beyond; none for a wall
  int face;   ///< none once it has been removed
  int corner; ///< the corner of the uncarved graph that `at` is, if any
} DraftEdge;

typedef struct {
  int edge; ///< none once it has been removed
  int patch;
} DraftFace;

typedef struct {
  ARRAY(DraftEdge) edges;
  ARRAY(DraftFace) faces;
} Draft;

/// Runs its body for each edge of a face, which must not change meanwhile.
#define FOR_EACH_DRAFT_EDGE(name, draft, face)                                                     \
  for (int name##_first = (draft)->faces.items[face].edge, name = name##_first; /* NOLINT */       \
       (name) != NAV_NONE;                                                                         \
       (name) = (draft)->edges.items[name].next == name##_first ? NAV_NONE                         \
                                                                : (draft)->edges.items[name].next)

static inline Point draft_end(const Draft *draft, int edge) {
  return draft->edges.items[draft->edges.items[edge].next].at;
}

/// Adds a face whose edges are the next `count` in the draft, as walls. Gives the first of them.
int draft_add_face(Draft *draft, int count, int patch);

void draft_remove_face(Draft *draft, int face);

/// Adds a vertex to an edge and to its twin. Gives the edge that starts there.
int draft_split_edge(Draft *draft, int edge, Point at);

/// Cuts a face between the starts of two of its edges. The new face, which is given, has `first`.
int draft_split_face(Draft *draft, int first, int second);

/// Says whether two faces may become one, and prepares `kept` if so.
typedef bool (*MergeRule)(void *context, int kept, int dropped);

/// Removes an edge if the faces on its sides make one convex face and the rule agrees.
bool draft_merge(Draft *draft, int edge, MergeRule rule, void *context);

void draft_free(Draft *draft);
