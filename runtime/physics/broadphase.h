// The broadphase: a dynamic AABB tree, in the arena. Each node knows the layers below it, so a
// search never visits the thousand characters that it cannot collide with.
#pragma once

#include "core/arena.h"
#include "core/vec.h"

#include <stdint.h>

typedef struct BroadNode {
  Box bounds;
  uint64_t layers;
  struct BroadNode *parent, *child[2];
  void *item; ///< NULL except in a leaf
  uint32_t leaves;
} BroadNode;

typedef struct {
  BroadNode *root;
} Broadphase;

BroadNode *broadphase_add(Broadphase *tree, Arena *arena, Box bounds, uint64_t layers, void *item);
void broadphase_remove(Broadphase *tree, Arena *arena, BroadNode *leaf);

/// The first leaf after `after` (or from the start, given NULL) that overlaps the box and shares
/// a layer with the mask; or NULL.
static inline const BroadNode *broadphase_next(const Broadphase *tree, const BroadNode *after,
                                               Box bounds, uint64_t mask) {
  for (const BroadNode *node = after ? after : tree->root; node;) {
    if (node != after && (node->layers & mask) && box_overlaps(node->bounds, bounds)) {
      if (node->item) return node;
      node = node->child[0];
      continue;
    }
    while (node->parent && node == node->parent->child[1]) node = node->parent;
    node = node->parent ? node->parent->child[1] : NULL;
  }
  return NULL;
}

/// Declares `leaf`, each leaf that `broadphase_next` finds. The tree must not change meanwhile.
#define FOR_EACH_BROAD_LEAF(leaf, tree, bounds, mask)                                              \
  for (const BroadNode *leaf = broadphase_next(tree, NULL, bounds, mask); /* NOLINT: a name */     \
       (leaf) != NULL; (leaf) = broadphase_next(tree, leaf, bounds, mask))
