// Brings the triangles in a region from their meshes into the capsule's frame.
#include "core/assert.h"
#include "geometry/nearby.h"
#include "geometry/tree.h"

/// Where an unused lane's triangle is: out of reach, yet its squares are finite.
#define FAR_AWAY 1e9f

enum { LARGE_MESH = 200 }; ///< triangles

static inline NearbyBatch *next_lane(Nearby *nearby, unsigned *lane) {
  *lane = nearby->count % 4;
  nearby->count++;
  if (*lane == 0) {
    ARRAY_RESERVE(&nearby->batches, nearby->batches.count + 1);
    NearbyBatch *batch = &nearby->batches.items[nearby->batches.count++];
    for (int i = 0; i < 3; i++) batch->corner[i] = x4_all(v3_all(FAR_AWAY));
    batch->normal = x4_all(v3(0, 1, 0));
    batch->padding = f4(0);
  }
  return &nearby->batches.items[nearby->batches.count - 1];
}

static void add_round(Nearby *nearby, const Frame *frame, const PlacedShape *shape,
                      uint32_t source) {
  unsigned lane;
  NearbyBatch *batch = next_lane(nearby, &lane);
  for (int i = 0; i < 3; i++)
    x4_set(&batch->corner[i], lane, frame_point(frame, d3(shape->ends[i == 0 ? 0 : 1])));
  x4_set(&batch->normal, lane, v3_all(0));
  batch->padding[lane] = shape->radius;
  batch->source[lane] = source;
}

void nearby_add_triangle(Nearby *nearby, vec3s a, vec3s b, vec3s c) {
  unsigned lane;
  NearbyBatch *batch = next_lane(nearby, &lane);
  x4_set(&batch->corner[0], lane, a);
  x4_set(&batch->corner[1], lane, b);
  x4_set(&batch->corner[2], lane, c);
  x4_set(&batch->normal, lane, v3_normalize(v3_cross(v3_sub(b, a), v3_sub(c, a))));
  batch->source[lane] = 0;
}

void nearby_truncate(Nearby *nearby, size_t count) {
  ASSERT(count <= nearby->count);
  nearby->count = count;
  nearby->batches.count = (count + 3) / 4;
  for (unsigned lane = count % 4; lane % 4; lane++) {
    NearbyBatch *batch = &nearby->batches.items[count / 4];
    for (int i = 0; i < 3; i++) x4_set(&batch->corner[i], lane, v3_all(FAR_AWAY));
    x4_set(&batch->normal, lane, v3(0, 1, 0));
  }
}

/// A mesh's corner v is at `corners * (v - pivot) + shift` in the frame. The pivot is near the
/// capsule, so the subtraction loses nothing.
typedef struct {
  Basis corners, normals;
  Vec3x4 pivot, shift;
} MeshToFrame;

ALWAYS_INLINE Vec3x4 corner_to_frame(const MeshToFrame *map, Vec3x4 corner, bool turned) {
  Vec3x4 offset = x4_sub(corner, map->pivot);
  return x4_add(turned ? x4_transform(&map->corners, offset) : offset, map->shift);
}

ALWAYS_INLINE void add_triangles(Nearby *nearby, const TriangleMesh *mesh, Box in_mesh,
                                 const MeshToFrame *map, bool turned, Box region, uint32_t source) {
  Vec3x4 mesh_low = x4_all(in_mesh.min);
  Vec3x4 mesh_high = x4_all(in_mesh.max);
  Vec3x4 low = x4_all(region.min);
  Vec3x4 high = x4_all(region.max);
  Vec3x4 centre = x4_all(box_centre(region));
  Vec3x4 half = x4_all(box_half(region));
  TreeWalk walk;
  if (nearby->cache && triangle_mesh_count(mesh) >= LARGE_MESH) {
    tree_walk_begin_near(&walk, mesh, in_mesh, nearby->cache);
    nearby->cache = NULL;
  } else {
    tree_walk_begin(&walk, mesh->tree);
  }
  for (;;) {
    const TreeLeaf *leaf = tree_next_in_box(&walk, mesh_low, mesh_high);
    if (!leaf) break;
    Vec3x4 a = corner_to_frame(map, leaf->a, turned);
    Vec3x4 b = corner_to_frame(map, leaf->b, turned);
    Vec3x4 c = corner_to_frame(map, leaf->c, turned);
    Vec3x4 normal = turned ? x4_transform(&map->normals, leaf->normal) : leaf->normal;
    Mask4 near = x4_overlaps(x4_min(a, x4_min(b, c)), x4_max(a, x4_max(b, c)), low, high) &
                 (f4_abs(x4_dot(normal, x4_sub(centre, a))) <= x4_dot(x4_abs(normal), half));
    unsigned bits = mask_bits(near) & ((1u << leaf->count) - 1);
    if (turned && bits) {
      Float4 length = f4_sqrt(x4_dot(normal, normal));
      normal = x4_scale(normal, f4_keep(length > 0, 1 / length));
    }
    FOR_EACH_LANE (from, bits) {
      unsigned lane;
      NearbyBatch *batch = next_lane(nearby, &lane);
      x4_set(&batch->corner[0], lane, x4_get(&a, from));
      x4_set(&batch->corner[1], lane, x4_get(&b, from));
      x4_set(&batch->corner[2], lane, x4_get(&c, from));
      x4_set(&batch->normal, lane, x4_get(&normal, from));
      batch->source[lane] = source;
    }
  }
}

static void add_mesh(Nearby *nearby, const Frame *frame, Box region, const PlacedShape *shape,
                     uint32_t source) {
  const Transform *to_world = &shape->to_world;
  Basis identity = basis_identity();
  bool turned = !frame->is_world_aligned || !basis_equal(&to_world->basis, &identity);
  vec3s pivot = d3_round(d3_sub(frame->origin, d3(to_world->origin)));
  if (turned) pivot = basis_apply(&shape->to_mesh, pivot);
  vec3s shift = frame_point(frame, transform_apply_exactly(to_world, d3(pivot)));
  MeshToFrame map = {.pivot = x4_all(pivot), .shift = x4_all(shift)};
  Box in_mesh = box_shift(region, v3_negate(shift));
  if (turned) {
    Transform from_frame = {basis_multiply(&shape->to_mesh, &frame->axes), v3_all(0)};
    Basis to_frame = basis_transpose(&frame->axes);
    map.corners = basis_multiply(&to_frame, &to_world->basis);
    map.normals = basis_transpose(&from_frame.basis);
    in_mesh = transform_box(&from_frame, in_mesh);
  }
  in_mesh = box_grow(box_shift(in_mesh, pivot), v3_largest(v3_abs(pivot)) * 2e-7f);
  if (turned) add_triangles(nearby, shape->mesh, in_mesh, &map, true, region, source);
  else add_triangles(nearby, shape->mesh, in_mesh, &map, false, region, source);
}

void nearby_add(Nearby *nearby, const Frame *frame, Box region, const PlacedShape *shape,
                uint32_t source) {
  if (shape->kind == SHAPE_ROUND) add_round(nearby, frame, shape, source);
  else if (shape->kind == SHAPE_MESH) add_mesh(nearby, frame, region, shape, source);
}

void nearby_finish(Nearby *nearby) {
  ASSERT(nearby->batches.count == (nearby->count + 3) / 4);
  FOR_EACH (batch, &nearby->batches) {
    for (int i = 0; i < 3; i++) {
      Vec3x4 edge = x4_sub(batch->corner[(i + 1) % 3], batch->corner[i]);
      Float4 level2 = edge.x * edge.x + edge.z * edge.z;
      Float4 length2 = level2 + edge.y * edge.y;
      batch->inverse_level2[i] = f4_keep(level2 > 1e-14f, 1 / level2);
      batch->inverse_length2[i] = f4_keep(length2 > 1e-14f, 1 / length2);
    }
  }
}
