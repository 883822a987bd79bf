// The meshes that come from no file: the primitives, and the shapes that scripts make.
#include "assets/assets.h"

Mesh *assets_primitive(Assets *assets, Primitive primitive) {
  if (assets->primitives[primitive]) return assets->primitives[primitive];
  Mesh *mesh = primitive_create(primitive);
  mesh->is_primitive = true;
  mesh->asset.is_permanent = true;
  mesh_describe_asset(mesh);
  asset_store_add(&assets->store, &mesh->asset);
  assets->primitives[primitive] = mesh;
  return mesh;
}

static Mesh *find_shape(Assets *assets, Hash key) {
  return (Mesh *)asset_store_find(&assets->store, key);
}

static Mesh *add_shape(Assets *assets, Hash key, Mesh *mesh, size_t triangle_cost) {
  mesh_describe_asset(mesh);
  mesh->asset.key = key;
  mesh->asset.costs[BUDGET_SHAPES] = 1;
  mesh->asset.costs[BUDGET_TRIANGLES] = triangle_cost;
  asset_store_add(&assets->store, &mesh->asset);
  return mesh;
}

Mesh *assets_triangles(Assets *assets, const vec3s *points, size_t count, const uint32_t *indices,
                       size_t index_count) {
  Hash key = hash_bytes(hash_string(0, "triangles"), points, count * sizeof *points);
  key = hash_bytes(key, indices, index_count * sizeof *indices);
  Mesh *mesh = find_shape(assets, key);
  if (mesh) return mesh;
  mesh = memory_new(1, sizeof *mesh);
  for (size_t i = 0; i < count; i++) mesh_add_vertex(mesh, points[i], look_plain());
  for (size_t i = 0; i + 2 < index_count; i += 3)
    mesh_add_triangle(mesh, indices[i], indices[i + 1], indices[i + 2], &MATERIAL_PLAIN);
  triangle_mesh_finish(&mesh->triangles);
  return add_shape(assets, key, mesh, index_count / 3 > count ? index_count / 3 : count);
}

Mesh *assets_hull(Assets *assets, const vec3s *points, size_t count, Error *error) {
  Hash key = hash_bytes(hash_string(0, "hull"), points, count * sizeof *points);
  Mesh *mesh = find_shape(assets, key);
  if (mesh) return mesh;
  mesh = mesh_create_hull(points, count);
  if (mesh) return add_shape(assets, key, mesh, 0);
  error_set(error, "a convex shape needs three points that are not in a line");
  return NULL;
}

static void add_piece(Assets *assets, Mesh *mesh, const ShapePiece *piece) {
  const Shape *shape = &piece->shape;
  const TriangleMesh *own =
      shape->mesh ? shape->mesh : &assets_primitive(assets, PRIMITIVE_SPHERE)->triangles;
  uint32_t first = (uint32_t)mesh->looks.count;
  FOR_EACH (corner, &own->positions) {
    vec3s at = v3_mul(*corner, shape->mesh ? shape->size : v3_all(shape->size.x));
    VertexLook look = look_plain();
    if (!shape->mesh) { // a capsule is a sphere pulled apart
      at.y += (shape->size.y - shape->size.x) * (at.y > 0 ? 0.5f : -0.5f);
      look.normal = v3_normalize(basis_apply(&piece->pose.basis, *corner));
    }
    mesh_add_vertex(mesh, transform_apply(&piece->pose, at), look);
  }
  for (const uint32_t *i = own->indices.items; i < own->indices.items + own->indices.count; i += 3)
    mesh_add_triangle(mesh, first + i[0], first + i[1], first + i[2], &MATERIAL_PLAIN);
  ARRAY_PUSH(&mesh->triangles.pieces, *piece);
  if (shape->mesh) ARRAY_PUSH(&mesh->asset.needs, &mesh_of_triangles(shape->mesh)->asset);
}

Mesh *assets_compound(Assets *assets, const ShapePiece *pieces, size_t count) {
  Hash key = hash_string(0, "compound");
  for (size_t i = 0; i < count; i++)
    key = HASH_FIELD(shape_hash(key, &pieces[i].shape), pieces[i].pose);
  Mesh *mesh = find_shape(assets, key);
  if (mesh) return mesh;
  mesh = memory_new(1, sizeof *mesh);
  for (size_t i = 0; i < count; i++) add_piece(assets, mesh, &pieces[i]);
  triangle_mesh_finish(&mesh->triangles);
  mesh->triangles.hash = key;
  return add_shape(assets, key, mesh, triangle_mesh_count(&mesh->triangles));
}
