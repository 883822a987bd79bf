// The end of a step for one body: integrates its position and rotation.
#include "physics/rigid/solver_joints.h"

#include "core/assert.h"
#include "physics/gates.h"

#define MAX_TURN 0.1f // radians in one piece of a torque-free rotation
#define SLIGHT_TURN 0.02f

/// A series, good to the fifth order, stands in for the sine.
versors quat_integrate(versors rotation, vec3s delta_rotation) {
  float angle2 = v3_length2(delta_rotation);
  if (angle2 > 1)
    return quat_integrate(quat_integrate(rotation, v3_scale(delta_rotation, 0.5f)),
                          v3_scale(delta_rotation, 0.5f));
  vec3s part = v3_scale(delta_rotation, 0.5f + angle2 / 24 + angle2 * angle2 / 240);
  return quat_normalize(quat_multiply(quat(part.x, part.y, part.z, 1), rotation));
}

static vec3s angular_velocity_for(const Rigid *rigid, versors rotation, vec3s momentum) {
  return quat_rotate(rotation, basis_apply(&rigid->inverse_inertia,
                                           quat_rotate(quat_inverse(rotation), momentum)));
}

/// The implicit midpoint rule, by fixed-point iteration: it conserves the energy too.
static void integrate_torque_free(Rigid *rigid, vec3s momentum, float seconds) {
  int pieces = 1 + (int)min_f(v3_length(rigid->angular_velocity) * seconds / MAX_TURN, 63);
  for (int piece = 0; piece < pieces; piece++) {
    vec3s angular_velocity = angular_velocity_for(rigid, rigid->rotation, momentum);
    for (int guess = 0; guess < 3 && v3_within(angular_velocity, 10 * MAX_RIGID_ANGULAR_SPEED);
         guess++)
      angular_velocity = angular_velocity_for(
          rigid,
          quat_integrate(rigid->rotation,
                         v3_scale(angular_velocity, seconds / (float)(2 * pieces))),
          momentum);
    if (v3_within(angular_velocity, 10 * MAX_RIGID_ANGULAR_SPEED))
      rigid->rotation =
          quat_integrate(rigid->rotation, v3_scale(angular_velocity, seconds / (float)pieces));
  }
}

/// Keeping the angular momentum as the inertia turns is what gives the gyroscopic torque.
void rigid_integrate_rotation(Rigid *rigid, vec3s delta_rotation, bool is_torque_free,
                              float seconds) {
  if (v3_length2(delta_rotation) == 0) return;
  vec3s momentum = v3_divide(rigid_angular_momentum(rigid), rigid->settings.mass);
  bool is_plain = rigid->is_isotropic || rigid->settings.locks >> 3;
  if (is_torque_free && !is_plain) integrate_torque_free(rigid, momentum, seconds);
  else rigid->rotation = quat_integrate(rigid->rotation, delta_rotation);
  rigid->axes = basis_from_quat(rigid->rotation);
  if (is_plain) return;
  vec3s angular_velocity = angular_velocity_for(rigid, rigid->rotation, momentum);
  float before = v3_dot(rigid->angular_velocity, momentum);
  float after = v3_dot(angular_velocity, momentum);
  bool has_gained = after > before * (is_torque_free ? 1.001f : 1);
  rigid_set_velocity(rigid, rigid->velocity,
                     has_gained ? v3_scale(angular_velocity, sqrtf(max_f(before, 0) / after))
                                : angular_velocity);
}

/// The implicit midpoint rule matters only for one that turns far, or is as thin as a stick.
void rigid_integrate_jointed(Rigid *rigid, float seconds) {
  vec3s turn = v3_scale(rigid->angular_velocity, seconds);
  if (rigid->added_inertia == 0) {
    bool is_thin = rigid->mass_properties.max_extent > 8 * rigid->mass_properties.min_extent;
    rigid_integrate_rotation(rigid, turn, is_thin || v3_length2(turn) > SLIGHT_TURN * SLIGHT_TURN,
                             seconds);
    return;
  }
  rigid->rotation = quat_integrate(rigid->rotation, turn);
  rigid->axes = basis_from_quat(rigid->rotation);
}

void rigid_finalize(Solver *solver, int slot) {
  const SolverBody *solver_body = &solver->bodies.items[slot];
  BodyState *state = &solver->states.items[slot];
  Rigid *rigid = solver_body->body->rigid;
  if (solver_body->lost_fraction > 0 && solver_body->jointed_number)
    joints_rewind_velocity(solver, slot, 1 - solver_body->lost_fraction, state);
  ASSERT(solver_body->lost_fraction >= 0 && solver_body->lost_fraction <= 1);
  vec3s delta_position = f4_vector(state->delta_position);
  vec3s delta_rotation = f4_vector(state->delta_rotation);
  // Forces have not acted for the part of the step that it loses.
  Float4 velocity =
      state->velocity -
      solver_body->velocity_increment *
          f4(solver_body->is_constrained ? 0 : SUB_STEPS * solver_body->lost_fraction);
  rigid_set_velocity(rigid, f4_vector(velocity), f4_vector(state->angular_velocity));
  if (!v3_within(delta_position, MAX_RIGID_SPEED * solver->seconds))
    delta_position = v3_scale(rigid->velocity, solver->seconds);
  if (!v3_within(delta_rotation, MAX_RIGID_ANGULAR_SPEED * solver->seconds))
    delta_rotation = v3_scale(rigid->angular_velocity, solver->seconds);
  float lost = solver_body->lost_fraction;
  if (lost > 0 && solver_body->jointed_number) {
    joints_pose_at(solver, slot, 1 - lost, &delta_position, &rigid->rotation);
    rigid->axes = basis_from_quat(rigid->rotation);
    delta_position = v3_along(delta_position, solver_body->obstacle_motion, lost);
  } else if (lost > 0) {
    delta_position = v3_lerp(delta_position, solver_body->obstacle_motion, lost);
  }
  if (solver_body->loses_turn) delta_rotation = v3_scale(delta_rotation, 1 - lost);
  if (!solver_body->jointed_number) rigid->added_inertia = 0;
  float crossed_at;
  vec3s middle = body_gate_middle(solver_body->body);
  if (solver->world->gates.count &&
      gates_crossed_in_tick(solver->world, middle, v3_add(middle, delta_position), &crossed_at))
    rigid->crossed_gate = true;
  Vec3d centre = d3_add(rigid->centre, d3(delta_position));
  if (v3_within(d3_round(centre), MAX_COORDINATE)) rigid->centre = centre;
  else rigid->velocity = v3_all(0); // it has come to the end of the world
  ASSERT(v3_within(rigid->velocity, 1.001f * MAX_RIGID_SPEED)); // and so not NaN
  ASSERT(v3_within(rigid->angular_velocity, 1.001f * MAX_RIGID_ANGULAR_SPEED));
  bool is_torque_free = !solver_body->is_constrained && !solver_body->loses_turn &&
                        !solver_body->is_driven && solver_body->angular_damping_factor == 1 &&
                        v3_length2(rigid->torque) == 0;
  if (!solver_body->jointed_number)
    rigid_integrate_rotation(rigid, delta_rotation, is_torque_free, solver->seconds);
}
