// Joints within a step. Private to this folder.
#pragma once

#include "physics/rigid/solver.h"

/// A joint, prepared for the solver.
struct JointConstraint {
  int slots[2];
  vec3s arms[2];       ///< in its own axes for a body that the solver moves; else in the world's
  versors frames[2];   ///< the same
  vec3s centre_offset; ///< between the centres, as the step begins
  Joint *joint;
  int first_row, end_row; ///< its range of `joint_rows`, in this sub-step
  int first_coupled;      ///< the first joint of its batch that shares a body with it
  int next_ends[2];       ///< for articulations.c, as is the next
  bool is_ordered;
};

/// One row of a joint's Jacobian. The second body's parts have their minus sign in them.
struct JointRow {
  Float4 along;     ///< the first body's linear part; the second's is its opposite
  Float4 levers[2]; ///< the angular parts
  Float4 linear_responses[2], angular_responses[2];
  int slots[2];
  enum { ROW_RIGID, ROW_MOTOR, ROW_SPRING } kind;
  float inverse_mass, compliance;
  float bias, relax_bias; ///< speeds that each of the two passes takes away
  float impulse, least, most;
  bool moves[2];       ///< it can move that body. Threads share those that it cannot
  bool is_clamped;     ///< it is at a bound, and is left out of the system
  bool is_likely_free; ///< a first guess
  int first_column;    ///< of its envelope
  size_t offset;       ///< of that in `joint_matrix` and `joint_factor`
  float *force;        ///< where the joint keeps it
};

/// Joints that are solved as one system.
struct JointBatch {
  int first, end, first_row, end_row;
  int stale_from; ///< the first row that must be factorised again
};

/// Bodies that joints link.
struct Articulation {
  int first, end, first_batch, end_batch; ///< its joints and their batches
  int slot;                               ///< of one of its rigid bodies
  int next_in_island;
  float mass;
  Vec3d moment; ///< of its rigid bodies, as is the next
  double rigid_mass;
  float lost_fraction; ///< of the step, as for a body
  vec3s obstacle_motion;
  bool is_torn;     ///< for converge.c
  bool is_anchored; ///< to something that it cannot move
};

struct JointVisit {
  int slot, end;
};

/// The path of a body that has joints, at the ends of the sub-steps.
struct JointedBody {
  int slot;
  float stiffness; ///< newton metres a radian with which its joints' loads hold it straight
  vec3s offsets[SUB_STEPS + 1];
  versors rotations[SUB_STEPS + 1];
  vec3s velocities[SUB_STEPS + 1], spins[SUB_STEPS + 1];
};

ALWAYS_INLINE float joint_row_speed(const Solver *solver, const JointRow *row) {
  const BodyState *a = &solver->states.items[row->slots[0]];
  const BodyState *b = &solver->states.items[row->slots[1]];
  return f4_sum((a->velocity - b->velocity) * row->along + a->angular_velocity * row->levers[0] +
                b->angular_velocity * row->levers[1]);
}

ALWAYS_INLINE void joint_row_apply(Solver *solver, const JointRow *row, float impulse) {
  for (int i = 0; i < 2; i++) {
    if (!row->moves[i]) continue;
    BodyState *state = &solver->states.items[row->slots[i]];
    state->velocity += row->linear_responses[i] * f4(impulse);
    state->angular_velocity += row->angular_responses[i] * f4(impulse);
  }
}

// joints.c, in the order of a step

void joints_add(Solver *solver, Joint *joint);
void joints_prepare(Solver *solver);
void joints_warm_start(Solver *solver);

/// Without `use_bias` this is the relax pass: it corrects velocities, and not positions.
void joints_solve(Solver *solver, bool use_bias);
void joints_integrate_rotations(Solver *solver, int sub_step);
void joints_end_sub_step(Solver *solver, int sub_step);

/// Breaks those that have borne too much.
void joints_finish(Solver *solver);

/// Where a body that has joints was, at this fraction of the step.
void joints_pose_at(const Solver *solver, int slot, float fraction, vec3s *offset,
                    versors *rotation);

/// Takes back what its velocities have gained since then. A later velocity would not fit its
/// joints.
void joints_rewind_velocity(const Solver *solver, int slot, float fraction, BodyState *state);

// articulations.c, joint_rows.c and joint_system.c

void articulations_find(Solver *solver);
void joint_add_rows(Solver *solver, JointConstraint *constraint, float articulation_mass);
void joint_system_assemble(Solver *solver);

/// `rounds` is how often it may free rows that were clamped.
void joint_system_solve(Solver *solver, JointBatch *batch, bool use_bias, int rounds);
