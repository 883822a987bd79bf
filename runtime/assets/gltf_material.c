// glTF's materials, with their textures and samplers.
#include "assets/gltf.h"

#include <string.h>

enum {
  NEAREST = 9728,
  LINEAR,
  NEAREST_MIPMAP_NEAREST = 9984,
  NEAREST_MIPMAP_LINEAR = 9986,
  CLAMP_TO_EDGE = 33071,
  MIRRORED_REPEAT = 33648
};

static const GltfLook PLAIN_LOOK = {.material = &MATERIAL_PLAIN,
                                    .own_transform = {{1, 0, 0}, {0, 1, 0}}};

typedef struct {
  Gltf *gltf;
  Material *material;
  GltfLook *look;
  bool has_map;
} Reader;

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

static bool read_sampler(Gltf *gltf, const cJSON *index, Sampler *sampler) {
  static const char *const KEYS[] = {"wrapS", "wrapT", "magFilter", "minFilter"};
  const GltfItem *item = gltf_item(gltf, GLTF_SAMPLERS, index);
  size_t codes[COUNT_OF(KEYS)] = {0};
  if (!item) return false;
  for (size_t i = 0; i < COUNT_OF(KEYS); i++)
    if (!gltf_size(gltf, item->json, KEYS[i], UINT16_MAX, &codes[i]))
      return gltf_fail_in(gltf, item);
  for (int axis = 0; axis < 2; axis++) {
    if (codes[axis] == CLAMP_TO_EDGE) sampler->wrap[axis] = WRAP_CLAMP;
    if (codes[axis] == MIRRORED_REPEAT) sampler->wrap[axis] = WRAP_MIRROR;
  }
  size_t minifies = codes[3];
  sampler->magnifies_nearest = codes[2] == NEAREST;
  sampler->minifies_nearest = minifies == NEAREST || minifies == NEAREST_MIPMAP_NEAREST ||
                              minifies == NEAREST_MIPMAP_LINEAR;
  sampler->skips_mipmaps = minifies == NEAREST || minifies == LINEAR;
  return true;
}

static bool read_texture(Gltf *gltf, const GltfItem *texture, TextureMap *map) {
  const cJSON *sampler = json_get(texture->json, "sampler");
  const cJSON *source = json_get(texture->json, "source");
  if (sampler && !read_sampler(gltf, sampler, &map->sampler))
    level_warn(gltf->level, "%s: a sampler is left out: %s", gltf->path, gltf->error->text);
  if (!source) {
    level_warn(gltf->level, "%s: textures[%zu] is left out: it has no PNG or JPEG picture",
               gltf->path, texture->index);
    return true;
  }
  GltfItem *image = gltf_item(gltf, GLTF_IMAGES, source);
  if (image) map->image = read_image(gltf, image);
  return image != NULL;
}

static bool read_mapping(Gltf *gltf, const cJSON *reference, size_t *set, float matrix[2][3]) {
  const cJSON *transform = gltf_extension(reference, "KHR_texture_transform");
  float offset[2] = {0, 0};
  float scale[2] = {1, 1};
  float rotation = 0;
  if (!gltf_size(gltf, reference, "texCoord", 99, set) ||
      !gltf_size(gltf, transform, "texCoord", 99, set) ||
      !gltf_floats(gltf, transform, "offset", offset, 2) ||
      !gltf_floats(gltf, transform, "scale", scale, 2) ||
      !gltf_number(gltf, transform, "rotation", -1e6f, 1e6f, &rotation))
    return false;
  float sine = (float)maths_sin(rotation);
  float cosine = (float)maths_cos(rotation);
  const float rows[2][3] = {{cosine * scale[0], sine * scale[1], offset[0]},
                            {0 - sine * scale[0], cosine * scale[1], offset[1]}};
  memcpy(matrix, rows, sizeof rows);
  return true;
}

static bool lies_as_first(const GltfLook *look, const TextureMap *map, size_t set) {
  bool is_same = set == look->own_set;
  for (int i = 0; i < 6; i++)
    is_same &= look->own_transform[i / 3][i % 3] == map->transform[i / 3][i % 3];
  return is_same;
}

static void choose_source(Reader *reader, TextureMap *map, size_t set) {
  GltfLook *look = reader->look;
  if (!reader->has_map) {
    look->own_set = set;
    memcpy(look->own_transform, map->transform, sizeof map->transform);
  }
  reader->has_map = true;
  if (lies_as_first(look, map, set)) return;
  size_t slot = 0;
  while (slot < look->extra_count && look->extra_sets[slot] != set) slot++;
  if (slot == COUNT_OF(look->extra_sets)) {
    level_warn(reader->gltf->level, "%s: a map is left out: its material has too many UV sets",
               reader->gltf->path);
    map->image = NULL;
    return;
  }
  if (slot == look->extra_count) look->extra_sets[look->extra_count++] = set;
  map->source = (UvSource)(UV_FIRST_EXTRA + slot);
}

static bool read_map(Reader *reader, const cJSON *holder, const char *key, MapKind kind) {
  Gltf *gltf = reader->gltf;
  const cJSON *reference = json_get(holder, key);
  if (!reference || cJSON_IsNull(reference)) return true;
  TextureMap *map = &reader->material->maps[kind];
  size_t set = 0;
  const GltfItem *texture = gltf_item(gltf, GLTF_TEXTURES, json_get(reference, "index"));
  bool is_read = texture && read_mapping(gltf, reference, &set, map->transform) &&
                 (read_texture(gltf, texture, map) || gltf_fail_in(gltf, texture));
  if (map->image) choose_source(reader, map, set);
  return is_read;
}

/// What a level can do without is only a warning.
static void forgive(const Reader *reader, bool is_read) {
  const Gltf *gltf = reader->gltf;
  if (!is_read)
    level_warn(gltf->level, "%s: part of a material is left out: %s", gltf->path,
               gltf->error->text);
}

static bool read_metal_and_roughness(Reader *reader, const cJSON *json) {
  Gltf *gltf = reader->gltf;
  Material *material = reader->material;
  material->metallic = 1;
  if (!gltf_floats(gltf, json, "baseColorFactor", material->color, 4) ||
      !read_map(reader, json, "baseColorTexture", MAP_ALBEDO))
    return false;
  forgive(reader, gltf_number(gltf, json, "metallicFactor", 0, 1, &material->metallic) &&
                      gltf_number(gltf, json, "roughnessFactor", 0, 1, &material->roughness) &&
                      read_map(reader, json, "metallicRoughnessTexture", MAP_METAL_ROUGH));
  return true;
}

/// As what is no metal, of its diffuse colour.
static bool read_specular_glossiness(Reader *reader, const cJSON *json) {
  float glossiness = 1;
  bool is_read = gltf_floats(reader->gltf, json, "diffuseFactor", reader->material->color, 4) &&
                 gltf_number(reader->gltf, json, "glossinessFactor", 0, 1, &glossiness) &&
                 read_map(reader, json, "diffuseTexture", MAP_ALBEDO);
  bool has_map = json_get(json, "specularGlossinessTexture") != NULL;
  reader->material->roughness = 1 - (has_map ? glossiness / 2 : glossiness);
  if (has_map)
    level_warn(reader->gltf->level, "%s: specular-glossiness maps are left out",
               reader->gltf->path);
  return is_read;
}

static bool read_specular(Reader *reader, const cJSON *json) {
  Gltf *gltf = reader->gltf;
  const cJSON *specular = gltf_extension(json, "KHR_materials_specular");
  float ior = 1.5f;
  float factor = 1;
  float tint[3] = {1, 1, 1};
  if (!gltf_number(gltf, gltf_extension(json, "KHR_materials_ior"), "ior", 0, 100, &ior) ||
      !gltf_number(gltf, specular, "specularFactor", 0, 1, &factor) ||
      !gltf_floats(gltf, specular, "specularColorFactor", tint, 3))
    return false;
  float ratio = (ior - 1) / (ior + 1);
  float reflectance = clamp_f(ratio * ratio * (tint[0] + tint[1] + tint[2]) / 3, 0, 1) * factor;
  reader->material->specular = reflectance / 0.08f;
  if (json_get(specular, "specularTexture") || json_get(specular, "specularColorTexture"))
    level_warn(gltf->level, "%s: the maps of KHR_materials_specular are left out", gltf->path);
  return true;
}

static void read_other_maps(Reader *reader, const cJSON *json) {
  Gltf *gltf = reader->gltf;
  Material *material = reader->material;
  const cJSON *strength = gltf_extension(json, "KHR_materials_emissive_strength");
  forgive(reader, read_map(reader, json, "normalTexture", MAP_NORMAL) &&
                      gltf_number(gltf, json_get(json, "normalTexture"), "scale", -100, 100,
                                  &material->normal_scale));
  forgive(reader, read_map(reader, json, "occlusionTexture", MAP_OCCLUSION) &&
                      gltf_number(gltf, json_get(json, "occlusionTexture"), "strength", 0, 1,
                                  &material->occlusion_strength));
  forgive(reader, gltf_floats(gltf, json, "emissiveFactor", material->emission, 3) &&
                      gltf_number(gltf, strength, "emissiveStrength", 0, 1e4f,
                                  &material->emission_energy) &&
                      read_map(reader, json, "emissiveTexture", MAP_EMISSION));
}

static bool read_material(Reader *reader, const cJSON *json) {
  static const char *const MODES[] = {"OPAQUE", "MASK", "BLEND", NULL};
  Material *material = reader->material;
  const cJSON *glossy = gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
  if (glossy) forgive(reader, read_specular_glossiness(reader, glossy));
  else if (!read_metal_and_roughness(reader, json_get(json, "pbrMetallicRoughness"))) return false;
  read_other_maps(reader, json);
  forgive(reader, read_specular(reader, json));
  forgive(reader, gltf_number(reader->gltf, json, "alphaCutoff", 0, 2, &material->alpha_cutoff));
  int mode = text_find(json_string(json, "alphaMode"), MODES);
  material->alpha_mode = mode < 0 ? ALPHA_OPAQUE : (AlphaMode)mode;
  material->cull_mode = cJSON_IsTrue(json_get(json, "doubleSided")) ? CULL_NONE : CULL_BACK;
  material->is_unshaded = gltf_extension(json, "KHR_materials_unlit") != NULL;
  return true;
}

const GltfLook *gltf_look(Gltf *gltf, const cJSON *index) {
  if (!index) return &PLAIN_LOOK;
  GltfItem *item = gltf_item(gltf, GLTF_MATERIALS, index);
  if (!item || item->made) return item ? item->made : NULL;
  Reader reader = {gltf, level_add_material(gltf->level), .look = memory_new(1, sizeof(GltfLook))};
  *reader.look = PLAIN_LOOK;
  reader.look->material = reader.material;
  item->made = reader.look;
  if (read_material(&reader, item->json)) return reader.look;
  gltf_fail_in(gltf, item);
  return NULL;
}
