// What one model is playing. This is all of its state, and is in the arena; its pose follows from
// it. None of these structs has padding, so they can be hashed as bytes.
#pragma once

#include "animation/skeleton.h"
#include "core/arena.h"

enum {
  MAX_BLENDED = 8,
  MAX_LAYERS = 8,
  MAX_MASK_BONES = 8,
  MAX_MARKER_NAME = 52,
  MAX_MARKERS = 1024
};

/// A place in a clip. It is a whole number, so that no marker is lost or met twice in rounding.
typedef int64_t Phase;
#define PHASE_END ((Phase)1 << 40)

typedef struct {
  int32_t clip; ///< it has been made: see `clip_of`
  float share, goal;
} BlendedClip;

/// One clip, or several that are kept at one phase, and so in step.
typedef struct {
  Phase phase;
  Phase step; ///< how far it went on the last tick
  float speed;
  float weight, previous_weight; ///< in its layer; the second is the last tick's
  float fade_left;               ///< seconds until its weight is 1, or 0 if it is no longer current
  float easing;                  ///< seconds that a share takes from 0 to 1
  uint8_t layer, count;
  uint8_t leader; ///< the clip whose markers count
  bool is_current, is_blend, loops, has_finished;
  bool
      is_fresh; ///< it has not moved since it was put here, so a marker right here is still to come
  uint32_t unused;
  BlendedClip clips[MAX_BLENDED];
} Playback;

enum { NOT_ADDITIVE = -2, ADDS_TO_OWN_START = -1 };

/// How a layer goes over those below it.
typedef struct {
  float weight;
  int32_t reference; ///< one of those, or the clip from whose start it adds the difference
  int32_t mask_count;
  int32_t mask[MAX_MASK_BONES]; ///< it moves these and what is under them; with none, all
} AnimationLayer;

typedef struct {
  Phase phase;
  int32_t clip;
  char name[MAX_MARKER_NAME];
} Marker;

/// A weight that a script has given, in place of the clips'.
typedef struct {
  uint32_t morph;
  float weight;
} MorphSetting;

/// They are applied in this order, and then from the root down.
typedef enum {
  GOAL_OFFSET,
  GOAL_HIPS, ///< their place, for the sake of the feet; it lapses unless it is set on every tick
  GOAL_FOOT, ///< two bones, and the tip's turn; it lapses too
  GOAL_LOOK_AT,
  GOAL_TWO_BONES
} GoalKind;

/// Changes one bone after the clips have posed it. Its vectors are in the model's space.
typedef struct {
  int32_t kind, bone;
  int32_t upper, lower;          ///< the two bones that bend
  vec3s target, previous_target; ///< or the offset
  float weight, previous_weight; ///< each second one is the last tick's
  vec3s pole;                  ///< where the middle joint points; zero for where the clips have it
  float max_angle;             ///< that a look may turn
  versors turn, previous_turn; ///< of a foot, from its rest
  int32_t age;                 ///< ticks since it was set, for those that lapse
} BoneGoal;

/// In the model's space, as that stood before it.
typedef struct {
  vec3s position;
  float angle; ///< about +Y
} RootMotion;

/// A bone of a held pose, in the model's space.
typedef struct {
  int32_t bone;
  Pose pose, previous;
} PlacedBone;

/// See hold.h.
typedef struct {
  ARRAY(Pose) pose;         ///< of each bone, in its parent's space
  ARRAY(PlacedBone) placed; ///< from the root down
  float weight, previous_weight;
  float fade_rate; ///< per second
} Hold;

/// All zeros plays nothing.
typedef struct {
  ARRAY(Playback) playbacks;
  ARRAY(AnimationLayer) layers; ///< as far as they have been set up; the first is not used
  ARRAY(Marker) markers;        ///< by phase
  ARRAY(MorphSetting) morphs;
  ARRAY(BoneGoal) goals;
  Hold hold;
  bool has_root, loops_in_place;
  int32_t root_bone;
  RootMotion root_motion; ///< of the last tick
} Mixer;

typedef struct {
  int layer; ///< from 0
  float blend_seconds, speed;
  bool loops, starts_at_end;
} PlayOptions;

void mixer_free(Mixer *mixer, Arena *arena);

/// Of all that the pose follows from.
Hash mixer_hash_pose(Hash hash, const Mixer *mixer);
Hash mixer_hash(Hash hash, const Mixer *mixer);

/// NULL if the layer has been stopped, or never played.
Playback *mixer_current(const Mixer *mixer, int layer);

/// A clip that is already playing goes on, with the new speed and looping.
void mixer_play(Mixer *mixer, Arena *arena, int clip, PlayOptions options);

/// The goals add up to 1. One blend turns into the next, and keeps its phase.
void mixer_blend(Mixer *mixer, Arena *arena, const BlendedClip *clips, int count,
                 PlayOptions options);
void mixer_stop(Mixer *mixer, int layer, float blend_seconds);

AnimationLayer *mixer_layer(Mixer *mixer, Arena *arena, int layer);

/// In place of one of that name at that place.
void mixer_add_marker(Mixer *mixer, Arena *arena, const Marker *marker);

/// In place of that bone's goal of that kind.
void mixer_set_goal(Mixer *mixer, Arena *arena, BoneGoal goal);
void mixer_remove_goal(Mixer *mixer, GoalKind kind, int bone);

/// The one with the greatest goal.
int playback_main_clip(const Playback *playback);

/// Seconds: the mean of its clips' lengths, by their shares.
double playback_length(const Playback *playback, const Skeleton *skeleton);
void playback_seek(Playback *playback, const Skeleton *skeleton, double seconds);

static inline Phase phase_of(double share) { return (Phase)(share * (double)PHASE_END); }

static inline float phase_share(Phase phase) { return (float)((double)phase / (double)PHASE_END); }

static inline float phase_seconds(Phase phase, const Skeleton *skeleton, int clip) {
  return (float)((double)phase / (double)PHASE_END * skeleton_clip_source(skeleton, clip)->length);
}

/// Rounded down.
static inline int64_t phase_cycle(Phase phase) {
  return phase / PHASE_END - (phase % PHASE_END < 0);
}

// advance.c

/// These must leave the mixer alone.
typedef struct {
  void (*reach)(void *context, const Marker *marker);
  void (*finish)(void *context, int clip);
  void *context;
} MixerCalls;

/// One tick. `speed` scales the clips' time, but not that of fades.
void mixer_advance(Mixer *mixer, const Skeleton *skeleton, float seconds, float speed,
                   const MixerCalls *calls);
