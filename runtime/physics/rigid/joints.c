// Distance joints. Unlike a contact's, a joint's direction follows the bodies through the step, and
// its bodies turn in every sub-step: with the inertia of the step's start, a thin one would spin
// up.
#include "physics/rigid/solver.h"

#define MAX_PULL 30.0f // metres a second at which a joint may come back to its length

enum { SWEEPS = 4 };

void joints_add(Solver *solver, Joint *joint) {
  JointRow row = {.joint = joint};
  Vec3d centres[2];
  for (int i = 0; i < 2; i++) {
    Body *body = world_body(solver->world, joint->bodies[i]);
    centres[i] = d3(joint->anchors[i]);
    if (!body) continue;
    Stance stance = stance_of(solver, body);
    centres[i] = stance.centre;
    row.slots[i] = solver_slot(solver, body);
    Moving *mover = &solver->movers.items[row.slots[i]];
    mover->is_constrained = true;
    mover->is_jointed = mover->rigid != NULL;
    if (body->rigid) {
      row.arms[i] =
          v3_sub(v3_mul(joint->anchors[i], body->rigid->scale), body->rigid->spread.centre);
      if (!mover->rigid) row.arms[i] = basis_apply(&stance.axes, row.arms[i]);
    } else {
      row.arms[i] = basis_apply(&stance.pose.basis, joint->anchors[i]);
    }
  }
  row.apart = d3_round(d3_sub(centres[0], centres[1]));
  ARRAY_PUSH(&solver->joints, row);
}

static vec3s arm_now(const Solver *solver, const JointRow *own, int end) {
  const Rigid *rigid = solver->movers.items[own->slots[end]].rigid;
  if (rigid) return basis_apply(&rigid->axes, own->arms[end]);
  vec3s turn = f4_vector(solver->motions.items[own->slots[end]].turn);
  vec3s swing = v3_cross(turn, own->arms[end]);
  return v3_along(v3_add(own->arms[end], swing), v3_cross(turn, swing), 0.5f);
}

/// Brings the row up to date with where the bodies are.
static void aim(const Solver *solver, JointRow *own) {
  vec3s apart = own->apart;
  vec3s arms[2];
  for (int i = 0; i < 2; i++) {
    arms[i] = arm_now(solver, own, i);
    apart = v3_along(apart, v3_add(f4_vector(solver->motions.items[own->slots[i]].shift), arms[i]),
                     i ? -1 : 1);
  }
  own->over = v3_length(apart) - own->joint->length;
  own->out = v3_normalize(apart);
  own->give = 0;
  for (int i = 0; i < 2; i++) {
    const Moving *mover = &solver->movers.items[own->slots[i]];
    own->levers[i] = v3_cross(arms[i], own->out);
    own->answers[i] = basis_apply(&mover->inverse_inertia, own->levers[i]);
    own->give += v3_dot(v3_mul(own->out, mover->inverse_mass), own->out) +
                 v3_dot(own->levers[i], own->answers[i]);
  }
}

static void pull(Solver *solver, const JointRow *own, float impulse) {
  for (int i = 0; i < 2; i++) {
    Motion *motion = &solver->motions.items[own->slots[i]];
    Float4 amount = f4(i ? impulse : -impulse);
    motion->velocity +=
        f4_of(v3_mul(own->out, solver->movers.items[own->slots[i]].inverse_mass)) * amount;
    motion->spin += f4_of(own->answers[i]) * amount;
  }
}

static void solve(Solver *solver, const JointRow *own, Softness soft, float seconds, bool pushes) {
  if (!(own->give > 1e-12f)) return;
  Joint *joint = own->joint;
  float opening = 0;
  for (int i = 0; i < 2; i++) {
    const Motion *motion = &solver->motions.items[own->slots[i]];
    opening += f4_sum(motion->velocity * f4_of(own->out) + motion->spin * f4_of(own->levers[i])) *
               (i ? -1.0f : 1.0f);
  }
  bool is_slack = joint->is_rope && own->over < 0, springs = pushes && !is_slack;
  float wanted = is_slack  ? own->over / seconds
                 : springs ? clamp_f(own->over * soft.rate, -MAX_PULL, MAX_PULL)
                           : 0;
  float before = joint->tension * seconds;
  float impulse = before * (springs ? 1 - soft.leftover : 1) +
                  (springs ? soft.mass : 1) * (opening + wanted) / own->give;
  if (joint->is_rope) impulse = max_f(impulse, 0);
  joint->tension = impulse / seconds;
  pull(solver, own, impulse - before);
}

void joints_aim(Solver *solver) {
  FOR_EACH (row, &solver->joints) aim(solver, row);
}

void joints_warm_start(Solver *solver, float seconds) {
  FOR_EACH (row, &solver->joints)
    if (row->give > 1e-12f) pull(solver, row, row->joint->tension * seconds);
}

/// A pull has to travel the length of a chain, so several joints are gone over to and fro.
void joints_solve(Solver *solver, float seconds, bool pushes) {
  Softness soft = softness_of(0.25f / seconds, 2, seconds);
  size_t count = solver->joints.count;
  for (int sweep = 0; sweep < (count > 1 ? SWEEPS : 1); sweep++)
    for (size_t i = 0; i < count; i++)
      solve(solver, &solver->joints.items[sweep % 2 ? count - 1 - i : i], soft, seconds, pushes);
}

void joints_turn_bodies(Solver *solver, float seconds) {
  for (size_t slot = 1; solver->joints.count && slot < solver->movers.count; slot++) {
    Moving *own = &solver->movers.items[slot];
    if (!own->is_jointed) continue;
    Motion *motion = &solver->motions.items[slot];
    rigid_set_velocity(own->rigid, own->rigid->velocity, f4_vector(motion->spin));
    rigid_turn(own->rigid, v3_scale(own->rigid->spin, seconds), true, seconds);
    motion->spin = f4_of(own->rigid->spin);
    own->inverse_inertia = rigid_inverse_inertia(own->rigid);
  }
  joints_aim(solver);
}
