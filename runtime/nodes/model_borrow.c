// Gives a Model3D the clips of another. Which bones go together is decided in
// scripts/lope/animation.
#include "nodes/model.h"

#include "animation/clip.h"
#include "animation/library.h"

enum { MAP = 4 };

static int pop_bone(lua_State *L, const ModelNode *model) {
  int bone = lua_isnil(L, -1) ? -1 : check_bone(L, -1, model);
  lua_pop(L, 1);
  return bone;
}

static void push_raw_field(lua_State *L, int table, const char *key) {
  lua_pushstring(L, key);
  lua_rawget(L, table);
}

/// From the table at the top of the stack.
static BonePair check_pair(lua_State *L, const ModelNode *model, const ModelNode *source,
                           size_t count) {
  int table = lua_gettop(L);
  BonePair pair;
  luaL_checktype(L, table, LUA_TTABLE);
  push_raw_field(L, table, "target");
  push_raw_field(L, table, "source");
  push_raw_field(L, table, "aim");
  push_raw_field(L, table, "travels");
  push_raw_field(L, table, "carrier");
  pair.carrier = pop_bone(L, model);
  pair.target = check_bone(L, table + 1, model);
  pair.source = check_bone(L, table + 2, source);
  pair.aim = lua_isnil(L, table + 3)
                 ? -1
                 : (int32_t)check_integer(L, table + 3, "aim", 1, (int64_t)count) - 1;
  pair.travels = lua_toboolean(L, table + 4);
  lua_settop(L, table);
  return pair;
}

static BoneMap check_map(lua_State *L, const ModelNode *model, const ModelNode *source) {
  BoneMap map = {.pairs.count = lua_rawlen(L, MAP)};
  map.pairs.items = push_scratch(L, map.pairs.count + 1, sizeof(BonePair));
  for (size_t i = 0; i < map.pairs.count; i++) {
    lua_rawgeti(L, MAP, (lua_Integer)i + 1);
    map.pairs.items[i] = check_pair(L, model, source, map.pairs.count);
    lua_pop(L, 1);
  }
  push_raw_field(L, MAP, "facing");
  map.facing = check_quat(L, -1, "facing");
  push_raw_field(L, MAP, "scale");
  map.scale = (float)check_number(L, -1, "scale", 0, 1e6);
  return map;
}

/// The new level has a skeleton of its own, in which none has been made yet.
static bool make_clips_in_use(const Mixer *mixer, const Level *level, Error *error) {
  FOR_EACH (playback, &mixer->playbacks)
    for (int i = 0; i < playback->count; i++)
      if (!clip_of(skeleton_of(level), playback->clips[i].clip, error)) return false;
  FOR_EACH (layer, &mixer->layers)
    if (layer->reference >= 0 && !clip_of(skeleton_of(level), layer->reference, error))
      return false;
  return true;
}

/// Takes the model, the other, a prefix for names, and nil or a list of pairs with `facing` and
/// `scale`.
int model_borrow_clips(lua_State *L) {
  Sim *sim = sim_of(L);
  ModelNode *model = check_loaded_model(L);
  const ModelNode *source = (const ModelNode *)check_node(L, 2, "the source", &MODEL_TYPE);
  const char *prefix = check_string(L, 3, "prefix");
  if (!source->level) vm_error(L, "the source has no file");
  bool has_map = lua_istable(L, MAP);
  BoneMap map = has_map ? check_map(L, model, source) : (BoneMap){0};
  Error error;
  make_room_for_asset(L);
  watch_excuse(sim->vm->watch, true);
  const Level *level = library_add_clips(sim->assets, model->level, source->level, prefix,
                                         has_map ? &map : NULL, &error);
  if (level && !make_clips_in_use(&model->mixer, level, &error)) level = NULL;
  watch_excuse(sim->vm->watch, false);
  if (!level)
    vm_error(L, "%s cannot take the clips of %s: %s", model->path, source->path, error.text);
  holdings_add(&sim->scene.holdings, sim->arena, &level->asset);
  holdings_remove(&sim->scene.holdings, &model->level->asset);
  model->level = level;
  draw_index_touch(&sim->scene, &model->node);
  return 0;
}
