// glTF's meshes and their materials.
#include "assets/gltf.h"

#include <stdio.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };

/// A picture that cannot be had is a warning: the level can still be walked.
static const Image *read_image(Gltf *gltf, GltfItem *item) {
  if (item->visited) return item->made;
  item->visited = true;
  const char *uri = json_string(item->json, "uri");
  Text bytes = {0};
  GltfView view = {0};
  bool found = uri ? gltf_read_uri(gltf, uri, &bytes)
                   : gltf_view(gltf, json_get(item->json, "bufferView"), &view);
  if (found && !uri) text_add_bytes(&bytes, view.start, view.size);
  if (found)
    item->made = assets_keep_image(gltf->assets, gltf->level, image_create(&bytes, gltf->error));
  if (item->made) gltf->level->texture_count++;
  else
    text_add(&gltf->level->warnings, "%s: images[%zu] is left out: %s\n", gltf->path, item->index,
             gltf->error->text);
  return item->made;
}

typedef struct {
  Material material;
  size_t uv_set;
  float uv_offset[2], uv_scale[2];
  double uv_sine, uv_cosine;
} Look;

static bool read_texture(Gltf *gltf, const cJSON *reference, Look *look) {
  const GltfItem *texture = gltf_item(gltf, GLTF_TEXTURES, json_get(reference, "index"));
  const cJSON *transform = json_get(json_get(reference, "extensions"), "KHR_texture_transform");
  if (!texture || !gltf_size(gltf, reference, "texCoord", 99, &look->uv_set) ||
      !gltf_floats(gltf, transform, "offset", look->uv_offset, 2) ||
      !gltf_floats(gltf, transform, "scale", look->uv_scale, 2))
    return false;
  const cJSON *turn = json_get(transform, "rotation");
  const cJSON *source = json_get(texture->json, "source");
  if (cJSON_IsNumber(turn)) {
    look->uv_sine = maths_sin(turn->valuedouble);
    look->uv_cosine = maths_cos(turn->valuedouble);
  }
  if (!source) return true;
  GltfItem *image = gltf_item(gltf, GLTF_IMAGES, source);
  if (!image) return gltf_fail_in(gltf, texture);
  look->material.texture = read_image(gltf, image);
  return true;
}

static bool read_material(Gltf *gltf, const cJSON *index, Look *look) {
  *look = (Look){.material = material_plain(), .uv_scale = {1, 1}, .uv_cosine = 1};
  if (!index) return true;
  const GltfItem *item = gltf_item(gltf, GLTF_MATERIALS, index);
  if (!item) return false;
  const cJSON *surface = json_get(item->json, "pbrMetallicRoughness");
  const cJSON *texture = json_get(surface, "baseColorTexture");
  if (!gltf_floats(gltf, surface, "baseColorFactor", look->material.color, 4) ||
      (texture && !read_texture(gltf, texture, look)))
    return gltf_fail_in(gltf, item);
  const char *mode = json_string(item->json, "alphaMode");
  look->material.cutout = mode && strcmp(mode, "OPAQUE") != 0;
  if (!mode || strcmp(mode, "BLEND") != 0) look->material.color[3] = 1;
  return true;
}

typedef struct {
  GltfData positions, normals, uvs, colors, indices;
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

static bool add_vertices(Gltf *gltf, const Attributes *data, const Look *look, Mesh *mesh) {
  gltf->vertex_count += data->positions.count;
  if (gltf->vertex_count > MAX_LEVEL_VERTICES)
    return error_set(gltf->error, "a level may have %d vertices", MAX_LEVEL_VERTICES);
  for (size_t i = 0; i < data->positions.count; i++) {
    for (size_t axis = 0; axis < 3; axis++)
      if (!(fabs(data->positions.values[i * data->positions.width + axis]) <= MAX_COORDINATE))
        return error_set(gltf->error, "POSITION %zu is not a finite number within %.0f km", i,
                         MAX_COORDINATE / 1000);
    VertexLook vertex = look_plain();
    if (data->normals.values) vertex.normal = vector_at(&data->normals, i);
    if (data->uvs.values) {
      vec3s uv = v3_mul(vector_at(&data->uvs, i), v3(look->uv_scale[0], look->uv_scale[1], 0));
      vertex.uv[0] = sane(look->uv_offset[0] + look->uv_cosine * uv.x + look->uv_sine * uv.y);
      vertex.uv[1] = sane(look->uv_offset[1] - look->uv_sine * uv.x + look->uv_cosine * uv.y);
    }
    for (int channel = 0; data->colors.values && channel < 3; channel++)
      vertex.color[channel] =
          (uint8_t)(255.5f * clamp_f(vector_at(&data->colors, i).raw[channel], 0, 1));
    mesh_add_vertex(mesh, vector_at(&data->positions, i), vertex);
  }
  return true;
}

static bool add_triangles(Gltf *gltf, const Attributes *data, size_t mode, const Look *look,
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
    mesh_add_triangle(mesh, vertices[0], vertices[1], vertices[2], &look->material);
  }
  return true;
}

const cJSON *gltf_positions_of(const cJSON *primitive) {
  const cJSON *mode = json_get(primitive, "mode");
  bool is_points_or_lines = mode && mode->valuedouble < TRIANGLES;
  return is_points_or_lines ? NULL : json_get(json_get(primitive, "attributes"), "POSITION");
}

static bool add_primitive(Gltf *gltf, const cJSON *primitive, Mesh *mesh) {
  size_t mode = TRIANGLES;
  const cJSON *attributes = json_get(primitive, "attributes");
  const cJSON *indices = json_get(primitive, "indices");
  if (!cJSON_IsObject(attributes)) return error_set(gltf->error, "it has no attributes");
  if (!gltf_size(gltf, primitive, "mode", TRIANGLE_FAN, &mode)) return false;
  if (!gltf_positions_of(primitive)) return true;
  Look look;
  if (!read_material(gltf, json_get(primitive, "material"), &look)) return false;
  char uv_name[32];
  snprintf(uv_name, sizeof uv_name, "TEXCOORD_%zu", look.uv_set);
  Attributes data = {0};
  bool added = read_attribute(gltf, primitive, "POSITION", 3, &data.positions, &data.positions) &&
               read_attribute(gltf, primitive, "NORMAL", 3, &data.positions, &data.normals) &&
               read_attribute(gltf, primitive, "COLOR_0", 3, &data.positions, &data.colors) &&
               (!look.material.texture ||
                read_attribute(gltf, primitive, uv_name, 2, &data.positions, &data.uvs)) &&
               (!indices || gltf_accessor(gltf, indices, &data.indices) ||
                error_prefix(gltf->error, "indices: ")) &&
               add_vertices(gltf, &data, &look, mesh) &&
               add_triangles(gltf, &data, mode, &look, mesh);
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
