// What scripts/lope/animation/ragdoll.lua needs of a Model3D: the sizes and speeds of its bones,
// and bones that follow nodes.
#include "nodes/model.h"

#include "animation/evaluate.h"
#include "animation/hold.h"

static int heaviest_joint(const VertexSkin *skin) {
  int heaviest = 0;
  for (int i = 1; i < MAX_INFLUENCES; i++)
    if (skin->weights[i] > skin->weights[heaviest]) heaviest = i;
  return skin->joints[heaviest];
}

static void measure_skin(const LevelNode *part, Box *boxes) {
  const Mesh *mesh = part->drawn;
  for (size_t i = 0; i < mesh->skins.count; i++) {
    int joint = heaviest_joint(&mesh->skins.items[i]);
    vec3s point =
        transform_apply(&part->skin->items[joint].inverse_bind, mesh->triangles.positions.items[i]);
    Box *box = &boxes[part->skin->items[joint].bone];
    *box = box_include(*box, point);
  }
}

/// For each bone that moves any vertices, their box in its own space, and whether it is a mesh
/// itself.
int model_measure_bones(lua_State *L) {
  const Level *level = check_loaded_model(L)->level;
  const Skeleton *skeleton = skeleton_of(level);
  Box *boxes = push_scratch(L, (size_t)skeleton->bone_count, sizeof *boxes);
  for (int bone = 0; bone < skeleton->bone_count; bone++) {
    const LevelNode *part = &level->nodes.items[bone];
    boxes[bone] = part->drawn && !part->skin ? part->drawn->triangles.bounds : box_empty();
  }
  FOR_EACH (part, &level->nodes)
    if (part->drawn && part->skin) measure_skin(part, boxes);
  lua_newtable(L);
  for (int bone = 0; bone < skeleton->bone_count; bone++) {
    if (boxes[bone].min.x > boxes[bone].max.x) continue;
    lua_createtable(L, 0, 3);
    set_field(L, "low", push_vec3(L, boxes[bone].min));
    set_field(L, "high", push_vec3(L, boxes[bone].max));
    set_field(L, "is_mesh", push_boolean(L, level->nodes.items[bone].drawn != NULL));
    lua_setfield(L, -2, skeleton->bones[bone].name);
  }
  return 1;
}

/// Before the last move of each ancestor, if that was on this tick or the one before.
static Transform previous_place(const Scene *scene, const Node *node) {
  bool has_moved = node->moved_tick >= scene->tick - 1 && node->teleported_tick < node->moved_tick;
  Transform own = transform_from_pose(has_moved ? &node->previous_pose : &node->pose);
  if (!node->parent || node->top_level) return own;
  Transform parent = previous_place(scene, node->parent);
  return transform_multiply(&parent, &own);
}

int model_get_bone_velocity(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  const Scene *scene = scene_of(L);
  int bone = check_bone(L, 2, model);
  Transform place = previous_place(scene, &model->node);
  Transform own = model_bone(model, bone, model->advanced_tick >= scene->tick - 1 ? 1 : 0);
  Transform before = transform_multiply(&place, &own);
  own = model_bone(model, bone, 0);
  Transform now = transform_multiply(&model->node.global, &own);
  float rate = (float)sim_of(L)->tick_rate;
  push_vec3(L, v3_scale(v3_sub(now.origin, before.origin), rate));
  return 1 + push_vec3(L, v3_scale(basis_turn_to(&before.basis, &now.basis), rate));
}

/// Where the clips alone would have a bone.
int model_get_clip_transform(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  int bone = check_bone(L, 2, model);
  Skeleton *skeleton = skeleton_of(model->level);
  Mixer unheld = model->mixer;
  unheld.hold = (Hold){0};
  unheld.goals.count = 0; // they were made from the held pose
  mixer_evaluate(&unheld, skeleton, 0);
  Transform own = bone_matrix_transform(&skeleton->matrices[bone]);
  return push_transform(L, transform_multiply(&model->node.global, &own));
}

void model_follow_drivers(Scene *scene, Node *node) {
  ModelNode *model = (ModelNode *)node;
  if (!model->drivers.count) return;
  Basis undo = basis_inverse(&node->global.basis);
  for (size_t i = 0; i < model->drivers.count; i++) {
    const BoneDriver *driver = &model->drivers.items[i];
    const Node *leader = scene_node(scene, driver->node);
    if (!leader) continue;
    PlacedBone *placed = &model->mixer.hold.placed.items[i];
    Transform place = transform_multiply(&leader->global, &driver->offset);
    Basis own = basis_multiply(&undo, &place.basis);
    placed->pose.position = basis_apply(&undo, v3_sub(place.origin, node->global.origin));
    basis_decompose(&own, &placed->pose.rotation, &placed->pose.scale);
    if (leader->teleported_tick == scene->tick || node->teleported_tick == scene->tick)
      placed->previous = placed->pose;
  }
  draw_index_touch(scene, node);
  model_place_attachments(scene, model);
}

void models_follow_drivers(lua_State *L) {
  Scene *scene = scene_of(L);
  if (!scene->world->rigid_tree.root) return;
  const HandleList *models = scene_nodes_of(scene, &MODEL_TYPE);
  FOR_EACH (handle, models) model_follow_drivers(scene, scene_node(scene, *handle));
}

/// Takes a table with a node for some of its bones.
int model_hold_pose(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  Skeleton *skeleton = skeleton_of(model->level);
  Arena *arena = sim_of(L)->arena;
  luaL_checktype(L, 2, LUA_TTABLE);
  mixer_evaluate(&model->mixer, skeleton, 0);
  model->drivers.count = 0;
  hold_begin(&model->mixer, arena, skeleton);
  for (int bone = 0; bone < skeleton->bone_count; bone++) {
    lua_settop(L, 2);
    lua_pushstring(L, skeleton->bones[bone].name);
    if (lua_rawget(L, 2) == LUA_TNIL) continue;
    const Node *leader = check_node(L, 3, "what a bone follows", &NODE_3D_TYPE);
    Transform own = bone_matrix_transform(&skeleton->matrices[bone]);
    Transform place = transform_multiply(&model->node.global, &own);
    Basis undo = basis_inverse(&leader->global.basis);
    Transform offset = {basis_multiply(&undo, &place.basis),
                        basis_apply(&undo, v3_sub(place.origin, leader->global.origin))};
    PlacedBone placed = {.bone = bone, .pose.position = own.origin};
    basis_decompose(&own.basis, &placed.pose.rotation, &placed.pose.scale);
    placed.previous = placed.pose;
    ARENA_PUSH(arena, &model->mixer.hold.placed, placed);
    ARENA_PUSH(arena, &model->drivers, (BoneDriver){leader->handle, offset});
  }
  return 0;
}

/// Takes the seconds over which the clips take over again.
int model_release_pose(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  float seconds = (float)check_number(L, 2, "the seconds", 0, 1e6);
  Hold *hold = &model->mixer.hold;
  model->drivers.count = 0;
  hold->fade_rate = 1 / max_f(seconds, 1e-6f);
  if (seconds == 0) {
    hold->weight = 0;
    hold->previous_weight = 0;
  }
  model_place_attachments(scene_of(L), model);
  return 0;
}
