// Makes one skeleton's clips into another's.
#pragma once

#include "animation/skeleton.h"

/// Two bones that stand for the same. It has no padding.
typedef struct {
  int32_t target, source;
  int32_t aim; ///< the pair that it points at, by which an A-pose and a T-pose are squared; or -1
  int32_t carrier; ///< the target's bone that it is fixed to, though that is not its parent; or -1
  int32_t travels; ///< it takes the source's travel, and not only its turn
} BonePair;

typedef struct {
  ARRAY(BonePair) pairs;
  versors facing; ///< turns the way that the source faces into the target's
  float scale;    ///< of travel
} BoneMap;

/// Whether every bone that the source's clips move is in the target too, and rests in the same way.
bool retarget_is_same_rig(const Skeleton *target, const Skeleton *source);

/// These add tracks to an empty clip. The first is for the same rig.
void retarget_copy(const Skeleton *target, const Skeleton *source, int clip, ClipSource *made);
bool retarget_clip(const Skeleton *target, Skeleton *source, const BoneMap *map, int clip,
                   ClipSource *made, Error *error);
