// glTF 2: the container, and the tree of nodes.
#include "assets/gltf.h"

#include <stdio.h>
#include <string.h>

static size_t word_at(const Text *file, size_t offset) {
  uint32_t word;
  memcpy(&word, file->items + offset, sizeof word);
  return word;
}

/// Copies out the JSON chunk of a .glb, and finds its binary one.
/// The JSON should be padded with spaces, but some exporters use zeros.
static size_t without_padding(const char *json, size_t size) {
  while (size && !json[size - 1]) size--;
  return size;
}

static bool split_glb(Gltf *gltf, const Text *file, Text *json) {
  enum { HEADER = 12, CHUNK_HEADER = 8 };
  if (file->count < HEADER + CHUNK_HEADER)
    return error_set(gltf->error, "byte %zu: the file ends inside its header", file->count);
  if (word_at(file, 4) != 2)
    return error_set(gltf->error, "byte 4: this is glTF %zu; export it as glTF 2",
                     word_at(file, 4));
  size_t end = word_at(file, 8);
  if (end > file->count)
    return error_set(gltf->error, "byte %zu: the file is cut short; its header promises %zu bytes",
                     file->count, end);
  for (size_t offset = HEADER; offset + CHUNK_HEADER <= end;) {
    size_t size = word_at(file, offset);
    size_t start = offset + CHUNK_HEADER;
    if (size > end - start)
      return error_set(gltf->error, "byte %zu: a chunk of %zu bytes runs past the end of the file",
                       offset, size);
    const char *type = file->items + offset + 4;
    if (offset == HEADER && memcmp(type, "JSON", 4) == 0)
      text_add_bytes(json, file->items + start, without_padding(file->items + start, size));
    if (!gltf->binary && memcmp(type, "BIN", 4) == 0) {
      gltf->binary = file->items + start;
      gltf->binary_size = size;
    }
    offset = start + size;
  }
  return json->count || error_set(gltf->error, "byte %d: the first chunk is not JSON", HEADER);
}

static const char *const UNDERSTOOD[] = {"KHR_mesh_quantization",
                                         "KHR_texture_transform",
                                         "KHR_lights_punctual",
                                         "KHR_materials_unlit",
                                         "KHR_materials_emissive_strength",
                                         "KHR_materials_ior",
                                         "KHR_materials_specular",
                                         "KHR_materials_pbrSpecularGlossiness",
                                         "EXT_mesh_gpu_instancing",
                                         "EXT_meshopt_compression",
                                         NULL};

/// Wherever one stands, since not every exporter lists those that it uses.
static void warn_of_extensions(Gltf *gltf, const cJSON *holder) {
  bool is_list_of_them = holder->string && strcmp(holder->string, "extensions") == 0;
  const cJSON *item;
  cJSON_ArrayForEach (item, holder) {
    const char *key = item->string ? item->string : "";
    if (is_list_of_them && text_find(key, UNDERSTOOD) < 0)
      level_warn(gltf->level, "%s: the extension %.80s is left out", gltf->path, key);
    else if (strcmp(key, "extras") != 0) warn_of_extensions(gltf, item);
  }
}

/// A material's extension changes only the look, so a level can do without one that it requires.
static bool check_header(Gltf *gltf) {
  const char *version = json_string(json_get(gltf->json, "asset"), "version");
  if (!version)
    return error_set(gltf->error, "asset.version is missing, so this is not a glTF file");
  if (version[0] != '2')
    return error_set(gltf->error, "asset.version: this is glTF %.10s; export it as glTF 2",
                     version);
  const cJSON *required = json_get(gltf->json, "extensionsRequired");
  const cJSON *extension;
  cJSON_ArrayForEach (extension, required) {
    const char *name = cJSON_GetStringValue(extension);
    if (name && text_find(name, UNDERSTOOD) < 0 && strncmp(name, "KHR_materials_", 14) != 0)
      return error_set(gltf->error, "extensionsRequired: %.80s is not supported; export without it",
                       name);
  }
  return true;
}

/// Even where lope would not look, a value of the wrong kind means that something has damaged the
/// file.
static bool has_right_kinds(Gltf *gltf, const cJSON *holder) {
  static const char *const OBJECTS[] = {"pbrMetallicRoughness",
                                        "baseColorTexture",
                                        "normalTexture",
                                        "extensions",
                                        "attributes",
                                        "sparse",
                                        NULL};
  const char *place = holder->string ? holder->string : "";
  const cJSON *item;
  cJSON_ArrayForEach (item, holder) {
    const char *key = item->string ? item->string : "";
    const char *wanted = NULL;
    if (cJSON_IsNull(item) || strcmp(key, "extras") == 0) continue;
    if (strcmp(place, "extensions") == 0 || text_find(key, OBJECTS) >= 0)
      wanted = cJSON_IsObject(item) ? NULL : "an object";
    else if (strcmp(key, "name") == 0) wanted = cJSON_IsString(item) ? NULL : "a string";
    else if (strcmp(place, "normalTexture") == 0) wanted = cJSON_IsNumber(item) ? NULL : "a number";
    if (wanted) return error_set(gltf->error, "%.60s must be %s", key, wanted);
    if (strcmp(place, "extensions") != 0 && !has_right_kinds(gltf, item))
      return *key && error_prefix(gltf->error, "%.60s: ", key);
  }
  return true;
}

static bool index_lists(Gltf *gltf, GltfList first, GltfList end) {
  for (GltfList list = first; list < end; list++) {
    const cJSON *holder =
        list == GLTF_LIGHTS ? gltf_extension(gltf->json, "KHR_lights_punctual") : gltf->json;
    const cJSON *items = json_get(holder, GLTF_LIST_NAMES[list]);
    const cJSON *json;
    if (items && !cJSON_IsArray(items))
      return error_set(gltf->error, "%s must be a list", GLTF_LIST_NAMES[list]);
    cJSON_ArrayForEach (json, items) {
      GltfItem item = {.json = json, .index = gltf->lists[list].count, .list = list};
      if (!cJSON_IsObject(json))
        return error_set(gltf->error, "%s[%zu] must be an object", GLTF_LIST_NAMES[list],
                         item.index);
      ARRAY_PUSH(&gltf->lists[list], item);
    }
  }
  return true;
}

static bool read_pose(Gltf *gltf, const cJSON *json, Pose *pose) {
  float m[16];
  if (json_get(json, "matrix")) {
    if (!gltf_floats(gltf, json, "matrix", m, 16)) return false;
    Basis basis = {v3(m[0], m[1], m[2]), v3(m[4], m[5], m[6]), v3(m[8], m[9], m[10])};
    basis_decompose(&basis, &pose->rotation, &pose->scale);
    pose->position = v3(m[12], m[13], m[14]);
    return true;
  }
  bool valid = gltf_floats(gltf, json, "translation", pose->position.raw, 3) &&
               gltf_floats(gltf, json, "rotation", pose->rotation.raw, 4) &&
               gltf_floats(gltf, json, "scale", pose->scale.raw, 3);
  pose->rotation = quat_normalize(pose->rotation);
  return valid;
}

static bool read_node(Gltf *gltf, const GltfItem *item, int parent) {
  const cJSON *mesh_index = json_get(item->json, "mesh");
  const cJSON *extras = json_get(item->json, "extras");
  GltfItem *mesh = mesh_index ? gltf_item(gltf, GLTF_MESHES, mesh_index) : NULL;
  if (mesh_index && !mesh) return false;
  const char *name = json_string(item->json, "name");
  const char *mesh_name = mesh ? json_string(mesh->json, "name") : NULL;
  char numbered[32];
  snprintf(numbered, sizeof numbered, "Node%zu", item->index);
  const char *fallback = mesh_name ? mesh_name : numbered;
  LevelNode *node = level_add_node(gltf->level, name ? name : fallback, parent, gltf->error);
  if (!node) return false;
  if (node->suffix == SUFFIX_NONE && mesh_name) {
    char *copy = memory_copy_string(mesh_name);
    node->suffix = level_take_suffix(copy);
    free(copy);
  }
  node->file_name = name && *name ? memory_copy_string(name) : NULL;
  node->file_index = item->index;
  if (cJSON_IsObject(extras)) node->extras = cJSON_Duplicate(extras, true);
  gltf_read_light_and_camera(gltf, item->json);
  return read_pose(gltf, item->json, &node->pose) &&
         (!mesh || gltf_mesh(gltf, mesh, item->json, &node->mesh)) &&
         gltf_add_instances(gltf, item->json);
}

static bool add_tree(Gltf *gltf, GltfItem *item, int parent, int depth);

/// `holder` is the scene or node that has the list.
static bool add_children(Gltf *gltf, const GltfItem *holder, const char *key, int parent,
                         int depth) {
  const cJSON *children = json_get(holder->json, key);
  const cJSON *index;
  if (children && !cJSON_IsArray(children)) {
    error_set(gltf->error, "%s must be a list", key);
    return gltf_fail_in(gltf, holder);
  }
  cJSON_ArrayForEach (index, children) {
    GltfItem *child = gltf_item(gltf, GLTF_NODES, index);
    if (!child) return gltf_fail_in(gltf, holder);
    if (!add_tree(gltf, child, parent, depth)) return false;
  }
  return true;
}

static bool add_tree(Gltf *gltf, GltfItem *item, int parent, int depth) {
  int number = (int)gltf->level->nodes.count;
  bool added = false;
  if (item->visited) error_set(gltf->error, "it has two parents, or is its own ancestor (a cycle)");
  else if (depth > MAX_LEVEL_DEPTH)
    error_set(gltf->error, "nodes may be nested %d deep", MAX_LEVEL_DEPTH);
  else added = read_node(gltf, item, parent);
  item->visited = true;
  item->bone = number;
  return added ? add_children(gltf, item, "children", number, depth + 1) : gltf_fail_in(gltf, item);
}

/// With no scene to say, every node that is nobody's child is a root.
static bool add_orphans(Gltf *gltf) {
  FOR_EACH (item, &gltf->lists[GLTF_NODES]) {
    const cJSON *children = json_get(item->json, "children");
    const cJSON *index;
    cJSON_ArrayForEach (index, children) {
      GltfItem *child = gltf_item(gltf, GLTF_NODES, index);
      if (!child) return gltf_fail_in(gltf, item);
      child->made = item;
    }
  }
  FOR_EACH (item, &gltf->lists[GLTF_NODES])
    if (!item->made && !add_tree(gltf, item, -1, 1)) return false;
  FOR_EACH (item, &gltf->lists[GLTF_NODES]) // what no root reaches is in a cycle
    if (!item->visited && !add_tree(gltf, item, -1, 1)) return false;
  return true;
}

static bool add_scene(Gltf *gltf) {
  gltf->level->material_count = gltf->lists[GLTF_MATERIALS].count;
  const cJSON *index = json_get(gltf->json, "scene");
  if (!index && !gltf->lists[GLTF_SCENES].count) return add_orphans(gltf);
  const GltfItem *scene =
      index ? gltf_item(gltf, GLTF_SCENES, index) : gltf->lists[GLTF_SCENES].items;
  if (scene && gltf->lists[GLTF_SCENES].count > 1)
    level_warn(gltf->level, "%s: it has %zu scenes, and all but scenes[%zu] are left out",
               gltf->path, gltf->lists[GLTF_SCENES].count, scene->index);
  return scene ? add_children(gltf, scene, "nodes", -1, 1) : error_prefix(gltf->error, "scene: ");
}

static bool parse(Gltf *gltf, Text *file) {
  bool binary = strncmp(file->items, "glTF", 4) == 0;
  if (!binary && text_ends_with(gltf->path, ".glb") && file->items[0] != '{')
    return error_set(gltf->error,
                     "%s: byte 0: this is not a .glb file: it does not start with 'glTF'",
                     gltf->path);
  Text chunk = {0};
  if (binary && !split_glb(gltf, file, &chunk)) error_prefix(gltf->error, "%s: ", gltf->path);
  else gltf->json = json_parse(binary ? &chunk : file, gltf->path, gltf->error);
  ARRAY_FREE(&chunk);
  return gltf->json != NULL;
}

bool gltf_read(Level *level, Assets *assets, const char *path, Text *file, Error *error) {
  Gltf gltf = {.level = level, .assets = assets, .path = path, .error = error};
  bool read = parse(&gltf, file) && ((check_header(&gltf) && index_lists(&gltf, 0, GLTF_SKINS) &&
                                      has_right_kinds(&gltf, gltf.json) && add_scene(&gltf)) ||
                                     error_prefix(error, "%s: ", path));
  if (read && !(index_lists(&gltf, GLTF_SKINS, GLTF_LIST_COUNT) && gltf_read_rig(&gltf)))
    gltf_fail_as_model(&gltf);
  if (read) warn_of_extensions(&gltf, gltf.json);
  gltf_expose_lights(level);
  FOR_EACH (material, &gltf.lists[GLTF_MATERIALS]) free(material->made);
  for (GltfList list = 0; list < GLTF_LIST_COUNT; list++) {
    FOR_EACH (item, &gltf.lists[list]) ARRAY_FREE(&item->bytes);
    ARRAY_FREE(&gltf.lists[list]);
  }
  cJSON_Delete(gltf.json);
  return read;
}
