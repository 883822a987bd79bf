// Model3D: a file's meshes, bones and clips as one node. It is drawn, and never collides.
#include "nodes/model.h"

#include "animation/clip.h"
#include "animation/evaluate.h"
#include "scene/draw_list.h"
#include "scene/material_value.h"

#include <string.h>

ModelNode *check_loaded_model(lua_State *L) {
  ModelNode *model = (ModelNode *)check_self(L, &MODEL_TYPE);
  if (!model->level) vm_error(L, "the Model3D '%s' has no file; give it a path", model->node.name);
  return model;
}

static _Noreturn void fail_name(lua_State *L, const ModelNode *model, const char *kind,
                                Suggestion *suggestion) {
  vm_error(L, "%s has no %s '%.60s'%s", model->path, kind, suggestion->wrong,
           *suggestion_hint(suggestion) ? suggestion_hint(suggestion)
                                        : "; lope inspect lists what it has");
}

Suggestion suggest_bone(const Skeleton *skeleton, const char *wrong) {
  Suggestion suggestion = {.wrong = wrong};
  for (int i = 0; i < skeleton->bone_count; i++)
    suggestion_consider(&suggestion, skeleton->bones[i].name);
  return suggestion;
}

int check_bone(lua_State *L, int index, const ModelNode *model) {
  const Skeleton *skeleton = skeleton_of(model->level);
  const char *name = check_string(L, index, "the bone's name");
  int bone = skeleton_find_bone(skeleton, name);
  if (bone >= 0) return bone;
  Suggestion suggestion = suggest_bone(skeleton, name);
  fail_name(L, model, "bone", &suggestion);
}

int check_clip_name(lua_State *L, int index, const ModelNode *model) {
  const char *name = check_string(L, index, "the clip's name");
  int clip = skeleton_find_clip(skeleton_of(model->level), name);
  if (clip >= 0) return clip;
  Suggestion suggestion = {.wrong = name};
  FOR_EACH (source, &model->level->rig.clips) suggestion_consider(&suggestion, source->name);
  fail_name(L, model, "clip", &suggestion);
}

int check_clip(lua_State *L, int index, const ModelNode *model) {
  Skeleton *skeleton = skeleton_of(model->level);
  int clip = check_clip_name(L, index, model);
  if (skeleton->clips[clip]) return clip;
  Error error;
  watch_excuse(vm_of(L)->watch, true); // it is made only once, however often the tick is played
  bool is_made = clip_of(skeleton, clip, &error) != NULL;
  watch_excuse(vm_of(L)->watch, false);
  if (!is_made) vm_error(L, "%s: %s", model->path, error.text);
  return clip;
}

Transform model_bone(const ModelNode *model, int bone, float lag) {
  Skeleton *skeleton = skeleton_of(model->level);
  mixer_evaluate(&model->mixer, skeleton, lag);
  return bone_matrix_transform(&skeleton->matrices[bone]);
}

float model_lag(const ModelNode *model, const DrawList *list) {
  return model->advanced_tick == list->scene->tick ? 1 - list->viewpoint->blend : 0;
}

// Its file.

static void unload(Scene *scene, Node *node) {
  ModelNode *model = (ModelNode *)node;
  if (model->level) holdings_remove(&scene->holdings, &model->level->asset);
  model->level = NULL;
  mixer_free(&model->mixer, scene->arena);
  ARENA_FREE(scene->arena, &model->parts);
  ARENA_FREE(scene->arena, &model->drivers);
  if (model->footing) arena_free(scene->arena, model->footing, sizeof(Footing));
  model->footing = NULL;
  model->only_part = 0;
}

static void teleported(Node *node) {
  Footing *footing = ((ModelNode *)node)->footing;
  if (footing) footing->was_teleported = true;
}

static const Level *load(lua_State *L, const char *path, const char *version) {
  Sim *sim = sim_of(L);
  Error error;
  make_room_for_asset(L);
  watch_excuse(sim->vm->watch, true);
  const Level *level = assets_level_version(sim->assets, path, version, &error);
  watch_excuse(sim->vm->watch, false);
  if (level && *level->rig.failure.text) error = level->rig.failure;
  if (level && !*level->rig.failure.text) return level;
  sim->outputs->unreadable = error;
  vm_error(L, "%s", error.text);
}

/// Takes the path at that index. False if it has that file already.
static bool change_file(lua_State *L, ModelNode *model, int index, const char *version) {
  Scene *scene = scene_of(L);
  char path[MAX_PATH];
  check_path(L, index, "path", path);
  const Level *level = load(L, path, version);
  if (level == model->level) return false;
  bool loops_in_place = model->mixer.loops_in_place;
  unload(scene, &model->node);
  model->mixer.loops_in_place = loops_in_place;
  holdings_add(&scene->holdings, scene->arena, &level->asset);
  model->level = level;
  arena_free_string(scene->arena, model->path);
  model->path = arena_copy_string(scene->arena, path);
  model_attach_again(scene, model);
  draw_index_touch(scene, &model->node);
  return true;
}

static void set_path(lua_State *L, Node *node) {
  ModelNode *model = (ModelNode *)node;
  if (!change_file(L, model, NEW_VALUE, "")) return;
  for (const char *line = text_string(&model->level->warnings); *line;
       line += strcspn(line, "\n") + 1)
    vm_warn(L, "%.*s", (int)strcspn(line, "\n"), line);
}

/// For a level, which has given its warnings, and may have been edited since the run began.
static int load_version(lua_State *L) {
  ModelNode *model = (ModelNode *)check_self(L, &MODEL_TYPE);
  change_file(L, model, 2, check_string(L, 3, "the version"));
  return 0;
}

static int get_bounds(lua_State *L) {
  Box bounds = skeleton_rest_bounds(skeleton_of(check_loaded_model(L)->level));
  if (bounds.min.x > bounds.max.x) return push_nil(L);
  push_vec3(L, bounds.min);
  return 1 + push_vec3(L, bounds.max);
}

static int get_path(lua_State *L, Node *node) {
  const ModelNode *model = (ModelNode *)node;
  return model->level ? push_string(L, model->path) : push_nil(L);
}

static int get_animation_list(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  lua_newtable(L);
  FOR_EACH (clip, &model->level->rig.clips) append(L, push_string(L, clip->name));
  return 1;
}

static int has_animation(lua_State *L) {
  const Skeleton *skeleton = skeleton_of(check_loaded_model(L)->level);
  return push_boolean(L, skeleton_find_clip(skeleton, check_string(L, 2, "the clip's name")) >= 0);
}

static int get_animation_length(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  return push_float(L, model->level->rig.clips.items[check_clip_name(L, 2, model)].length);
}

// Bones.

static int get_bone_names(lua_State *L) {
  const Skeleton *skeleton = skeleton_of(check_loaded_model(L)->level);
  lua_createtable(L, skeleton->bone_count, 0);
  for (int i = 0; i < skeleton->bone_count; i++) append(L, push_string(L, skeleton->bones[i].name));
  return 1;
}

static int has_bone(lua_State *L) {
  const Skeleton *skeleton = skeleton_of(check_loaded_model(L)->level);
  return push_boolean(L, skeleton_find_bone(skeleton, check_string(L, 2, "the bone's name")) >= 0);
}

static int get_bone_parent(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  const Skeleton *skeleton = skeleton_of(model->level);
  int parent = skeleton->parents[check_bone(L, 2, model)];
  return parent < 0 ? push_nil(L) : push_string(L, skeleton->bones[parent].name);
}

static Transform check_bone_in_world(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  Transform bone = model_bone(model, check_bone(L, 2, model), 0);
  return transform_multiply(&model->node.global, &bone);
}

static int get_bone_position(lua_State *L) { return push_vec3(L, check_bone_in_world(L).origin); }
static int get_bone_transform(lua_State *L) { return push_transform(L, check_bone_in_world(L)); }

static int get_bone_quaternion(lua_State *L) {
  Transform bone = check_bone_in_world(L);
  return push_quat(L, basis_rotation(&bone.basis));
}

static int get_root_motion_bone(lua_State *L, Node *node) {
  const ModelNode *model = (ModelNode *)node;
  if (!model->mixer.has_root) return push_nil(L);
  return push_string(L, skeleton_of(model->level)->bones[model->mixer.root_bone].name);
}

static void set_root_motion_bone(lua_State *L, Node *node) {
  ModelNode *model = (ModelNode *)node;
  bool has_root = !lua_isnil(L, NEW_VALUE);
  if (has_root) check_string(L, NEW_VALUE, "root_motion_bone");
  if (has_root && !model->level) vm_error(L, "give the Model3D a path before its root_motion_bone");
  model->mixer.root_bone = has_root ? check_bone(L, NEW_VALUE, model) : 0;
  model->mixer.has_root = has_root;
  model_place_attachments(scene_of(L), model);
}

static RootMotion check_root_motion(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  if (!model->mixer.has_root) vm_warn(L, "there is no root motion until root_motion_bone is set");
  return model->advanced_tick == scene_of(L)->tick ? model->mixer.root_motion : (RootMotion){0};
}

static int get_root_motion_position(lua_State *L) {
  return push_vec3(L, check_root_motion(L).position);
}

static int get_root_motion_rotation(lua_State *L) {
  return push_quat(L, quat_from_axis_angle(v3(0, 1, 0), check_root_motion(L).angle));
}

// Parts, and morph targets.

/// As the file has it, though a joint may have taken that as a bone's name.
static const char *name_of_part(const ModelNode *model, int bone) {
  const char *name = model->level->nodes.items[bone].file_name;
  return name ? name : skeleton_of(model->level)->bones[bone].name;
}

static int get_part_names(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  lua_newtable(L);
  for (int i = 0; i < (int)model->level->nodes.count; i++)
    if (model->level->nodes.items[i].drawn) append(L, push_string(L, name_of_part(model, i)));
  return 1;
}

static PartLook *check_part(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  Suggestion suggestion = {.wrong = check_string(L, 2, "the part's name")};
  for (int i = 0; i < (int)model->level->nodes.count; i++) {
    if (!model->level->nodes.items[i].drawn ||
        strcmp(name_of_part(model, i), suggestion.wrong) != 0)
      continue;
    FOR_EACH (part, &model->parts)
      if (part->bone == i) return part;
    ARENA_PUSH(sim_of(L)->arena, &model->parts, (PartLook){.bone = i, .color = COLOR_WHITE});
    return &model->parts.items[model->parts.count - 1];
  }
  for (int i = 0; i < (int)model->level->nodes.count; i++)
    if (model->level->nodes.items[i].drawn)
      suggestion_consider(&suggestion, name_of_part(model, i));
  fail_name(L, model, "part", &suggestion);
}

static int set_part_visible(lua_State *L) {
  bool is_visible = check_boolean(L, 3, "whether it is visible");
  check_part(L)->is_hidden = !is_visible;
  return 0;
}

static int set_part_color(lua_State *L) {
  Color color = check_color(L, 3, "the colour");
  check_part(L)->color = color;
  return 0;
}

/// Onto the stack: the table that keeps the materials of the parts alive.
static void push_part_materials(lua_State *L) {
  if (lua_rawgetp(L, 1, hidden_key(HIDDEN_PART_MATERIALS)) != LUA_TNIL) return;
  lua_pop(L, 1);
  lua_newtable(L);
  lua_pushvalue(L, -1);
  lua_rawsetp(L, 1, hidden_key(HIDDEN_PART_MATERIALS));
}

static int set_part_material(lua_State *L) {
  lua_settop(L, 3);
  const Material *material = optional_material(L, 3, "the material");
  PartLook *part = check_part(L);
  push_part_materials(L);
  lua_pushvalue(L, 3);
  lua_rawseti(L, -2, part->bone);
  part->material = material;
  return 0;
}

static int get_part_material(lua_State *L) {
  lua_settop(L, 3);
  const PartLook *part = check_part(L);
  const Mesh *mesh = check_loaded_model(L)->level->nodes.items[part->bone].drawn;
  if (!part->material) return push_material_of_mesh(L, mesh, 3);
  push_part_materials(L);
  lua_rawgeti(L, -1, part->bone);
  return 1;
}

/// The first of that name.
static size_t check_morph(lua_State *L, const ModelNode *model) {
  const Skeleton *skeleton = skeleton_of(model->level);
  Suggestion suggestion = {.wrong = check_string(L, 2, "the morph target's name")};
  for (size_t i = 0; i < skeleton->morphs.count; i++)
    if (strcmp(skeleton->morphs.items[i].target->name, suggestion.wrong) == 0) return i;
  FOR_EACH (morph, &skeleton->morphs) suggestion_consider(&suggestion, morph->target->name);
  fail_name(L, model, "morph target", &suggestion);
}

static int get_blend_shape_value(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  Skeleton *skeleton = skeleton_of(model->level);
  size_t morph = check_morph(L, model);
  mixer_evaluate(&model->mixer, skeleton, 0);
  return push_float(L, pose_get(skeleton->pose, skeleton_morph_place(skeleton, morph)));
}

/// On every mesh that has a target of that name.
static int set_blend_shape_value(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  const Morph *morphs = skeleton_of(model->level)->morphs.items;
  size_t first = check_morph(L, model);
  const char *name = morphs[first].target->name;
  float weight = optional_float(L, 3, "the weight", -100, 100, 0);
  Mixer *mixer = &model->mixer;
  size_t kept = 0;
  FOR_EACH (setting, &mixer->morphs)
    if (strcmp(morphs[setting->morph].target->name, name) != 0)
      mixer->morphs.items[kept++] = *setting;
  mixer->morphs.count = kept;
  for (size_t i = first; !lua_isnoneornil(L, 3) && i < skeleton_of(model->level)->morphs.count; i++)
    if (strcmp(morphs[i].target->name, name) == 0)
      ARENA_PUSH(sim_of(L)->arena, &mixer->morphs, (MorphSetting){(uint32_t)i, weight});
  draw_index_touch(scene_of(L), &model->node);
  return 0;
}

static Hash hash_state(Hash hash, const Node *node) {
  const ModelNode *model = (const ModelNode *)node;
  FOR_EACH (part, &model->parts) {
    hash = hash_bytes(hash, part, offsetof(PartLook, is_hidden) + sizeof part->is_hidden);
    hash = material_hash(hash, part->material);
  }
  if (model->level) hash = hash_int(hash, (int64_t)model->level->rig.clips.count);
  if (model->footing) hash = HASH_FIELD(hash, *model->footing);
  return mixer_hash(hash, &model->mixer);
}

static const Property PROPERTIES[] = {
    {"path", PROPERTY_STRING, FIELD(ModelNode, path), .range = {0, MAX_PATH}, .get = get_path,
     .set = set_path},
    {"color", PROPERTY_COLOR, FIELD(Node, color)},
    {"material_override", PROPERTY_MATERIAL, FIELD(Node, material)},
    {"cast_shadow", PROPERTY_BOOLEAN, FIELD(Node, casts_shadow)},
    {"speed_scale", PROPERTY_NUMBER, FIELD(ModelNode, speed_scale), .range = {-100, 100},
     .initial = {1}},
    {"hide_radius", PROPERTY_NUMBER, FIELD(ModelNode, hide_radius), .range = {0, 1e4}},
    {"loops_in_place", PROPERTY_BOOLEAN, FIELD(ModelNode, mixer.loops_in_place)},
    {"root_motion_bone", PROPERTY_COMPUTED, .get = get_root_motion_bone,
     .set = set_root_motion_bone},
    {0},
};

static const PublicFunction METHODS[] = {
    {"play", model_play, 3},
    {"blend", model_blend, 3},
    {"stop", model_stop, 2},
    {"seek", model_seek, 3},
    {"is_playing", model_is_playing, 2},
    {"get_animation", model_get_animation, 2},
    {"get_animation_position", model_get_animation_position, 2},
    {"get_animation_weights", model_get_animation_weights, 2},
    {"set_layer", model_set_layer, 3},
    {"add_marker", model_add_marker, 4},
    {"set_ik", model_set_ik, 4},
    {"set_look_at", model_set_look_at, 4},
    {"set_bone_offset", model_set_bone_offset, 3},
    {"set_legs", model_set_legs, 2},
    {"get_gait", model_get_gait, 2},
    {"plant_feet", model_plant_feet, 2},
    {"is_foot_planted", model_is_foot_planted, 2},
    {"get_bounds", get_bounds, 1},
    {"get_bone_velocity", model_get_bone_velocity, 2},
    {"_measure_bones", model_measure_bones, 1},
    {"_get_clip_transform", model_get_clip_transform, 2},
    {"_hold_pose", model_hold_pose, 2},
    {"_release_pose", model_release_pose, 2},
    {"_load_version", load_version, 3},
    {"_list_tracks", model_list_tracks, 2},
    {"_sample_track", model_sample_track, 4},
    {"_show_only", model_show_only, 2},
    {"_borrow_clips", model_borrow_clips, 4},
    {"get_animation_list", get_animation_list, 1},
    {"has_animation", has_animation, 2},
    {"get_animation_length", get_animation_length, 2},
    {"get_bone_names", get_bone_names, 1},
    {"has_bone", has_bone, 2},
    {"get_bone_parent", get_bone_parent, 2},
    {"get_bone_position", get_bone_position, 2},
    {"get_bone_quaternion", get_bone_quaternion, 2},
    {"get_bone_transform", get_bone_transform, 2},
    {"get_root_motion_position", get_root_motion_position, 1},
    {"get_root_motion_rotation", get_root_motion_rotation, 1},
    {"get_part_names", get_part_names, 1},
    {"set_part_visible", set_part_visible, 3},
    {"set_part_color", set_part_color, 3},
    {"set_part_material", set_part_material, 3},
    {"get_part_material", get_part_material, 3},
    {"get_blend_shape_value", get_blend_shape_value, 2},
    {"set_blend_shape_value", set_blend_shape_value, 3},
    {0},
};

const NodeType MODEL_TYPE = {
    .name = "Model3D",
    .module = "animation",
    .parent = &NODE_3D_TYPE,
    .properties = PROPERTIES,
    .methods = METHODS,
    .signals = (const char *const[]){"animation_finished", "marker_reached", NULL},
    .hash = hash_state,
    .stages = {[STAGE_ANIMATION] = models_advance, [STAGE_AFTER_PHYSICS] = models_follow_drivers},
    .size = sizeof(ModelNode),
    .list = &MODEL_TYPE,
    .destroy = unload,
    .placed = model_follow_drivers,
    .teleported = teleported,
    .bounds = model_bounds,
    .draw = model_draw,
    .place_child = model_place_drawn_child,
};
