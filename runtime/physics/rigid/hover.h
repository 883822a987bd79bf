// A hover body: a rigid body that rides on a spring, walks with a limited force and keeps upright.
#pragma once

#include "physics/rigid/rigid.h"

typedef struct {
  float ride_height;       ///< metres from its centre to the ground, with no weight on the spring
  float spring_stiffness;  ///< newtons a metre; negative to suit its mass
  float spring_damping;    ///< 1 is critical
  float upright_frequency; ///< hertz; 0 leaves it to tumble
  float max_lean;          ///< radians
  float max_slope;         ///< degrees
  float leg_force;         ///< newtons
  float grip;              ///< times the floor's friction
  uint32_t walks;          ///< if not, its legs apply no force along the floor
  vec3s walk_velocity;     ///< over the floor
  vec3s facing, target_up; ///< unit, or zero for none
} HoverSettings;

/// What the last step came to. It is hashed whole, so it must have no padding.
typedef struct {
  Handle floor; ///< the body under it, if it stands
  vec3s floor_normal, floor_velocity;
  float height;       ///< above the floor's plane
  float mean_force;   ///< of the spring
  float spring_force; ///< this and the next are of the last sub-step, for warm starting
  vec3s walk_force;
  float stair_speed;       ///< metres a second at which stairs are lifting it
  vec3s up;                ///< against gravity; as it last was, where there is none
  vec3s lean, wanted_lean; ///< across `up`, as long as the tangent of the angle
  vec3s last_velocity;     ///< when the last tick's steps began
  uint32_t has_run;
  uint32_t is_ducking; ///< a ceiling has pressed it down, and it has not stood up yet
} HoverState;

struct Hover {
  HoverSettings settings;
  HoverState state;
};

/// Makes a hover body of a new rigid one.
void hover_init(World *world, Rigid *rigid);

float hover_stiffness(const Rigid *rigid);

/// Against the pull where it is now.
vec3s hover_up(const World *world, const Rigid *rigid);

/// Once a tick, so that a velocity that a script sets counts as acceleration too.
void hover_measure_acceleration(const World *world, Rigid *rigid, float tick_seconds);
