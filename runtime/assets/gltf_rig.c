// glTF's skins and animations.
#include "assets/gltf.h"

#include <stdio.h>
#include <string.h>

void gltf_fail_as_model(Gltf *gltf) {
  Error *failure = &gltf->level->rig.failure;
  if (*failure->text) return;
  *failure = *gltf->error;
  error_prefix(failure, "%s: ", gltf->path);
}

/// An accessor as floats, none larger than `limit`. NULL on failure.
static float *read_floats(Gltf *gltf, const cJSON *holder, const char *key, double limit,
                          size_t *count) {
  GltfData data = {0};
  if (!gltf_accessor(gltf, json_get(holder, key), &data)) {
    error_prefix(gltf->error, "%s: ", key);
    return NULL;
  }
  *count = data.count * data.width;
  gltf->level->rig.number_count += *count;
  bool is_sane = gltf->level->rig.number_count <= MAX_CLIP_NUMBERS ||
                 error_set(gltf->error, "a file's clips may have %d numbers", MAX_CLIP_NUMBERS);
  for (size_t i = 0; is_sane && i < *count; i++)
    if (!(fabs(data.values[i]) <= limit))
      is_sane = error_set(gltf->error, "%s: element %zu is not a finite number up to %g", key,
                          i / data.width, limit);
  float *floats = is_sane ? memory_new(*count + 1, sizeof *floats) : NULL;
  for (size_t i = 0; floats && i < *count; i++) floats[i] = (float)data.values[i];
  free(data.values);
  return floats;
}

static bool read_inverse_binds(Gltf *gltf, const cJSON *json, Skin *skin) {
  if (!json_get(json, "inverseBindMatrices")) return true;
  size_t count = 0;
  float *matrices = read_floats(gltf, json, "inverseBindMatrices", 1e12, &count);
  if (!matrices) return false;
  bool is_enough = count >= 16 * skin->count;
  for (size_t i = 0; is_enough && i < skin->count; i++) {
    const float *m = matrices + 16 * i;
    skin->items[i].inverse_bind =
        (Transform){{v3(m[0], m[1], m[2]), v3(m[4], m[5], m[6]), v3(m[8], m[9], m[10])},
                    v3(m[12], m[13], m[14])};
  }
  free(matrices);
  return is_enough || error_set(gltf->error, "it has %zu joints, but only %zu inverseBindMatrices",
                                skin->count, count / 16);
}

static bool read_skin(Gltf *gltf, const cJSON *json, Skin *skin) {
  const cJSON *joints = json_get(json, "joints");
  const cJSON *index;
  if (!cJSON_IsArray(joints) || !joints->child)
    return error_set(gltf->error, "it needs a list of joints");
  cJSON_ArrayForEach (index, joints) {
    const GltfItem *node = gltf_item(gltf, GLTF_NODES, index);
    if (!node) return error_prefix(gltf->error, "joints[%zu]: ", skin->count);
    if (!node->visited)
      return error_set(gltf->error,
                       "its joint nodes[%zu] is not in the scene; export the armature too",
                       node->index);
    gltf->level->nodes.items[node->bone].is_joint = true;
    ARRAY_PUSH(skin, (SkinJoint){node->bone, transform_at(v3_all(0))});
  }
  return read_inverse_binds(gltf, json, skin);
}

/// A skin is read when a node of the scene first uses it.
static bool give_skin(Gltf *gltf, const GltfItem *item) {
  LevelNode *node = &gltf->level->nodes.items[item->bone];
  const cJSON *index = json_get(item->json, "skin");
  if (!index || !node->mesh || !node->mesh->skins.count) return true;
  GltfItem *source = gltf_item(gltf, GLTF_SKINS, index);
  if (!source) return false;
  Skin *skin = &gltf->level->rig.skins.items[source->index];
  if (!skin->count && !read_skin(gltf, source->json, skin)) return gltf_fail_in(gltf, source);
  if (node->mesh->joint_bounds.count > skin->count)
    return error_set(gltf->error, "its mesh uses joint %zu, but its skin has %zu joints",
                     node->mesh->joint_bounds.count - 1, skin->count);
  node->skin = skin;
  return true;
}

static bool read_keys(Gltf *gltf, const cJSON *sampler, KeyTrack *track) {
  const char *name = json_string(sampler, "interpolation");
  int interpolation =
      name ? text_find(name, (const char *[]){"LINEAR", "STEP", "CUBICSPLINE", NULL}) : 0;
  if (interpolation < 0)
    return error_set(gltf->error, "interpolation must be LINEAR, STEP or CUBICSPLINE");
  track->interpolation = (Interpolation)interpolation;
  size_t found = 0;
  track->times = read_floats(gltf, sampler, "input", MAX_CLIP_SECONDS, &track->count);
  if (!track->times) return false;
  track->values = read_floats(gltf, sampler, "output", MAX_COORDINATE, &found);
  if (!track->values) return false;
  if (!track->count) return error_set(gltf->error, "it has no keys");
  for (size_t i = 1; i < track->count; i++)
    if (track->times[i] < track->times[i - 1])
      return error_set(gltf->error, "input: key %zu comes before key %zu", i, i - 1);
  size_t wanted = track->count * track->width * (interpolation == KEYS_CUBIC ? 3 : 1);
  return found == wanted ||
         error_set(gltf->error, "its %zu keys need %zu numbers, but its output has %zu",
                   track->count, wanted, found);
}

typedef ARRAY(const cJSON *) Samplers;

/// `*is_left_out` is set for one that moves something other than a node's pose or morph weights.
static bool read_channel(Gltf *gltf, const cJSON *channel, const Samplers *samplers,
                         ClipSource *clip, bool *is_left_out) {
  const cJSON *target = json_get(channel, "target");
  int path = text_find(json_string(target, "path"),
                       (const char *[]){"translation", "rotation", "scale", "weights", NULL});
  if (path < 0 || !json_get(target, "node")) {
    *is_left_out = true;
    return true;
  }
  const GltfItem *node = gltf_item(gltf, GLTF_NODES, json_get(target, "node"));
  size_t sampler = SIZE_MAX;
  if (!node || !gltf_size(gltf, channel, "sampler", INT32_MAX, &sampler)) return false;
  if (sampler >= samplers->count)
    return error_set(gltf->error, "it needs one of the %zu samplers", samplers->count);
  if (!node->visited) return true;
  const Mesh *mesh = gltf->level->nodes.items[node->bone].mesh;
  size_t width = path == CHANNEL_ROTATION ? 4 : 3;
  if (path == CHANNEL_WEIGHTS) width = mesh ? mesh->morph_targets.count : 0;
  if (!width) return true;
  ARRAY_PUSH(&clip->tracks, (KeyTrack){node->bone, (ChannelPath)path, .width = width});
  KeyTrack *track = &clip->tracks.items[clip->tracks.count - 1];
  if (!read_keys(gltf, samplers->items[sampler], track))
    return error_prefix(gltf->error, "samplers[%zu]: ", sampler);
  clip->length = max_f(clip->length, track->times[track->count - 1]);
  return true;
}

static bool read_channels(Gltf *gltf, const cJSON *json, const Samplers *samplers,
                          ClipSource *clip) {
  const cJSON *channels = json_get(json, "channels");
  if (!cJSON_IsArray(channels)) return error_set(gltf->error, "channels must be a list");
  bool is_left_out = false;
  int number = 0;
  for (const cJSON *channel = channels->child; channel; channel = channel->next, number++)
    if (!read_channel(gltf, channel, samplers, clip, &is_left_out))
      return error_prefix(gltf->error, "channels[%d]: ", number);
  if (is_left_out)
    text_add(&gltf->level->warnings,
             "%s: part of the clip '%s' is left out: only poses and morph weights are animated\n",
             gltf->path, clip->name);
  return true;
}

static bool has_clip(const Rig *rig, const char *name) {
  FOR_EACH (clip, &rig->clips)
    if (strcmp(clip->name, name) == 0) return true;
  return false;
}

static bool read_clip(Gltf *gltf, const GltfItem *item) {
  Rig *rig = &gltf->level->rig;
  if (rig->clips.count == MAX_CLIPS)
    return error_set(gltf->error, "a file may have %d clips", MAX_CLIPS);
  char numbered[40];
  snprintf(numbered, sizeof numbered, "animation_%zu", item->index);
  const char *name = json_string(item->json, "name");
  if (!name || !*name || has_clip(rig, name)) name = numbered;
  ARRAY_PUSH(&rig->clips, (ClipSource){.name = memory_copy_string(name)});
  Samplers samplers = {0};
  const cJSON *list = json_get(item->json, "samplers");
  const cJSON *sampler;
  cJSON_ArrayForEach (sampler, list) ARRAY_PUSH(&samplers, sampler);
  bool is_read =
      read_channels(gltf, item->json, &samplers, &rig->clips.items[rig->clips.count - 1]);
  ARRAY_FREE(&samplers);
  return is_read;
}

bool gltf_read_rig(Gltf *gltf) {
  Rig *rig = &gltf->level->rig;
  while (rig->skins.count < gltf->lists[GLTF_SKINS].count) ARRAY_PUSH(&rig->skins, (Skin){0});
  FOR_EACH (node, &gltf->lists[GLTF_NODES])
    if (node->visited && !give_skin(gltf, node)) return gltf_fail_in(gltf, node);
  FOR_EACH (animation, &gltf->lists[GLTF_ANIMATIONS])
    if (!read_clip(gltf, animation)) return gltf_fail_in(gltf, animation);
  return true;
}
