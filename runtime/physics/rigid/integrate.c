// The end of a step for one body: its move and its turn.
#include "physics/rigid/solver.h"

#include "physics/gates.h"

#define MAX_TURN 0.1f // radians in one piece of a free tumble

/// Exact to the fifth order, with no sine to work out.
static versors turned(versors rotation, vec3s turn) {
  float angle2 = v3_length2(turn);
  if (angle2 > 1) return turned(turned(rotation, v3_scale(turn, 0.5f)), v3_scale(turn, 0.5f));
  vec3s part = v3_scale(turn, 0.5f + angle2 / 24 + angle2 * angle2 / 240);
  return quat_normalize(quat_multiply(quat(part.x, part.y, part.z, 1), rotation));
}

static vec3s spin_for(const Rigid *rigid, versors rotation, vec3s momentum) {
  return quat_rotate(rotation, basis_apply(&rigid->inverse_inertia,
                                           quat_rotate(quat_inverse(rotation), momentum)));
}

/// Turns by the spin that the momentum gives half way, which keeps the energy too.
static void tumble(Rigid *rigid, vec3s momentum, float seconds) {
  int pieces = 1 + (int)min_f(v3_length(rigid->angular_velocity) * seconds / MAX_TURN, 63);
  for (int piece = 0; piece < pieces; piece++) {
    vec3s spin = spin_for(rigid, rigid->rotation, momentum);
    for (int guess = 0; guess < 3 && v3_within(spin, 10 * MAX_RIGID_ANGULAR_SPEED); guess++)
      spin = spin_for(rigid, turned(rigid->rotation, v3_scale(spin, seconds / (float)(2 * pieces))),
                      momentum);
    if (v3_within(spin, 10 * MAX_RIGID_ANGULAR_SPEED))
      rigid->rotation = turned(rigid->rotation, v3_scale(spin, seconds / (float)pieces));
  }
}

/// Keeping the angular momentum as the inertia turns is what gives the gyroscopic torque.
void rigid_integrate_rotation(Rigid *rigid, vec3s turn, bool is_free, float seconds) {
  if (v3_length2(turn) == 0) return;
  vec3s momentum = v3_divide(rigid_angular_momentum(rigid), rigid->settings.mass);
  bool is_plain = rigid->is_isotropic || rigid->settings.locks >> 3;
  if (is_free && !is_plain) tumble(rigid, momentum, seconds);
  else rigid->rotation = turned(rigid->rotation, turn);
  rigid->axes = basis_from_quat(rigid->rotation);
  if (is_plain) return;
  vec3s spin = spin_for(rigid, rigid->rotation, momentum);
  float before = v3_dot(rigid->angular_velocity, momentum);
  float after = v3_dot(spin, momentum);
  bool has_gained = after > before * (is_free ? 1.001f : 1);
  rigid_set_velocity(rigid, rigid->velocity,
                     has_gained ? v3_scale(spin, sqrtf(max_f(before, 0) / after)) : spin);
}

void rigid_finalize(Solver *solver, int slot) {
  const SolverBody *own = &solver->bodies.items[slot];
  const BodyState *motion = &solver->states.items[slot];
  Rigid *rigid = own->body->rigid;
  vec3s shift = f4_vector(motion->delta_position);
  vec3s turn = f4_vector(motion->delta_rotation);
  // Forces have not acted for the part of the step that it loses.
  Float4 velocity =
      motion->velocity -
      own->velocity_increment * f4(own->is_constrained ? 0 : SUB_STEPS * own->lost_fraction);
  rigid_set_velocity(rigid, f4_vector(velocity), f4_vector(motion->angular_velocity));
  if (!v3_within(shift, MAX_RIGID_SPEED * solver->seconds))
    shift = v3_scale(rigid->velocity, solver->seconds);
  if (!v3_within(turn, MAX_RIGID_ANGULAR_SPEED * solver->seconds))
    turn = v3_scale(rigid->angular_velocity, solver->seconds);
  if (own->lost_fraction > 0) shift = v3_lerp(shift, own->obstacle_motion, own->lost_fraction);
  float crossed_at;
  if (solver->world->gates.count &&
      gates_first_crossed(solver->world, body_middle(own->body),
                          v3_add(body_middle(own->body), shift), &crossed_at))
    rigid->crossed_gate = true;
  Vec3d centre = d3_add(rigid->centre, d3(shift));
  if (v3_within(d3_round(centre), MAX_COORDINATE)) rigid->centre = centre;
  else rigid->velocity = v3_all(0); // it has come to the end of the world
  bool is_free = !own->is_constrained && !own->is_driven && own->angular_damping_factor == 1 &&
                 v3_length2(rigid->torque) == 0;
  if (!own->is_jointed) rigid_integrate_rotation(rigid, turn, is_free, solver->seconds);
}
