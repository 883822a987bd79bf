// The sub-steps. Each is symplectic Euler: forces, a pass in which overlaps push back like stiff
// damped springs, the move, and a pass that takes the speed of that push out again.
#include "physics/rigid/solver.h"

#define DAMPING_RATIO 6.0f
#define MAX_PUSH 3.0f // metres a second at which an overlap may end

ALWAYS_INLINE void apply(const Constraint *constraint, const Row *row, Float4 along, float impulse,
                         Motion *a, Motion *b) {
  Float4 amount = f4(impulse);
  a->velocity += constraint->inverse_masses[0] * along * amount;
  a->spin += row->answers[0] * amount;
  b->velocity -= constraint->inverse_masses[1] * along * amount;
  b->spin -= row->answers[1] * amount;
}

static void warm_start(Solver *solver, const Constraint *constraint) {
  Motion *motions = solver->motions.items;
  Motion a = motions[constraint->slots[0]];
  Motion b = motions[constraint->slots[1]];
  const ContactRow *rows = &solver->rows.items[constraint->first];
  for (int i = 0; i < constraint->count; i++)
    apply(constraint, &rows[i].row, constraint->normal, rows[i].row.impulse, &a, &b);
  for (int i = 0; i < 2; i++)
    apply(constraint, &constraint->slides[i], constraint->tangents[i],
          constraint->slides[i].impulse, &a, &b);
  apply(constraint, &constraint->twist, f4(0), constraint->twist.impulse, &a, &b);
  motions[constraint->slots[0]] = a;
  motions[constraint->slots[1]] = b;
}

ALWAYS_INLINE void solve_friction(Constraint *constraint, float limit, Motion *a, Motion *b) {
  if (constraint->count > 1) {
    Row *twist = &constraint->twist;
    float most = limit * constraint->twist_radius;
    float impulse =
        clamp_f(twist->impulse - twist->mass * row_speed(twist, f4(0), a, b), -most, most);
    apply(constraint, twist, f4(0), impulse - twist->impulse, a, b);
    twist->impulse = impulse;
  }
  float impulses[2];
  for (int i = 0; i < 2; i++)
    impulses[i] =
        constraint->slides[i].impulse -
        constraint->slide_mass * row_speed(&constraint->slides[i], constraint->tangents[i], a, b);
  float size2 = impulses[0] * impulses[0] + impulses[1] * impulses[1];
  float share = size2 > limit * limit ? limit / sqrtf(size2) : 1;
  for (int i = 0; i < 2; i++) {
    apply(constraint, &constraint->slides[i], constraint->tangents[i],
          impulses[i] * share - constraint->slides[i].impulse, a, b);
    constraint->slides[i].impulse = impulses[i] * share;
  }
}

static void note_stray(const Solver *solver, Constraint *constraint, vec3s impulse) {
  const Motion *motions = solver->motions.items;
  Float4 apart = motions[constraint->slots[0]].shift - motions[constraint->slots[1]].shift +
                 f4_of(constraint->apart);
  constraint->stray_moment = v3_add(constraint->stray_moment, v3_cross(f4_vector(apart), impulse));
}

/// The first pass of a sub-step applies the whole impulse, and the second corrects it.
static void count_impulse(const Solver *solver, Constraint *constraint, float load,
                          bool is_first_pass) {
  vec3s impulse = f4_vector(constraint->normal * f4(load) +
                            constraint->tangents[0] * f4(constraint->slides[0].impulse) +
                            constraint->tangents[1] * f4(constraint->slides[1].impulse));
  note_stray(solver, constraint, is_first_pass ? impulse : v3_sub(impulse, constraint->counted));
  constraint->counted = impulse;
}

/// The one that is harder to turn takes more of it.
static void return_stray_moment(Solver *solver, const Constraint *constraint) {
  vec3s answers[2];
  float gives[2];
  for (int i = 0; i < 2; i++) {
    answers[i] = basis_apply(&solver->movers.items[constraint->slots[i]].inverse_inertia,
                             constraint->stray_moment);
    gives[i] = v3_dot(answers[i], constraint->stray_moment);
  }
  for (int i = 0; i < 2 && gives[0] + gives[1] > 1e-20f; i++)
    solver->motions.items[constraint->slots[i]].spin -=
        f4_of(v3_scale(answers[i], gives[!i] / (gives[0] + gives[1])));
}

ALWAYS_INLINE float gap_now(const Constraint *constraint, const ContactRow *own, const Motion *a,
                            const Motion *b) {
  return own->gap + f4_sum((a->shift - b->shift) * constraint->normal +
                           a->turn * own->row.levers[0] - b->turn * own->row.levers[1]);
}

ALWAYS_INLINE void solve_contact(Solver *solver, Constraint *constraint, Softness soft, float rate,
                                 bool pushes, bool backwards) {
  Motion *motions = solver->motions.items;
  Motion a = motions[constraint->slots[0]];
  Motion b = motions[constraint->slots[1]];
  ContactRow *rows = &solver->rows.items[constraint->first];
  float load = 0;
  for (int i = 0; i < constraint->count; i++) {
    ContactRow *own = &rows[backwards ? constraint->count - 1 - i : i];
    Row *row = &own->row;
    float gap = gap_now(constraint, own, &a, &b);
    bool springs = pushes && gap < 0;
    float allowed = springs ? max_f(gap * soft.rate, -MAX_PUSH) : max_f(gap, 0) * rate;
    float change = -row->mass * (springs ? soft.mass : 1) *
                   (row_speed(row, constraint->normal, &a, &b) + allowed);
    float impulse = max_f(row->impulse * (springs ? 1 - soft.leftover : 1) + change, 0);
    apply(constraint, row, constraint->normal, impulse - row->impulse, &a, &b);
    load += row->impulse = impulse;
    if (!pushes) own->total += impulse;
    own->was_pressed |= impulse > 0;
  }
  solve_friction(constraint, load * constraint->friction, &a, &b);
  motions[constraint->slots[0]] = a;
  motions[constraint->slots[1]] = b;
  if (constraint->is_impact) count_impulse(solver, constraint, load, pushes);
}

/// The speed at which a point should part. It counts what the fall to the surface added, and that
/// a velocity here is half a sub-step older than its position.
static float rebound(const Solver *solver, const Constraint *constraint, const ContactRow *own,
                     float bounce) {
  const Moving *movers = solver->movers.items;
  const Motion *motions = solver->motions.items;
  const int *slots = constraint->slots;
  float kick = f4_sum((movers[slots[1]].kick - movers[slots[0]].kick) * constraint->normal);
  float pull = kick * SUB_STEPS / solver->seconds;
  float closing = own->closing + kick / 2;
  float gap = gap_now(constraint, own, &motions[slots[0]], &motions[slots[1]]);
  float speed2 = bounce * bounce * (closing * closing + 2 * pull * own->gap) - 2 * pull * gap;
  return copysignf(sqrtf(max_f(speed2, 0)), closing) + kick / 2;
}

/// Several points that each bounce fully can add energy between them. This is the largest share of
/// their impulses that does not.
static float share_without_gain(const Solver *solver, const Constraint *constraint,
                                const float *before, const float *added) {
  const Motion *motions = solver->motions.items;
  const ContactRow *rows = &solver->rows.items[constraint->first];
  float square = 0;
  float linear = 0;
  float constant = 0; // the work, as a polynomial in the share
  for (int i = 0; i < constraint->count; i++) {
    float gained = row_speed(&rows[i].row, constraint->normal, &motions[constraint->slots[0]],
                             &motions[constraint->slots[1]]) -
                   before[i];
    float excess = before[i] - rebound(solver, constraint, &rows[i], 1);
    square += added[i] * gained;
    constant += rows[i].total * excess;
    linear += added[i] * excess + rows[i].total * gained;
  }
  if (square + linear + constant <= 0 || !(square > 0)) return 1;
  return clamp_f((sqrtf(max_f(linear * linear - 4 * square * constant, 0)) - linear) / (2 * square),
                 0, 1);
}

static void bounce(Solver *solver, Constraint *constraint) {
  Motion *a = &solver->motions.items[constraint->slots[0]];
  Motion *b = &solver->motions.items[constraint->slots[1]];
  ContactRow *rows = &solver->rows.items[constraint->first];
  float added[MAX_CONTACT_POINTS] = {0};
  float before[MAX_CONTACT_POINTS];
  float wanted[MAX_CONTACT_POINTS];
  for (int i = 0; i < constraint->count; i++) {
    before[i] = row_speed(&rows[i].row, constraint->normal, a, b);
    wanted[i] = rebound(solver, constraint, &rows[i], constraint->bounce);
  }
  for (int pass = 0; pass < 2 * constraint->count - 1; pass++) {
    for (int i = 0; i < constraint->count; i++) {
      if (!rows[i].was_pressed || rows[i].closing < IMPACT_SPEED) continue;
      float missing = wanted[i] - row_speed(&rows[i].row, constraint->normal, a, b);
      float change = max_f(rows[i].row.mass * missing, -added[i]);
      apply(constraint, &rows[i].row, constraint->normal, change, a, b);
      added[i] += change;
      rows[i].row.impulse = 0;
    }
  }
  float share = constraint->count > 1 ? share_without_gain(solver, constraint, before, added) : 1;
  for (int i = 0; i < constraint->count; i++) {
    apply(constraint, &rows[i].row, constraint->normal, (share - 1) * added[i], a, b);
    rows[i].total += share * added[i];
    note_stray(solver, constraint, f4_vector(constraint->normal * f4(share * added[i])));
  }
}

void constraints_solve(Solver *solver) {
  float seconds = solver->seconds / SUB_STEPS;
  Softness contact = softness_of(0.25f / seconds, DAMPING_RATIO, seconds);
  joints_aim(solver);
  for (int step = 0; step < SUB_STEPS; step++) {
    bool backwards = step % 2; // always the same order of points would keep a stack rocking
    for (size_t i = 1; i < solver->motions.count; i++) {
      Motion *motion = &solver->motions.items[i];
      const Moving *own = &solver->movers.items[i];
      motion->velocity = motion->velocity * f4(own->keep_speed) + own->kick;
      motion->spin = motion->spin * f4(own->keep_spin) + own->twirl;
    }
    FOR_EACH (stand, &solver->stands) {
      hover_warm_start(solver, stand);
      hover_turn(solver, stand, seconds);
    }
    FOR_EACH (bath, &solver->baths) fluid_sub_step(solver, bath, seconds);
    FOR_EACH (rider, &solver->riders) rider_warm_start(solver, rider, seconds);
    joints_warm_start(solver, seconds);
    FOR_EACH (constraint, &solver->constraints) warm_start(solver, constraint);
    FOR_EACH (stand, &solver->stands) hover_solve(solver, stand, seconds);
    FOR_EACH (rider, &solver->riders) rider_solve(solver, rider, seconds);
    joints_solve(solver, seconds, true);
    FOR_EACH (constraint, &solver->constraints)
      solve_contact(solver, constraint, contact, 1 / seconds, true, backwards);
    FOR_EACH (motion, &solver->motions) {
      motion->shift += motion->velocity * f4(seconds);
      motion->turn += motion->spin * f4(seconds);
    }
    joints_turn_bodies(solver, seconds);
    FOR_EACH (rider, &solver->riders) rider_solve(solver, rider, seconds);
    joints_solve(solver, seconds, false);
    FOR_EACH (constraint, &solver->constraints)
      solve_contact(solver, constraint, contact, 1 / seconds, false, backwards);
  }
  FOR_EACH (constraint, &solver->constraints) {
    if (constraint->bounce > 0) bounce(solver, constraint);
    if (constraint->is_impact) return_stray_moment(solver, constraint);
  }
}
