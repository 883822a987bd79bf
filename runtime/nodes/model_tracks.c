// The methods of Model3D through which scripts/lope/animation/player.lua plays a level's clips on
// that level's own nodes. An object is known by its place in the file's list, from 1.
#include "nodes/model.h"

#include "animation/keys.h"

static const char *const PROPERTY_NAMES[] = {"position", "quaternion", "scale", "weights"};

static bool stays_at_rest(const KeyTrack *track, const Pose *rest) {
  if (!keys_are_constant(track) || track->path == CHANNEL_WEIGHTS) return false;
  float value[4];
  keys_evaluate(track, 0, false, value);
  if (track->path == CHANNEL_ROTATION)
    return fabsf(quat_dot(quat(value[0], value[1], value[2], value[3]), rest->rotation)) >
           0.9999999f;
  vec3s wanted = track->path == CHANNEL_SCALE ? rest->scale : rest->position;
  return v3_distance(v3(value[0], value[1], value[2]), wanted) < 1e-5f;
}

/// Gives those of a clip's tracks that change anything, each with its `index`, `object` and
/// `property`.
int model_list_tracks(lua_State *L) {
  const ModelNode *model = check_loaded_model(L);
  const ClipSource *clip = &model->level->rig.clips.items[check_clip_name(L, 2, model)];
  lua_newtable(L);
  FOR_EACH (track, &clip->tracks) {
    if (stays_at_rest(track, &model->level->nodes.items[track->bone].pose)) continue;
    lua_createtable(L, 0, 3);
    set_field(L, "index", push_integer(L, track - clip->tracks.items));
    set_field(L, "object", push_integer(L, track->bone + 1));
    set_field(L, "property", push_string(L, PROPERTY_NAMES[track->path]));
    append(L, 1);
  }
  return 1;
}

/// Takes the clip's place in the list, the track's index, and seconds.
int model_sample_track(lua_State *L) {
  const Rig *rig = &check_loaded_model(L)->level->rig;
  const ClipSource *clip =
      &rig->clips.items[check_integer(L, 2, "the clip", 1, (int64_t)rig->clips.count) - 1];
  const KeyTrack *track =
      &clip->tracks.items[check_integer(L, 3, "the track", 0, (int64_t)clip->tracks.count - 1)];
  if (track->path == CHANNEL_WEIGHTS) return push_nil(L);
  float value[4];
  keys_evaluate(track, check_float(L, 4, "the time"), false, value);
  if (track->path == CHANNEL_ROTATION)
    return push_quat(L, quat(value[0], value[1], value[2], value[3]));
  return push_vec3(L, v3(value[0], value[1], value[2]));
}

/// From now on it draws that object alone, at its own origin.
int model_show_only(lua_State *L) {
  ModelNode *model = check_loaded_model(L);
  model->only_part =
      (int32_t)check_integer(L, 2, "the object", 1, (int64_t)model->level->nodes.count);
  return 0;
}
