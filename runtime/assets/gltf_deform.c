// What bends a glTF mesh: the weights of its joints, and its morph targets.
#include "assets/gltf.h"

#include <stdio.h>
#include <string.h>

enum { MAX_MORPH_TARGETS = 1024, MAX_MORPH_OFFSETS = 8 << 20 };

/// A primitive's vertices, among those of its mesh.
typedef struct {
  size_t first, count;
} Span;

/// It has no values if `holder` has no such key.
static bool read_values(Gltf *gltf, const cJSON *holder, const char *name, size_t width, Span span,
                        GltfData *data) {
  const cJSON *index = json_get(holder, name);
  if (!index) return true;
  if (!gltf_accessor(gltf, index, data)) return error_prefix(gltf->error, "%s: ", name);
  if (data->width != width || data->count < span.count)
    return error_set(gltf->error, "%s needs %zu numbers for each of %zu vertices", name, width,
                     span.count);
  for (size_t i = 0; i < width * span.count; i++)
    if (!(fabs(data->values[i]) <= MAX_COORDINATE))
      return error_set(gltf->error, "%s %zu is not a finite number of a sane size", name,
                       i / width);
  return true;
}

/// Past the limit, the lightest gives way.
static void add_influence(VertexSkin *vertex, uint16_t joint, float weight) {
  int lightest = 0;
  for (int i = 1; i < MAX_INFLUENCES; i++)
    if (vertex->weights[i] < vertex->weights[lightest]) lightest = i;
  if (weight <= vertex->weights[lightest]) return;
  vertex->joints[lightest] = joint;
  vertex->weights[lightest] = weight;
}

static bool add_influences(Gltf *gltf, const GltfData *joints, const GltfData *weights, Span span,
                           Mesh *mesh) {
  if (!joints->values || !weights->values)
    return error_set(gltf->error, "each JOINTS needs its WEIGHTS");
  while (mesh->skins.count < mesh->looks.count) ARRAY_PUSH(&mesh->skins, (VertexSkin){0});
  for (size_t i = 0; i < 4 * span.count; i++) {
    double joint = joints->values[i];
    if (joint < 0 || joint > UINT16_MAX)
      return error_set(gltf->error, "vertex %zu has the joint %g", i / 4, joint);
    add_influence(&mesh->skins.items[span.first + i / 4], (uint16_t)joint,
                  (float)weights->values[i]);
  }
  return true;
}

static bool read_influences(Gltf *gltf, const cJSON *attributes, Span span, Mesh *mesh) {
  bool is_read = true;
  for (int set = 0; is_read; set++) {
    char joints_name[32];
    char weights_name[32];
    snprintf(joints_name, sizeof joints_name, "JOINTS_%d", set);
    snprintf(weights_name, sizeof weights_name, "WEIGHTS_%d", set);
    if (!json_get(attributes, joints_name)) break;
    GltfData joints = {0};
    GltfData weights = {0};
    is_read = read_values(gltf, attributes, joints_name, 4, span, &joints) &&
              read_values(gltf, attributes, weights_name, 4, span, &weights) &&
              add_influences(gltf, &joints, &weights, span, mesh);
    free(joints.values);
    free(weights.values);
  }
  return is_read;
}

static vec3s offset_at(const GltfData *data, size_t vertex) {
  if (!data->values) return v3_all(0);
  const double *values = data->values + 3 * vertex;
  return v3((float)values[0], (float)values[1], (float)values[2]);
}

static bool read_target(Gltf *gltf, const cJSON *target, size_t number, Span span, Mesh *mesh) {
  GltfData positions = {0};
  GltfData normals = {0};
  bool is_read = read_values(gltf, target, "POSITION", 3, span, &positions) &&
                 read_values(gltf, target, "NORMAL", 3, span, &normals);
  MorphOffset *offsets = mesh->morph_offsets.items + number * mesh->looks.count + span.first;
  for (size_t i = 0; is_read && i < span.count; i++) {
    bool is_flat = v3_equal(mesh->looks.items[span.first + i].normal, v3_all(0));
    offsets[i] =
        (MorphOffset){offset_at(&positions, i), is_flat ? v3_all(0) : offset_at(&normals, i)};
  }
  free(positions.values);
  free(normals.values);
  return is_read || error_prefix(gltf->error, "targets[%zu]: ", number);
}

static bool read_primitive(Gltf *gltf, const cJSON *primitive, Span *span, Mesh *mesh) {
  const cJSON *positions = gltf_positions_of(primitive);
  if (!positions) return true;
  span->first += span->count;
  const cJSON *accessor = gltf_item(gltf, GLTF_ACCESSORS, positions)->json; // it has been read
  span->count = (size_t)json_get(accessor, "count")->valuedouble;
  const cJSON *targets = json_get(primitive, "targets");
  const cJSON *target;
  size_t number = 0;
  cJSON_ArrayForEach (target, targets)
    if (!read_target(gltf, target, number++, *span, mesh)) return false;
  return read_influences(gltf, json_get(primitive, "attributes"), *span, mesh);
}

static bool declare_targets(Gltf *gltf, const cJSON *json, const cJSON *node, Mesh *mesh) {
  const cJSON *primitives = json_get(json, "primitives");
  const cJSON *primitive;
  int count = 0;
  cJSON_ArrayForEach (primitive, primitives) {
    int own = cJSON_GetArraySize(json_get(primitive, "targets"));
    if (own > count) count = own;
  }
  if (!count) return true;
  size_t offset_count = (size_t)count * mesh->looks.count;
  gltf->morph_offset_count += offset_count;
  if (count > MAX_MORPH_TARGETS || gltf->morph_offset_count > MAX_MORPH_OFFSETS)
    return error_set(gltf->error,
                     "a mesh may have %d morph targets, and those of a file %d vertices in all",
                     MAX_MORPH_TARGETS, MAX_MORPH_OFFSETS);
  float weights[MAX_MORPH_TARGETS] = {0};
  if (!gltf_floats(gltf, json_get(node, "weights") ? node : json, "weights", weights, count))
    return false;
  const cJSON *names = json_get(json_get(json, "extras"), "targetNames");
  for (int i = 0; i < count; i++) {
    MorphTarget target = {.weight = weights[i]};
    const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(names, i));
    if (name) snprintf(target.name, sizeof target.name, "%s", name);
    else snprintf(target.name, sizeof target.name, "morph_%d", i);
    ARRAY_PUSH(&mesh->morph_targets, target);
  }
  mesh->morph_offsets.items = memory_new(offset_count, sizeof(MorphOffset));
  mesh->morph_offsets.count = mesh->morph_offsets.capacity = offset_count;
  return true;
}

static bool apply_default_weights(Gltf *gltf, Mesh *mesh) {
  const MorphOffset *offset = mesh->morph_offsets.items;
  FOR_EACH (target, &mesh->morph_targets) {
    for (size_t i = 0; i < mesh->looks.count; i++, offset++) {
      target->reach = max_f(target->reach, v3_length(offset->position));
      if (target->weight == 0) continue;
      vec3s position =
          v3_along(mesh->triangles.positions.items[i], offset->position, target->weight);
      if (!v3_within(position, MAX_COORDINATE))
        return error_set(gltf->error, "its weights move vertex %zu over %.0f km", i,
                         MAX_COORDINATE / 1000);
      mesh->triangles.positions.items[i] = position;
      mesh->looks.items[i].normal =
          v3_along(mesh->looks.items[i].normal, offset->normal, target->weight);
    }
  }
  return true;
}

/// A vertex with no weights follows the first joint.
static void finish_skin(Mesh *mesh) {
  for (size_t i = 0; i < mesh->skins.count; i++) {
    VertexSkin *vertex = &mesh->skins.items[i];
    float total = 0;
    for (int j = 0; j < MAX_INFLUENCES; j++) total += vertex->weights[j];
    if (total == 0) total = vertex->weights[0] = 1;
    for (int j = 0; j < MAX_INFLUENCES; j++) {
      if (vertex->weights[j] == 0) continue;
      vertex->weights[j] /= total;
      while (mesh->joint_bounds.count <= vertex->joints[j])
        ARRAY_PUSH(&mesh->joint_bounds, box_empty());
      Box *bounds = &mesh->joint_bounds.items[vertex->joints[j]];
      *bounds = box_include(*bounds, mesh->triangles.positions.items[i]);
    }
  }
}

bool gltf_read_deformation(Gltf *gltf, const GltfItem *item, const cJSON *node, Mesh *mesh) {
  if (!declare_targets(gltf, item->json, node, mesh)) return false;
  Span span = {0};
  int number = 0;
  for (const cJSON *primitive = json_get(item->json, "primitives")->child; primitive;
       primitive = primitive->next, number++)
    if (!read_primitive(gltf, primitive, &span, mesh))
      return error_prefix(gltf->error, "primitives[%d]: ", number);
  if (!apply_default_weights(gltf, mesh)) return false;
  finish_skin(mesh);
  return true;
}
