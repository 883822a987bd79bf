#include "nav/bake/solids.h"

#include "core/hash.h"

enum { MAX_WITNESSES = 8 };

bool bake_triangle_height(const BakeTriangle *triangle, float x, float z, float *y) {
  double weights[3];
  for (int i = 0; i < 3; i++) {
    vec3s a = triangle->corners[(i + 1) % 3];
    vec3s b = triangle->corners[(i + 2) % 3];
    weights[i] = ((double)a.x - x) * ((double)b.z - z) - ((double)a.z - z) * ((double)b.x - x);
  }
  double sum = weights[0] + weights[1] + weights[2];
  if (sum == 0 || weights[0] * sum < 0 || weights[1] * sum < 0 || weights[2] * sum < 0)
    return false;
  double base = triangle->corners[0].y; // from a corner, so that a level floor is exactly level
  *y = (float)(base + (weights[1] * (triangle->corners[1].y - base) +
                       weights[2] * (triangle->corners[2].y - base)) /
                          sum);
  return true;
}

static BakeTriangle place_triangle(const TriangleMesh *mesh, size_t number, const Transform *pose) {
  bool is_mirrored = basis_determinant(&pose->basis) < 0;
  BakeTriangle triangle = {.kind = TRIANGLE_OF_SHEET};
  for (int i = 0; i < 3; i++)
    triangle.corners[i] =
        transform_apply(pose, triangle_mesh_corner(mesh, number, is_mirrored ? 2 - i : i));
  return triangle;
}

/// An edge between two positions. Its balance is how many more run along it one way than the other.
typedef struct {
  Hash key;
  uint32_t triangle;
  int32_t balance;
} EdgeUse;

static uint32_t find_root(uint32_t *parents, uint32_t number) {
  while (parents[number] != number) {
    parents[number] = parents[parents[number]]; // path halving
    number = parents[number];
  }
  return number;
}

static Hash hash_position(vec3s position) {
  position = v3_add(position, v3_all(0)); // -0 is 0
  return HASH_FIELD(0, position);
}

/// Links the triangles that share an edge, and marks the roots of the sets that have an open one.
static void link_triangles(const TriangleMesh *mesh, uint32_t *parents, bool *is_open) {
  uint32_t count = (uint32_t)triangle_mesh_count(mesh);
  size_t size = 16;
  while (size < 4 * (size_t)count) size *= 2;
  EdgeUse *table = memory_new(size, sizeof *table);
  for (uint32_t triangle = 0; triangle < count; triangle++) {
    parents[triangle] = triangle;
    Hash ends[3];
    for (int i = 0; i < 3; i++) ends[i] = hash_position(triangle_mesh_corner(mesh, triangle, i));
    for (int i = 0; i < 3; i++) {
      if (ends[i] == ends[(i + 1) % 3]) continue;
      Hash key = (ends[i] + ends[(i + 1) % 3]) | 1;
      size_t slot = (size_t)(key >> 32) & (size - 1);
      while (table[slot].key && table[slot].key != key) slot = (slot + 1) & (size - 1);
      if (!table[slot].key) table[slot] = (EdgeUse){key, triangle, 0};
      table[slot].balance += ends[i] < ends[(i + 1) % 3] ? 1 : -1;
      parents[find_root(parents, triangle)] = find_root(parents, table[slot].triangle);
    }
  }
  for (size_t slot = 0; slot < size; slot++)
    if (table[slot].balance) is_open[find_root(parents, table[slot].triangle)] = true;
  free(table);
}

static void set_kind(BakeLevel *level, const BakePart *part, TriangleKind kind) {
  for (size_t i = 0; i < part->count; i++) level->triangles.items[part->first + i].kind = kind;
}

/// Makes a part of the triangles from `first` on.
static void add_part(BakeLevel *level, size_t first, bool is_closed, bool is_convex) {
  const BakeTriangle *triangles = level->triangles.items;
  vec3s origin = triangles[first].corners[0];
  BakePart part = {first, level->triangles.count - first, box_empty(), origin, false};
  double volume = 0;
  for (size_t i = first; i < level->triangles.count; i++) {
    const vec3s *corners = triangles[i].corners;
    part.bounds = box_union(part.bounds, bake_triangle_bounds(&triangles[i]));
    volume += v3_dot(v3_sub(corners[0], origin),
                     v3_cross(v3_sub(corners[1], origin), v3_sub(corners[2], origin)));
    for (int j = 0; j < 3; j++)
      if (corners[j].y > part.top.y) part.top = corners[j];
  }
  part.may_be_room = is_closed && !is_convex && volume > 0;
  if (is_closed && volume > 0) set_kind(level, &part, TRIANGLE_OF_SOLID);
  ARRAY_PUSH(&level->parts, part);
}

void bake_level_add(BakeLevel *level, const TriangleMesh *mesh, const Transform *pose) {
  uint32_t count = (uint32_t)triangle_mesh_count(mesh);
  size_t first = level->triangles.count;
  if (count && (mesh->convex || mesh->pieces.count)) {
    for (size_t i = 0; i < count; i++) ARRAY_PUSH(&level->triangles, place_triangle(mesh, i, pose));
    add_part(level, first, true, true);
    return;
  }
  uint32_t *parents = memory_new(count + 1, sizeof *parents);
  uint32_t *next =
      memory_new(count + 1, sizeof *next); // a chain from each root, as numbers plus one
  bool *is_open = memory_new(count + 1, sizeof *is_open);
  link_triangles(mesh, parents, is_open);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t root = find_root(parents, i);
    if (root == i) continue;
    next[i] = next[root];
    next[root] = i + 1;
  }
  for (uint32_t root = 0; root < count; root++) {
    if (parents[root] != root) continue;
    first = level->triangles.count;
    for (uint32_t i = root + 1; i; i = next[i - 1])
      ARRAY_PUSH(&level->triangles, place_triangle(mesh, i - 1, pose));
    add_part(level, first, !is_open[root], false);
  }
  free(parents);
  free(next);
  free(is_open);
}

static bool encloses(const BakeLevel *level, const BakePart *part, vec3s point) {
  int winding = 0;
  for (size_t i = part->first; i < part->first + part->count; i++) {
    const BakeTriangle *triangle = &level->triangles.items[i];
    float y;
    if (bake_triangle_height(triangle, point.x + 0.0013f, point.z + 0.0029f, &y) &&
        y > point.y + 0.01f)
      winding += bake_triangle_facing(triangle) > 0 ? 1 : -1;
  }
  return winding > 0;
}

static bool is_room(const BakeLevel *level, const BakePart *part) {
  int inside = 0;
  int witnesses = 0;
  FOR_EACH (other, &level->parts) {
    if (witnesses == MAX_WITNESSES) break;
    if (other == part || !box_contains(box_grow(part->bounds, 0.01f), other->bounds)) continue;
    witnesses++;
    inside += encloses(level, part, other->top);
  }
  return 2 * inside > witnesses;
}

void bake_level_finish(BakeLevel *level) {
  level->bounds = box_empty();
  FOR_EACH (part, &level->parts) {
    level->bounds = box_union(level->bounds, part->bounds);
    bool is_roomy = v3_largest(v3_negate(box_half(part->bounds))) < -1;
    if (part->may_be_room && is_roomy && is_room(level, part))
      set_kind(level, part, TRIANGLE_OF_SHEET);
  }
}

void bake_level_add_neighbour(BakeLevel *level, const TriangleMesh *mesh, const Transform *pose,
                              float margin) {
  Box near = box_grow(level->bounds, margin);
  for (size_t i = 0; i < triangle_mesh_count(mesh); i++) {
    BakeTriangle triangle = place_triangle(mesh, i, pose);
    Box bounds = bake_triangle_bounds(&triangle);
    triangle.kind = TRIANGLE_OF_NEIGHBOUR;
    if (box_overlaps(bounds, near) && !box_contains(level->bounds, bounds))
      ARRAY_PUSH(&level->triangles, triangle);
  }
}

void bake_level_free(BakeLevel *level) {
  ARRAY_FREE(&level->triangles);
  ARRAY_FREE(&level->parts);
}
