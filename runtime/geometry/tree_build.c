// Top-down building by the surface area heuristic, over binned centres.
#include "geometry/tree.h"

#include "core/assert.h"

enum { BINS = 16, LEAF_SIZE = 4 };

/// A triangle narrower than this fraction of its length has no face that floats can tell apart.
#define SLIVER 1e-5

typedef struct {
  Box bounds;
  uint32_t triangle;
} Item;

typedef struct {
  Item *items;
  size_t count;
  Box bounds;
} Span;

static Span make_span(Item *items, size_t count) {
  Span span = {items, count, box_empty()};
  for (size_t i = 0; i < count; i++) span.bounds = box_union(span.bounds, items[i].bounds);
  return span;
}

static inline size_t bin_of(const Item *item, int axis, float low, float scale) {
  size_t bin = (size_t)((box_centre(item->bounds).raw[axis] - low) * scale);
  return bin < BINS ? bin : BINS - 1;
}

static float cost_of(Box bounds, size_t count) {
  size_t leaves = (count + LEAF_SIZE - 1) / LEAF_SIZE;
  return box_area(bounds) * (float)leaves;
}

/// Reorders the span, and returns how many items go in its first part.
static size_t partition(Span span) {
  Box centres = box_empty();
  for (size_t i = 0; i < span.count; i++)
    centres = box_include(centres, box_centre(span.items[i].bounds));
  float best_cost = INFINITY;
  float best_scale = 0;
  int best_axis = -1;
  size_t best_bin = 0;
  for (int axis = 0; axis < 3; axis++) {
    float low = centres.min.raw[axis];
    float width = centres.max.raw[axis] - low;
    if (width < 1e-12f) continue;
    float scale = BINS / width;
    float upper_cost[BINS];
    Box bins[BINS];
    Box side = box_empty();
    size_t counts[BINS] = {0};
    size_t count = 0;
    for (size_t bin = 0; bin < BINS; bin++) bins[bin] = box_empty();
    for (size_t i = 0; i < span.count; i++) {
      size_t bin = bin_of(&span.items[i], axis, low, scale);
      bins[bin] = box_union(bins[bin], span.items[i].bounds);
      counts[bin]++;
    }
    for (size_t bin = BINS - 1; bin > 0; bin--) {
      side = box_union(side, bins[bin]);
      count += counts[bin];
      upper_cost[bin] = cost_of(side, count);
    }
    side = box_empty();
    count = 0;
    for (size_t bin = 1; bin < BINS; bin++) {
      side = box_union(side, bins[bin - 1]);
      count += counts[bin - 1];
      float cost = cost_of(side, count) + upper_cost[bin];
      if (count && count < span.count && cost < best_cost) {
        best_cost = cost;
        best_axis = axis;
        best_bin = bin;
        best_scale = scale;
      }
    }
  }
  if (best_axis < 0) return span.count / 2;
  size_t lower = 0;
  for (size_t i = 0; i < span.count; i++) {
    Item item = span.items[i];
    if (bin_of(&item, best_axis, centres.min.raw[best_axis], best_scale) >= best_bin) continue;
    span.items[i] = span.items[lower];
    span.items[lower++] = item;
  }
  return lower;
}

static vec3s face_normal(Vec3d a, Vec3d b, Vec3d c) {
  Vec3d ab = d3_sub(b, a);
  Vec3d ac = d3_sub(c, a);
  Vec3d normal = d3_cross(ab, ac);
  double area = d3_length(normal);
  bool sliver = !(area > SLIVER * (d3_dot(ab, ab) + d3_dot(ac, ac)));
  return sliver ? v3_all(0) : d3_round(d3_scale(normal, 1 / area));
}

static int32_t add_leaf(TriangleTree *tree, const TriangleMesh *mesh, Span span) {
  ASSERT(span.count >= 1 && span.count <= LEAF_SIZE);
  TreeLeaf leaf = {.count = (uint32_t)span.count};
  for (unsigned lane = 0; span.items && lane < LEAF_SIZE; lane++) {
    uint32_t triangle = span.items[lane < span.count ? lane : 0].triangle;
    vec3s a = triangle_mesh_corner(mesh, triangle, 0);
    vec3s b = triangle_mesh_corner(mesh, triangle, 1);
    vec3s c = triangle_mesh_corner(mesh, triangle, 2);
    x4_set(&leaf.a, lane, a);
    x4_set(&leaf.b, lane, b);
    x4_set(&leaf.c, lane, c);
    x4_set(&leaf.normal, lane, face_normal(d3(a), d3(b), d3(c)));
  }
  ARRAY_PUSH(&tree->leaves, leaf);
  return ~(int32_t)(tree->leaves.count - 1);
}

static int32_t add_node(TriangleTree *tree, const TriangleMesh *mesh, Span whole, int depth) {
  ASSERT(depth < TREE_MAX_DEPTH);
  bool evenly = depth >= TREE_MAX_DEPTH / 2;
  Span spans[4] = {whole};
  unsigned count = whole.count > 0 ? 1 : 0;
  while (count < 4) {
    Span *largest = NULL;
    for (Span *span = spans; span < spans + count; span++)
      if (span->count > LEAF_SIZE &&
          (!largest || (evenly ? span->count > largest->count
                               : box_area(span->bounds) > box_area(largest->bounds))))
        largest = span;
    if (!largest) break;
    size_t lower = evenly ? largest->count / 2 : partition(*largest);
    ASSERT(lower > 0 && lower < largest->count);
    spans[count++] = make_span(largest->items + lower, largest->count - lower);
    *largest = make_span(largest->items, lower);
  }
  size_t index = tree->nodes.count;
  TreeNode node = {.min = x4_all(box_empty().min), .max = x4_all(box_empty().max)};
  ARRAY_PUSH(&tree->nodes, node);
  for (unsigned lane = 0; lane < count; lane++) {
    x4_set(&node.min, lane, spans[lane].bounds.min);
    x4_set(&node.max, lane, spans[lane].bounds.max);
    node.child[lane] = spans[lane].count <= LEAF_SIZE
                           ? add_leaf(tree, mesh, spans[lane])
                           : add_node(tree, mesh, spans[lane], depth + 1);
  }
  tree->nodes.items[index] = node;
  return (int32_t)index;
}

TriangleTree *tree_build(const TriangleMesh *mesh) {
  size_t count = triangle_mesh_count(mesh);
  Item *items = memory_new(count, sizeof *items);
  for (size_t i = 0; i < count; i++) {
    Box edge = box_between(triangle_mesh_corner(mesh, i, 0), triangle_mesh_corner(mesh, i, 1));
    items[i] = (Item){box_include(edge, triangle_mesh_corner(mesh, i, 2)), (uint32_t)i};
  }
  TriangleTree *tree = memory_new(1, sizeof *tree);
  add_node(tree, mesh, make_span(items, count), 0);
  free(items);
  return tree;
}

void tree_destroy(TriangleTree *tree) {
  if (!tree) return;
  ARRAY_FREE(&tree->nodes);
  ARRAY_FREE(&tree->leaves);
  free(tree);
}
