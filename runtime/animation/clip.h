// A clip in the form that is quick to sample: frames that all of its tracks share, with straight
// lines between them. A curve gets more frames until it is within a ten-thousandth, and a step is
// two frames at one time.
#pragma once

#include "animation/skeleton.h"

struct Clip {
  size_t vectors;         ///< in a pose
  Float4 *first;          ///< the whole pose at its start
  ARRAY(uint32_t) moving; ///< the pose's vectors that change, in order
  ARRAY(float) times;     ///< seconds, for two frames or more
  Float4 *frames;         ///< each has those vectors
};

/// Makes it if it is new. NULL if it would be too large.
const Clip *clip_of(Skeleton *skeleton, int index, Error *error);
void clip_destroy(Clip *clip);

void clip_get_frame(const Clip *clip, size_t frame, Float4 *pose);

/// Rotations come out a little short of unit length.
void clip_sample(const Clip *clip, float seconds, Float4 *pose);
Pose clip_sample_bone(const Clip *clip, float seconds, int bone);
