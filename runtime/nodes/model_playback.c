// The methods of Model3D that choose what plays, and its stage of the tick.
#include "nodes/model.h"

#include <stdio.h>
#include <string.h>

/// Scripts count layers from 1.
static int check_layer(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? 0
                                   : (int)check_integer(L, index, "the layer", 1, MAX_LAYERS) - 1;
}

/// Godot's hint in a clip's name.
static bool is_named_as_loop(const char *name) {
  return text_starts_with(name, "loop") || text_ends_with(name, "loop") ||
         text_starts_with(name, "cycle") || text_ends_with(name, "cycle");
}

static PlayOptions check_play_options(lua_State *L, int index, const char *const *keys,
                                      bool loops) {
  PlayOptions options = {.speed = 1, .loops = loops};
  if (!check_options(L, index, "the options", keys)) return options;
  lua_getfield(L, index, "layer");
  options.layer = check_layer(L, -1);
  lua_getfield(L, index, "blend");
  options.blend_seconds = optional_float(L, -1, "blend, in seconds,", 0, 1000, 0);
  lua_getfield(L, index, "speed");
  options.speed = optional_float(L, -1, "speed", -100, 100, 1);
  if (lua_getfield(L, index, "loop") != LUA_TNIL) options.loops = check_boolean(L, -1, "loop");
  lua_pop(L, 4);
  return options;
}

static const char *const PLAY_OPTIONS[] = {"blend", "loop", "speed", "layer", NULL};

int model_play(lua_State *L) {
  check_loaded_model(L);
  bool loops = is_named_as_loop(check_string(L, 2, "the clip's name"));
  PlayOptions options = check_play_options(L, 3, PLAY_OPTIONS, loops); // which may run a script
  ModelNode *model = check_loaded_model(L);
  options.starts_at_end = options.speed * model->speed_scale < 0;
  mixer_play(&model->mixer, sim_of(L)->arena, check_clip(L, 2, model), options);
  model_place_attachments(scene_of(L), model);
  return 0;
}

/// By clip, as a table's own order differs between runs. Gives how many have any weight.
static int check_weights(lua_State *L, int index, const ModelNode *model,
                         BlendedClip clips[MAX_BLENDED]) {
  if (!lua_istable(L, index))
    check_failed(L, index, "the weights", "a table such as { Walk = 0.3, Run = 0.7 }");
  int count = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    int clip = check_clip(L, -2, model);
    float weight = (float)check_number(L, -1, "a clip's weight", 0, 1e6);
    if (weight < 1e-6f) continue;
    if (count == MAX_BLENDED) vm_error(L, "a blend may have %d clips with any weight", MAX_BLENDED);
    int at = count++;
    for (; at > 0 && clips[at - 1].clip > clip; at--) clips[at] = clips[at - 1];
    clips[at] = (BlendedClip){.clip = clip, .goal = weight};
  }
  if (!count) vm_error(L, "a blend needs a clip with a weight over 0");
  float total = 0;
  for (int i = 0; i < count; i++) total += clips[i].goal;
  for (int i = 0; i < count; i++) clips[i].goal /= total;
  return count;
}

int model_blend(lua_State *L) {
  PlayOptions options = check_play_options(L, 3, PLAY_OPTIONS, true);
  ModelNode *model = check_loaded_model(L);
  BlendedClip clips[MAX_BLENDED];
  int count = check_weights(L, 2, model, clips);
  options.starts_at_end = options.speed * model->speed_scale < 0;
  mixer_blend(&model->mixer, sim_of(L)->arena, clips, count, options);
  model_place_attachments(scene_of(L), model);
  return 0;
}

int model_stop(lua_State *L) {
  PlayOptions options = check_play_options(L, 2, (const char *[]){"blend", "layer", NULL}, false);
  ModelNode *model = check_loaded_model(L);
  mixer_stop(&model->mixer, options.layer, options.blend_seconds);
  model_place_attachments(scene_of(L), model);
  return 0;
}

int model_seek(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  double seconds = check_number(L, 2, "the time in seconds", -1e9, 1e9);
  Playback *playback = mixer_current(&model->mixer, check_layer(L, 3));
  if (!playback) vm_error(L, "there is nothing to seek in; play a clip first");
  playback_seek(playback, skeleton_of(model->level), seconds);
  model_place_attachments(scene_of(L), model);
  return 0;
}

int model_is_playing(lua_State *L) {
  const Playback *playback = mixer_current(&check_loaded_model(L)->mixer, check_layer(L, 2));
  return push_boolean(L, playback && !playback->has_finished);
}

int model_get_animation(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  const Playback *playback = mixer_current(&model->mixer, check_layer(L, 2));
  if (!playback) return push_nil(L);
  return push_string(L, model->level->rig.clips.items[playback_main_clip(playback)].name);
}

int model_get_animation_position(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  const Playback *playback = mixer_current(&model->mixer, check_layer(L, 2));
  if (!playback) return push_number(L, 0);
  return push_number(L, (double)playback->phase / (double)PHASE_END *
                            playback_length(playback, skeleton_of(model->level)));
}

int model_get_animation_weights(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  int layer = check_layer(L, 2);
  lua_newtable(L);
  FOR_EACH (playback, &model->mixer.playbacks) {
    for (int i = 0; playback->layer == layer && i < playback->count; i++) {
      const char *name = model->level->rig.clips.items[playback->clips[i].clip].name;
      lua_getfield(L, -1, name);
      double weight = lua_tonumber(L, -1) + (double)playback->weight * playback->clips[i].share;
      lua_pop(L, 1);
      if (weight > 0) set_field(L, name, push_number(L, weight));
    }
  }
  return 1;
}

/// From the value at the top of the stack: a bone, a list of them, or false for all.
static void check_mask(lua_State *L, const ModelNode *model, AnimationLayer *layer) {
  bool is_list = lua_istable(L, -1);
  size_t count = is_list ? lua_rawlen(L, -1) : (size_t)lua_toboolean(L, -1);
  if (is_list && !count)
    vm_error(L, "a mask is a bone's name, a list of at least one, or false for all");
  if (count > MAX_MASK_BONES)
    vm_error(L, "a mask may name %d bones; each brings all that is under it", MAX_MASK_BONES);
  memset(layer->mask, 0, sizeof layer->mask);
  layer->mask_count = (int32_t)count;
  for (size_t i = 0; i < count; i++) {
    if (is_list) lua_rawgeti(L, -1, (lua_Integer)i + 1);
    else lua_pushvalue(L, -1);
    layer->mask[i] = check_bone(L, -1, model);
    lua_pop(L, 1);
  }
}

int model_set_layer(lua_State *L) {
  int number = (int)check_integer(L, 2, "the layer", 2, MAX_LAYERS) - 1;
  if (!check_options(L, 3, "the settings", (const char *[]){"weight", "additive", "mask", NULL}))
    check_failed(L, 3, "the settings", "a table");
  lua_settop(L, 3);
  lua_getfield(L, 3, "weight");
  lua_getfield(L, 3, "additive");
  lua_getfield(L, 3, "mask");
  ModelNode *model = check_loaded_model(L);
  AnimationLayer layer = *mixer_layer(&model->mixer, sim_of(L)->arena, number);
  layer.weight = optional_float(L, 4, "weight", 0, 1, layer.weight);
  if (lua_isboolean(L, 5)) layer.reference = lua_toboolean(L, 5) ? ADDS_TO_OWN_START : NOT_ADDITIVE;
  else if (!lua_isnil(L, 5)) layer.reference = check_clip(L, 5, model);
  if (!lua_isnil(L, 6)) check_mask(L, model, &layer);
  model->mixer.layers.items[number] = layer;
  model_place_attachments(scene_of(L), model);
  return 0;
}

int model_add_marker(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  Marker marker = {.clip = check_clip(L, 2, model)};
  const char *name = check_string(L, 3, "the marker's name");
  double length = model->level->rig.clips.items[marker.clip].length;
  double seconds = check_number(L, 4, "the marker's time in seconds", 0, length + 1e-3);
  if (strlen(name) >= sizeof marker.name)
    vm_error(L, "a marker's name may have %d bytes", MAX_MARKER_NAME - 1);
  if (model->mixer.markers.count == MAX_MARKERS)
    vm_error(L, "a model may have %d markers", MAX_MARKERS);
  snprintf(marker.name, sizeof marker.name, "%s", name);
  marker.phase = length > 0 ? phase_of(min_d(seconds / length, 1)) : 0;
  mixer_add_marker(&model->mixer, sim_of(L)->arena, &marker);
  return 0;
}

/// Signals wait in a list, at the top of the stack, until every model has moved.
typedef struct {
  lua_State *L;
  const ModelNode *model;
  lua_Integer count;
} News;

static void add_news(News *news, const char *signal, const char *name) {
  lua_State *L = news->L;
  if (!news->count) lua_newtable(L);
  lua_pushinteger(L, owner_of(&news->model->node));
  lua_rawseti(L, -2, ++news->count);
  lua_pushstring(L, signal);
  lua_rawseti(L, -2, ++news->count);
  lua_pushstring(L, name);
  lua_rawseti(L, -2, ++news->count);
}

static void reach(void *context, const Marker *marker) {
  add_news(context, "marker_reached", marker->name);
}

static void finish(void *context, int clip) {
  News *news = context;
  add_news(news, "animation_finished", news->model->level->rig.clips.items[clip].name);
}

static void emit_news(lua_State *L, lua_Integer count) {
  int list = lua_gettop(L);
  for (lua_Integer first = 1; first < count; first += 3) {
    for (int i = 0; i < 3; i++) lua_rawgeti(L, list, first + i);
    const Node *node = owner_node(sim_of(L), lua_tointeger(L, list + 1));
    if (node) nodes_emit(L, node->handle, lua_tostring(L, list + 2));
    lua_settop(L, list);
  }
  lua_pop(L, 1);
}

void models_advance(lua_State *L) {
  Scene *scene = scene_of(L);
  News news = {.L = L};
  MixerCalls calls = {reach, finish, &news};
  float seconds = sim_seconds(sim_of(L));
  const HandleList *models = scene_nodes_of(scene, &MODEL_TYPE);
  FOR_EACH (handle, models) {
    ModelNode *model = (ModelNode *)scene_node(scene, *handle);
    const Mixer *mixer = &model->mixer;
    bool is_idle = !mixer->playbacks.count && !mixer->goals.count && !mixer->hold.pose.count;
    if (is_idle || !node_runs(&model->node)) continue;
    news.model = model;
    model->advanced_tick = scene->tick;
    mixer_advance(&model->mixer, skeleton_of(model->level), seconds, model->speed_scale, &calls);
    model_place_attachments(scene, model);
  }
  if (news.count) emit_news(L, news.count);
}
