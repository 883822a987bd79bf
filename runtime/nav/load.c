#include "nav/load.h"

#include "assets/mesh_info.h"
#include "nav/bake/baked_file.h"

#include <string.h>

void nav_add_triangles(NavSource *source, const TriangleMesh *mesh, const Transform *pose) {
  for (size_t i = 0; i < triangle_mesh_count(mesh); i++) {
    Vec3d corners[3];
    for (int j = 0; j < 3; j++)
      corners[j] = transform_apply_exactly(pose, d3(triangle_mesh_corner(mesh, i, j)));
    nav_source_add_face(source, corners, 3, NULL, 0);
  }
}

static bool load_level(NavSource *source, Assets *assets, const char *path, const char *name,
                       Error *error) {
  const Level *level = assets_level(assets, path, error);
  if (!level) return false;
  bool marked = false;
  FOR_EACH (node, &level->nodes)
    marked |= node->mesh && !node->skipped && node->suffix == SUFFIX_NAVMESH;
  Suggestion suggestion = {.wrong = name};
  FOR_EACH (node, &level->nodes) {
    if (!node->mesh || node->skipped) continue;
    if (name) suggestion_consider(&suggestion, node->name);
    if (name ? strcmp(node->name, name) == 0 : !marked || node->suffix == SUFFIX_NAVMESH)
      nav_add_triangles(source, &node->mesh->triangles, &node->global);
  }
  if (!name || source->faces.count) return true;
  return error_set(error, "%s: there is no mesh '%.60s'%s", path, name,
                   suggestion_hint(&suggestion));
}

static bool load_mesh_info(NavSource *source, Text *text, const char *path, const char *name,
                           Error *error) {
  MeshInfoList meshes = {0};
  bool read = mesh_info_read(&meshes, text, path, name, error);
  FOR_EACH (mesh, &meshes) {
    const vec3s *points = mesh->vertices.items;
    const uint32_t *index = mesh->triangles.items;
    for (size_t i = 0; read && i < mesh->triangles.count; i += 3)
      nav_source_add_triangle(source, d3(points[index[i]]), d3(points[index[i + 1]]),
                              d3(points[index[i + 2]]));
  }
  mesh_info_free(&meshes);
  return read;
}

bool nav_load(NavSource *source, Assets *assets, const char *path, const char *name, Error *error) {
  Text file = {0};
  bool read = files_read(&assets->files, path, &file, error);
  if (!read) return false;
  if (baked_file_is(&file)) read = baked_file_read(source, &file, path, error);
  else if (level_is_level_file(path)) read = load_level(source, assets, path, name, error);
  else if (text_ends_with(path, ".json")) read = load_mesh_info(source, &file, path, name, error);
  else
    read = error_set(
        error, "%s: a navmesh is a file from lope bake, or a .obj, .gltf, .glb or .json", path);
  ARRAY_FREE(&file);
  if (read && !source->faces.count) return error_set(error, "%s: there are no faces in it", path);
  return read;
}
