// A clip in the form that is quick to sample: frames that all of its tracks share, with straight
// lines between them. A curve gets more frames until it is within a ten-thousandth, and a step is
// two frames at one time.
#pragma once

#include "animation/skeleton.h"

typedef struct Gait Gait;

struct Clip {
  size_t vectors;         ///< in a pose
  Float4 *first;          ///< the whole pose at its start
  ARRAY(uint32_t) moving; ///< the pose's vectors that change, in order
  ARRAY(float) times;     ///< seconds, for two frames or more
  Float4 *frames;         ///< each has those vectors
  Gait *gait;             ///< a cache: see gait.h
};

/// Makes it if it is new. NULL if it would be too large.
const Clip *clip_of(Skeleton *skeleton, int index, Error *error);
void clip_destroy(Clip *clip);

void clip_get_frame(const Clip *clip, size_t frame, Float4 *pose);

/// Rotations come out a little short of unit length.
void clip_sample(const Clip *clip, float seconds, Float4 *pose);
Pose clip_sample_bone(const Clip *clip, float seconds, int bone);

/// Takes out of a pose, sampled at that share of the clip, the steady travel by which any bone ends
/// away from its start.
void clip_keep_in_place(const Clip *clip, PoseSize size, float share, Float4 *pose);
