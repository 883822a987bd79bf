// The methods of Model3D that plant its feet on the ground.
#include "nodes/model.h"

#include "animation/gait.h"
#include "physics/character/platforms.h"
#include "scene/spatial.h"

/// From a field of the table at index 2; -1 if that has none.
static int optional_role(lua_State *L, const ModelNode *model, const char *side, const char *role) {
  lua_pushfstring(L, "%s%s", side, role);
  int bone = lua_rawget(L, 2) == LUA_TNIL ? -1 : check_bone(L, -1, model);
  lua_pop(L, 1);
  return bone;
}

static bool is_under(const Skeleton *skeleton, int bone, int above) {
  return above >= 0 && bone > above && bone < skeleton->bones[above].end;
}

static LegBones check_leg(lua_State *L, const ModelNode *model, const char *side, int hips) {
  const Skeleton *skeleton = skeleton_of(model->level);
  LegBones bones;
  bones.upper = optional_role(L, model, side, "upper_leg");
  bones.lower = optional_role(L, model, side, "lower_leg");
  bones.foot = optional_role(L, model, side, "foot");
  bones.toes = optional_role(L, model, side, "toes");
  if (!is_under(skeleton, bones.upper, hips))
    vm_error(L, "the legs need 'hips', and a '%supper_leg' under that", side);
  if (bones.lower >= 0 && !is_under(skeleton, bones.lower, bones.upper))
    vm_error(L, "the '%slower_leg' must be under the '%supper_leg'", side, side);
  return bones;
}

int model_set_legs(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  if (!lua_istable(L, 2)) check_failed(L, 2, "the bones", "a table, as get_humanoid_bones gives");
  int hips = optional_role(L, model, "", "hips");
  LegBones bones[2];
  bones[0] = check_leg(L, model, "left_", hips);
  bones[1] = check_leg(L, model, "right_", hips);
  Legs legs;
  if (!legs_measure(&legs, skeleton_of(model->level), hips, bones))
    vm_error(L, "%s does not stand on those legs; its +Y must be up, with the legs side by side",
             model->path);
  if (model->footing) mixer_remove_goal(&model->mixer, GOAL_HIPS, model->footing->legs.hips);
  else model->footing = arena_alloc(sim_of(L)->arena, sizeof(Footing));
  *model->footing = (Footing){.legs = legs};
  return 0;
}

static ModelNode *check_model_with_legs(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  if (!model->footing)
    vm_error(L, "the Model3D '%s' has no legs yet; call set_legs", model->node.name);
  return model;
}

int model_get_gait(lua_State *L) {
  const ModelNode *model = check_model_with_legs(L);
  int clip = check_clip(L, 2, model);
  const Gait *gait = gait_of(skeleton_of(model->level), clip, &model->footing->legs);
  float length = model->level->rig.clips.items[clip].length;
  if (gait->stride == 0) return push_nil(L);
  const Stance *first = &gait->stances[0][0];
  float middle = first->start + first->length / 2;
  lua_createtable(L, 0, 3);
  set_field(L, "speed", push_float(L, gait->stride / length));
  set_field(L, "cycle", push_float(L, length / (float)gait->counts[0]));
  set_field(L, "left_down", push_float(L, (middle - floorf(middle)) * length));
  return 1;
}

/// Feet stand on what blocks the body that they are under, but never on a character.
static bool is_ground(const Body *body, const void *owner) {
  if (body->character || !body_is_solid(body)) return false;
  return !owner || (body != owner && body_is_blocked_by(owner, body));
}

static const Body *find_owner(const Node *node) {
  while (node && !(node->body && body_is_solid(node->body))) node = node->parent;
  return node ? node->body : NULL;
}

int model_plant_feet(lua_State *L) {
  Sim *sim = sim_of(L);
  ModelNode *model = check_model_with_legs(L);
  FootingInput input = {
      .is_on_ground = !lua_isnoneornil(L, 2),
      .seconds = sim_seconds(sim),
      .speed_scale = model->speed_scale,
      .world = &sim->world,
      .filter = {UINT32_MAX, .accepts = is_ground, .context = find_owner(&model->node)}};
  vec3s velocity =
      input.is_on_ground ? check_vector_within(L, 2, "the velocity", TAG_VEC3, 1e12f) : v3_all(0);
  platforms_settle(&sim->world); // or a platform that has just moved would be ahead of its rider
  spatial_follow_shoved(&sim->scene);
  input.place = model->node.global;
  input.velocity = v3_slide(velocity, v3_normalize(input.place.basis.y));
  footing_update(model->footing, &model->mixer, skeleton_of(model->level), sim->arena, &input);
  model_place_attachments(&sim->scene, model);
  return 0;
}

int model_is_foot_planted(lua_State *L) {
  const ModelNode *model = check_model_with_legs(L);
  int side = check_choice(L, 2, "the side", (const char *[]){"left", "right", NULL});
  return push_boolean(L, model->footing->feet[side].is_planted);
}
