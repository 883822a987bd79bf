// Distance joints. Unlike a contact's, a joint's direction follows the bodies through the step, and
// its bodies turn in every sub-step: with the inertia of the step's start, a thin one would spin
// up.
#include "physics/rigid/solver.h"

#define MAX_PULL 30.0f // metres a second at which a joint may come back to its length

enum { SWEEPS = 4 };

void joints_add(Solver *solver, Joint *joint) {
  JointConstraint row = {.joint = joint};
  Vec3d centres[2];
  for (int i = 0; i < 2; i++) {
    Body *body = world_body(solver->world, joint->bodies[i]);
    centres[i] = d3(joint->anchors[i]);
    if (!body) continue;
    Kinematics stance = body_kinematics(solver, body);
    centres[i] = stance.centre;
    row.slots[i] = solver_slot(solver, body);
    SolverBody *mover = &solver->bodies.items[row.slots[i]];
    mover->is_constrained = true;
    mover->is_jointed = mover->rigid != NULL;
    if (body->rigid) {
      row.arms[i] = v3_sub(v3_mul(joint->anchors[i], body->rigid->scale),
                           body->rigid->mass_properties.centre);
      if (!mover->rigid) row.arms[i] = basis_apply(&stance.axes, row.arms[i]);
    } else {
      row.arms[i] = basis_apply(&stance.pose.basis, joint->anchors[i]);
    }
  }
  row.centre_offset = d3_round(d3_sub(centres[0], centres[1]));
  ARRAY_PUSH(&solver->joints, row);
}

static vec3s arm_now(const Solver *solver, const JointConstraint *own, int end) {
  const Rigid *rigid = solver->bodies.items[own->slots[end]].rigid;
  if (rigid) return basis_apply(&rigid->axes, own->arms[end]);
  vec3s turn = f4_vector(solver->states.items[own->slots[end]].delta_rotation);
  vec3s swing = v3_cross(turn, own->arms[end]);
  return v3_along(v3_add(own->arms[end], swing), v3_cross(turn, swing), 0.5f);
}

/// Brings the row up to date with where the bodies are.
static void aim(const Solver *solver, JointConstraint *own) {
  vec3s apart = own->centre_offset;
  vec3s arms[2];
  for (int i = 0; i < 2; i++) {
    arms[i] = arm_now(solver, own, i);
    apart = v3_along(apart,
                     v3_add(f4_vector(solver->states.items[own->slots[i]].delta_position), arms[i]),
                     i ? -1 : 1);
  }
  own->length_error = v3_length(apart) - own->joint->length;
  own->axis = v3_normalize(apart);
  own->inverse_effective_mass = 0;
  for (int i = 0; i < 2; i++) {
    const SolverBody *mover = &solver->bodies.items[own->slots[i]];
    own->angular_jacobians[i] = v3_cross(arms[i], own->axis);
    own->angular_responses[i] = basis_apply(&mover->inverse_inertia, own->angular_jacobians[i]);
    own->inverse_effective_mass += v3_dot(v3_mul(own->axis, mover->inverse_mass), own->axis) +
                                   v3_dot(own->angular_jacobians[i], own->angular_responses[i]);
  }
}

static void pull(Solver *solver, const JointConstraint *own, float impulse) {
  for (int i = 0; i < 2; i++) {
    BodyState *motion = &solver->states.items[own->slots[i]];
    Float4 amount = f4(i ? impulse : -impulse);
    motion->velocity +=
        f4_of(v3_mul(own->axis, solver->bodies.items[own->slots[i]].inverse_mass)) * amount;
    motion->angular_velocity += f4_of(own->angular_responses[i]) * amount;
  }
}

static void solve(Solver *solver, const JointConstraint *own, Softness soft, float seconds,
                  bool pushes) {
  if (!(own->inverse_effective_mass > 1e-12f)) return;
  Joint *joint = own->joint;
  float opening = 0;
  for (int i = 0; i < 2; i++) {
    const BodyState *motion = &solver->states.items[own->slots[i]];
    opening += f4_sum(motion->velocity * f4_of(own->axis) +
                      motion->angular_velocity * f4_of(own->angular_jacobians[i])) *
               (i ? -1.0f : 1.0f);
  }
  bool is_slack = joint->is_rope && own->length_error < 0, springs = pushes && !is_slack;
  float wanted = is_slack  ? own->length_error / seconds
                 : springs ? clamp_f(own->length_error * soft.bias_rate, -MAX_PULL, MAX_PULL)
                           : 0;
  float before = joint->tension * seconds;
  float impulse =
      before * (springs ? 1 - soft.impulse_scale : 1) +
      (springs ? soft.mass_scale : 1) * (opening + wanted) / own->inverse_effective_mass;
  if (joint->is_rope) impulse = max_f(impulse, 0);
  joint->tension = impulse / seconds;
  pull(solver, own, impulse - before);
}

void joints_update_jacobians(Solver *solver) {
  FOR_EACH (row, &solver->joints) aim(solver, row);
}

void joints_warm_start(Solver *solver, float seconds) {
  FOR_EACH (row, &solver->joints)
    if (row->inverse_effective_mass > 1e-12f) pull(solver, row, row->joint->tension * seconds);
}

/// A pull has to travel the length of a chain, so several joints are gone over to and fro.
void joints_solve(Solver *solver, float seconds, bool pushes) {
  Softness soft = softness_of(0.25f / seconds, 2, seconds);
  size_t count = solver->joints.count;
  for (int sweep = 0; sweep < (count > 1 ? SWEEPS : 1); sweep++)
    for (size_t i = 0; i < count; i++)
      solve(solver, &solver->joints.items[sweep % 2 ? count - 1 - i : i], soft, seconds, pushes);
}

void joints_integrate_rotations(Solver *solver, float seconds) {
  for (size_t slot = 1; solver->joints.count && slot < solver->bodies.count; slot++) {
    SolverBody *own = &solver->bodies.items[slot];
    if (!own->is_jointed) continue;
    BodyState *motion = &solver->states.items[slot];
    rigid_set_velocity(own->rigid, own->rigid->velocity, f4_vector(motion->angular_velocity));
    rigid_integrate_rotation(own->rigid, v3_scale(own->rigid->angular_velocity, seconds), true,
                             seconds);
    motion->angular_velocity = f4_of(own->rigid->angular_velocity);
    own->inverse_inertia = rigid_inverse_inertia(own->rigid);
  }
  joints_update_jacobians(solver);
}
