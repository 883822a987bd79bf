// The methods of Model3D that change bones after the clips have posed them.
#include "nodes/model.h"

/// Takes the model, the bone, and a point in the world or nil. False once it has removed the goal.
static bool begin_goal(lua_State *L, GoalKind kind, BoneGoal *goal) {
  ModelNode *model = check_loaded_model(L);
  *goal = (BoneGoal){kind, check_bone(L, 2, model), .weight = 1};
  if (lua_isnoneornil(L, 3)) {
    mixer_remove_goal(&model->mixer, kind, goal->bone);
    model_place_attachments(scene_of(L), model);
    return false;
  }
  vec3s given = check_point(L, 3, kind == GOAL_OFFSET ? "the offset" : "the target");
  Transform place = model->node.global;
  if (kind == GOAL_OFFSET) place.origin = v3_all(0);
  goal->target = d3_round(transform_undo(&place, d3(given)));
  return true;
}

static int set_goal(lua_State *L, const BoneGoal *goal) {
  ModelNode *model = check_loaded_model(L);
  mixer_set_goal(&model->mixer, sim_of(L)->arena, *goal);
  draw_index_touch(scene_of(L), &model->node);
  model_place_attachments(scene_of(L), model);
  return 0;
}

/// Onto the stack from index 5, in the order of `keys`. It comes first, as it may run a script.
static void push_options(lua_State *L, const char *const *keys) {
  lua_settop(L, 4);
  bool has_options = check_options(L, 4, "the options", keys);
  for (; *keys; keys++) {
    if (has_options) lua_getfield(L, 4, *keys);
    else lua_pushnil(L);
  }
}

int model_set_bone_offset(lua_State *L) {
  BoneGoal goal;
  return begin_goal(L, GOAL_OFFSET, &goal) ? set_goal(L, &goal) : 0;
}

int model_set_look_at(lua_State *L) {
  BoneGoal goal;
  push_options(L, (const char *[]){"weight", "max_angle", NULL});
  if (!begin_goal(L, GOAL_LOOK_AT, &goal)) return 0;
  goal.weight = optional_float(L, 5, "weight", 0, 1, 1);
  goal.max_angle = optional_float(L, 6, "max_angle, in radians,", 0, 2 * PI, (float)PI / 2);
  return set_goal(L, &goal);
}

/// One that is above `below`: the named one, or else its parent.
static int check_link(lua_State *L, int index, const ModelNode *model, int below) {
  const Skeleton *skeleton = skeleton_of(model->level);
  int bone = lua_isnil(L, index) ? skeleton->parents[below] : check_bone(L, index, model);
  if (bone < 0 || bone >= below || below >= skeleton->bones[bone].end)
    vm_error(L, "'%s' needs two bones above it to bend, the lower one under the upper",
             lua_tostring(L, 2));
  return bone;
}

int model_set_ik(lua_State *L) {
  BoneGoal goal;
  push_options(L, (const char *[]){"weight", "pole", "lower", "upper", NULL});
  if (!begin_goal(L, GOAL_TWO_BONES, &goal)) return 0;
  const ModelNode *model = check_loaded_model(L);
  Basis into_model = basis_inverse(&model->node.global.basis);
  goal.weight = optional_float(L, 5, "weight", 0, 1, 1);
  if (!lua_isnil(L, 6))
    goal.pole = v3_normalize(basis_apply(&into_model, check_direction(L, 6, "pole")));
  goal.lower = lua_isnil(L, 7) ? check_link(L, 7, model, goal.bone) : check_bone(L, 7, model);
  goal.upper = check_link(L, 8, model, goal.lower);
  return set_goal(L, &goal);
}
