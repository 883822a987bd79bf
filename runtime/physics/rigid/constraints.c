// Prepares solver bodies, and turns manifolds into contact constraints.
#include "physics/rigid/solver.h"

#include "core/assert.h"
#include "physics/character/character.h"

int solver_add_slot(Solver *solver, Body *body, vec3s velocity, vec3s angular_velocity) {
  int slot = (int)solver->bodies.count;
  ARRAY_PUSH(&solver->states, (BodyState){.velocity = f4_of(velocity),
                                          .angular_velocity = f4_of(angular_velocity),
                                          .delta_position = f4(0),
                                          .delta_rotation = f4(0)});
  ARRAY_PUSH(&solver->bodies, (SolverBody){.body = body,
                                           .rigid = body ? body->rigid : NULL,
                                           .start_velocity = velocity,
                                           .linear_damping_factor = 1,
                                           .angular_damping_factor = 1,
                                           .parent = slot});
  return slot;
}

static float damping_factor(float rate, float seconds) {
  return rate > 0 ? (float)maths_exp(-(double)rate * seconds) : 1;
}

/// The time step to integrate forces with, so that under damping a steady force reaches the exact
/// terminal velocity.
static float time_under_damping(float rate, float seconds) {
  return rate * seconds > 1e-4f ? (1 - damping_factor(rate, seconds)) / rate : seconds;
}

Basis solver_inverse_inertia(const Rigid *rigid) {
  Basis inverse = rigid_inverse_inertia(rigid);
  if (rigid->added_inertia == 0) return inverse;
  Basis growth = basis_scale(&inverse, v3_all(rigid->added_inertia));
  growth.x.x += 1;
  growth.y.y += 1;
  growth.z.z += 1;
  Basis shrinking = basis_inverse(&growth);
  return basis_multiply(&shrinking, &inverse);
}

static int add_rigid(Solver *solver, Rigid *rigid) {
  ASSERT(rigid_is_awake(rigid));
  ASSERT(rigid->settings.mass > 0);
  int slot = solver_add_slot(solver, rigid->body, rigid->velocity, rigid->angular_velocity);
  SolverBody *solver_body = &solver->bodies.items[slot];
  const RigidSettings *settings = &rigid->settings;
  float seconds = solver->seconds / SUB_STEPS;
  solver_body->ccd_threshold = CCD_CORE_FRACTION * rigid->mass_properties.min_extent;
  solver_body->inverse_mass = rigid_inverse_mass(rigid);
  solver_body->inverse_inertia = solver_inverse_inertia(rigid);
  ForceField field = fluid_field(solver, rigid);
  rigid->effective_gravity = field_effective_gravity(field);
  solver_body->net_gravity = rigid->effective_gravity;
  vec3s force = v3_along(rigid->force, rigid->effective_gravity, settings->mass);
  solver_body->velocity_increment =
      f4_of(v3_scale(v3_mul(force, solver_body->inverse_mass),
                     time_under_damping(settings->linear_damp, seconds)));
  solver_body->angular_increment =
      f4_of(v3_scale(basis_apply(&solver_body->inverse_inertia, rigid->torque),
                     time_under_damping(settings->angular_damp, seconds)));
  solver_body->linear_damping_factor = damping_factor(settings->linear_damp, seconds);
  solver_body->angular_damping_factor = damping_factor(settings->angular_damp, seconds);
  if (solver->world->volumes.count) fluid_add(solver, rigid, slot, &field);
  return slot;
}

int solver_slot(Solver *solver, Body *body) {
  if (!body) return solver_add_slot(solver, NULL, v3_all(0), v3_all(0));
  if (body->kind == BODY_STATIC || (body->rigid && !rigid_is_awake(body->rigid))) return FIXED_SLOT;
  if ((size_t)body->slot < solver->bodies.count && solver->bodies.items[body->slot].body == body)
    return body->slot;
  if (body->rigid) {
    body->slot = add_rigid(solver, body->rigid);
  } else if (body->character) {
    body->slot = solver_add_slot(solver, body, body->character->velocity, v3_all(0));
    solver->bodies.items[body->slot].inverse_mass = v3_all(1 / body->character->mass);
    ARRAY_PUSH(&solver->point_masses, body->slot);
  } else {
    Kinematics kinematics = body_kinematics(solver, body);
    body->slot = solver_add_slot(solver, body, kinematics.velocity, kinematics.angular_velocity);
  }
  return body->slot;
}

/// An entry of J M^-1 J^T. Given the same row twice, that is its inverse effective mass.
static float coupled_inverse_mass(const ContactConstraint *constraint, const ConstraintRow *a,
                                  const ConstraintRow *b, Float4 a_along, Float4 b_along) {
  return f4_sum((constraint->inverse_masses[0] + constraint->inverse_masses[1]) * a_along *
                    b_along +
                a->angular_jacobians[0] * b->angular_responses[0] +
                a->angular_jacobians[1] * b->angular_responses[1]);
}

static ConstraintRow make_row(const Solver *solver, const ContactConstraint *constraint,
                              vec3s first, vec3s second, Float4 along, float impulse) {
  const SolverBody *bodies = solver->bodies.items;
  ConstraintRow row = {
      .angular_jacobians = {f4_of(first), f4_of(second)},
      .angular_responses =
          {f4_of(basis_apply(&bodies[constraint->slots[0]].inverse_inertia, first)),
           f4_of(basis_apply(&bodies[constraint->slots[1]].inverse_inertia, second))},
      .effective_mass = 0,
      .impulse = impulse};
  float inverse_mass = coupled_inverse_mass(constraint, &row, &row, along, along);
  row.effective_mass = inverse_mass > 1e-12f ? 1 / inverse_mass : 0;
  return row;
}

static ConstraintRow row_at(const Solver *solver, const ContactConstraint *constraint, vec3s arm,
                            vec3s second_arm, vec3s along, float impulse) {
  return make_row(solver, constraint, v3_cross(arm, along), v3_cross(second_arm, along),
                  f4_of(along), impulse);
}

/// Friction acts at one point, the centre of pressure, with twist friction about the normal.
static void add_friction(Solver *solver, ContactConstraint *constraint, const vec3s *second_arms) {
  const ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
  vec3s middle = v3_all(0);
  vec3s second = v3_all(0);
  vec3s normal = f4_vector(constraint->normal);
  float weights[MAX_CONTACT_POINTS];
  float total = 0;
  float least = INFINITY;
  for (int i = 0; i < constraint->count; i++) least = min_f(least, points[i].separation);
  for (int i = 0; i < constraint->count; i++) {
    float above = points[i].separation - least;
    weights[i] = 1 / (1 + 4e5f * above * above);
    total += weights[i];
  }
  for (int i = 0; i < constraint->count; i++) {
    middle = v3_along(middle, points[i].arm, weights[i] / total);
    second = v3_along(second, second_arms[i], weights[i] / total);
  }
  for (int i = 0; i < constraint->count; i++)
    constraint->twist_radius += v3_distance(points[i].arm, middle) * weights[i] / total;
  constraint->centre_offset = v3_add(constraint->centre_offset, v3_sub(middle, second));
  const SolverBody *floor = &solver->bodies.items[constraint->slots[1]];
  if (floor->body && !floor->rigid)
    second = solver_arm_in_mid_step(solver, constraint->slots[1], second);
  vec3s tangents[] = {v3_perpendicular(normal), normal};
  tangents[1] = v3_cross(normal, tangents[0]);
  for (int i = 0; i < 2; i++) {
    constraint->tangents[i] = f4_of(tangents[i]);
    constraint->friction_rows[i] =
        row_at(solver, constraint, middle, second, tangents[i],
               v3_dot(constraint->manifold->friction_impulse, tangents[i]));
  }
  constraint->twist_row = make_row(solver, constraint, normal, normal, f4(0),
                                   constraint->count > 1 ? constraint->manifold->twist_impulse : 0);
  // One effective mass for both rows keeps friction opposed to the slip, whichever way the tangents
  // lie.
  float across =
      coupled_inverse_mass(constraint, &constraint->friction_rows[0], &constraint->friction_rows[1],
                           constraint->tangents[0], constraint->tangents[1]);
  float inverse_mass = 0;
  for (int i = 0; i < 2; i++)
    if (constraint->friction_rows[i].effective_mass > 0)
      inverse_mass =
          max_f(inverse_mass, 1 / constraint->friction_rows[i].effective_mass + fabsf(across));
  constraint->tangent_mass = inverse_mass > 0 ? 1 / inverse_mass : 0;
}

/// Metres from the centre of the rounder of the two to where they touch.
static float rolling_radius(const Solver *solver, const ContactConstraint *constraint,
                            const Body *other, vec3s second_arm) {
  vec3s normal = f4_vector(constraint->normal);
  float own = fabsf(v3_dot(solver->contact_points.items[constraint->first].arm, normal));
  return other->rigid ? min_f(own, fabsf(v3_dot(second_arm, normal))) : own;
}

/// A character that a platform shoves into a body is as unyielding as that platform.
static int slot_of_other(Solver *solver, Body *other, const Kinematics *kinematics, vec3s normal,
                         bool is_shove) {
  if (kinematics->image_slot) return kinematics->image_slot;
  if (is_shove) return solver_add_slot(solver, NULL, kinematics->velocity, v3_all(0));
  bool is_held = other->character && !character_can_be_pushed(other, v3_negate(normal));
  return is_held ? FIXED_SLOT : solver_slot(solver, other);
}

static void add_manifold(Solver *solver, Rigid *rigid, ContactPair *pair, Body *other,
                         const Kinematics *kinematics, Manifold *manifold) {
  ASSERT(manifold->count >= 1 && manifold->count <= MAX_CONTACT_POINTS);
  ASSERT(other != rigid->body);
  vec3s normal = basis_apply(&kinematics->axes, manifold->normal);
  bool is_shove = other->character && v3_dot(kinematics->velocity, normal) > 0;
  int first_slot = solver_slot(solver, rigid->body);
  int second_slot = slot_of_other(solver, other, kinematics, normal, is_shove);
  ContactConstraint constraint = {.slots = {first_slot, second_slot},
                                  .first = (int)solver->contact_points.count,
                                  .count = manifold->count,
                                  .normal = f4_of(normal),
                                  .friction =
                                      is_shove ? 0 : min_f(rigid->body->friction, other->friction),
                                  .restitution = max_f(rigid->body->bounce, other->bounce),
                                  .give = CONTACT_GIVE,
                                  .mirror_number = solver->bodies.items[second_slot].mirror_number,
                                  .is_against_level = other->kind <= BODY_PLATFORM,
                                  .shover = is_shove ? other->character : NULL,
                                  .pair = pair,
                                  .manifold = manifold,
                                  .rigid = rigid};
  solver->has_shoves |= is_shove;
  solver->has_bounces |= constraint.restitution > 0;
  float thinnest = rigid->mass_properties.min_extent;
  if (other->rigid) thinnest = min_f(thinnest, other->rigid->mass_properties.min_extent);
  float slop = min_f(LINEAR_SLOP, thinnest / 12);
  if (other->character && solver->bodies.items[second_slot].body) { // its push has come as a force
    SolverBody *solver_body = &solver->bodies.items[constraint.slots[1]];
    solver_body->start_velocity = v3_along(solver_body->start_velocity, normal,
                                           -max_f(v3_dot(solver_body->start_velocity, normal), 0));
    solver->states.items[constraint.slots[1]].velocity = f4_of(solver_body->start_velocity);
  }
  const BodyState *states[2];
  for (int i = 0; i < 2; i++) {
    SolverBody *solver_body = &solver->bodies.items[constraint.slots[i]];
    constraint.inverse_masses[i] = f4_of(solver_body->inverse_mass);
    solver_body->is_constrained = true;
    states[i] = &solver->states.items[constraint.slots[i]];
  }
  vec3s to_second = d3_round(d3_sub(rigid->centre, kinematics->centre));
  vec3s second_arms[MAX_CONTACT_POINTS] = {0};
  vec3s to_points = other->rigid ? to_second : d3_round(d3_sub(rigid->centre, pair->made_at));
  for (int i = 0; i < manifold->count; i++) {
    const ManifoldPoint *point = &manifold->points[i];
    ASSERT(!(point->normal_impulse < 0)); // a contact never pulls
    vec3s arm = basis_apply(&rigid->axes, point->anchor_a);
    float gap = v3_dot(
        normal, v3_sub(v3_add(arm, to_points), basis_apply(&kinematics->axes, point->anchor_b)));
    second_arms[i] = v3_along(v3_add(arm, to_second), normal, -gap);
    if (other->rigid && rigid_is_sphere(other->rigid)) // or an oblique impact would spin it
      second_arms[i] = v3_scale(normal, v3_dot(second_arms[i], normal));
    ConstraintRow row =
        row_at(solver, &constraint, arm, second_arms[i], normal, point->normal_impulse);
    float closing = -row_speed(&row, constraint.normal, states[0], states[1]);
    constraint.is_impact |= closing > RESTITUTION_THRESHOLD && other->rigid &&
                            constraint.slots[1] != FIXED_SLOT && constraint.slots[0] != FIXED_SLOT;
    ARRAY_PUSH(&solver->contact_points, (ContactConstraintPoint){.row = row,
                                                                 .separation = gap + slop,
                                                                 .approach_speed = closing,
                                                                 .total_impulse = 0,
                                                                 .arm = arm,
                                                                 .had_impulse = false});
  }
  constraint.is_impact =
      constraint.is_impact && other->rigid && !constraint.mirror_number &&
      !(rigid_is_sphere(rigid) && rigid_is_sphere(other->rigid) && constraint.friction == 0);
  constraint.centre_offset = to_second;
  add_friction(solver, &constraint, second_arms);
  float resistance = max_f(rigid->body->rolling_resistance, other->rolling_resistance);
  if (resistance > 0) {
    constraint.rolling_arm =
        resistance * rolling_radius(solver, &constraint, other, second_arms[0]);
    constraint.rolling_impulse = manifold->rolling_impulse;
  }
  ARRAY_PUSH(&solver->contacts, constraint);
}

void constraints_add_pair(Solver *solver, Rigid *rigid, ContactPair *pair, Body *other,
                          const Kinematics *kinematics) {
  // A rider is carried as on a platform, and only its weight acts on what it stands on.
  if (other->character && other->character->on_floor &&
      handle_equal(other->character->floor.body, rigid->body->handle))
    return;
  FOR_EACH (manifold, &pair->manifolds)
    add_manifold(solver, rigid, pair, other, kinematics, manifold);
}
