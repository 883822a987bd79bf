// What a glTF node may be besides one mesh: a light, a camera, or many instances.
#include "assets/gltf.h"

#include <stdio.h>

#define LUMENS_A_WATT 683.0f
#define DAZZLING 300.0f       // candela or lux: no file that counts a sun as about 1 comes near it
#define FAINTEST (1 / 100.0f) // of a white surface's brightness, where a light with no range ends

static LevelNode *last_node(const Gltf *gltf) {
  return &gltf->level->nodes.items[gltf->level->nodes.count - 1];
}

static bool read_light(Gltf *gltf, const cJSON *json, LevelLight *light) {
  static const char *const TYPES[] = {"directional", "point", "spot", NULL};
  const cJSON *spot = json_get(json, "spot");
  int type = text_find(json_string(json, "type"), TYPES);
  if (type < 0) return error_set(gltf->error, "its type must be directional, point or spot");
  *light = (LevelLight){(LightKind)(LIGHT_SUN + type), {1, 1, 1}, 1, .outer_angle = (float)PI / 4};
  return gltf_floats(gltf, json, "color", light->color, 3) &&
         gltf_number(gltf, json, "intensity", 0, 1e9f, &light->energy) &&
         gltf_number(gltf, json, "range", 0, 1e4f, &light->range) &&
         gltf_number(gltf, spot, "innerConeAngle", 0, (float)PI / 2, &light->inner_angle) &&
         gltf_number(gltf, spot, "outerConeAngle", 0.002f, 1.57f, &light->outer_angle);
}

static bool read_camera(Gltf *gltf, const cJSON *json, LevelCamera *camera) {
  const cJSON *lens = json_get(json, "perspective");
  if (!lens) return error_set(gltf->error, "only perspective cameras are supported");
  *camera = (LevelCamera){1, 0.05f, 1000};
  return gltf_number(gltf, lens, "yfov", 0.02f, 3.1f, &camera->fov) &&
         gltf_number(gltf, lens, "znear", 0.002f, 100, &camera->near) &&
         gltf_number(gltf, lens, "zfar", 0.2f, 1e5f, &camera->far);
}

void gltf_read_light_and_camera(Gltf *gltf, const cJSON *json) {
  LevelNode *node = last_node(gltf);
  const cJSON *light = json_get(gltf_extension(json, "KHR_lights_punctual"), "light");
  const cJSON *camera = json_get(json, "camera");
  const GltfItem *item = light ? gltf_item(gltf, GLTF_LIGHTS, light) : NULL;
  if (light && !(item && read_light(gltf, item->json, &node->light))) {
    node->light.kind = LIGHT_NONE;
    level_warn(gltf->level, "%s: the light '%.60s' is left out: %s", gltf->path, node->name,
               gltf->error->text);
  }
  item = camera ? gltf_item(gltf, GLTF_CAMERAS, camera) : NULL;
  if (camera && !(item && read_camera(gltf, item->json, &node->camera))) {
    node->camera.fov = 0;
    level_warn(gltf->level, "%s: the camera '%.60s' is left out: %s", gltf->path, node->name,
               gltf->error->text);
  }
}

/// A file gives no exposure. One with real photometric values gets Blender's.
void gltf_expose_lights(Level *level) {
  float exposure = 1;
  FOR_EACH (node, &level->nodes)
    if (node->light.kind && node->light.energy > DAZZLING) exposure = 1 / LUMENS_A_WATT;
  FOR_EACH (node, &level->nodes) {
    LevelLight *light = &node->light;
    light->energy = min_f(light->energy * exposure / (float)PI, 1e4f);
    if (light->range == 0) light->range = sqrtf(light->energy / FAINTEST);
    light->range = max_f(light->range, 0.02f);
  }
}

enum { TRANSLATION, ROTATION, SCALE, POSE_PARTS };

static bool read_instance_poses(Gltf *gltf, const cJSON *attributes, GltfData parts[POSE_PARTS],
                                size_t *count) {
  static const char *const NAMES[] = {"TRANSLATION", "ROTATION", "SCALE"};
  for (int part = 0; part < POSE_PARTS; part++) {
    const cJSON *index = json_get(attributes, NAMES[part]);
    if (!index) continue;
    if (!gltf_accessor(gltf, index, &parts[part]))
      return error_prefix(gltf->error, "%s: ", NAMES[part]);
    if (parts[part].width != (part == ROTATION ? 4u : 3u) ||
        (*count && parts[part].count != *count))
      return error_set(gltf->error, "%s has the wrong type or count", NAMES[part]);
    *count = parts[part].count;
  }
  return true;
}

static Pose instance_pose(const GltfData parts[POSE_PARTS], size_t index) {
  Pose pose = pose_identity();
  float *fields[] = {pose.position.raw, pose.rotation.raw, pose.scale.raw};
  for (int part = 0; part < POSE_PARTS; part++) {
    for (size_t i = 0; index < parts[part].count && i < parts[part].width; i++) {
      double value = parts[part].values[index * parts[part].width + i];
      fields[part][i] = fabs(value) < 1e12 ? (float)value : 1e12f;
    }
  }
  pose.rotation = quat_normalize(pose.rotation);
  return pose;
}

bool gltf_add_instances(Gltf *gltf, const cJSON *json) {
  const cJSON *attributes = json_get(gltf_extension(json, "EXT_mesh_gpu_instancing"), "attributes");
  int parent = (int)gltf->level->nodes.count - 1;
  LevelNode source = *last_node(gltf);
  if (!attributes || !source.mesh) return true;
  GltfData parts[POSE_PARTS] = {0};
  size_t count = 0;
  bool is_read = read_instance_poses(gltf, attributes, parts, &count);
  if (count) last_node(gltf)->mesh = NULL;
  for (size_t i = 0; is_read && i < count; i++) {
    char name[300];
    snprintf(name, sizeof name, "%.250s.%zu", source.name, i + 1);
    LevelNode *instance = level_add_node(gltf->level, name, parent, gltf->error);
    is_read = instance != NULL;
    if (!instance) break;
    instance->file_name = memory_copy_string(name);
    instance->suffix = source.suffix;
    instance->mesh = source.mesh;
    instance->pose = instance_pose(parts, i);
  }
  for (int part = 0; part < POSE_PARTS; part++) free(parts[part].values);
  return is_read || error_prefix(gltf->error, "EXT_mesh_gpu_instancing: ");
}
