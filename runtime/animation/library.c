#include "animation/library.h"

typedef struct {
  Level level;
  size_t shared_clips; ///< the first few
} Extended;

static void destroy(Asset *asset) {
  Extended *extended = (Extended *)asset;
  Level *level = &extended->level;
  if (level->skeleton) level->destroy_skeleton(level->skeleton);
  for (size_t i = extended->shared_clips; i < level->rig.clips.count; i++)
    clip_source_free(&level->rig.clips.items[i]);
  ARRAY_FREE(&level->rig.clips);
  ARRAY_FREE(&asset->needs);
  free(extended);
}

static Extended *extend(const Level *level, Hash key) {
  Extended *extended = memory_new(1, sizeof *extended);
  extended->level.asset = (Asset){destroy, key, .is_slow_to_get = true};
  extended->level.nodes = level->nodes;
  extended->level.is_obj = level->is_obj;
  extended->shared_clips = level->rig.clips.count;
  FOR_EACH (clip, &level->rig.clips) ARRAY_PUSH(&extended->level.rig.clips, *clip);
  ARRAY_PUSH(&extended->level.asset.needs, (Asset *)&level->asset);
  return extended;
}

/// `map` is NULL for the same rig.
static bool add_clip(Level *level, const Skeleton *target, Skeleton *source, int clip,
                     const char *prefix, const BoneMap *map, Error *error) {
  Text name = {0};
  text_add(&name, "%s%s", prefix, skeleton_clip_source(source, clip)->name);
  if (skeleton_find_clip(target, name.items) >= 0) {
    ARRAY_FREE(&name);
    return true;
  }
  ARRAY_PUSH(&level->rig.clips,
             (ClipSource){name.items, .length = skeleton_clip_source(source, clip)->length});
  ClipSource *made = &level->rig.clips.items[level->rig.clips.count - 1];
  if (!map) retarget_copy(target, source, clip, made);
  else if (!retarget_clip(target, source, map, clip, made, error)) return false;
  FOR_EACH (track, &made->tracks) level->rig.number_count += track->count * (1 + track->width);
  return (level->rig.clips.count <= MAX_CLIPS && level->rig.number_count <= MAX_CLIP_NUMBERS) ||
         error_set(error, "a model may have %d clips, and take %d numbers from another file",
                   MAX_CLIPS, MAX_CLIP_NUMBERS);
}

static Hash key_of(const Level *level, const Level *source, const char *prefix,
                   const BoneMap *map) {
  Hash key = hash_string(HASH_FIELD(level->asset.key, source->asset.key), prefix);
  if (!map) return key;
  key = hash_bytes(key, map->pairs.items, map->pairs.count * sizeof(BonePair));
  return HASH_FIELD(HASH_FIELD(key, map->facing), map->scale);
}

const Level *library_add_clips(Assets *assets, const Level *level, const Level *source,
                               const char *prefix, const BoneMap *map, Error *error) {
  if (retarget_is_same_rig(skeleton_of(level), skeleton_of(source))) {
    map = NULL;
  } else if (!map) {
    error_set(error, "the two skeletons differ, and their names do not show both to be humanoids; "
                     "pair their bones with the option 'bones'");
    return NULL;
  }
  Hash key = key_of(level, source, prefix, map);
  const Asset *known = asset_store_find(&assets->store, key);
  if (known) return (const Level *)known;
  Level *made = &extend(level, key)->level;
  for (int clip = 0; clip < (int)source->rig.clips.count; clip++) {
    if (add_clip(made, skeleton_of(level), skeleton_of(source), clip, prefix, map, error)) continue;
    destroy(&made->asset);
    return NULL;
  }
  made->asset.bytes = 3 * made->rig.number_count * sizeof(float);
  asset_store_add(&assets->store, &made->asset);
  return made;
}
