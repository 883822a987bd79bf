// A level file as something to pose. All of this follows from the file, so it lives outside the
// arena.
#pragma once

#include "animation/pose.h"
#include "assets/level.h"

typedef struct Clip Clip;

typedef struct {
  const char *name;
  int bone;
} BoneName;

/// One of the morph targets of one bone's mesh.
typedef struct {
  int bone;
  const MorphTarget *target;
} Morph;

typedef struct {
  char *name;         ///< no other bone has it
  int end;            ///< its descendants are the bones after it, up to this one
  size_t first_morph; ///< its mesh's others follow
} Bone;

typedef struct Skeleton {
  const Level *level;
  int bone_count;
  Bone *bones;
  int *parents;
  BoneName *by_name;
  ARRAY(Morph) morphs;
  PoseSize size;
  Float4 *rest;
  float reach;  ///< a cache: see reach.h
  Clip **clips; ///< each is NULL until it is first needed

  // The pose that was last worked out, and room to work in: see evaluate.h.
  Hash posed_key;
  Float4 *pose, *sum, *sample, *reference, *shares;
  BoneMatrix *matrices;
  ARRAY(struct Skeleton *) twins; ///< see `skeleton_for_thread`
} Skeleton;

/// For a level whose rig has no failure. It lasts as long as the level.
Skeleton *skeleton_of(const Level *level);

/// Makes each thread but the first a twin, which has room of its own to work out a pose.
void skeleton_share(Skeleton *skeleton, int threads);

static inline Skeleton *skeleton_for_thread(Skeleton *skeleton, int thread) {
  return thread ? skeleton->twins.items[thread - 1] : skeleton;
}

// These give -1 if there is none.
int skeleton_find_bone(const Skeleton *skeleton, const char *name);
int skeleton_find_clip(const Skeleton *skeleton, const char *name);

/// The place of a morph's weight in a pose, counted in floats.
static inline size_t skeleton_morph_place(const Skeleton *skeleton, size_t morph) {
  return 4 * skeleton->size.groups * GROUP_VECTORS + morph;
}

static inline const ClipSource *skeleton_clip_source(const Skeleton *skeleton, int clip) {
  return &skeleton->level->rig.clips.items[clip];
}
