// Turns manifolds into rows for the solver.
#include "physics/rigid/solver.h"

#include "physics/character/character.h"

static int add_slot(Solver *solver, Body *body, vec3s velocity, vec3s spin) {
  int slot = (int)solver->movers.count;
  ARRAY_PUSH(&solver->motions, (Motion){f4_of(velocity), f4_of(spin), f4(0), f4(0)});
  ARRAY_PUSH(&solver->movers, (Moving){body, body ? body->rigid : NULL, .start_velocity = velocity,
                                       .keep_speed = 1, .keep_spin = 1, .island = slot});
  return slot;
}

static float kept_by_damping(float rate, float seconds) {
  return rate > 0 ? (float)maths_exp(-(double)rate * seconds) : 1;
}

/// With this in place of the time, a steady force ends at the speed that the closed form gives.
static float time_under_damping(float rate, float seconds) {
  return rate * seconds > 1e-4f ? (1 - kept_by_damping(rate, seconds)) / rate : seconds;
}

static int add_rigid(Solver *solver, Rigid *rigid) {
  int slot = add_slot(solver, rigid->body, rigid->velocity, rigid->spin);
  Moving *own = &solver->movers.items[slot];
  const RigidSettings *settings = &rigid->settings;
  float seconds = solver->seconds / SUB_STEPS;
  own->sweeps_beyond = SWEPT_SHARE * rigid->spread.inner;
  own->inverse_mass = rigid_inverse_mass(rigid);
  own->inverse_inertia = rigid_inverse_inertia(rigid);
  Field field = fluid_field(solver, rigid);
  own->weight = rigid->pull = field_pull(field);
  vec3s force = v3_along(rigid->force, rigid->pull, settings->mass);
  own->kick = f4_of(v3_scale(v3_mul(force, own->inverse_mass),
                             time_under_damping(settings->linear_damp, seconds)));
  own->twirl = f4_of(v3_scale(basis_apply(&own->inverse_inertia, rigid->torque),
                              time_under_damping(settings->angular_damp, seconds)));
  own->keep_speed = kept_by_damping(settings->linear_damp, seconds);
  own->keep_spin = kept_by_damping(settings->angular_damp, seconds);
  if (solver->world->volumes.count) fluid_add(solver, rigid, slot, &field);
  return slot;
}

int solver_slot(Solver *solver, Body *body) {
  if (!body) return add_slot(solver, NULL, v3_all(0), v3_all(0));
  if (body->kind == BODY_STATIC || (body->rigid && !rigid_moves(body->rigid))) return FIXED_SLOT;
  if ((size_t)body->slot < solver->movers.count && solver->movers.items[body->slot].body == body)
    return body->slot;
  if (body->rigid) return body->slot = add_rigid(solver, body->rigid);
  if (!body->character) {
    Stance stance = stance_of(solver, body);
    return body->slot = add_slot(solver, body, stance.velocity, stance.spin);
  }
  body->slot = add_slot(solver, body, body->character->velocity, v3_all(0));
  solver->movers.items[body->slot].inverse_mass = v3_all(1 / body->character->mass);
  return body->slot;
}

/// The inverse of the mass that two rows share; of one row, given twice.
static float shared_give(const Constraint *constraint, const Row *a, const Row *b, Float4 a_along,
                         Float4 b_along) {
  return f4_sum((constraint->inverse_masses[0] + constraint->inverse_masses[1]) * a_along *
                    b_along +
                a->levers[0] * b->answers[0] + a->levers[1] * b->answers[1]);
}

static Row make_row(const Solver *solver, const Constraint *constraint, vec3s first, vec3s second,
                    Float4 along, float impulse) {
  const Moving *movers = solver->movers.items;
  Row row = {{f4_of(first), f4_of(second)},
             {f4_of(basis_apply(&movers[constraint->slots[0]].inverse_inertia, first)),
              f4_of(basis_apply(&movers[constraint->slots[1]].inverse_inertia, second))},
             0,
             impulse};
  float give = shared_give(constraint, &row, &row, along, along);
  row.mass = give > 1e-12f ? 1 / give : 0;
  return row;
}

static Row row_at(const Solver *solver, const Constraint *constraint, vec3s arm, vec3s second_arm,
                  vec3s along, float impulse) {
  return make_row(solver, constraint, v3_cross(arm, along), v3_cross(second_arm, along),
                  f4_of(along), impulse);
}

/// Friction acts at the middle of the load, with a twist for the breadth of the contact.
static void add_friction(Solver *solver, Constraint *constraint, const vec3s *second_arms) {
  const ContactRow *rows = &solver->rows.items[constraint->first];
  vec3s middle = v3_all(0);
  vec3s second = v3_all(0);
  vec3s normal = f4_vector(constraint->normal);
  float weights[MAX_CONTACT_POINTS];
  float total = 0;
  float least = INFINITY;
  for (int i = 0; i < constraint->count; i++) least = min_f(least, rows[i].gap);
  for (int i = 0; i < constraint->count; i++)
    total += weights[i] = 1 / (1 + 4e5f * (rows[i].gap - least) * (rows[i].gap - least));
  for (int i = 0; i < constraint->count; i++) {
    middle = v3_along(middle, rows[i].arm, weights[i] / total);
    second = v3_along(second, second_arms[i], weights[i] / total);
  }
  for (int i = 0; i < constraint->count; i++)
    constraint->twist_radius += v3_distance(rows[i].arm, middle) * weights[i] / total;
  constraint->apart = v3_add(constraint->apart, v3_sub(middle, second));
  const Moving *floor = &solver->movers.items[constraint->slots[1]];
  if (floor->body && !floor->rigid)
    second = solver_arm_in_mid_step(solver, constraint->slots[1], second);
  vec3s tangents[] = {v3_perpendicular(normal), normal};
  tangents[1] = v3_cross(normal, tangents[0]);
  for (int i = 0; i < 2; i++) {
    constraint->tangents[i] = f4_of(tangents[i]);
    constraint->slides[i] = row_at(solver, constraint, middle, second, tangents[i],
                                   v3_dot(constraint->manifold->friction, tangents[i]));
  }
  constraint->twist = make_row(solver, constraint, normal, normal, f4(0),
                               constraint->count > 1 ? constraint->manifold->twist : 0);
  // One mass for both slides keeps friction against the slip, whichever way the tangents lie.
  float across = shared_give(constraint, &constraint->slides[0], &constraint->slides[1],
                             constraint->tangents[0], constraint->tangents[1]);
  float give = 0;
  for (int i = 0; i < 2; i++)
    if (constraint->slides[i].mass > 0)
      give = max_f(give, 1 / constraint->slides[i].mass + fabsf(across));
  constraint->slide_mass = give > 0 ? 1 / give : 0;
}

static void add_manifold(Solver *solver, Rigid *rigid, Pair *pair, Body *other,
                         const Stance *stance, Manifold *manifold) {
  vec3s normal = basis_apply(&stance->axes, manifold->normal);
  bool is_held = other->character && !character_gives_way(other, v3_negate(normal));
  Constraint constraint = {
      {solver_slot(solver, rigid->body), is_held ? FIXED_SLOT : solver_slot(solver, other)},
      (int)solver->rows.count,
      manifold->count,
      .normal = f4_of(normal),
      .friction = min_f(rigid->body->friction, other->friction),
      .bounce = max_f(rigid->body->bounce, other->bounce),
      .pair = pair,
      .manifold = manifold,
      .rigid = rigid};
  if (other->character && !is_held) { // its own push is limited, and has been made already
    Moving *own = &solver->movers.items[constraint.slots[1]];
    own->start_velocity =
        v3_along(own->start_velocity, normal, -max_f(v3_dot(own->start_velocity, normal), 0));
    solver->motions.items[constraint.slots[1]].velocity = f4_of(own->start_velocity);
  }
  const Motion *motions[2];
  for (int i = 0; i < 2; i++) {
    Moving *own = &solver->movers.items[constraint.slots[i]];
    constraint.inverse_masses[i] = f4_of(own->inverse_mass);
    own->is_constrained = true;
    motions[i] = &solver->motions.items[constraint.slots[i]];
  }
  vec3s to_second = d3_round(d3_sub(rigid->centre, stance->centre));
  vec3s second_arms[MAX_CONTACT_POINTS];
  vec3s to_points = other->rigid ? to_second : d3_round(d3_sub(rigid->centre, pair->made_at));
  for (int i = 0; i < manifold->count; i++) {
    const ManifoldPoint *point = &manifold->points[i];
    vec3s arm = basis_apply(&rigid->axes, point->on_first);
    float gap = v3_dot(
        normal, v3_sub(v3_add(arm, to_points), basis_apply(&stance->axes, point->on_second)));
    second_arms[i] = v3_along(v3_add(arm, to_second), normal, -gap);
    if (other->rigid &&
        rigid_is_ball(other->rigid)) // or an oblique blow would turn it without friction
      second_arms[i] = v3_scale(normal, v3_dot(second_arms[i], normal));
    Row row = row_at(solver, &constraint, arm, second_arms[i], normal, point->impulse);
    float closing = -row_speed(&row, constraint.normal, motions[0], motions[1]);
    constraint.is_impact |= closing > IMPACT_SPEED && other->rigid &&
                            constraint.slots[1] != FIXED_SLOT && constraint.slots[0] != FIXED_SLOT;
    ARRAY_PUSH(&solver->rows, (ContactRow){row, gap + CONTACT_SLOP, closing, 0, arm, false});
  }
  constraint.is_impact =
      constraint.is_impact && other->rigid &&
      !(rigid_is_ball(rigid) && rigid_is_ball(other->rigid) && constraint.friction == 0);
  constraint.apart = to_second;
  add_friction(solver, &constraint, second_arms);
  ARRAY_PUSH(&solver->constraints, constraint);
}

void constraints_add_pair(Solver *solver, Rigid *rigid, Pair *pair, Body *other,
                          const Stance *stance) {
  // A rider is carried as on a platform, and only its weight acts on what it stands on.
  if (other->character && other->character->on_floor &&
      handle_equal(other->character->floor.body, rigid->body->handle))
    return;
  FOR_EACH (manifold, &pair->manifolds) add_manifold(solver, rigid, pair, other, stance, manifold);
}
