#include "geometry/tree.h"

#define CACHE_MARGIN 0.4f // of a search's half size

#include "core/assert.h"

TreeSweep tree_sweep(Box start, vec3s motion) {
  // The margin covers the rounding of the slab test, which grows with the coordinates.
  float size = v3_largest(v3_max(v3_max(v3_abs(start.min), v3_abs(start.max)), v3_abs(motion)));
  start = box_grow(start, size * 1e-6f + 1e-12f);
  vec3s inverse;
  for (int axis = 0; axis < 3; axis++)
    inverse.raw[axis] = fabsf(motion.raw[axis]) > 1e-20f ? 1 / motion.raw[axis] : 1e20f;
  return (TreeSweep){
      .low = x4_all(start.min), .high = x4_all(start.max), .inverse_motion = x4_all(inverse)};
}

const TreeLeaf *tree_next_on_sweep(TreeWalk *walk, const TreeSweep *sweep, float fraction) {
  while (walk->count) {
    int32_t next = walk->pending[--walk->count];
    if (next < 0) return &walk->tree->leaves.items[~next];
    const TreeNode *node = &walk->tree->nodes.items[next];
    Float4 enter = f4(0);
    Float4 leave = f4(fraction);
    for (int axis = 0; axis < 3; axis++) {
      Float4 inverse = sweep->inverse_motion.axis[axis];
      Float4 a = (node->min.axis[axis] - sweep->high.axis[axis]) * inverse;
      Float4 b = (node->max.axis[axis] - sweep->low.axis[axis]) * inverse;
      enter = f4_max(enter, f4_min(a, b));
      leave = f4_min(leave, f4_max(a, b));
    }
    ASSERT(walk->count + 4 <= (int)COUNT_OF(walk->pending));
    float entries[4];
    int32_t *children = &walk->pending[walk->count];
    int count = 0;
    FOR_EACH_LANE (lane, mask_bits((enter <= leave) & (node->min.x <= node->max.x))) {
      int place = count++; // the nearest goes on top
      for (; place && entries[place - 1] < enter[lane]; place--) {
        entries[place] = entries[place - 1];
        children[place] = children[place - 1];
      }
      entries[place] = enter[lane];
      children[place] = node->child[lane];
    }
    walk->count += count;
  }
  return NULL;
}

/// Shears space so that the ray runs along z from the origin. A corner then lands on the same
/// spot for every triangle that has it, which is what makes the edge tests watertight.
typedef struct {
  int x, y, z;
  Vec3x4 from;
  Float4 x_per_z, y_per_z, z_scale;
} RaySpace;

ALWAYS_INLINE Vec3x4 to_ray_space(const RaySpace *ray, Vec3x4 corner) {
  Vec3x4 offset = x4_sub(corner, ray->from);
  Float4 depth = offset.axis[ray->z];
  return x4(offset.axis[ray->x] - ray->x_per_z * depth, offset.axis[ray->y] - ray->y_per_z * depth,
            depth * ray->z_scale);
}

bool tree_raycast(const TriangleTree *tree, vec3s from, vec3s motion, float *fraction,
                  vec3s *normal) {
  vec3s size = v3_abs(motion);
  if (!(v3_largest(size) > 1e-20f)) return false;
  int z = 0; // the axis along which the ray goes furthest
  if (size.x != v3_largest(size)) z = size.y >= size.z ? 1 : 2;
  int x = (z + 1) % 3;
  int y = (z + 2) % 3;
  RaySpace ray = {.x = x,
                  .y = y,
                  .z = z,
                  .from = x4_all(from),
                  .x_per_z = f4(motion.raw[x] / motion.raw[z]),
                  .y_per_z = f4(motion.raw[y] / motion.raw[z]),
                  .z_scale = f4(1 / motion.raw[z])};
  TreeSweep sweep = tree_sweep((Box){from, from}, motion);
  TreeWalk walk;
  tree_walk_begin(&walk, tree);
  bool found = false;
  for (;;) {
    const TreeLeaf *leaf = tree_next_on_sweep(&walk, &sweep, *fraction);
    if (!leaf) break;
    Vec3x4 a = to_ray_space(&ray, leaf->a);
    Vec3x4 b = to_ray_space(&ray, leaf->b);
    Vec3x4 c = to_ray_space(&ray, leaf->c);
    Float4 u = b.x * c.y - b.y * c.x;
    Float4 v = c.x * a.y - c.y * a.x;
    Float4 w = a.x * b.y - a.y * b.x;
    Mask4 inside = (f4_min(u, f4_min(v, w)) >= 0) | (f4_max(u, f4_max(v, w)) <= 0);
    FOR_EACH_LANE (lane, mask_bits(inside & (u + v + w != 0))) {
      // The distance comes from the plane, in doubles: the weights lose it on a huge triangle.
      Vec3d corner = d3(x4_get(&leaf->a, lane));
      Vec3d face = d3_cross(d3_sub(d3(x4_get(&leaf->b, lane)), corner),
                            d3_sub(d3(x4_get(&leaf->c, lane)), corner));
      double approach = d3_dot(face, d3(motion));
      if (approach == 0) continue;
      float along = (float)(d3_dot(face, d3_sub(corner, d3(from))) / approach);
      float nearest = min_f(a.z[lane], min_f(b.z[lane], c.z[lane]));
      along = clamp_f(along, nearest, max_f(a.z[lane], max_f(b.z[lane], c.z[lane])));
      if (!(along >= 0 && along <= *fraction)) continue;
      *fraction = along;
      *normal = d3_round(d3_scale(face, 1 / d3_length(face)));
      found = true;
    }
  }
  return found;
}

static void fill_cache(LeafCache *cache, const TriangleMesh *mesh, Box bounds) {
  const TriangleTree *tree = mesh->tree;
  *cache = (LeafCache){.mesh = mesh->hash, .leaves_in_mesh = tree->leaves.count, .bounds = bounds};
  TreeWalk walk;
  tree_walk_begin(&walk, tree);
  for (;;) {
    const TreeLeaf *leaf = tree_next_in_box(&walk, x4_all(bounds.min), x4_all(bounds.max));
    if (!leaf) return;
    if (cache->count == MAX_CACHED_LEAVES) break;
    cache->leaves[cache->count++] = (int32_t)(leaf - tree->leaves.items);
  }
  cache->count = -1;
}

void tree_walk_begin_near(TreeWalk *walk, const TriangleMesh *mesh, Box bounds, LeafCache *cache) {
  const TriangleTree *tree = mesh->tree;
  bool is_same_mesh = cache->mesh == mesh->hash && cache->leaves_in_mesh == tree->leaves.count;
  if (!is_same_mesh || !box_contains(cache->bounds, bounds))
    fill_cache(cache, mesh, box_grow(bounds, CACHE_MARGIN * v3_largest(box_half(bounds))));
  tree_walk_begin(walk, tree);
  if (cache->count < 0) return;
  walk->count = cache->count;
  for (int i = 0; i < cache->count; i++) walk->pending[cache->count - 1 - i] = ~cache->leaves[i];
}
