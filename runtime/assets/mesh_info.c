#include "assets/mesh_info.h"

#include "geometry/triangulate.h"

#include <string.h>

static bool read_vertices(MeshInfo *mesh, const cJSON *list, Error *error) {
  if (!cJSON_IsArray(list)) return error_set(error, "\"vertices\" must be a list of [x, y, z]");
  const cJSON *item;
  cJSON_ArrayForEach (item, list) {
    vec3s point = v3_all(0);
    bool valid = cJSON_IsArray(item) && cJSON_GetArraySize(item) == 3;
    for (int axis = 0; valid && axis < 3; axis++) {
      double number = cJSON_GetNumberValue(cJSON_GetArrayItem(item, axis));
      valid = fabs(number) <= MAX_COORDINATE;
      if (valid) point.raw[axis] = (float)number;
    }
    if (!valid)
      return error_set(error, "vertices[%zu] must be [x, y, z], each number within %g",
                       mesh->vertices.count, MAX_COORDINATE);
    ARRAY_PUSH(&mesh->vertices, point);
  }
  return true;
}

static bool read_indices(IndexList *indices, const MeshInfo *mesh, const cJSON *list,
                         const char *key, Error *error) {
  if (list && !cJSON_IsArray(list)) return error_set(error, "\"%s\" must be a list", key);
  const cJSON *item;
  cJSON_ArrayForEach (item, list) {
    double number = cJSON_GetNumberValue(item);
    if (isnan(number)) return error_set(error, "\"%s\" holds something that is not a number", key);
    if (number < 0 || number >= (double)mesh->vertices.count || number != floor(number))
      return error_set(error, "\"%s\" names vertex %g, but there are %zu, counted from 0", key,
                       number, mesh->vertices.count);
    ARRAY_PUSH(indices, (uint32_t)number);
  }
  return true;
}

static void add_face(MeshInfo *mesh, const IndexList *face) {
  vec3s *corners = memory_new(face->count, sizeof *corners);
  uint32_t *cuts = memory_new(3 * face->count, sizeof *cuts);
  for (size_t i = 0; i < face->count; i++) corners[i] = mesh->vertices.items[face->items[i]];
  triangulate(corners, face->count, cuts);
  for (size_t i = 0; i < 3 * (face->count - 2); i++)
    ARRAY_PUSH(&mesh->triangles, face->items[cuts[i]]);
  free(cuts);
  free(corners);
}

static bool read_faces(MeshInfo *mesh, const cJSON *list, Error *error) {
  if (list && !cJSON_IsArray(list))
    return error_set(error, "\"faces\" must be a list of [a, b, c]");
  IndexList face = {0};
  bool read = true;
  size_t number = 0;
  for (const cJSON *item = list ? list->child : NULL; item && read; item = item->next, number++) {
    face.count = 0;
    read = !cJSON_IsArray(item) || read_indices(&face, mesh, item, "faces", error);
    if (read && face.count >= 3 && face.count <= MAX_POLYGON_CORNERS) add_face(mesh, &face);
    else if (read)
      read = error_set(error, "faces[%zu] must be a list of three or more vertices", number);
  }
  ARRAY_FREE(&face);
  return read;
}

static bool read_mesh(MeshInfo *mesh, const cJSON *json, Error *error) {
  if (!cJSON_IsObject(json))
    return error_set(error, "this must be an object with \"vertices\" and \"faces\"");
  if (cJSON_GetNumberValue(json_get(json, "version")) > MESH_INFO_VERSION)
    return error_set(error, "this is of a newer version than %d; update lope", MESH_INFO_VERSION);
  if (!read_vertices(mesh, json_get(json, "vertices"), error) ||
      !read_indices(&mesh->connections, mesh, json_get(json, "connections"), "connections",
                    error) ||
      !read_faces(mesh, json_get(json, "faces"), error))
    return false;
  if (mesh->connections.count % 2)
    return error_set(error, "\"connections\" holds pairs, but has %zu numbers",
                     mesh->connections.count);
  if (mesh->triangles.count) return true;
  if (!read_indices(&mesh->triangles, mesh, json_get(json, "indices"), "indices", error))
    return false;
  if (mesh->connections.count && mesh->triangles.count % 3) mesh->triangles.count = 0; // an outline
  return mesh->triangles.count % 3 == 0 ||
         error_set(error, "\"indices\" holds triangles, but has %zu numbers",
                   mesh->triangles.count);
}

bool mesh_info_read(MeshInfoList *meshes, Text *text, const char *path, const char *name,
                    Error *error) {
  cJSON *json = json_parse(text, path, error);
  if (!json) return false;
  bool read =
      (cJSON_IsObject(json) && json->child) ||
      error_set(error, "%s:1: this must be {\"NAME\": {\"vertices\": ..., \"faces\": ...}}", path);
  Suggestion suggestion = {.wrong = name};
  for (const cJSON *item = json->child; item && read; item = item->next) {
    if (name && strcmp(item->string, name) != 0) {
      suggestion_consider(&suggestion, item->string);
      continue;
    }
    ARRAY_PUSH(meshes, (MeshInfo){.name = memory_copy_string(item->string)});
    read = read_mesh(&meshes->items[meshes->count - 1], item, error) ||
           error_prefix(error, "%s:%d: in '%.60s', ", path, json_line_of(text, item->string),
                        item->string);
  }
  if (read && name && !meshes->count)
    read = error_set(error, "%s: there is no mesh '%.60s'%s", path, name,
                     suggestion_hint(&suggestion));
  cJSON_Delete(json);
  return read;
}

void mesh_info_free(MeshInfoList *meshes) {
  FOR_EACH (mesh, meshes) {
    free(mesh->name);
    ARRAY_FREE(&mesh->vertices);
    ARRAY_FREE(&mesh->triangles);
    ARRAY_FREE(&mesh->connections);
  }
  ARRAY_FREE(meshes);
}
