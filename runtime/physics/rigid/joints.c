// Distance joints. Unlike a contact's, a joint's Jacobian is updated in every sub-step, and so is
// the rotation of its bodies: with the inertia tensor of the step's start, a thin one would gain
// energy.
#include "physics/rigid/solver.h"

#define MAX_BIAS_SPEED 30.0f // metres a second at which a joint may come back to its length

enum { ITERATIONS = 4 };

void joints_add(Solver *solver, Joint *joint) {
  JointConstraint constraint = {.joint = joint};
  Vec3d centres[2];
  for (int i = 0; i < 2; i++) {
    Body *body = world_body(solver->world, joint->bodies[i]);
    centres[i] = d3(joint->anchors[i]);
    if (!body) continue;
    Kinematics kinematics = body_kinematics(solver, body);
    centres[i] = kinematics.centre;
    constraint.slots[i] = solver_slot(solver, body);
    SolverBody *solver_body = &solver->bodies.items[constraint.slots[i]];
    solver_body->is_constrained = true;
    solver_body->is_jointed = solver_body->rigid != NULL;
    if (body->rigid) {
      constraint.arms[i] = v3_sub(v3_mul(joint->anchors[i], body->rigid->scale),
                                  body->rigid->mass_properties.centre);
      if (!solver_body->rigid)
        constraint.arms[i] = basis_apply(&kinematics.axes, constraint.arms[i]);
    } else {
      constraint.arms[i] = basis_apply(&kinematics.pose.basis, joint->anchors[i]);
    }
  }
  constraint.centre_offset = d3_round(d3_sub(centres[0], centres[1]));
  ARRAY_PUSH(&solver->joints, constraint);
}

static vec3s arm_now(const Solver *solver, const JointConstraint *constraint, int end) {
  const Rigid *rigid = solver->bodies.items[constraint->slots[end]].rigid;
  if (rigid) return basis_apply(&rigid->axes, constraint->arms[end]);
  vec3s turn = f4_vector(solver->states.items[constraint->slots[end]].delta_rotation);
  vec3s swing = v3_cross(turn, constraint->arms[end]);
  return v3_along(v3_add(constraint->arms[end], swing), v3_cross(turn, swing), 0.5f);
}

/// Recomputes the axis, the error and the effective mass from where the bodies are now.
static void update_jacobian(const Solver *solver, JointConstraint *constraint) {
  vec3s apart = constraint->centre_offset;
  vec3s arms[2];
  for (int i = 0; i < 2; i++) {
    arms[i] = arm_now(solver, constraint, i);
    apart = v3_along(
        apart,
        v3_add(f4_vector(solver->states.items[constraint->slots[i]].delta_position), arms[i]),
        i ? -1 : 1);
  }
  constraint->length_error = v3_length(apart) - constraint->joint->length;
  constraint->axis = v3_normalize(apart);
  constraint->inverse_effective_mass = 0;
  for (int i = 0; i < 2; i++) {
    const SolverBody *solver_body = &solver->bodies.items[constraint->slots[i]];
    constraint->angular_jacobians[i] = v3_cross(arms[i], constraint->axis);
    constraint->angular_responses[i] =
        basis_apply(&solver_body->inverse_inertia, constraint->angular_jacobians[i]);
    constraint->inverse_effective_mass +=
        v3_dot(v3_mul(constraint->axis, solver_body->inverse_mass), constraint->axis) +
        v3_dot(constraint->angular_jacobians[i], constraint->angular_responses[i]);
  }
}

static void apply_impulse(Solver *solver, const JointConstraint *constraint, float impulse) {
  for (int i = 0; i < 2; i++) {
    BodyState *state = &solver->states.items[constraint->slots[i]];
    Float4 amount = f4(i ? impulse : -impulse);
    state->velocity +=
        f4_of(v3_mul(constraint->axis, solver->bodies.items[constraint->slots[i]].inverse_mass)) *
        amount;
    state->angular_velocity += f4_of(constraint->angular_responses[i]) * amount;
  }
}

static void solve(Solver *solver, const JointConstraint *constraint, Softness soft, float seconds,
                  bool use_bias) {
  if (!(constraint->inverse_effective_mass > 1e-12f)) return;
  Joint *joint = constraint->joint;
  float opening = 0;
  for (int i = 0; i < 2; i++) {
    const BodyState *state = &solver->states.items[constraint->slots[i]];
    opening += f4_sum(state->velocity * f4_of(constraint->axis) +
                      state->angular_velocity * f4_of(constraint->angular_jacobians[i])) *
               (i ? -1.0f : 1.0f);
  }
  bool is_slack = joint->is_rope && constraint->length_error < 0;
  float bias = 0;
  float mass_scale = 1;
  float kept = 1; // the fraction of the impulse so far
  if (is_slack) {
    bias = constraint->length_error / seconds; // speculative: it may take up the slack
  } else if (use_bias) {
    bias = clamp_f(constraint->length_error * soft.bias_rate, -MAX_BIAS_SPEED, MAX_BIAS_SPEED);
    mass_scale = soft.mass_scale;
    kept = 1 - soft.impulse_scale;
  }
  float before = joint->tension * seconds;
  float impulse =
      before * kept + mass_scale * (opening + bias) / constraint->inverse_effective_mass;
  if (joint->is_rope) impulse = max_f(impulse, 0);
  joint->tension = impulse / seconds;
  apply_impulse(solver, constraint, impulse - before);
}

void joints_update_jacobians(Solver *solver) {
  FOR_EACH (row, &solver->joints) update_jacobian(solver, row);
}

void joints_warm_start(Solver *solver, float seconds) {
  FOR_EACH (row, &solver->joints)
    if (row->inverse_effective_mass > 1e-12f)
      apply_impulse(solver, row, row->joint->tension * seconds);
}

/// An impulse has to travel the length of a chain, so the joints are solved forwards, then
/// backwards.
void joints_solve(Solver *solver, float seconds, bool use_bias) {
  Softness soft = softness_of(0.25f / seconds, 2, seconds);
  size_t count = solver->joints.count;
  int iterations = count > 1 ? ITERATIONS : 1;
  for (int iteration = 0; iteration < iterations; iteration++)
    for (size_t i = 0; i < count; i++)
      solve(solver, &solver->joints.items[iteration % 2 ? count - 1 - i : i], soft, seconds,
            use_bias);
}

void joints_integrate_rotations(Solver *solver, float seconds) {
  for (size_t slot = 1; solver->joints.count && slot < solver->bodies.count; slot++) {
    SolverBody *solver_body = &solver->bodies.items[slot];
    if (!solver_body->is_jointed) continue;
    BodyState *state = &solver->states.items[slot];
    rigid_set_velocity(solver_body->rigid, solver_body->rigid->velocity,
                       f4_vector(state->angular_velocity));
    rigid_integrate_rotation(
        solver_body->rigid, v3_scale(solver_body->rigid->angular_velocity, seconds), true, seconds);
    state->angular_velocity = f4_of(solver_body->rigid->angular_velocity);
    solver_body->inverse_inertia = rigid_inverse_inertia(solver_body->rigid);
  }
  joints_update_jacobians(solver);
}
