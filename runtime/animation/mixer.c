#include "animation/mixer.h"

#include <string.h>

enum { MAX_FADING = 64 }; // in a layer

_Static_assert(sizeof(Playback) == 48 + MAX_BLENDED * sizeof(BlendedClip) && sizeof(Marker) == 64,
               "they have no padding");

void mixer_free(Mixer *mixer, Arena *arena) {
  ARENA_FREE(arena, &mixer->playbacks);
  ARENA_FREE(arena, &mixer->layers);
  ARENA_FREE(arena, &mixer->markers);
  ARENA_FREE(arena, &mixer->morphs);
  ARENA_FREE(arena, &mixer->goals);
  ARENA_FREE(arena, &mixer->hold.pose);
  ARENA_FREE(arena, &mixer->hold.placed);
  *mixer = (Mixer){0};
}

#define HASH_ARRAY(hash, array)                                                                    \
  ((array)->count ? hash_bytes(hash, (array)->items, (array)->count * sizeof *(array)->items)      \
                  : (hash))

Hash mixer_hash_pose(Hash hash, const Mixer *mixer) {
  hash = HASH_ARRAY(hash, &mixer->playbacks);
  hash = HASH_ARRAY(hash, &mixer->layers);
  hash = HASH_ARRAY(hash, &mixer->morphs);
  hash = HASH_ARRAY(hash, &mixer->goals);
  if (mixer->hold.pose.count) {
    float weights[] = {mixer->hold.weight, mixer->hold.previous_weight, mixer->hold.fade_rate};
    hash = HASH_ARRAY(hash, &mixer->hold.pose);
    hash = HASH_ARRAY(hash, &mixer->hold.placed);
    hash = HASH_FIELD(hash, weights);
  }
  if (mixer->loops_in_place) hash = hash_int(hash, -1);
  return mixer->has_root ? hash_int(hash, mixer->root_bone) : hash;
}

Hash mixer_hash(Hash hash, const Mixer *mixer) {
  hash = mixer_hash_pose(hash, mixer);
  hash = HASH_ARRAY(hash, &mixer->markers);
  return HASH_FIELD(hash, mixer->root_motion);
}

Playback *mixer_current(const Mixer *mixer, int layer) {
  FOR_EACH (playback, &mixer->playbacks)
    if (playback->layer == layer && playback->is_current) return playback;
  return NULL;
}

/// Gives how many are left fading. Past the limit, the lightest goes at once, and the others share
/// its weight.
static int fade_out(Mixer *mixer, int layer, float seconds) {
  const Playback *lightest = NULL;
  int count = 0;
  float total = 0;
  FOR_EACH (playback, &mixer->playbacks) {
    if (playback->layer != layer) continue;
    count++;
    total += playback->weight;
    playback->is_current = false;
    playback->fade_left = seconds;
    if (!lightest || playback->weight < lightest->weight) lightest = playback;
  }
  if (count <= MAX_FADING) lightest = NULL;
  float growth = lightest && lightest->weight > 0 ? total / (total - lightest->weight) : 1;
  size_t kept = 0;
  FOR_EACH (playback, &mixer->playbacks) {
    if (playback->layer == layer && (seconds == 0 || playback == lightest)) continue;
    if (playback->layer == layer) playback->weight *= growth;
    mixer->playbacks.items[kept++] = *playback;
  }
  mixer->playbacks.count = kept;
  return seconds == 0 ? 0 : count;
}

void mixer_stop(Mixer *mixer, int layer, float blend_seconds) {
  if (mixer_current(mixer, layer) || blend_seconds == 0) fade_out(mixer, layer, blend_seconds);
}

/// The first clip of a model starts at once, as nobody wants to see it leave its T-pose.
static Playback *start(Mixer *mixer, Arena *arena, PlayOptions options) {
  int fading = fade_out(mixer, options.layer, options.blend_seconds);
  bool is_cut = options.blend_seconds == 0 || (!fading && options.layer == 0);
  if (!mixer->playbacks.capacity) { // most never need more, and a crowd is in every snapshot
    mixer->playbacks.items = arena_alloc(arena, sizeof(Playback));
    mixer->playbacks.capacity = 1;
  }
  ARENA_PUSH(arena, &mixer->playbacks,
             (Playback){.phase = options.starts_at_end ? PHASE_END : 0,
                        .weight = is_cut,
                        .previous_weight = is_cut,
                        .fade_left = is_cut ? 0 : options.blend_seconds,
                        .layer = (uint8_t)options.layer,
                        .is_current = true,
                        .is_fresh = true});
  return &mixer->playbacks.items[mixer->playbacks.count - 1];
}

void mixer_play(Mixer *mixer, Arena *arena, int clip, PlayOptions options) {
  Playback *playback = mixer_current(mixer, options.layer);
  if (!playback || playback->is_blend || playback->has_finished ||
      playback->clips[0].clip != clip) {
    playback = start(mixer, arena, options);
    playback->clips[playback->count++] = (BlendedClip){clip, 1, 1};
  }
  playback->speed = options.speed;
  playback->loops = options.loops;
}

static BlendedClip *find_clip(Playback *playback, int clip) {
  for (int i = 0; i < playback->count; i++)
    if (playback->clips[i].clip == clip) return &playback->clips[i];
  return NULL;
}

/// Gives it new goals. False, with nothing changed, if its clips and the new ones are too many.
static bool retarget(Playback *playback, const BlendedClip *clips, int count, bool is_at_once) {
  Playback changed = *playback;
  int leading_clip = playback->clips[playback->leader].clip;
  memset(changed.clips, 0, sizeof changed.clips);
  changed.count = 0;
  for (int i = 0; !is_at_once && i < playback->count; i++)
    if (playback->clips[i].share > 0)
      changed.clips[changed.count++] =
          (BlendedClip){playback->clips[i].clip, playback->clips[i].share, 0};
  for (int i = 0; i < count; i++) {
    BlendedClip *known = find_clip(&changed, clips[i].clip);
    if (!known && changed.count == MAX_BLENDED) return false;
    if (!known) known = &changed.clips[changed.count++];
    *known = (BlendedClip){clips[i].clip, is_at_once ? clips[i].goal : known->share, clips[i].goal};
  }
  const BlendedClip *leader = find_clip(&changed, leading_clip);
  changed.leader = leader ? (uint8_t)(leader - changed.clips) : 0;
  *playback = changed;
  return true;
}

void mixer_blend(Mixer *mixer, Arena *arena, const BlendedClip *clips, int count,
                 PlayOptions options) {
  Playback *playback = mixer_current(mixer, options.layer);
  bool goes_on = playback && playback->is_blend && !playback->has_finished;
  Phase phase = goes_on ? playback->phase : 0;
  if (!goes_on || !retarget(playback, clips, count, options.blend_seconds == 0)) {
    playback = start(mixer, arena, options);
    playback->is_blend = true;
    if (goes_on) playback->phase = phase;
    playback->is_fresh = !goes_on;
    retarget(playback, clips, count, true);
  }
  playback->easing = options.blend_seconds;
  playback->speed = options.speed;
  playback->loops = options.loops;
}

AnimationLayer *mixer_layer(Mixer *mixer, Arena *arena, int layer) {
  while (mixer->layers.count <= (size_t)layer)
    ARENA_PUSH(arena, &mixer->layers, (AnimationLayer){.weight = 1, .reference = NOT_ADDITIVE});
  return &mixer->layers.items[layer];
}

void mixer_add_marker(Mixer *mixer, Arena *arena, const Marker *marker) {
  FOR_EACH (known, &mixer->markers)
    if (memcmp(known, marker, sizeof *marker) == 0) return;
  ARENA_PUSH(arena, &mixer->markers, *marker);
  Marker *at = &mixer->markers.items[mixer->markers.count - 1];
  for (; at > mixer->markers.items && at[-1].phase > marker->phase; at--) *at = at[-1];
  *at = *marker;
}

static bool is_applied_after(const BoneGoal *a, const BoneGoal *b) {
  return a->kind != b->kind ? a->kind > b->kind : a->bone > b->bone;
}

void mixer_set_goal(Mixer *mixer, Arena *arena, BoneGoal goal) {
  goal.previous_target = goal.target;
  goal.previous_weight = goal.weight;
  goal.previous_turn = goal.turn;
  FOR_EACH (known, &mixer->goals) {
    if (known->kind != goal.kind || known->bone != goal.bone) continue;
    goal.previous_target = known->previous_target;
    goal.previous_weight = known->previous_weight;
    goal.previous_turn = known->previous_turn;
    *known = goal;
    return;
  }
  ARENA_PUSH(arena, &mixer->goals, goal);
  BoneGoal *at = &mixer->goals.items[mixer->goals.count - 1];
  for (; at > mixer->goals.items && is_applied_after(at - 1, &goal); at--) *at = at[-1];
  *at = goal;
}

void mixer_remove_goal(Mixer *mixer, GoalKind kind, int bone) {
  size_t kept = 0;
  FOR_EACH (goal, &mixer->goals)
    if (goal->kind != (int32_t)kind || goal->bone != bone) mixer->goals.items[kept++] = *goal;
  mixer->goals.count = kept;
}

int playback_main_clip(const Playback *playback) {
  const BlendedClip *heaviest = playback->clips;
  for (int i = 1; i < playback->count; i++)
    if (playback->clips[i].goal > heaviest->goal) heaviest = &playback->clips[i];
  return heaviest->clip;
}

double playback_length(const Playback *playback, const Skeleton *skeleton) {
  double length = 0;
  for (int i = 0; i < playback->count; i++)
    length += (double)playback->clips[i].share *
              skeleton_clip_source(skeleton, playback->clips[i].clip)->length;
  return length;
}

void playback_seek(Playback *playback, const Skeleton *skeleton, double seconds) {
  double length = playback_length(playback, skeleton);
  double share = length > 0 ? seconds / length : 0;
  playback->phase = phase_of(playback->loops ? share - floor(share) : clamp_d(share, 0, 1));
  playback->step = 0;
  playback->is_fresh = true;
  playback->has_finished = false;
}
