// Finds the articulations, which are the sets of bodies that joints link, and puts their joints in
// an order that is cheap to factorise: from the leaves to the root. A chain or a tree is then one
// batch. A net is cut into several, which are solved in turn.
#include "physics/rigid/solver_joints.h"

/// The most that the joints of a batch may reach back in the matrix, in joints, on average.
enum { MEAN_REACH = 12, NO_END = -1 };

/// Gives each body a list of its joints' ends. End `e` is of joint `e / 2`.
static void link_ends(Solver *solver) {
  FOR_EACH (body, &solver->bodies) body->first_joint_end = NO_END;
  for (int end = 2 * (int)solver->joints.count - 1; end >= 0; end--) {
    JointConstraint *constraint = &solver->joints.items[end / 2];
    SolverBody *body = &solver->bodies.items[constraint->slots[end % 2]];
    constraint->next_ends[end % 2] = body->first_joint_end;
    body->first_joint_end = end;
  }
}

static int next_end(const Solver *solver, int end) {
  return solver->joints.items[end / 2].next_ends[end % 2];
}

static void enter(Solver *solver, int slot, Articulation *articulation) {
  SolverBody *body = &solver->bodies.items[slot];
  float inverse_mass = v3_largest(body->inverse_mass);
  body->articulation = (int)solver->articulations.count + 1;
  articulation->mass += body->rigid ? body->rigid->settings.mass : 1 / inverse_mass;
  if (body->rigid) articulation->slot = slot;
  ARRAY_PUSH(&solver->joint_walk, (JointVisit){slot, body->first_joint_end});
}

static void emit_joints(Solver *solver, int slot) {
  for (int end = solver->bodies.items[slot].first_joint_end; end != NO_END;
       end = next_end(solver, end)) {
    JointConstraint *constraint = &solver->joints.items[end / 2];
    if (!constraint->is_ordered) ARRAY_PUSH(&solver->ordered_joints, *constraint);
    constraint->is_ordered = true;
  }
}

/// Depth first. A body's joints follow those of all that hang from it.
static void walk_from(Solver *solver, int root, Articulation *articulation) {
  enter(solver, root, articulation);
  while (solver->joint_walk.count) {
    JointVisit *visit = &solver->joint_walk.items[solver->joint_walk.count - 1];
    int end = visit->end;
    if (end == NO_END) {
      emit_joints(solver, visit->slot);
      solver->joint_walk.count--;
      continue;
    }
    visit->end = next_end(solver, end);
    int slot = solver->joints.items[end / 2].slots[1 - end % 2];
    const SolverBody *other = &solver->bodies.items[slot];
    articulation->is_anchored |= !solver_can_move(other);
    if (solver_can_move(other) && !other->articulation) enter(solver, slot, articulation);
  }
}

/// Once a body's joints are ordered, its `first_joint_end` is the first of them in this batch.
static int find_first_coupled(const Solver *solver, int joint, int batch_start) {
  int first = joint;
  for (int i = 0; i < 2; i++) {
    const SolverBody *body = &solver->bodies.items[solver->ordered_joints.items[joint].slots[i]];
    if (body->articulation && body->first_joint_end >= batch_start && body->first_joint_end < first)
      first = body->first_joint_end;
  }
  return first;
}

static void cut_into_batches(Solver *solver, Articulation *articulation) {
  JointConstraint *joints = solver->ordered_joints.items;
  for (int joint = articulation->first; joint < articulation->end; joint++)
    for (int i = 0; i < 2; i++)
      solver->bodies.items[joints[joint].slots[i]].first_joint_end = NO_END;
  articulation->first_batch = (int)solver->joint_batches.count;
  int start = articulation->first;
  int envelope = 0;
  for (int joint = start; joint < articulation->end; joint++) {
    envelope += joint - find_first_coupled(solver, joint, start);
    if (envelope > MEAN_REACH * (joint - start + 1)) {
      ARRAY_PUSH(&solver->joint_batches, (JointBatch){.first = start, .end = joint});
      start = joint;
      envelope = 0;
    }
    joints[joint].first_coupled = find_first_coupled(solver, joint, start);
    for (int i = 0; i < 2; i++) {
      SolverBody *body = &solver->bodies.items[joints[joint].slots[i]];
      if (body->first_joint_end < start) body->first_joint_end = joint;
    }
  }
  ARRAY_PUSH(&solver->joint_batches, (JointBatch){.first = start, .end = articulation->end});
  articulation->end_batch = (int)solver->joint_batches.count;
}

void articulations_find(Solver *solver) {
  solver->articulations.count = 0;
  solver->joint_batches.count = 0;
  solver->ordered_joints.count = 0;
  if (!solver->joints.count) return;
  link_ends(solver);
  for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
    const SolverBody *body = &solver->bodies.items[slot];
    if (!body->rigid || body->articulation || body->first_joint_end == NO_END) continue;
    Articulation articulation = {.first = (int)solver->ordered_joints.count};
    walk_from(solver, slot, &articulation);
    articulation.end = (int)solver->ordered_joints.count;
    cut_into_batches(solver, &articulation);
    ARRAY_PUSH(&solver->articulations, articulation);
  }
  solver->joints.count = 0;
  FOR_EACH (constraint, &solver->ordered_joints) ARRAY_PUSH(&solver->joints, *constraint);
}
