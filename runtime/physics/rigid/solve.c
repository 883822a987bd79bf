// The sub-steps. Each is symplectic Euler: forces, a pass in which overlaps push back like stiff
// damped springs, the move, and a pass that takes the speed of that push out again.
#include "physics/rigid/solver.h"

#define DAMPING_RATIO 6.0f
#define MAX_PUSH 3.0f // metres a second at which an overlap may end

ALWAYS_INLINE void apply(const ContactConstraint *constraint, const ConstraintRow *row,
                         Float4 along, float impulse, BodyState *a, BodyState *b) {
  Float4 amount = f4(impulse);
  a->velocity += constraint->inverse_masses[0] * along * amount;
  a->angular_velocity += row->angular_responses[0] * amount;
  b->velocity -= constraint->inverse_masses[1] * along * amount;
  b->angular_velocity -= row->angular_responses[1] * amount;
}

static void warm_start(Solver *solver, const ContactConstraint *constraint) {
  BodyState *motions = solver->states.items;
  BodyState a = motions[constraint->slots[0]];
  BodyState b = motions[constraint->slots[1]];
  const ContactConstraintPoint *rows = &solver->contact_points.items[constraint->first];
  for (int i = 0; i < constraint->count; i++)
    apply(constraint, &rows[i].row, constraint->normal, rows[i].row.impulse, &a, &b);
  for (int i = 0; i < 2; i++)
    apply(constraint, &constraint->friction_rows[i], constraint->tangents[i],
          constraint->friction_rows[i].impulse, &a, &b);
  apply(constraint, &constraint->twist_row, f4(0), constraint->twist_row.impulse, &a, &b);
  motions[constraint->slots[0]] = a;
  motions[constraint->slots[1]] = b;
}

ALWAYS_INLINE void solve_friction(ContactConstraint *constraint, float limit, BodyState *a,
                                  BodyState *b) {
  if (constraint->count > 1) {
    ConstraintRow *twist = &constraint->twist_row;
    float most = limit * constraint->twist_radius;
    float impulse = clamp_f(twist->impulse - twist->effective_mass * row_speed(twist, f4(0), a, b),
                            -most, most);
    apply(constraint, twist, f4(0), impulse - twist->impulse, a, b);
    twist->impulse = impulse;
  }
  float impulses[2];
  for (int i = 0; i < 2; i++)
    impulses[i] = constraint->friction_rows[i].impulse -
                  constraint->tangent_mass *
                      row_speed(&constraint->friction_rows[i], constraint->tangents[i], a, b);
  float size2 = impulses[0] * impulses[0] + impulses[1] * impulses[1];
  float share = size2 > limit * limit ? limit / sqrtf(size2) : 1;
  for (int i = 0; i < 2; i++) {
    apply(constraint, &constraint->friction_rows[i], constraint->tangents[i],
          impulses[i] * share - constraint->friction_rows[i].impulse, a, b);
    constraint->friction_rows[i].impulse = impulses[i] * share;
  }
}

static void note_stray(const Solver *solver, ContactConstraint *constraint, vec3s impulse) {
  const BodyState *motions = solver->states.items;
  Float4 apart = motions[constraint->slots[0]].delta_position -
                 motions[constraint->slots[1]].delta_position + f4_of(constraint->centre_offset);
  constraint->angular_momentum_error =
      v3_add(constraint->angular_momentum_error, v3_cross(f4_vector(apart), impulse));
}

/// The first pass of a sub-step applies the whole impulse, and the second corrects it.
static void count_impulse(const Solver *solver, ContactConstraint *constraint, float load,
                          bool is_first_pass) {
  vec3s impulse = f4_vector(constraint->normal * f4(load) +
                            constraint->tangents[0] * f4(constraint->friction_rows[0].impulse) +
                            constraint->tangents[1] * f4(constraint->friction_rows[1].impulse));
  note_stray(solver, constraint,
             is_first_pass ? impulse : v3_sub(impulse, constraint->counted_impulse));
  constraint->counted_impulse = impulse;
}

/// The one that is harder to turn takes more of it.
static void return_stray_moment(Solver *solver, const ContactConstraint *constraint) {
  vec3s answers[2];
  float gives[2];
  for (int i = 0; i < 2; i++) {
    answers[i] = basis_apply(&solver->bodies.items[constraint->slots[i]].inverse_inertia,
                             constraint->angular_momentum_error);
    gives[i] = v3_dot(answers[i], constraint->angular_momentum_error);
  }
  for (int i = 0; i < 2 && gives[0] + gives[1] > 1e-20f; i++)
    solver->states.items[constraint->slots[i]].angular_velocity -=
        f4_of(v3_scale(answers[i], gives[!i] / (gives[0] + gives[1])));
}

ALWAYS_INLINE float gap_now(const ContactConstraint *constraint, const ContactConstraintPoint *own,
                            const BodyState *a, const BodyState *b) {
  return own->separation + f4_sum((a->delta_position - b->delta_position) * constraint->normal +
                                  a->delta_rotation * own->row.angular_jacobians[0] -
                                  b->delta_rotation * own->row.angular_jacobians[1]);
}

ALWAYS_INLINE void solve_contact(Solver *solver, ContactConstraint *constraint, Softness soft,
                                 float rate, bool pushes, bool backwards) {
  BodyState *motions = solver->states.items;
  BodyState a = motions[constraint->slots[0]];
  BodyState b = motions[constraint->slots[1]];
  ContactConstraintPoint *rows = &solver->contact_points.items[constraint->first];
  float load = 0;
  for (int i = 0; i < constraint->count; i++) {
    ContactConstraintPoint *own = &rows[backwards ? constraint->count - 1 - i : i];
    ConstraintRow *row = &own->row;
    float gap = gap_now(constraint, own, &a, &b);
    bool springs = pushes && gap < 0;
    float allowed = springs ? max_f(gap * soft.bias_rate, -MAX_PUSH) : max_f(gap, 0) * rate;
    float change = -row->effective_mass * (springs ? soft.mass_scale : 1) *
                   (row_speed(row, constraint->normal, &a, &b) + allowed);
    float impulse = max_f(row->impulse * (springs ? 1 - soft.impulse_scale : 1) + change, 0);
    apply(constraint, row, constraint->normal, impulse - row->impulse, &a, &b);
    load += row->impulse = impulse;
    if (!pushes) own->total_impulse += impulse;
    own->had_impulse |= impulse > 0;
  }
  solve_friction(constraint, load * constraint->friction, &a, &b);
  motions[constraint->slots[0]] = a;
  motions[constraint->slots[1]] = b;
  if (constraint->is_impact) count_impulse(solver, constraint, load, pushes);
}

/// The speed at which a point should part. It counts what the fall to the surface added, and that
/// a velocity here is half a sub-step older than its position.
static float rebound(const Solver *solver, const ContactConstraint *constraint,
                     const ContactConstraintPoint *own, float bounce) {
  const SolverBody *movers = solver->bodies.items;
  const BodyState *motions = solver->states.items;
  const int *slots = constraint->slots;
  float kick = f4_sum((movers[slots[1]].velocity_increment - movers[slots[0]].velocity_increment) *
                      constraint->normal);
  float pull = kick * SUB_STEPS / solver->seconds;
  float closing = own->approach_speed + kick / 2;
  float gap = gap_now(constraint, own, &motions[slots[0]], &motions[slots[1]]);
  float speed2 =
      bounce * bounce * (closing * closing + 2 * pull * own->separation) - 2 * pull * gap;
  return copysignf(sqrtf(max_f(speed2, 0)), closing) + kick / 2;
}

/// Several points that each bounce fully can add energy between them. This is the largest share of
/// their impulses that does not.
static float share_without_gain(const Solver *solver, const ContactConstraint *constraint,
                                const float *before, const float *added) {
  const BodyState *motions = solver->states.items;
  const ContactConstraintPoint *rows = &solver->contact_points.items[constraint->first];
  float square = 0;
  float linear = 0;
  float constant = 0; // the work, as a polynomial in the share
  for (int i = 0; i < constraint->count; i++) {
    float gained = row_speed(&rows[i].row, constraint->normal, &motions[constraint->slots[0]],
                             &motions[constraint->slots[1]]) -
                   before[i];
    float excess = before[i] - rebound(solver, constraint, &rows[i], 1);
    square += added[i] * gained;
    constant += rows[i].total_impulse * excess;
    linear += added[i] * excess + rows[i].total_impulse * gained;
  }
  if (square + linear + constant <= 0 || !(square > 0)) return 1;
  return clamp_f((sqrtf(max_f(linear * linear - 4 * square * constant, 0)) - linear) / (2 * square),
                 0, 1);
}

static void bounce(Solver *solver, ContactConstraint *constraint) {
  BodyState *a = &solver->states.items[constraint->slots[0]];
  BodyState *b = &solver->states.items[constraint->slots[1]];
  ContactConstraintPoint *rows = &solver->contact_points.items[constraint->first];
  float added[MAX_CONTACT_POINTS] = {0};
  float before[MAX_CONTACT_POINTS];
  float wanted[MAX_CONTACT_POINTS];
  for (int i = 0; i < constraint->count; i++) {
    before[i] = row_speed(&rows[i].row, constraint->normal, a, b);
    wanted[i] = rebound(solver, constraint, &rows[i], constraint->restitution);
  }
  for (int pass = 0; pass < 2 * constraint->count - 1; pass++) {
    for (int i = 0; i < constraint->count; i++) {
      if (!rows[i].had_impulse || rows[i].approach_speed < RESTITUTION_THRESHOLD) continue;
      float missing = wanted[i] - row_speed(&rows[i].row, constraint->normal, a, b);
      float change = max_f(rows[i].row.effective_mass * missing, -added[i]);
      apply(constraint, &rows[i].row, constraint->normal, change, a, b);
      added[i] += change;
      rows[i].row.impulse = 0;
    }
  }
  float share = constraint->count > 1 ? share_without_gain(solver, constraint, before, added) : 1;
  for (int i = 0; i < constraint->count; i++) {
    apply(constraint, &rows[i].row, constraint->normal, (share - 1) * added[i], a, b);
    rows[i].total_impulse += share * added[i];
    note_stray(solver, constraint, f4_vector(constraint->normal * f4(share * added[i])));
  }
}

void constraints_solve(Solver *solver) {
  float seconds = solver->seconds / SUB_STEPS;
  Softness contact = softness_of(0.25f / seconds, DAMPING_RATIO, seconds);
  joints_update_jacobians(solver);
  for (int step = 0; step < SUB_STEPS; step++) {
    bool backwards = step % 2; // always the same order of points would keep a stack rocking
    for (size_t i = 1; i < solver->states.count; i++) {
      BodyState *motion = &solver->states.items[i];
      const SolverBody *own = &solver->bodies.items[i];
      motion->velocity =
          motion->velocity * f4(own->linear_damping_factor) + own->velocity_increment;
      motion->angular_velocity =
          motion->angular_velocity * f4(own->angular_damping_factor) + own->angular_increment;
    }
    FOR_EACH (stand, &solver->hovers) {
      hover_warm_start(solver, stand);
      hover_solve_upright(solver, stand, seconds);
    }
    FOR_EACH (bath, &solver->fluid_bodies) fluid_sub_step(solver, bath, seconds);
    FOR_EACH (rider, &solver->riders) rider_warm_start(solver, rider, seconds);
    joints_warm_start(solver, seconds);
    FOR_EACH (constraint, &solver->contacts) warm_start(solver, constraint);
    FOR_EACH (stand, &solver->hovers) hover_solve(solver, stand, seconds);
    FOR_EACH (rider, &solver->riders) rider_solve(solver, rider, seconds);
    joints_solve(solver, seconds, true);
    FOR_EACH (constraint, &solver->contacts)
      solve_contact(solver, constraint, contact, 1 / seconds, true, backwards);
    FOR_EACH (motion, &solver->states) {
      motion->delta_position += motion->velocity * f4(seconds);
      motion->delta_rotation += motion->angular_velocity * f4(seconds);
    }
    joints_integrate_rotations(solver, seconds);
    FOR_EACH (rider, &solver->riders) rider_solve(solver, rider, seconds);
    joints_solve(solver, seconds, false);
    FOR_EACH (constraint, &solver->contacts)
      solve_contact(solver, constraint, contact, 1 / seconds, false, backwards);
  }
  FOR_EACH (constraint, &solver->contacts) {
    if (constraint->restitution > 0) bounce(solver, constraint);
    if (constraint->is_impact) return_stray_moment(solver, constraint);
  }
}
