#include "geometry/polytope.h"

#define SAME_PLANE (1 - 1e-7) // a cosine

typedef struct {
  int corners[3], across[3]; ///< the triangle beyond the edge from each corner, or -1
  Vec3d normal;              ///< as long as twice its area
  int face;
} Facet;

typedef ARRAY(Facet) Facets;

static int corner_at(Polytope *polytope, vec3s position) {
  FOR_EACH (corner, &polytope->corners)
    if (v3_distance(*corner, position) <= 1e-7f * v3_length(position))
      return (int)(corner - polytope->corners.items);
  ARRAY_PUSH(&polytope->corners, position);
  return (int)polytope->corners.count - 1;
}

static Facets find_facets(Polytope *polytope, const TriangleMesh *mesh) {
  Facets facets = {0};
  for (size_t i = 0; i < triangle_mesh_count(mesh); i++) {
    Facet facet = {.across = {-1, -1, -1}, .face = -1};
    Vec3d at[3];
    for (int j = 0; j < 3; j++) {
      at[j] = d3(triangle_mesh_corner(mesh, i, j));
      facet.corners[j] = corner_at(polytope, triangle_mesh_corner(mesh, i, j));
    }
    facet.normal = d3_cross(d3_sub(at[1], at[0]), d3_sub(at[2], at[0]));
    ARRAY_PUSH(&facets, facet);
  }
  FOR_EACH (facet, &facets)
    FOR_EACH (other, &facets)
      for (int i = 0; i < 9; i++)
        if (facet->corners[i / 3] == other->corners[(i + 1) % 3] &&
            facet->corners[(i / 3 + 1) % 3] == other->corners[i % 3])
          facet->across[i / 3] = (int)(other - facets.items);
  return facets;
}

static void flood_face(Facets *facets, int number, int face, Vec3d normal) {
  Facet *facet = &facets->items[number];
  if (facet->face >= 0 || d3_dot(facet->normal, normal) < SAME_PLANE * d3_length(facet->normal))
    return;
  facet->face = face;
  for (int i = 0; i < 3; i++)
    if (facet->across[i] >= 0) flood_face(facets, facet->across[i], face, normal);
}

/// Largest first, as a sliver's normal is mostly rounding.
static void find_faces(Polytope *polytope, Facets *facets) {
  for (;;) {
    const Facet *largest = NULL;
    FOR_EACH (facet, facets)
      if (facet->face < 0 && d3_length(facet->normal) > (largest ? d3_length(largest->normal) : 0))
        largest = facet;
    if (!largest) return;
    Vec3d normal = d3_scale(largest->normal, 1 / d3_length(largest->normal));
    flood_face(facets, (int)(largest - facets->items), (int)polytope->faces.count, normal);
    ARRAY_PUSH(&polytope->faces,
               (PolytopeFace){.normal = d3_round(normal), .first = 0, .count = 0});
  }
}

static void trace_face(Polytope *polytope, const Facets *facets, int face, int *next) {
  int start = -1;
  int sides = 0;
  FOR_EACH (facet, facets) {
    for (int i = 0; facet->face == face && i < 3; i++) {
      int beyond = facet->across[i] < 0 ? -1 : facets->items[facet->across[i]].face;
      if (beyond == face) continue;
      start = facet->corners[i];
      next[start] = facet->corners[(i + 1) % 3];
      sides++;
      if (beyond > face)
        ARRAY_PUSH(&polytope->edges,
                   (PolytopeEdge){.from = start, .to = next[start], .faces = {face, beyond}});
    }
  }
  PolytopeFace *polygon = &polytope->faces.items[face];
  polygon->first = (int)polytope->loops.count;
  int corner = start;
  while (polygon->count < sides) {
    ARRAY_PUSH(&polytope->loops, corner);
    polygon->count++;
    corner = next[corner];
    if (corner == start) break;
  }
}

const Polytope *triangle_mesh_polytope(TriangleMesh *mesh) {
  if (mesh->polytope) return mesh->polytope;
  Polytope *polytope = memory_new(1, sizeof *polytope);
  Facets facets = find_facets(polytope, mesh);
  find_faces(polytope, &facets);
  int *next = memory_new(polytope->corners.count + 1, sizeof *next);
  for (int face = 0; face < (int)polytope->faces.count; face++)
    trace_face(polytope, &facets, face, next);
  free(next);
  ARRAY_FREE(&facets);
  if (!atomic_compare_exchange_strong(&mesh->polytope, &(Polytope *){NULL}, polytope))
    polytope_destroy(polytope); // another thread was quicker
  return mesh->polytope;
}

void polytope_destroy(Polytope *polytope) {
  if (!polytope) return;
  ARRAY_FREE(&polytope->corners);
  ARRAY_FREE(&polytope->faces);
  ARRAY_FREE(&polytope->edges);
  ARRAY_FREE(&polytope->loops);
  free(polytope);
}
