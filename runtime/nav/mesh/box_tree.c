#include "nav/mesh/box_tree.h"

#include "core/assert.h"

typedef struct {
  vec3s centre;
  int item;
} Entry;

/// Puts those before the middle of the longest side first, and counts them.
static size_t split(Entry *entries, size_t count) {
  Box spread = box_empty();
  for (size_t i = 0; i < count; i++) spread = box_include(spread, entries[i].centre);
  vec3s half = box_half(spread);
  int axis = half.x >= half.z ? 0 : 2;
  if (half.y > max_f(half.x, half.z)) axis = 1;
  float middle = box_centre(spread).raw[axis];
  size_t before = 0;
  for (size_t i = 0; i < count; i++) {
    // Always swaps: a branch on the side would be mispredicted half of the time.
    Entry entry = entries[i];
    entries[i] = entries[before];
    entries[before] = entry;
    before += entry.centre.raw[axis] < middle;
  }
  return before;
}

static Box add_node(BoxTree *tree, const Box *boxes, Entry *entries, size_t count, int depth) {
  ASSERT(count >= 1 && depth < BOX_TREE_MAX_DEPTH);
  BoxNode *node = &tree->items[tree->count++];
  if (count == 1) {
    *node = (BoxNode){boxes[entries->item], entries->item, 0};
    return node->bounds;
  }
  size_t before = count > 2 && depth < BOX_TREE_MAX_DEPTH / 2 ? split(entries, count) : 0;
  if (before == 0 || before == count) before = count / 2;
  node->first = (int)tree->count;
  Box first = add_node(tree, boxes, entries, before, depth + 1);
  node->item = ~(int)tree->count;
  Box second = add_node(tree, boxes, entries + before, count - before, depth + 1);
  node->bounds = box_union(first, second);
  return node->bounds;
}

int box_tree_append(BoxTree *tree, const Box *boxes, const int *items, size_t count) {
  size_t root = tree->count;
  ARRAY_RESERVE(tree, root + 2 * count);
  Entry *entries = memory_new(count, sizeof *entries);
  for (size_t i = 0; i < count; i++) entries[i] = (Entry){box_centre(boxes[i]), (int)i};
  add_node(tree, boxes, entries, count, 0);
  free(entries);
  for (BoxNode *node = tree->items + root; items && node < tree->items + tree->count; node++)
    if (node->item >= 0) node->item = items[node->item];
  return (int)root;
}

void box_tree_build(BoxTree *tree, const Box *boxes, size_t count) {
  tree->count = 0;
  if (count) box_tree_append(tree, boxes, NULL, count);
}
