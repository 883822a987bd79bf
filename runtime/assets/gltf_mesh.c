// glTF's meshes.
#include "assets/gltf.h"

#include <stdio.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

typedef struct {
  GltfData positions, normals, uvs, extra_uvs[2], colors, indices;
} Attributes;

static bool read_attribute(Gltf *gltf, const cJSON *primitive, const char *name, size_t width,
                           const GltfData *positions, GltfData *data) {
  const cJSON *index = json_get(json_get(primitive, "attributes"), name);
  if (!index) return true;
  if (!gltf_accessor(gltf, index, data)) return error_prefix(gltf->error, "%s: ", name);
  if (data->width < width) return error_set(gltf->error, "%s needs %zu components", name, width);
  return data->count >= positions->count ||
         error_set(gltf->error, "%s has %zu elements, but POSITION has %zu", name, data->count,
                   positions->count);
}

static float sane(double value) { return fabs(value) <= MAX_COORDINATE ? (float)value : 0; }

static vec3s vector_at(const GltfData *data, size_t index) {
  const double *values = data->values + index * data->width;
  return v3(sane(values[0]), sane(values[1]), data->width > 2 ? sane(values[2]) : 0);
}

static VertexLook look_at(const Attributes *data, const GltfLook *look, size_t index) {
  VertexLook vertex = look_plain();
  if (data->normals.values) vertex.normal = vector_at(&data->normals, index);
  for (int axis = 0; data->uvs.values && axis < 2; axis++) {
    vec3s uv = vector_at(&data->uvs, index);
    const float *row = look->own_transform[axis];
    vertex.uv[axis] = sane((double)row[0] * uv.x + (double)row[1] * uv.y + row[2]);
  }
  for (size_t channel = 0; channel < data->colors.width && channel < 4; channel++) {
    float value = sane(data->colors.values[index * data->colors.width + channel]);
    vertex.color[channel] = (uint8_t)(255 * clamp_f(value, 0, 1) + 0.5f);
  }
  return vertex;
}

/// Brings the mesh's list up to its vertices, of which the last are the primitive's.
static void add_extra_uvs(const Attributes *data, Mesh *mesh) {
  size_t first = mesh->looks.count - data->positions.count;
  while (mesh->extra_uvs.count < mesh->looks.count) ARRAY_PUSH(&mesh->extra_uvs, (ExtraUvs){0});
  for (int set = 0; set < 2; set++) {
    for (size_t i = 0; data->extra_uvs[set].values && i < data->positions.count; i++) {
      vec3s uv = vector_at(&data->extra_uvs[set], i);
      memcpy(mesh->extra_uvs.items[first + i].uv[set], uv.raw, 2 * sizeof(float));
    }
  }
}

static bool add_vertices(Gltf *gltf, const Attributes *data, const GltfLook *look, Mesh *mesh) {
  gltf->vertex_count += data->positions.count;
  if (gltf->vertex_count > MAX_LEVEL_VERTICES)
    return error_set(gltf->error, "a level may have %d vertices", MAX_LEVEL_VERTICES);
  for (size_t i = 0; i < data->positions.count; i++) {
    for (size_t axis = 0; axis < 3; axis++)
      if (!(fabs(data->positions.values[i * data->positions.width + axis]) <= MAX_COORDINATE))
        return error_set(gltf->error, "POSITION %zu is not a finite number within %.0f km", i,
                         MAX_COORDINATE / 1000);
    mesh_add_vertex(mesh, vector_at(&data->positions, i), look_at(data, look, i));
  }
  if (look->extra_count || mesh->extra_uvs.count) add_extra_uvs(data, mesh);
  mesh->has_uvs |= data->uvs.values || look->material->maps[MAP_ALBEDO].image;
  return true;
}

static bool add_triangles(Gltf *gltf, const Attributes *data, size_t mode, const GltfLook *look,
                          Mesh *mesh) {
  const GltfData *indices = &data->indices;
  if (indices->values && (indices->is_float || indices->width != 1))
    return error_set(gltf->error, "indices must be single whole numbers");
  size_t count = indices->values ? indices->count : data->positions.count;
  if (mode == TRIANGLES && count % 3)
    return error_set(gltf->error, "%zu corners do not make whole triangles", count);
  size_t in_strip_or_fan = count > 2 ? count - 2 : 0;
  size_t triangles = mode == TRIANGLES ? count / 3 : in_strip_or_fan;
  gltf->triangle_count += triangles;
  if (gltf->triangle_count > MAX_LEVEL_TRIANGLES)
    return error_set(gltf->error, "a level may have %d triangles", MAX_LEVEL_TRIANGLES);
  size_t first = mesh->looks.count - data->positions.count;
  for (size_t i = 0; i < triangles; i++) {
    size_t corners[3] = {3 * i, 3 * i + 1, 3 * i + 2};
    if (mode == TRIANGLE_STRIP) {
      corners[0] = i;
      corners[1] = i + 1 + i % 2;
      corners[2] = i + 2 - i % 2;
    }
    if (mode == TRIANGLE_FAN) {
      corners[0] = i + 1;
      corners[1] = i + 2;
      corners[2] = 0;
    }
    uint32_t vertices[3];
    for (int j = 0; j < 3; j++) {
      double vertex = indices->values ? indices->values[corners[j]] : (double)corners[j];
      if (vertex < 0 || vertex >= (double)data->positions.count)
        return error_set(gltf->error, "index %zu is %.0f, but there are %zu vertices", corners[j],
                         vertex, data->positions.count);
      vertices[j] = (uint32_t)(first + (size_t)vertex);
    }
    mesh_add_triangle(mesh, vertices[0], vertices[1], vertices[2], look->material);
  }
  return true;
}

const cJSON *gltf_positions_of(const cJSON *primitive) {
  const cJSON *mode = json_get(primitive, "mode");
  bool is_points_or_lines = mode && mode->valuedouble < TRIANGLES;
  return is_points_or_lines ? NULL : json_get(json_get(primitive, "attributes"), "POSITION");
}

/// A map that has no coordinates shows its corner, and the level can still be walked.
static void read_uvs(Gltf *gltf, const cJSON *primitive, size_t set, const GltfData *positions,
                     GltfData *uvs) {
  char name[32];
  snprintf(name, sizeof name, "TEXCOORD_%zu", set);
  if (read_attribute(gltf, primitive, name, 2, positions, uvs)) return;
  level_warn(gltf->level, "%s: texture coordinates are left out: %s", gltf->path,
             gltf->error->text);
  free(uvs->values);
  *uvs = (GltfData){0};
}

static bool read_attributes(Gltf *gltf, const cJSON *primitive, const GltfLook *look,
                            Attributes *data) {
  const GltfData *positions = &data->positions;
  const cJSON *indices = json_get(primitive, "indices");
  if (!read_attribute(gltf, primitive, "POSITION", 3, positions, &data->positions) ||
      !read_attribute(gltf, primitive, "NORMAL", 3, positions, &data->normals) ||
      !read_attribute(gltf, primitive, "COLOR_0", 3, positions, &data->colors))
    return false;
  read_uvs(gltf, primitive, look->own_set, positions, &data->uvs);
  for (size_t i = 0; i < look->extra_count; i++)
    read_uvs(gltf, primitive, look->extra_sets[i], positions, &data->extra_uvs[i]);
  return !indices || gltf_accessor(gltf, indices, &data->indices) ||
         error_prefix(gltf->error, "indices: ");
}

static bool add_primitive(Gltf *gltf, const cJSON *primitive, Mesh *mesh) {
  size_t mode = TRIANGLES;
  const cJSON *attributes = json_get(primitive, "attributes");
  if (!cJSON_IsObject(attributes)) return error_set(gltf->error, "it has no attributes");
  if (!gltf_size(gltf, primitive, "mode", TRIANGLE_FAN, &mode)) return false;
  if (mode < TRIANGLES)
    level_warn(gltf->level, "%s: its points and lines are left out", gltf->path);
  if (!gltf_positions_of(primitive)) return true;
  const GltfLook *look = gltf_look(gltf, json_get(primitive, "material"));
  Attributes data = {0};
  bool added = look && read_attributes(gltf, primitive, look, &data) &&
               add_vertices(gltf, &data, look, mesh) &&
               add_triangles(gltf, &data, mode, look, mesh);
  free(data.extra_uvs[0].values);
  free(data.extra_uvs[1].values);
  free(data.positions.values);
  free(data.normals.values);
  free(data.uvs.values);
  free(data.colors.values);
  free(data.indices.values);
  return added;
}

static bool add_primitives(Gltf *gltf, const cJSON *primitives, Mesh *mesh) {
  if (!cJSON_IsArray(primitives)) return error_set(gltf->error, "primitives must be a list");
  int number = 0;
  for (const cJSON *primitive = primitives->child; primitive; primitive = primitive->next, number++)
    if (!add_primitive(gltf, primitive, mesh))
      return error_prefix(gltf->error, "primitives[%d]: ", number);
  return true;
}

bool gltf_mesh(Gltf *gltf, GltfItem *item, const cJSON *node, Mesh **mesh) {
  bool is_shared = !json_get(node, "weights"); // or its morph targets give it a shape of its own
  *mesh = item->made;
  if (item->visited && is_shared) return true;
  Mesh *made = assets_keep_mesh(gltf->assets, gltf->level, memory_new(1, sizeof *made));
  if (!add_primitives(gltf, json_get(item->json, "primitives"), made))
    return gltf_fail_in(gltf, item);
  if (made->parts.count && !gltf_read_deformation(gltf, item, node, made)) {
    gltf_fail_in(gltf, item);
    gltf_fail_as_model(gltf);
  }
  triangle_mesh_finish(&made->triangles);
  *mesh = made->parts.count ? made : NULL;
  if (!is_shared) return true;
  item->visited = true;
  item->made = *mesh;
  return true;
}
