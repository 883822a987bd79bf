// A bounding volume hierarchy (BVH) over a mesh, four wide at every level: four boxes to a node,
// four triangles to a leaf, each tested together.
#pragma once

#include "core/assert.h"
#include "core/simd.h"
#include "geometry/triangle_mesh.h"

/// Four triangles. Lanes past `count` repeat the first.
typedef struct {
  Vec3x4 a, b, c;
  Vec3x4 normal; ///< unit; zero for a sliver, which then counts as its three edges
  uint32_t count;
} TreeLeaf;

typedef struct {
  Vec3x4 min, max;  ///< an unused lane has an inside-out box
  int32_t child[4]; ///< a node's index, or the complement of a leaf's
} TreeNode;

struct TriangleTree {
  ARRAY(TreeNode) nodes; ///< the root is the first
  ARRAY(TreeLeaf) leaves;
};

/// The builder splits evenly past half of this depth, so no mesh exceeds it.
enum { TREE_MAX_DEPTH = 48 };

TriangleTree *tree_build(const TriangleMesh *mesh);
void tree_destroy(TriangleTree *tree);

/// A search in progress.
typedef struct {
  const TriangleTree *tree;
  int count;
  int32_t pending[3 * TREE_MAX_DEPTH + 4];
} TreeWalk;

static inline void tree_walk_begin(TreeWalk *walk, const TriangleTree *tree) {
  walk->tree = tree;
  walk->count = 1;
  walk->pending[0] = 0;
}

enum { MAX_CACHED_LEAVES = 24 };

/// The leaves round something that moves little between searches. All zeros is an empty one.
typedef struct {
  Hash mesh;
  size_t leaves_in_mesh; ///< so that even a forged hash cannot lead outside the tree
  Box bounds;            ///< in the mesh's space
  int count;             ///< -1 if there were too many
  int32_t leaves[MAX_CACHED_LEAVES];
} LeafCache;

/// For a search in this box. It finds the leaves that it would have, in the same order, and perhaps
/// some more.
void tree_walk_begin_near(TreeWalk *walk, const TriangleMesh *mesh, Box bounds, LeafCache *cache);

/// The next leaf whose box overlaps the one from `low` to `high`, or NULL.
ALWAYS_INLINE const TreeLeaf *tree_next_in_box(TreeWalk *walk, Vec3x4 low, Vec3x4 high) {
  int count = walk->count;
  while (count) {
    int32_t next = walk->pending[--count];
    if (next < 0) {
      walk->count = count;
      return &walk->tree->leaves.items[~next];
    }
    const TreeNode *node = &walk->tree->nodes.items[next];
    Mask4 overlaps = x4_overlaps(node->min, node->max, low, high);
    ASSERT(count + 4 <= (int)COUNT_OF(walk->pending));
    for (int lane = 0; lane < 4; lane++) { // without branches, which would be mispredicted
      walk->pending[count] = node->child[lane];
      count -= overlaps[lane];
    }
  }
  walk->count = 0;
  return NULL;
}

/// A box on its way along a line; a ray is one of no size.
typedef struct {
  Vec3x4 low, high, inverse_motion;
} TreeSweep;

TreeSweep tree_sweep(Box start, vec3s motion);

/// The next leaf that the box meets within `fraction` of its motion, nearer ones first, or NULL.
const TreeLeaf *tree_next_on_sweep(TreeWalk *walk, const TreeSweep *sweep, float fraction);

/// The first triangle on a ray before `*fraction`, from either side. No ray slips between two
/// triangles that share an edge. `normal` is the front face's.
bool tree_raycast(const TriangleTree *tree, vec3s from, vec3s motion, float *fraction,
                  vec3s *normal);
