#include "assets/mesh.h"

#include "core/assert.h"
#include "geometry/hull.h"

uint32_t mesh_add_vertex(Mesh *mesh, vec3s position, VertexLook look) {
  ASSERT(mesh->looks.count == mesh->triangles.positions.count);
  ARRAY_PUSH(&mesh->triangles.positions, position);
  ARRAY_PUSH(&mesh->looks, look);
  return (uint32_t)mesh->looks.count - 1;
}

void mesh_add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c, const Material *material) {
  ASSERT(a < mesh->looks.count && b < mesh->looks.count && c < mesh->looks.count);
  if (!mesh->parts.count || mesh->parts.items[mesh->parts.count - 1].material != material)
    ARRAY_PUSH(&mesh->parts, (MeshPart){(uint32_t)mesh->triangles.indices.count, 0, material});
  mesh->parts.items[mesh->parts.count - 1].index_count += 3;
  ARRAY_PUSH(&mesh->triangles.indices, a);
  ARRAY_PUSH(&mesh->triangles.indices, b);
  ARRAY_PUSH(&mesh->triangles.indices, c);
}

Mesh *mesh_create_hull(const vec3s *points, size_t count) {
  Mesh *mesh = memory_new(1, sizeof *mesh);
  if (!hull_build(points, count, &mesh->triangles)) {
    mesh_destroy(mesh);
    return NULL;
  }
  while (mesh->looks.count < mesh->triangles.positions.count)
    ARRAY_PUSH(&mesh->looks, look_plain());
  ARRAY_PUSH(&mesh->parts, (MeshPart){0, (uint32_t)mesh->triangles.indices.count, &MATERIAL_PLAIN});
  return mesh;
}

void mesh_destroy(Mesh *mesh) {
  triangle_mesh_free(&mesh->triangles);
  ARRAY_FREE(&mesh->looks);
  ARRAY_FREE(&mesh->extra_uvs);
  ARRAY_FREE(&mesh->parts);
  ARRAY_FREE(&mesh->skins);
  ARRAY_FREE(&mesh->joint_bounds);
  ARRAY_FREE(&mesh->morph_targets);
  ARRAY_FREE(&mesh->morph_offsets);
  free(mesh);
}

static void destroy_asset(Asset *asset) { mesh_destroy((Mesh *)asset); }

void mesh_describe_asset(Mesh *mesh) {
  size_t vertices = mesh->looks.count * (sizeof(vec3s) + sizeof(VertexLook));
  vertices +=
      mesh->skins.count * sizeof(VertexSkin) + mesh->morph_offsets.count * sizeof(MorphOffset);
  vertices += mesh->extra_uvs.count * sizeof(ExtraUvs);
  size_t indices = mesh->triangles.indices.count * sizeof(uint32_t);
  size_t tree = triangle_mesh_count(&mesh->triangles) * 64;
  mesh->asset.destroy = destroy_asset;
  mesh->asset.bytes = sizeof *mesh + 2 * (vertices + indices) + tree; // the GPU has them too
}

Mesh *mesh_of_asset(Asset *asset) {
  return asset && asset->destroy == destroy_asset ? (Mesh *)asset : NULL;
}
