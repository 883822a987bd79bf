// The joints' part in a step. Unlike a contact's, a joint's Jacobian is updated in every sub-step,
// and so is the rotation of its bodies: with the inertia tensor of the step's start, a thin one
// would gain energy.
#include "physics/rigid/solver_joints.h"

enum { ACTIVE_SET_ROUNDS = 6, ARTICULATION_GRAIN = 4 };

void joints_add(Solver *solver, Joint *joint) {
  JointConstraint constraint = {.joint = joint};
  Vec3d centres[2];
  for (int i = 0; i < 2; i++) {
    Body *body = world_body(solver->world, joint->bodies[i]);
    centres[i] = d3(joint->anchors[i]);
    constraint.frames[i] = joint->frames[i];
    if (!body) continue;
    Kinematics kinematics = body_kinematics(solver, body);
    centres[i] = kinematics.centre;
    constraint.slots[i] = solver_slot(solver, body);
    if (body->rigid)
      constraint.arms[i] = v3_sub(v3_mul(joint->anchors[i], body->rigid->scale),
                                  body->rigid->mass_properties.centre);
    if (solver->bodies.items[constraint.slots[i]].rigid) continue;
    constraint.arms[i] = body->rigid ? basis_apply(&kinematics.axes, constraint.arms[i])
                                     : basis_apply(&kinematics.pose.basis, joint->anchors[i]);
    constraint.frames[i] = quat_multiply(basis_rotation(&kinematics.pose.basis), joint->frames[i]);
  }
  constraint.centre_offset = d3_round(d3_sub(centres[0], centres[1]));
  ARRAY_PUSH(&solver->joints, constraint);
}

static void add_rows(Solver *solver) {
  solver->joint_rows.count = 0;
  FOR_EACH (articulation, &solver->articulations)
    for (int i = articulation->first; i < articulation->end; i++)
      joint_add_rows(solver, &solver->joints.items[i], articulation->mass);
  joint_system_assemble(solver);
}

static void note_pose(const Solver *solver, JointedBody *jointed, int sub_step) {
  jointed->offsets[sub_step] = f4_vector(solver->states.items[jointed->slot].delta_position);
  jointed->rotations[sub_step] = solver->bodies.items[jointed->slot].rigid->rotation;
}

static void note_velocities(Solver *solver, int sub_step) {
  FOR_EACH (jointed, &solver->jointed) {
    const BodyState *state = &solver->states.items[jointed->slot];
    jointed->velocities[sub_step] = f4_vector(state->velocity);
    jointed->spins[sub_step] = f4_vector(state->angular_velocity);
  }
}

void joints_prepare(Solver *solver) {
  solver->jointed.count = 0;
  articulations_find(solver);
  if (!solver->joints.count) return;
  for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
    SolverBody *body = &solver->bodies.items[slot];
    if (!body->articulation || !body->rigid) continue;
    ARRAY_PUSH(&solver->jointed, (JointedBody){.slot = slot});
    body->is_constrained = true;
    body->jointed_number = (int)solver->jointed.count;
    note_pose(solver, &solver->jointed.items[solver->jointed.count - 1], 0);
  }
  FOR_EACH (constraint, &solver->joints) {
    constraint->joint->force = v3_all(0);
    constraint->joint->torque = v3_all(0);
  }
  note_velocities(solver, 0);
  add_rows(solver);
}

static void apply_friction(Solver *solver, const JointConstraint *constraint, vec3s torque) {
  float seconds = solver->seconds / SUB_STEPS;
  for (int i = 0; i < 2; i++) {
    if (!solver->bodies.items[constraint->slots[i]].rigid) continue;
    const Basis *inverse_inertia = &solver->bodies.items[constraint->slots[i]].inverse_inertia;
    solver->states.items[constraint->slots[i]].angular_velocity +=
        f4_of(basis_apply(inverse_inertia, torque)) * f4(i ? -seconds : seconds);
  }
}

/// Friction need not be exact, so it stays out of the system, where it would treble the bounded
/// rows.
static void solve_friction(Solver *solver, const JointConstraint *constraint) {
  Joint *joint = constraint->joint;
  const int *slots = constraint->slots;
  const BodyState *states = solver->states.items;
  vec3s spin = f4_vector(states[slots[0]].angular_velocity - states[slots[1]].angular_velocity);
  vec3s way = v3_normalize(spin);
  float inverse_inertia = 0;
  for (int i = 0; i < 2; i++)
    inverse_inertia +=
        v3_dot(way, basis_apply(&solver->bodies.items[slots[i]].inverse_inertia, way));
  if (!(inverse_inertia > 0)) return;
  vec3s torque = v3_along(joint->friction, spin, -SUB_STEPS / (inverse_inertia * solver->seconds));
  float size = v3_length(torque);
  if (size > joint->settings.friction_torque)
    torque = v3_scale(torque, joint->settings.friction_torque / size);
  apply_friction(solver, constraint, v3_sub(torque, joint->friction));
  joint->friction = torque;
}

void joints_warm_start(Solver *solver) {
  if (!solver->joints.count) return;
  FOR_EACH (row, &solver->joint_rows) joint_row_apply(solver, row, row->impulse);
  FOR_EACH (constraint, &solver->joints)
    if (constraint->joint->settings.friction_torque > 0)
      apply_friction(solver, constraint, constraint->joint->friction);
}

static void solve_articulations(void *context, WorkPart part) {
  const SolverPass *pass = context;
  Solver *solver = pass->solver;
  const Articulation *first = &solver->articulations.items[part.first];
  const Articulation *last = &solver->articulations.items[part.end - 1];
  for (int i = first->first; i < last->end && !pass->use_bias; i++)
    if (solver->joints.items[i].joint->settings.friction_torque > 0)
      solve_friction(solver, &solver->joints.items[i]);
  for (int i = first->first_batch; i < last->end_batch; i++)
    joint_system_solve(solver, &solver->joint_batches.items[i], pass->use_bias, ACTIVE_SET_ROUNDS);
}

void joints_solve(Solver *solver, bool use_bias) {
  workers_run(solver->workers, solver->articulations.count, ARTICULATION_GRAIN, solve_articulations,
              &(SolverPass){.solver = solver, .use_bias = use_bias});
}

/// Adds this fraction of each joint's force and torque to its means. A joint's load at a body's
/// anchor also resists that body's turning, as tension does in a string.
static void store_forces(Solver *solver, float fraction) {
  float rate = SUB_STEPS / solver->seconds;
  FOR_EACH (jointed, &solver->jointed) jointed->stiffness = 0;
  FOR_EACH (constraint, &solver->joints) {
    Joint *joint = constraint->joint;
    Float4 force = f4(0);
    Float4 torque = f4(0);
    for (int i = constraint->first_row; i < constraint->end_row; i++) {
      const JointRow *row = &solver->joint_rows.items[i];
      *row->force = row->impulse * rate;
      force += row->along * f4(*row->force);
      if (f4_sum(row->along * row->along) == 0) torque += row->levers[0] * f4(*row->force);
    }
    joint->force = v3_along(joint->force, f4_vector(force), fraction);
    joint->torque = v3_along(joint->torque, f4_vector(torque), fraction);
    for (int i = 0; i < 2; i++) {
      int number = solver->bodies.items[constraint->slots[i]].jointed_number;
      if (number)
        solver->jointed.items[number - 1].stiffness +=
            sqrtf(f4_sum(force * force) * v3_length2(constraint->arms[i]));
    }
  }
}

/// The inertia that a loaded link lacks, if a sub-step is to follow its quickest wobble.
static float missing_inertia(const Solver *solver, const JointedBody *jointed) {
  const Rigid *rigid = solver->bodies.items[jointed->slot].rigid;
  const Basis *inertia = &rigid->mass_properties.inertia;
  float seconds = solver->seconds / SUB_STEPS;
  float own = rigid->settings.mass * (inertia->x.x + inertia->y.y + inertia->z.z) / 3;
  return clamp_f(2 * jointed->stiffness * seconds * seconds - own, 0, 1e6f * own);
}

typedef struct {
  Solver *solver;
  int sub_step;
} Turning;

static void turn_bodies(void *context, WorkPart part) {
  const Turning *turning = context;
  Solver *solver = turning->solver;
  float seconds = solver->seconds / SUB_STEPS;
  for (size_t i = part.first; i < part.end; i++) {
    JointedBody *jointed = &solver->jointed.items[i];
    SolverBody *body = &solver->bodies.items[jointed->slot];
    BodyState *state = &solver->states.items[jointed->slot];
    Rigid *rigid = body->rigid;
    rigid_set_velocity(rigid, rigid->velocity, f4_vector(state->angular_velocity));
    rigid->added_inertia = max_f(rigid->added_inertia, missing_inertia(solver, jointed));
    rigid_integrate_jointed(rigid, seconds);
    state->angular_velocity = f4_of(rigid->angular_velocity);
    body->inverse_inertia = solver_inverse_inertia(rigid);
    note_pose(solver, jointed, turning->sub_step + 1);
  }
}

void joints_integrate_rotations(Solver *solver, int sub_step) {
  if (!solver->joints.count) return;
  store_forces(solver, 0);
  workers_run(solver->workers, solver->jointed.count, BODY_GRAIN, turn_bodies,
              &(Turning){solver, sub_step});
  add_rows(solver);
}

void joints_end_sub_step(Solver *solver, int sub_step) {
  note_velocities(solver, sub_step + 1);
  if (solver->joints.count) store_forces(solver, 1.0f / SUB_STEPS);
}

/// A motor that is slow, and is not held up, must not put its body to sleep.
static bool is_running(const Joint *joint) {
  const JointSettings *settings = &joint->settings;
  return settings->motor_speed != 0 &&
         fabsf(joint->forces[MOTOR_ROW]) < 0.999f * settings->max_motor_force;
}

void joints_finish(Solver *solver) {
  FOR_EACH (jointed, &solver->jointed) {
    Rigid *rigid = solver->bodies.items[jointed->slot].rigid;
    rigid->added_inertia = max_f(missing_inertia(solver, jointed), 0.9f * rigid->added_inertia);
  }
  FOR_EACH (constraint, &solver->joints) {
    Joint *joint = constraint->joint;
    joint->is_broken = v3_length(joint->force) > joint->settings.break_force ||
                       v3_length(joint->torque) > joint->settings.break_torque;
    for (int i = 0; i < 2 && (joint->is_broken || is_running(joint)); i++) {
      Rigid *rigid = solver->bodies.items[constraint->slots[i]].rigid;
      if (rigid) rigid->sleep_time = 0;
    }
  }
}

void joints_pose_at(const Solver *solver, int slot, float fraction, vec3s *offset,
                    versors *rotation) {
  const JointedBody *path = &solver->jointed.items[solver->bodies.items[slot].jointed_number - 1];
  int before = (int)min_f(fraction * SUB_STEPS, SUB_STEPS - 1);
  float between = fraction * SUB_STEPS - (float)before;
  *offset = v3_lerp(path->offsets[before], path->offsets[before + 1], between);
  *rotation = quat_slerp(path->rotations[before], path->rotations[before + 1], between);
}

static Float4 change_since(const vec3s values[SUB_STEPS + 1], float fraction) {
  int before = (int)min_f(fraction * SUB_STEPS, SUB_STEPS - 1);
  vec3s then = v3_lerp(values[before], values[before + 1], fraction * SUB_STEPS - (float)before);
  return f4_of(v3_sub(values[SUB_STEPS], then));
}

void joints_rewind_velocity(const Solver *solver, int slot, float fraction, BodyState *state) {
  const JointedBody *path = &solver->jointed.items[solver->bodies.items[slot].jointed_number - 1];
  fraction = max_f(fraction, 1.0f / SUB_STEPS); // it keeps the answer to its last impact
  state->velocity -= change_since(path->velocities, fraction);
  state->angular_velocity -= change_since(path->spins, fraction);
}
