// The skins and clips of a file, as it has them. A bone is any of the level's nodes, by its index.
#pragma once

#include "core/error.h"
#include "core/memory.h"
#include "core/transform.h"

enum { MAX_CLIPS = 4096, MAX_CLIP_NUMBERS = 64 << 20 };

#define MAX_CLIP_SECONDS 86400.0

typedef struct {
  int bone;
  Transform inverse_bind; ///< from the mesh's space to the bone's
} SkinJoint;

typedef ARRAY(SkinJoint) Skin;

typedef enum { CHANNEL_TRANSLATION, CHANNEL_ROTATION, CHANNEL_SCALE, CHANNEL_WEIGHTS } ChannelPath;
typedef enum { KEYS_LINEAR, KEYS_STEP, KEYS_CUBIC } Interpolation;

/// The keys of one property of one bone.
typedef struct {
  int bone;
  ChannelPath path;
  Interpolation interpolation;
  size_t count, width; ///< keys, from 1; and numbers in a value
  float *times;        ///< seconds; they never fall
  float *values;       ///< a cubic key has three: its in-tangent, its value and its out-tangent
} KeyTrack;

typedef struct {
  char *name;
  float length; ///< seconds
  ARRAY(KeyTrack) tracks;
} ClipSource;

typedef struct {
  ARRAY(Skin) skins;
  ARRAY(ClipSource) clips;
  size_t number_count; ///< in all of the tracks
  Error failure;       ///< why it cannot be animated, though it can be walked on; or empty
} Rig;

void clip_source_free(ClipSource *clip);
void rig_free(Rig *rig);
