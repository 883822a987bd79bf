// Finds which corners are the same vertex.
#include "nav/mesh/join.h"

typedef struct {
  Outline *vertices;
  int *heads, *next; ///< chains of the vertices in each bucket, as numbers plus one
  size_t mask;
  double reach;
} Buckets;

/// Cells are offset so that round coordinates lie in the middle of one, and need one look.
static int64_t cell_of(const Buckets *buckets, double coordinate) {
  return (int64_t)floor(coordinate / (64 * buckets->reach) + 0.4321);
}

static size_t bucket_of(const Buckets *buckets, int64_t x, int64_t y, int64_t z) {
  uint64_t mixed = (uint64_t)x * 0x9e3779b97f4a7c15u + (uint64_t)y * 0xbf58476d1ce4e5b9u +
                   (uint64_t)z * 0x94d049bb133111ebu;
  return (mixed >> 32) & buckets->mask;
}

static int nearest_vertex(const Buckets *buckets, Vec3d point) {
  int nearest = NAV_NONE;
  double reach = buckets->reach;
  double least = reach * reach;
  for (int64_t x = cell_of(buckets, point.x - reach); x <= cell_of(buckets, point.x + reach); x++)
    for (int64_t y = cell_of(buckets, point.y - reach); y <= cell_of(buckets, point.y + reach); y++)
      for (int64_t z = cell_of(buckets, point.z - reach); z <= cell_of(buckets, point.z + reach);
           z++)
        for (int i = buckets->heads[bucket_of(buckets, x, y, z)]; i; i = buckets->next[i - 1]) {
          Vec3d apart = d3_sub(buckets->vertices->items[i - 1], point);
          if (d3_dot(apart, apart) <= least) {
            least = d3_dot(apart, apart);
            nearest = i - 1;
          }
        }
  return nearest;
}

static int vertex_at(Buckets *buckets, Vec3d point) {
  int vertex = nearest_vertex(buckets, point);
  if (vertex != NAV_NONE) return vertex;
  int *head = &buckets->heads[bucket_of(buckets, cell_of(buckets, point.x),
                                        cell_of(buckets, point.y), cell_of(buckets, point.z))];
  buckets->next[buckets->vertices->count] = *head;
  ARRAY_PUSH(buckets->vertices, point);
  *head = (int)buckets->vertices->count;
  return *head - 1;
}

bool nav_is_upright(const Vec3d *corners, size_t count) {
  Vec3d normal = {0};
  for (size_t i = 2; i < count; i++)
    normal = d3_add(normal,
                    d3_cross(d3_sub(corners[i - 1], corners[0]), d3_sub(corners[i], corners[0])));
  double sideways = p2_length(p2_under(normal));
  return sideways > 1e-3 && fabs(normal.y) < 0.01 * sideways;
}

static int find_root(int *parents, int vertex) {
  while (parents[vertex] != vertex) {
    parents[vertex] = parents[parents[vertex]]; // path halving
    vertex = parents[vertex];
  }
  return vertex;
}

/// The top and the foot of a riser become one vertex. Heights stay with the faces.
static void weld_risers(const NavSource *source, int *numbers, const Outline *vertices) {
  int *parents = memory_new(vertices->count + 1, sizeof *parents);
  for (size_t i = 0; i < vertices->count; i++) parents[i] = (int)i;
  FOR_EACH (face, &source->faces) {
    const Vec3d *corners = &source->corners.items[face->first_corner];
    if (face->detail_count || !nav_is_upright(corners, 3)) continue;
    for (uint32_t i = 0; i < 3; i++) {
      int a = find_root(parents, numbers[face->first_corner + i]);
      int b = find_root(parents, numbers[face->first_corner + (i + 1) % 3]);
      Vec3d apart = d3_sub(vertices->items[a], vertices->items[b]);
      bool is_riser = p2_length(p2_under(apart)) <= NAV_WELD && fabs(apart.y) <= NAV_MAX_RISER;
      if (!is_riser) continue;
      if (apart.y < 0) parents[b] = a; // the lower one is kept
      else parents[a] = b;
    }
  }
  for (size_t i = 0; i < source->corners.count; i++) numbers[i] = find_root(parents, numbers[i]);
  free(parents);
}

int *nav_weld(const NavSource *source, double reach, Outline *vertices) {
  size_t count = source->corners.count;
  size_t size = 16;
  while (size < count) size *= 2;
  Buckets buckets = {.vertices = vertices,
                     .heads = memory_new(size, sizeof(int)),
                     .next = memory_new(count + 1, sizeof(int)),
                     .mask = size - 1,
                     .reach = reach};
  int *numbers = memory_new(count + 1, sizeof *numbers);
  ARRAY_RESERVE(vertices, 1);
  for (size_t i = 0; i < count; i++) numbers[i] = vertex_at(&buckets, source->corners.items[i]);
  free(buckets.heads);
  free(buckets.next);
  weld_risers(source, numbers, vertices);
  return numbers;
}
