// What the iterations only approach, these make sure of, once the sub-steps are over.
#include "physics/rigid/solver.h"

#include "physics/character/character.h"

#define RECOVERY 0.002f // metres a step by which what began deeper comes out
#define JAM_DEPTH 0.04f // metres

static float least_separation(const Solver *solver, const ContactConstraint *constraint,
                              float *at_start) {
  const BodyState *states = solver->states.items;
  float least = INFINITY;
  *at_start = INFINITY;
  for (int i = 0; i < constraint->count; i++) {
    const ContactConstraintPoint *point = &solver->contact_points.items[constraint->first + i];
    *at_start = min_f(*at_start, point->separation);
    least = min_f(least, contact_separation(constraint, point, &states[constraint->slots[0]],
                                            &states[constraint->slots[1]]));
  }
  return least;
}

/// A triangle has no inside. Once a body's middle is through one, the way out is the far side.
void safeguards_keep_out(Solver *solver, int slot, const RigidContact *contact, float least,
                         float at_start) {
  float allowed = min_f(-contact->deepest, at_start + RECOVERY);
  if (contact->deepest == 0 || least >= allowed) return;
  Float4 is_free = f4_keep(f4_of(solver->bodies.items[slot].inverse_mass) > 0, f4(1));
  solver->states.items[slot].delta_position +=
      is_free * f4_of(contact->normal) * f4(allowed - least);
}

static void keep_out_of_level(Solver *solver, const ContactConstraint *constraint) {
  const RigidContact *contact = constraint_contact(solver, constraint);
  if (contact->deepest == 0 || constraint->slots[0] == FIXED_SLOT) return;
  float at_start;
  float least = least_separation(solver, constraint, &at_start);
  safeguards_keep_out(solver, constraint->slots[0], contact, least, at_start);
}

static void note_jam(const Solver *solver, const ContactConstraint *constraint) {
  float at_start;
  float least = least_separation(solver, constraint, &at_start);
  if (least < -JAM_DEPTH && least < at_start) constraint->shover->is_jammed = true;
}

/// A platform that has struck a body as it turned goes on turning, and must not overtake that.
static void keep_ahead(Solver *solver, const Strike *strike) {
  Float4 *delta_position = &solver->states.items[strike->slot].delta_position;
  float lag = v3_dot(v3_sub(strike->carried, f4_vector(*delta_position)), strike->normal);
  if (lag > 0) *delta_position += f4_of(v3_scale(strike->normal, lag));
}

static float rotational_energy(const Rigid *rigid, vec3s angular_velocity) {
  vec3s own = basis_apply_transposed(&rigid->axes, angular_velocity);
  return rigid->settings.mass * v3_dot(own, basis_apply(&rigid->mass_properties.inertia, own)) / 2;
}

static vec3s mean_velocity(const Solver *solver, const Island *island) {
  vec3s momentum = v3_all(0);
  float mass = 0;
  for (int slot = island->first_body; slot >= 0; slot = solver->bodies.items[slot].next_in_island) {
    float own = solver->bodies.items[slot].rigid->settings.mass;
    momentum = v3_along(momentum, f4_vector(solver->states.items[slot].velocity), own);
    mass += own;
  }
  return v3_divide(momentum, mass);
}

/// Bodies that only bounce, off each other or off what is fixed, end with no more energy than they
/// began with. Velocities are half a sub-step older than positions, hence the half increments.
static void limit_energy(Solver *solver, const Island *island) {
  vec3s mean = island->is_grounded ? v3_all(0) : mean_velocity(solver, island);
  float gain = 0;
  float spare = 0;
  for (int slot = island->first_body; slot >= 0; slot = solver->bodies.items[slot].next_in_island) {
    const SolverBody *body = &solver->bodies.items[slot];
    const BodyState *state = &solver->states.items[slot];
    if (v3_length2(body->rigid->torque) > 0) return;
    float mass = body->rigid->settings.mass;
    vec3s increment = f4_vector(body->velocity_increment);
    vec3s before = v3_along(body->start_velocity, increment, 0.5f);
    vec3s after = v3_along(f4_vector(state->velocity), increment, 0.5f);
    float work = v3_dot(increment, f4_vector(state->delta_position)) * SUB_STEPS / solver->seconds;
    work *= 1 - body->lost_fraction;
    float spin = rotational_energy(body->rigid, f4_vector(state->angular_velocity));
    gain += mass * (v3_dot(v3_sub(after, before), v3_add(after, before)) / 2 - work);
    gain += spin - rotational_energy(body->rigid, body->rigid->angular_velocity);
    spare += spin + mass * v3_length2(v3_sub(f4_vector(state->velocity), mean)) / 2;
  }
  if (!(gain > 0 && spare > 0)) return;
  Float4 kept = f4(sqrtf(max_f(1 - gain / spare, 0)));
  for (int slot = island->first_body; slot >= 0; slot = solver->bodies.items[slot].next_in_island) {
    BodyState *state = &solver->states.items[slot];
    state->velocity = f4_of(mean) + (state->velocity - f4_of(mean)) * kept;
    state->angular_velocity *= kept;
  }
}

void safeguards_apply(Solver *solver) {
  FOR_EACH (strike, &solver->strikes) keep_ahead(solver, strike);
  contact_batches_finish(solver);
  FOR_EACH (constraint, &solver->contacts) {
    keep_out_of_level(solver, constraint);
    if (constraint->shover) note_jam(solver, constraint);
  }
}

void safeguards_limit_energy(Solver *solver) {
  FOR_EACH (island, &solver->islands)
    if (island->bounces && !island->is_driven) limit_energy(solver, island);
}
