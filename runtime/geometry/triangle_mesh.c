#include "geometry/triangle_mesh.h"

#include "core/assert.h"
#include "geometry/polytope.h"
#include "geometry/tree.h"

void triangle_mesh_finish(TriangleMesh *mesh) {
  ASSERT(mesh->indices.count % 3 == 0);
  FOR_EACH (index, &mesh->indices) ASSERT(*index < mesh->positions.count);
  mesh->bounds = mesh->indices.count ? box_empty() : (Box){0};
  FOR_EACH (index, &mesh->indices)
    mesh->bounds = box_include(mesh->bounds, mesh->positions.items[*index]);
  mesh->hash =
      hash_bytes(mesh->convex, mesh->positions.items, mesh->positions.count * sizeof(vec3s));
  mesh->hash = hash_bytes(mesh->hash, mesh->indices.items, mesh->indices.count * sizeof(uint32_t));
}

const TriangleTree *triangle_mesh_tree(TriangleMesh *mesh) {
  if (mesh->tree) return mesh->tree;
  TriangleTree *built = tree_build(mesh);
  if (!atomic_compare_exchange_strong(&mesh->tree, &(TriangleTree *){NULL}, built))
    tree_destroy(built); // another thread was quicker
  return mesh->tree;
}

void triangle_mesh_free(TriangleMesh *mesh) {
  ARRAY_FREE(&mesh->positions);
  ARRAY_FREE(&mesh->indices);
  tree_destroy(mesh->tree);
  polytope_destroy(mesh->polytope);
  ARRAY_FREE(&mesh->pieces);
  free(mesh->occupancy);
  mesh->tree = NULL;
  mesh->polytope = NULL;
  mesh->occupancy = NULL;
}
