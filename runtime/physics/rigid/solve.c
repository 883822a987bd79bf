// The sub-steps. Each is semi-implicit (symplectic) Euler: integrate velocities, warm start, solve
// with a soft bias that pushes overlaps apart, integrate positions, and relax, which solves again
// without the bias to remove the velocity that it added. Restitution follows the last sub-step.
#include "physics/rigid/solver_hover.h"
#include "physics/rigid/solver_joints.h"

#include "core/assert.h"

enum { STATE_GRAIN = 1024 };

ALWAYS_INLINE void apply_impulse(const ContactConstraint *constraint, const ConstraintRow *row,
                                 Float4 along, float impulse, BodyState *a, BodyState *b) {
  Float4 amount = f4(impulse);
  a->velocity += constraint->inverse_masses[0] * along * amount;
  a->angular_velocity += row->angular_responses[0] * amount;
  b->velocity -= constraint->inverse_masses[1] * along * amount;
  b->angular_velocity -= row->angular_responses[1] * amount;
}

static void apply_rolling(const Solver *solver, const ContactConstraint *constraint, vec3s impulse,
                          BodyState *a, BodyState *b) {
  const SolverBody *bodies = solver->bodies.items;
  a->angular_velocity += f4_of(basis_apply(&bodies[constraint->slots[0]].inverse_inertia, impulse));
  b->angular_velocity -= f4_of(basis_apply(&bodies[constraint->slots[1]].inverse_inertia, impulse));
}

/// A torque against their relative spin, of up to `limit`.
static void solve_rolling(const Solver *solver, ContactConstraint *constraint, float limit,
                          BodyState *a, BodyState *b) {
  float inverse_inertia = 0;
  for (int i = 0; i < 2; i++) {
    const Basis *own = &solver->bodies.items[constraint->slots[i]].inverse_inertia;
    inverse_inertia += v3_largest(basis_extent(own, v3_all(1)));
  }
  if (!(inverse_inertia > 0)) return;
  vec3s spin = f4_vector(a->angular_velocity - b->angular_velocity);
  vec3s impulse = v3_along(constraint->rolling_impulse, spin, -1 / inverse_inertia);
  float size = v3_length(impulse);
  if (size > limit) impulse = v3_scale(impulse, limit / size);
  apply_rolling(solver, constraint, v3_sub(impulse, constraint->rolling_impulse), a, b);
  constraint->rolling_impulse = impulse;
}

ALWAYS_INLINE void load_image(Solver *solver, const ContactConstraint *constraint) {
  if (constraint->mirror_number)
    mirror_load(solver, &solver->mirrors.items[constraint->mirror_number - 1]);
}

ALWAYS_INLINE void store_image(Solver *solver, const ContactConstraint *constraint) {
  if (constraint->mirror_number)
    mirror_store(solver, &solver->mirrors.items[constraint->mirror_number - 1]);
}

static void warm_start(Solver *solver, const ContactConstraint *constraint) {
  load_image(solver, constraint);
  BodyState *states = solver->states.items;
  BodyState a = states[constraint->slots[0]];
  BodyState b = states[constraint->slots[1]];
  const ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
  for (int i = 0; i < constraint->count; i++)
    apply_impulse(constraint, &points[i].row, constraint->normal, points[i].row.impulse, &a, &b);
  for (int i = 0; i < 2; i++)
    apply_impulse(constraint, &constraint->friction_rows[i], constraint->tangents[i],
                  constraint->friction_rows[i].impulse, &a, &b);
  apply_impulse(constraint, &constraint->twist_row, f4(0), constraint->twist_row.impulse, &a, &b);
  if (constraint->rolling_arm > 0)
    apply_rolling(solver, constraint, constraint->rolling_impulse, &a, &b);
  if (constraint->moves[0]) states[constraint->slots[0]] = a;
  if (constraint->moves[1]) states[constraint->slots[1]] = b;
  store_image(solver, constraint);
}

/// Coulomb friction. `limit` is the coefficient times the manifold's normal impulse.
ALWAYS_INLINE void solve_friction(ContactConstraint *constraint, float limit, BodyState *a,
                                  BodyState *b) {
  ASSERT(!(limit < 0));
  if (constraint->count > 1) {
    ConstraintRow *twist = &constraint->twist_row;
    float most = limit * constraint->twist_radius;
    float impulse = clamp_f(twist->impulse - twist->effective_mass * row_speed(twist, f4(0), a, b),
                            -most, most);
    apply_impulse(constraint, twist, f4(0), impulse - twist->impulse, a, b);
    twist->impulse = impulse;
  }
  float impulses[2];
  for (int i = 0; i < 2; i++)
    impulses[i] = constraint->friction_rows[i].impulse -
                  constraint->tangent_mass *
                      row_speed(&constraint->friction_rows[i], constraint->tangents[i], a, b);
  float size2 = impulses[0] * impulses[0] + impulses[1] * impulses[1];
  float fraction = size2 > limit * limit ? limit / sqrtf(size2) : 1;
  for (int i = 0; i < 2; i++) {
    apply_impulse(constraint, &constraint->friction_rows[i], constraint->tangents[i],
                  impulses[i] * fraction - constraint->friction_rows[i].impulse, a, b);
    constraint->friction_rows[i].impulse = impulses[i] * fraction;
  }
}

static void add_angular_momentum_error(const Solver *solver, ContactConstraint *constraint,
                                       vec3s impulse) {
  const BodyState *states = solver->states.items;
  Float4 apart = states[constraint->slots[0]].delta_position -
                 states[constraint->slots[1]].delta_position + f4_of(constraint->centre_offset);
  constraint->angular_momentum_error =
      v3_add(constraint->angular_momentum_error, v3_cross(f4_vector(apart), impulse));
}

/// The first pass of a sub-step applies the whole impulse, and the second corrects it.
static void count_impulse(const Solver *solver, ContactConstraint *constraint, float load,
                          bool is_first_pass) {
  vec3s impulse = f4_vector(constraint->normal * f4(load) +
                            constraint->tangents[0] * f4(constraint->friction_rows[0].impulse) +
                            constraint->tangents[1] * f4(constraint->friction_rows[1].impulse));
  add_angular_momentum_error(
      solver, constraint, is_first_pass ? impulse : v3_sub(impulse, constraint->counted_impulse));
  constraint->counted_impulse = impulse;
}

/// Shares the correction between the two bodies: the one with more inertia takes more.
void contact_correct_angular_momentum(Solver *solver, const int slots[2], vec3s error) {
  vec3s responses[2];
  float compliances[2];
  for (int i = 0; i < 2; i++) {
    responses[i] = basis_apply(&solver->bodies.items[slots[i]].inverse_inertia, error);
    compliances[i] = v3_dot(responses[i], error);
  }
  for (int i = 0; i < 2 && compliances[0] + compliances[1] > 1e-20f; i++)
    solver->states.items[slots[i]].angular_velocity -=
        f4_of(v3_scale(responses[i], compliances[!i] / (compliances[0] + compliances[1])));
}

ALWAYS_INLINE void solve_contact(Solver *solver, ContactConstraint *constraint, bool use_bias,
                                 bool backwards) {
  ASSERT(constraint->count >= 1 && constraint->count <= MAX_CONTACT_POINTS);
  load_image(solver, constraint);
  float inverse_seconds = SUB_STEPS / solver->seconds;
  float mass_scale = 1 / (1 + constraint->give); // and it keeps that much of its impulse
  BodyState *states = solver->states.items;
  BodyState a = states[constraint->slots[0]];
  BodyState b = states[constraint->slots[1]];
  ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
  float load = 0;
  for (int i = 0; i < constraint->count; i++) {
    ContactConstraintPoint *point = &points[backwards ? constraint->count - 1 - i : i];
    ConstraintRow *row = &point->row;
    float separation = contact_separation(constraint, point, &a, &b);
    bool is_soft = use_bias && separation < 0;
    // A speculative contact lets the bodies close the gap in this sub-step, and no more.
    float bias = is_soft ? max_f(separation * CONTACT_BIAS * inverse_seconds, -CONTACT_MAX_BIAS)
                         : max_f(separation, 0) * inverse_seconds;
    float change = -row->effective_mass * (row_speed(row, constraint->normal, &a, &b) + bias);
    float impulse = max_f((row->impulse + change) * (is_soft ? mass_scale : 1), 0);
    apply_impulse(constraint, row, constraint->normal, impulse - row->impulse, &a, &b);
    row->impulse = impulse;
    load += impulse;
  }
  solve_friction(constraint, load * constraint->friction, &a, &b);
  if (constraint->rolling_arm > 0)
    solve_rolling(solver, constraint, load * constraint->rolling_arm, &a, &b);
  if (constraint->moves[0]) states[constraint->slots[0]] = a;
  if (constraint->moves[1]) states[constraint->slots[1]] = b;
  store_image(solver, constraint);
}

void contact_solve(Solver *solver, ContactConstraint *constraint, bool use_bias, bool backwards) {
  solve_contact(solver, constraint, use_bias, backwards);
}

/// Notes what the pass has come to.
ALWAYS_INLINE void tally_contact(Solver *solver, ContactConstraint *constraint, bool use_bias) {
  ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
  float load = 0;
  for (int i = 0; i < constraint->count; i++) {
    float impulse = points[i].row.impulse;
    load += impulse;
    if (!use_bias) points[i].total_impulse += impulse;
    points[i].had_impulse |= impulse > 0;
  }
  if (constraint->is_impact) count_impulse(solver, constraint, load, use_bias);
}

ALWAYS_INLINE void solve_constraints(Solver *solver, bool use_bias, bool backwards) {
  FOR_EACH (rider, &solver->riders) rider_solve(solver, rider, solver->seconds / SUB_STEPS);
  joints_solve(solver, use_bias);
  contact_batches_solve(solver, use_bias, backwards);
  bool mends = use_bias && solver->joints.count;
  bool is_last = !solver->hard_islands.count && !mends;
  FOR_EACH (constraint, &solver->contacts) {
    solve_contact(solver, constraint, use_bias, backwards);
    if (is_last) tally_contact(solver, constraint, use_bias);
  }
  if (is_last) return;
  converge(solver, use_bias, backwards);
  if (mends) converge_torn_joints(solver, backwards);
  FOR_EACH (constraint, &solver->contacts) tally_contact(solver, constraint, use_bias);
}

/// The normal velocity that restitution aims for. It allows for what gravity added on the way to
/// the surface, and for velocities here being half a sub-step older than positions.
static float restitution_speed(const Solver *solver, const ContactConstraint *constraint,
                               const ContactConstraintPoint *point, float restitution) {
  const SolverBody *bodies = solver->bodies.items;
  const BodyState *states = solver->states.items;
  const int *slots = constraint->slots;
  float increment =
      f4_sum((bodies[slots[1]].velocity_increment - bodies[slots[0]].velocity_increment) *
             constraint->normal);
  float gravity = increment * SUB_STEPS / solver->seconds;
  float closing = point->approach_speed + increment / 2;
  float separation = contact_separation(constraint, point, &states[slots[0]], &states[slots[1]]);
  float speed2 = restitution * restitution * (closing * closing + 2 * gravity * point->separation) -
                 2 * gravity * separation;
  return copysignf(sqrtf(max_f(speed2, 0)), closing) + increment / 2;
}

/// Several points that each bounce fully can add energy between them. This is the largest fraction
/// of their impulses that does not.
static float fraction_without_energy_gain(const Solver *solver, const ContactConstraint *constraint,
                                          const float *before, const float *added) {
  const BodyState *states = solver->states.items;
  const ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
  float square = 0;
  float linear = 0;
  float constant = 0; // the work, as a polynomial in the fraction
  for (int i = 0; i < constraint->count; i++) {
    float gained = row_speed(&points[i].row, constraint->normal, &states[constraint->slots[0]],
                             &states[constraint->slots[1]]) -
                   before[i];
    float excess = before[i] - restitution_speed(solver, constraint, &points[i], 1);
    square += added[i] * gained;
    constant += points[i].total_impulse * excess;
    linear += added[i] * excess + points[i].total_impulse * gained;
  }
  if (square + linear + constant <= 0 || !(square > 0)) return 1;
  return clamp_f((sqrtf(max_f(linear * linear - 4 * square * constant, 0)) - linear) / (2 * square),
                 0, 1);
}

static void apply_restitution(Solver *solver, ContactConstraint *constraint) {
  BodyState *a = &solver->states.items[constraint->slots[0]];
  BodyState *b = &solver->states.items[constraint->slots[1]];
  ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
  float added[MAX_CONTACT_POINTS] = {0};
  float before[MAX_CONTACT_POINTS];
  float wanted[MAX_CONTACT_POINTS];
  for (int i = 0; i < constraint->count; i++) {
    before[i] = row_speed(&points[i].row, constraint->normal, a, b);
    wanted[i] = restitution_speed(solver, constraint, &points[i], constraint->restitution);
  }
  for (int pass = 0; pass < 2 * constraint->count - 1; pass++) {
    for (int i = 0; i < constraint->count; i++) {
      if (!points[i].had_impulse || points[i].approach_speed < RESTITUTION_THRESHOLD) continue;
      float missing = wanted[i] - row_speed(&points[i].row, constraint->normal, a, b);
      float change = max_f(points[i].row.effective_mass * missing, -added[i]);
      apply_impulse(constraint, &points[i].row, constraint->normal, change, a, b);
      added[i] += change;
      points[i].row.impulse = 0;
    }
  }
  float fraction =
      constraint->count > 1 ? fraction_without_energy_gain(solver, constraint, before, added) : 1;
  for (int i = 0; i < constraint->count; i++) {
    apply_impulse(constraint, &points[i].row, constraint->normal, (fraction - 1) * added[i], a, b);
    points[i].total_impulse += fraction * added[i];
    add_angular_momentum_error(solver, constraint,
                               f4_vector(constraint->normal * f4(fraction * added[i])));
  }
}

static void integrate_velocities(void *context, WorkPart part) {
  const Solver *solver = context;
  for (size_t i = part.first; i < part.end; i++) {
    BodyState *state = &solver->states.items[i];
    const SolverBody *body = &solver->bodies.items[i];
    state->velocity = state->velocity * f4(body->linear_damping_factor) + body->velocity_increment;
    state->angular_velocity =
        state->angular_velocity * f4(body->angular_damping_factor) + body->angular_increment;
  }
}

static void integrate_positions(void *context, WorkPart part) {
  const Solver *solver = context;
  Float4 seconds = f4(solver->seconds / SUB_STEPS);
  for (size_t i = part.first; i < part.end; i++) {
    BodyState *state = &solver->states.items[i];
    state->delta_position += state->velocity * seconds;
    state->delta_rotation += state->angular_velocity * seconds;
  }
}

void constraints_solve(Solver *solver) {
  float seconds = solver->seconds / SUB_STEPS;
  ASSERT(solver->states.count == solver->bodies.count);
  ASSERT(v3_length2(solver->bodies.items[FIXED_SLOT].inverse_mass) == 0);
  for (int step = 0; step < SUB_STEPS; step++) {
    bool backwards = step % 2; // always the same order of points would keep a stack rocking
    workers_run(solver->workers, solver->states.count, STATE_GRAIN, integrate_velocities, solver);
    FOR_EACH (hover, &solver->hovers) {
      hover_warm_start(solver, hover);
      hover_solve_upright(solver, hover, seconds);
    }
    FOR_EACH (fluid_body, &solver->fluid_bodies) fluid_sub_step(solver, fluid_body, seconds);
    FOR_EACH (rider, &solver->riders) rider_warm_start(solver, rider, seconds);
    joints_warm_start(solver);
    contact_batches_warm_start(solver);
    FOR_EACH (constraint, &solver->contacts) warm_start(solver, constraint);
    FOR_EACH (hover, &solver->hovers) hover_solve(solver, hover, seconds);
    solve_constraints(solver, true, backwards);
    FOR_EACH (mirror, &solver->mirrors) mirror_load(solver, mirror);
    workers_run(solver->workers, solver->states.count, STATE_GRAIN, integrate_positions, solver);
    joints_integrate_rotations(solver, step);
    solve_constraints(solver, false, backwards);
    joints_end_sub_step(solver, step);
  }
  FOR_EACH (constraint, &solver->contacts) {
    if (constraint->restitution > 0) {
      load_image(solver, constraint);
      apply_restitution(solver, constraint);
      store_image(solver, constraint);
    }
    if (constraint->is_impact)
      contact_correct_angular_momentum(solver, constraint->slots,
                                       constraint->angular_momentum_error);
  }
}
