// What the stages of one tick of foot planting share. See footing.h.
#pragma once

#include "animation/footing.h"
#include "animation/gait.h"

#define LEAST_SPEED 0.05f      // metres a second; anything slower is standing
#define MOST_DROP 0.3f         // of the hips, as a share of their height
#define SHIFT_PROGRESS 0.4f    // from here on a foot leaves the clip's path for its footprint
#define LANDING_PROGRESS 0.85f // from here on a foot comes down onto its footprint
#define HELD_PROGRESS 0.6f     // of a foot that has nowhere to land yet

typedef struct {
  Footing *footing;
  const FootingInput *input;
  Terrain terrain;
  versors rotation;         ///< of the model
  vec3s origin;             ///< the middle of the model's own floor
  float height, hip_height; ///< metres
  float fade;               ///< what this tick leaves of anything that eases
  const Gait *gait;         ///< NULL unless it walks
  float phase, phase_step;  ///< shares of the clip; the second is negative in reverse
  float stride_share;       ///< of the clip's stride that its rate leaves at this speed; at most 1
  float settled;            ///< how far the clip has faded in
  int clip;                 ///< of the gait, or -1
  vec3s way;                ///< that it goes
  float fall;               ///< metres that a foot may come down by on this tick
  float lowest_hips;        ///< the most that they may have dropped, for a foot that is yet to land
} Walker;

/// One leg's work on one tick. Its poses are in the world's space.
typedef struct {
  const Leg *leg;
  Foot *foot;
  vec3s hip;
  float reach;      ///< metres from there to the ankle
  FootPose in_clip; ///< in the model's space
  FootPose posed;   ///< the same, raised to the ground's plane
  FootPose target;
  vec3s landing_hip; ///< where that will be as the foot lands
  float lowest;      ///< the height that its ankle can come down to on this tick
  bool has_arrived;  ///< its step ended on an earlier tick, and it has yet to land
  bool is_held;      ///< off the ground, by the clip or in a jump
} Stepper;

static inline float smoothstep(float from, float to, float x) {
  float t = clamp_f((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

static inline float height_of(const Walker *walker, vec3s point) {
  return v3_dot(v3_sub(point, walker->origin), walker->terrain.up);
}

static inline float plane_height(const Walker *walker, vec3s point) {
  return walker->footing->height + v3_dot(walker->footing->gradient, v3_sub(point, walker->origin));
}

static inline vec3s onto_plane(const Walker *walker, vec3s point) {
  return v3_along(point, walker->terrain.up,
                  plane_height(walker, point) - height_of(walker, point));
}

static inline float level_distance(const Walker *walker, vec3s a, vec3s b) {
  return v3_length(v3_slide(v3_sub(a, b), walker->terrain.up));
}

static inline FootPose standing_on(const Walker *walker, const Leg *leg, const Footprint *print) {
  vec3s sole = quat_rotate(print->turn, leg->sole[SOLE_ANKLE]);
  return (FootPose){v3_along(print->position, sole, -walker->terrain.scale), print->turn};
}

// footing_ground.c

/// Updates the plane. It starts afresh if `is_new`.
void walker_follow_ground(const Walker *walker, bool is_new);

// footing_steps.c

/// How far the hips would have to sink from there for the leg to reach that footprint.
float stepper_drop_needed(const Walker *walker, const Stepper *stepper, vec3s hip,
                          const Footprint *print);

/// Lifts the foot, aims it or plants it.
void stepper_step(const Walker *walker, Stepper *stepper, int side, bool is_new);

/// Into the world: a place of the clip's ankle, in a stride that has been shortened to fit its
/// speed.
vec3s walker_in_stride(const Walker *walker, const Stance *stance, vec3s ankle);
