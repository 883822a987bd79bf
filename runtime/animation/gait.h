// What the feet of a looping clip do: when each is on the ground, and how far that passes under
// them.
#pragma once

#include "animation/clip.h"
#include "animation/legs.h"

enum { MAX_STANCES = 8 };

typedef struct {
  vec3s hip, ankle;
} LegPlace;

/// One spell of one foot on the ground.
typedef struct {
  float start, length;  ///< shares of the clip; it may wrap
  LegPlace first, last; ///< in the model's space
  float yaw;            ///< half way through
} Stance;

struct Gait {
  Hash key;     ///< of the legs that it was worked out for
  float stride; ///< how far one loop goes, in the model's units; 0 if it does not walk
  int counts[2];
  Stance stances[2][MAX_STANCES];
};

/// For a clip that has been made. This spoils the skeleton's `pose`, and lasts until the clip is
/// asked about with other legs.
const Gait *gait_of(Skeleton *skeleton, int clip, const Legs *legs);
