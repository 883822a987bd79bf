// Foot planting. A foot stays on its footprint for as long as the clip has it on the ground. In
// between it follows the clip, bent toward its next footprint and over whatever is in the way.
#pragma once

#include "animation/footprint.h"
#include "animation/mixer.h"

typedef struct {
  Footprint print; ///< that it stands on, or has last left
  Footprint next;  ///< that it is bound for
  uint32_t is_planted;
  uint32_t has_had_stance; ///< it has lifted early from the one that the clip is still in
  float progress;          ///< of its step, from 0 to 1
  float altitude;          ///< of its ankle on the last tick, over the ground under the hips
  FootPose last;           ///< where it was put on the last tick, in the model's space

  // How it differed from the clip as it lifted, in the model's space, and what is left of that.
  vec3s departure;
  versors departure_turn;
  float departure_share;
} Foot;

/// It is in the arena, and has no padding.
typedef struct {
  Legs legs;
  Foot feet[2];
  uint32_t was_teleported; ///< since the last tick, so its footprints are no use
  int32_t clip;            ///< that timed the last tick's steps, or -1

  // The ground under the hips, smoothed to a plane, so that stairs are a ramp.
  Footprint ground;
  vec3s gradient;  ///< its rise for a metre in each direction
  float height;    ///< of that plane over the model's own floor
  float hips_drop; ///< metres below that, for the legs to reach
} Footing;

typedef struct {
  Transform place; ///< of the model
  vec3s velocity;  ///< over the ground
  bool is_on_ground;
  float seconds;
  float speed_scale; ///< of its clips
  World *world;
  QueryFilter filter;
} FootingInput;

/// One tick: it sets the mixer's goals for the hips and the feet. Legs with no knees only follow
/// with their hips.
void footing_update(Footing *footing, Mixer *mixer, Skeleton *skeleton, Arena *arena,
                    const FootingInput *input);
