#include "physics/broadphase.h"

#include "core/assert.h"

static BroadNode **link_to(Broadphase *tree, const BroadNode *node) {
  BroadNode *parent = node->parent;
  ASSERT(parent ? parent->child[0] == node || parent->child[1] == node : tree->root == node);
  if (!parent) return &tree->root;
  return parent->child[1] == node ? &parent->child[1] : &parent->child[0];
}

static void refit(BroadNode *node) {
  ASSERT(!node->item);
  ASSERT(node->child[0]->parent == node && node->child[1]->parent == node);
  node->bounds = box_union(node->child[0]->bounds, node->child[1]->bounds);
  node->layers = node->child[0]->layers | node->child[1]->layers;
  node->leaves = node->child[0]->leaves + node->child[1]->leaves;
}

/// A tree rotation: swaps a child with a child of its sibling where that shrinks a box. Without
/// this, boxes that are added in a row would make a list.
static void rotate(BroadNode *node) {
  float best_saving = 0;
  BroadNode **uncle = NULL;
  BroadNode **nephew = NULL;
  BroadNode *nephew_parent = NULL;
  for (int side = 0; side < 2; side++) {
    BroadNode *other = node->child[!side];
    for (int i = 0; !other->item && i < 2; i++) {
      Box swapped = box_union(node->child[side]->bounds, other->child[!i]->bounds);
      float saving = box_area(other->bounds) - box_area(swapped);
      if (saving > best_saving) {
        best_saving = saving;
        uncle = &node->child[side];
        nephew = &other->child[i];
        nephew_parent = other;
      }
    }
  }
  if (!nephew_parent) return;
  BroadNode *lowered = *uncle;
  BroadNode *raised = *nephew;
  *uncle = raised;
  raised->parent = node;
  *nephew = lowered;
  lowered->parent = nephew_parent;
  refit(nephew_parent);
}

static void refit_upwards(BroadNode *node) {
  for (; node; node = node->parent) {
    rotate(node);
    refit(node);
  }
}

static BroadNode *choose_sibling(BroadNode *node, Box bounds) {
  while (!node->item) {
    float cost[2];
    for (int i = 0; i < 2; i++) {
      const BroadNode *child = node->child[i];
      cost[i] = box_area(box_union(child->bounds, bounds)) - box_area(child->bounds);
    }
    bool takes_second = cost[1] < cost[0];
    if (cost[0] == cost[1]) takes_second = node->child[1]->leaves < node->child[0]->leaves;
    node = node->child[takes_second ? 1 : 0];
  }
  return node;
}

BroadNode *broadphase_add(Broadphase *tree, Arena *arena, Box bounds, uint64_t layers, void *item) {
  ASSERT(item);
  BroadNode *leaf = arena_alloc(arena, sizeof *leaf);
  *leaf = (BroadNode){.bounds = bounds, .layers = layers, .item = item, .leaves = 1};
  if (!tree->root) {
    tree->root = leaf;
    return leaf;
  }
  BroadNode *sibling = choose_sibling(tree->root, bounds);
  BroadNode *branch = arena_alloc(arena, sizeof *branch);
  *branch = (BroadNode){.parent = sibling->parent, .child = {sibling, leaf}};
  *link_to(tree, sibling) = branch;
  sibling->parent = branch;
  leaf->parent = branch;
  refit_upwards(branch);
  return leaf;
}

void broadphase_remove(Broadphase *tree, Arena *arena, BroadNode *leaf) {
  ASSERT(leaf->item && leaf->leaves == 1);
  BroadNode *branch = leaf->parent;
  if (branch) {
    BroadNode *sibling = branch->child[branch->child[0] == leaf ? 1 : 0];
    *link_to(tree, branch) = sibling;
    sibling->parent = branch->parent;
    refit_upwards(sibling->parent);
    arena_free(arena, branch, sizeof *branch);
  } else {
    tree->root = NULL;
  }
  arena_free(arena, leaf, sizeof *leaf);
}
