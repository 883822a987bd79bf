#include "physics/broadphase.h"

static BroadNode **link_to(Broadphase *tree, const BroadNode *node) {
  return node->parent ? &node->parent->child[node->parent->child[1] == node] : &tree->root;
}

static void summarize(BroadNode *node) {
  node->bounds = box_union(node->child[0]->bounds, node->child[1]->bounds);
  node->layers = node->child[0]->layers | node->child[1]->layers;
  node->leaves = node->child[0]->leaves + node->child[1]->leaves;
}

/// Swaps a child with one of its nephews where that shrinks a box. Without this, boxes that are
/// added in a row would make a list.
static void rotate(BroadNode *node) {
  float best_saving = 0;
  BroadNode **uncle = NULL;
  BroadNode **nephew = NULL;
  BroadNode *brother = NULL;
  for (int side = 0; side < 2; side++) {
    BroadNode *other = node->child[!side];
    for (int i = 0; !other->item && i < 2; i++) {
      Box swapped = box_union(node->child[side]->bounds, other->child[!i]->bounds);
      float saving = box_area(other->bounds) - box_area(swapped);
      if (saving > best_saving) {
        best_saving = saving;
        uncle = &node->child[side];
        nephew = &other->child[i];
        brother = other;
      }
    }
  }
  if (!brother) return;
  BroadNode *lowered = *uncle;
  BroadNode *raised = *nephew;
  *uncle = raised;
  raised->parent = node;
  *nephew = lowered;
  lowered->parent = brother;
  summarize(brother);
}

static void refit_upwards(BroadNode *node) {
  for (; node; node = node->parent) {
    rotate(node);
    summarize(node);
  }
}

static BroadNode *choose_sibling(BroadNode *node, Box bounds) {
  while (!node->item) {
    float cost[2];
    for (int i = 0; i < 2; i++) {
      const BroadNode *child = node->child[i];
      cost[i] = box_area(box_union(child->bounds, bounds)) - box_area(child->bounds);
    }
    node = node->child[cost[0] == cost[1] ? node->child[1]->leaves < node->child[0]->leaves
                                          : cost[1] < cost[0]];
  }
  return node;
}

BroadNode *broadphase_add(Broadphase *tree, Arena *arena, Box bounds, uint64_t layers, void *item) {
  BroadNode *leaf = arena_alloc(arena, sizeof *leaf);
  *leaf = (BroadNode){.bounds = bounds, .layers = layers, .item = item, .leaves = 1};
  if (!tree->root) return tree->root = leaf;
  BroadNode *sibling = choose_sibling(tree->root, bounds);
  BroadNode *fork = arena_alloc(arena, sizeof *fork);
  *fork = (BroadNode){.parent = sibling->parent, .child = {sibling, leaf}};
  *link_to(tree, sibling) = fork;
  sibling->parent = leaf->parent = fork;
  refit_upwards(fork);
  return leaf;
}

void broadphase_remove(Broadphase *tree, Arena *arena, BroadNode *leaf) {
  BroadNode *fork = leaf->parent;
  if (fork) {
    BroadNode *sibling = fork->child[fork->child[0] == leaf];
    *link_to(tree, fork) = sibling;
    sibling->parent = fork->parent;
    refit_upwards(sibling->parent);
    arena_free(arena, fork, sizeof *fork);
  } else {
    tree->root = NULL;
  }
  arena_free(arena, leaf, sizeof *leaf);
}
