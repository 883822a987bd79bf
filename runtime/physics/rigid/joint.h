// Joints: what one is, and how its two frames lie to each other.
#pragma once

#include "physics/rigid/rigid.h"

typedef enum {
  JOINT_DISTANCE,
  JOINT_PIN,
  JOINT_HINGE,      ///< turns about its Z
  JOINT_SLIDER,     ///< runs along its X
  JOINT_CONE_TWIST, ///< swings its X within a cone, and twists about it
  JOINT_FIXED,
} JointKind;

/// The places of a joint's constraint rows among its `forces`.
enum { LINEAR_ROWS = 0, ANGULAR_ROWS = 3, SPRING_ROWS = 6, MOTOR_ROW = 9, MAX_JOINT_ROWS = 10 };

/// A limit, or a breaking force, that is not set.
#define UNLIMITED 1e30f

/// Angles are radians, and forces about an axis are torques.
typedef struct {
  float length; ///< of a distance joint
  uint32_t is_rope;
  float lower_limit, upper_limit;
  float swing_span; ///< from the cone's axis to its edge
  float motor_speed, max_motor_force;
  float spring_stiffness, spring_damping;
  float spring_rest;     ///< of a hinge or a slider
  versors spring_target; ///< of a pin or a cone: the first frame's rotation, in the second
  float friction_torque;
  float break_force, break_torque;
} JointSettings;

typedef struct {
  JointKind kind;
  Handle bodies[2];  ///< the second may be none, for the world
  vec3s anchors[2];  ///< in each body's own space
  versors frames[2]; ///< the joint's axes there
  JointSettings settings;

  float angle;                  ///< of a hinge, with its whole turns
  float forces[MAX_JOINT_ROWS]; ///< of the last sub-step, for warm starting
  vec3s friction;               ///< the same, for the torque of its friction
  vec3s force, torque;          ///< on the first body: the means of the last step
  bool is_broken;
} Joint;

/// With no limits, motor or spring.
Joint joint_default(JointKind kind);
void joint_wake(World *world, const Joint *joint);

/// Fixes its anchors and frames to its bodies, which stand at `poses`.
void joint_attach(Joint *joint, const Transform *pivot, const Transform poses[2]);

/// One of its two frames, in the world, without scale.
Transform joint_frame(const World *world, const Joint *joint, int end);

// These take the first frame's rotation, in the second.

/// Of the angles that fit, the nearest to the one that it last had.
float joint_hinge_angle(const Joint *joint, versors relative);
float joint_twist_angle(versors relative);
float joint_swing_angle(versors relative);
