// A binary AABB tree over numbered boxes. It is quick to build, and a leaf can be replaced by a
// branch.
#pragma once

#include "core/memory.h"
#include "core/vec.h"

enum { BOX_TREE_MAX_DEPTH = 64 };

typedef struct {
  Box bounds;
  int item;  ///< of a leaf; otherwise the complement of its second child
  int first; ///< its first child
} BoxNode;

/// The root is the first node. A tree of no boxes has none.
typedef ARRAY(BoxNode) BoxTree;

void box_tree_build(BoxTree *tree, const Box *boxes, size_t count);

/// Adds a tree of one or more boxes after the nodes that are there, and gives its root. `items` are
/// their numbers; without them they count from 0.
int box_tree_append(BoxTree *tree, const Box *boxes, const int *items, size_t count);

/// A search in progress. Start with `box_walk`.
typedef struct {
  const BoxNode *nodes;
  Box wanted;
  int count, pending[BOX_TREE_MAX_DEPTH + 1];
} BoxWalk;

static inline void box_walk(BoxWalk *walk, const BoxTree *tree, Box wanted) {
  walk->nodes = tree->items;
  walk->wanted = wanted;
  walk->count = tree->count > 0 ? 1 : 0;
  walk->pending[0] = 0;
}

/// The next box that overlaps the wanted one, or -1.
static inline int box_walk_next(BoxWalk *walk) {
  while (walk->count) {
    int index = walk->pending[--walk->count];
    const BoxNode *node = &walk->nodes[index];
    if (!box_overlaps(node->bounds, walk->wanted)) continue;
    if (node->item >= 0) return node->item;
    walk->pending[walk->count++] = ~node->item;
    walk->pending[walk->count++] = node->first;
  }
  return -1;
}

/// A box around a point that is not a float, with `margin` and the rounding to spare.
static inline Box box_near(Vec3d point, double margin) {
  double size = fabs(point.x) + fabs(point.y) + fabs(point.z);
  return box_around(d3_round(point), v3_all((float)(margin + 2.5e-7 * size)));
}
