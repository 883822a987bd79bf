// What Model3D's files and BoneAttachment3D share.
#pragma once

#include "animation/footing.h"
#include "nodes/types.h"

/// A script's changes to one of the file's meshes.
typedef struct {
  int32_t bone;
  Color color;
  uint32_t is_hidden;
  const Material *material; ///< or NULL
} PartLook;

/// What places one bone of a held pose.
typedef struct {
  Handle node;
  Transform offset; ///< of the bone, from that
} BoneDriver;

typedef struct {
  Node node;
  char *path;
  const Level *level; ///< NULL until it has a path
  Mixer mixer;
  ARRAY(PartLook) parts;
  ARRAY(BoneDriver) drivers; ///< none, or one for each of the hold's `placed`
  float speed_scale;
  float hide_radius; ///< metres
  int32_t only_part; ///< from 1: the one object of a level that it stands in for; or 0
  int64_t advanced_tick;
  Footing *footing; ///< NULL until it is given legs
} ModelNode;

// model.c

/// The model that a method is called on. It raises an error unless that has a file.
ModelNode *check_loaded_model(lua_State *L);

/// The bone that someone probably meant.
Suggestion suggest_bone(const Skeleton *skeleton, const char *wrong);

/// These raise an error that suggests the nearest name. The second also makes the clip ready to
/// play.
int check_bone(lua_State *L, int index, const ModelNode *model);
int check_clip(lua_State *L, int index, const ModelNode *model);

/// The same for a clip that is not to be played.
int check_clip_name(lua_State *L, int index, const ModelNode *model);

/// In the model's space. `lag` is as for `mixer_evaluate`.
Transform model_bone(const ModelNode *model, int bone, float lag);

/// The `lag` of a frame.
float model_lag(const ModelNode *model, const DrawList *list);

// model_playback.c

/// The methods that choose what plays.
int model_play(lua_State *L);
int model_blend(lua_State *L);
int model_stop(lua_State *L);
int model_seek(lua_State *L);
int model_is_playing(lua_State *L);
int model_get_animation(lua_State *L);
int model_get_animation_position(lua_State *L);
int model_get_animation_weights(lua_State *L);
int model_set_layer(lua_State *L);
int model_add_marker(lua_State *L);
void models_advance(lua_State *L);

// model_goals.c

int model_set_ik(lua_State *L);
int model_set_look_at(lua_State *L);
int model_set_bone_offset(lua_State *L);

// model_feet.c

int model_set_legs(lua_State *L);
int model_get_gait(lua_State *L);
int model_plant_feet(lua_State *L);
int model_is_foot_planted(lua_State *L);

// model_ragdoll.c

int model_measure_bones(lua_State *L);
int model_get_bone_velocity(lua_State *L);
int model_get_clip_transform(lua_State *L);
int model_hold_pose(lua_State *L);
int model_release_pose(lua_State *L);
void model_follow_drivers(Scene *scene, Node *node);
void models_follow_drivers(lua_State *L);

// model_tracks.c

int model_list_tracks(lua_State *L);
int model_sample_track(lua_State *L);
int model_show_only(lua_State *L);

// model_borrow.c

int model_borrow_clips(lua_State *L);

// model_draw.c

Box model_bounds(const Node *node, const Transform *place);
void model_draw(DrawList *list, const Node *node, const Transform *place);

// bone_attachment.c

/// Call after any change to the pose.
void model_place_attachments(Scene *scene, const ModelNode *model);

/// Call when it has another file.
void model_attach_again(Scene *scene, const ModelNode *model);
void model_place_drawn_child(const DrawList *list, const Node *node, const Transform *place,
                             const Node *child, Pose *pose);
