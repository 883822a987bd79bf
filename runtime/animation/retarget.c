// Each bone takes the turn that its counterpart has made from its rest, in the model's space. So
// neither their axes nor their lengths matter.
#include "animation/retarget.h"

#include "animation/clip.h"

#include <string.h>

static const LevelNode *rest_of(const Skeleton *skeleton, int bone) {
  return &skeleton->level->nodes.items[bone];
}

static bool rests_alike(const Pose *a, const Pose *b) {
  return v3_distance(a->position, b->position) <= 1e-3f * max_f(v3_length(a->position), 1) &&
         fabsf(quat_dot(a->rotation, b->rotation)) > 0.9999f &&
         v3_distance(a->scale, b->scale) <= 1e-3f * v3_length(a->scale);
}

bool retarget_is_same_rig(const Skeleton *target, const Skeleton *source) {
  FOR_EACH (clip, &source->level->rig.clips) {
    FOR_EACH (track, &clip->tracks) {
      if (track->path == CHANNEL_WEIGHTS) continue;
      int bone = skeleton_find_bone(target, source->bones[track->bone].name);
      if (bone < 0 ||
          !rests_alike(&rest_of(target, bone)->pose, &rest_of(source, track->bone)->pose))
        return false;
    }
  }
  return true;
}

static float *copy_floats(const float *floats, size_t count) {
  float *copy = memory_new(count, sizeof *copy);
  memcpy(copy, floats, count * sizeof *copy);
  return copy;
}

void retarget_copy(const Skeleton *target, const Skeleton *source, int clip, ClipSource *made) {
  FOR_EACH (track, &skeleton_clip_source(source, clip)->tracks) {
    KeyTrack copy = *track;
    copy.bone = skeleton_find_bone(target, source->bones[track->bone].name);
    const Mesh *mesh = copy.bone < 0 ? NULL : rest_of(target, copy.bone)->mesh;
    if (track->path == CHANNEL_WEIGHTS && (!mesh || mesh->morph_targets.count != track->width))
      continue;
    copy.times = copy_floats(track->times, track->count);
    copy.values = copy_floats(track->values, track->count * track->width *
                                                 (track->interpolation == KEYS_CUBIC ? 3 : 1));
    ARRAY_PUSH(&made->tracks, copy);
  }
}

/// One of the target's bones, as a frame is worked out.
typedef struct {
  const BonePair *pair; ///< or NULL
  versors squaring;     ///< turns it at rest to point as its counterpart does
  Pose local;
  Transform place;
} Posed;

typedef struct {
  const Skeleton *target;
  Skeleton *source;
  const BoneMap *map;
  Posed *bones;
} Retargeter;

static vec3s rest_way(const Skeleton *skeleton, int from, int to) {
  return v3_normalize(
      v3_sub(rest_of(skeleton, to)->global.origin, rest_of(skeleton, from)->global.origin));
}

/// One that aims at nothing, such as a finger, is squared as its parent is.
static void square_rests(const Retargeter *work) {
  for (int bone = 0; bone < work->target->bone_count; bone++) {
    Posed *posed = &work->bones[bone];
    int parent = work->target->parents[bone];
    posed->squaring = parent < 0 ? quat_identity() : work->bones[parent].squaring;
    if (!posed->pair || posed->pair->aim < 0) continue;
    const BonePair *aim = &work->map->pairs.items[posed->pair->aim];
    vec3s own = rest_way(work->target, bone, aim->target);
    vec3s wanted =
        quat_rotate(work->map->facing, rest_way(work->source, posed->pair->source, aim->source));
    posed->squaring = aim == posed->pair ? quat_identity() : quat_between(own, wanted);
  }
}

static Transform parent_place(const Retargeter *work, int bone) {
  int parent = work->target->parents[bone];
  return parent < 0 ? transform_at(v3_all(0)) : work->bones[parent].place;
}

static void move_to(const Retargeter *work, int bone, vec3s position) {
  Transform parent = parent_place(work, bone);
  work->bones[bone].local.position = d3_round(transform_undo(&parent, d3(position)));
}

static void follow_counterpart(const Retargeter *work, int bone) {
  Posed *posed = &work->bones[bone];
  versors facing = work->map->facing;
  const Transform *rest = &rest_of(work->target, bone)->global;
  const Transform *source_rest = &rest_of(work->source, posed->pair->source)->global;
  Transform source = bone_matrix_transform(&work->source->matrices[posed->pair->source]);
  Transform parent = parent_place(work, bone);
  versors turn = quat_multiply(basis_rotation(&source.basis),
                               quat_inverse(basis_rotation(&source_rest->basis)));
  turn = quat_multiply(facing, quat_multiply(turn, quat_inverse(facing)));
  versors in_model =
      quat_multiply(turn, quat_multiply(posed->squaring, basis_rotation(&rest->basis)));
  posed->local.rotation =
      quat_normalize(quat_multiply(quat_inverse(basis_rotation(&parent.basis)), in_model));
  vec3s travel = quat_rotate(facing, v3_sub(source.origin, source_rest->origin));
  if (posed->pair->travels) move_to(work, bone, v3_along(rest->origin, travel, work->map->scale));
}

static void pose_target(const Retargeter *work) {
  for (int bone = 0; bone < work->target->bone_count; bone++) {
    Posed *posed = &work->bones[bone];
    posed->local = rest_of(work->target, bone)->pose;
    if (posed->pair) follow_counterpart(work, bone);
    Transform parent = parent_place(work, bone);
    Transform local = transform_from_pose(&posed->local);
    posed->place = transform_multiply(&parent, &local);
  }
  FOR_EACH (pair, &work->map->pairs) {
    if (pair->carrier < 0) continue;
    Vec3d rest = d3(rest_of(work->target, pair->target)->global.origin);
    move_to(work, pair->target,
            d3_round(transform_carry(&rest_of(work->target, pair->carrier)->global,
                                     &work->bones[pair->carrier].place, rest)));
  }
}

static void pose_source(Skeleton *source, const Clip *clip, size_t frame) {
  source->posed_key = 0;
  clip_get_frame(clip, frame, source->pose);
  pose_to_model(source->pose, source->parents, source->bone_count, source->matrices);
}

static void add_track(ClipSource *made, const Clip *clip, int bone, ChannelPath path) {
  size_t count = clip->times.count;
  size_t width = path == CHANNEL_ROTATION ? 4 : 3;
  ARRAY_PUSH(&made->tracks, (KeyTrack){bone, path, KEYS_LINEAR, count, width,
                                       copy_floats(clip->times.items, count),
                                       memory_new(count * width, sizeof(float))});
}

bool retarget_clip(const Skeleton *target, Skeleton *source, const BoneMap *map, int index,
                   ClipSource *made, Error *error) {
  const Clip *clip = clip_of(source, index, error);
  if (!clip) return false;
  if (7 * clip->times.count * map->pairs.count > MAX_CLIP_NUMBERS)
    return error_set(error, "the clip '%.60s' has too many keys; cut it into shorter ones",
                     made->name);
  Retargeter work = {target, source, map,
                     memory_new((size_t)target->bone_count + 1, sizeof(Posed))};
  FOR_EACH (pair, &map->pairs) {
    work.bones[pair->target].pair = pair;
    add_track(made, clip, pair->target, CHANNEL_ROTATION);
    if (pair->travels || pair->carrier >= 0)
      add_track(made, clip, pair->target, CHANNEL_TRANSLATION);
  }
  square_rests(&work);
  for (size_t frame = 0; frame < clip->times.count; frame++) {
    pose_source(source, clip, frame);
    pose_target(&work);
    FOR_EACH (track, &made->tracks) {
      const Pose *local = &work.bones[track->bone].local;
      const float *value =
          track->path == CHANNEL_ROTATION ? local->rotation.raw : local->position.raw;
      memcpy(track->values + frame * track->width, value, track->width * sizeof *value);
    }
  }
  free(work.bones);
  return true;
}
