// Prepares solver bodies, and turns contacts into constraints.
#include "physics/rigid/solver.h"

#include "core/assert.h"
#include "physics/character/character.h"

static void clear_slot(Solver *solver, int slot, Body *body, vec3s velocity,
                       vec3s angular_velocity) {
  solver->states.items[slot] = (BodyState){.velocity = f4_of(velocity),
                                           .angular_velocity = f4_of(angular_velocity),
                                           .delta_position = f4(0),
                                           .delta_rotation = f4(0)};
  solver->bodies.items[slot] = (SolverBody){.body = body,
                                            .rigid = body ? body->rigid : NULL,
                                            .start_velocity = velocity,
                                            .linear_damping_factor = 1,
                                            .angular_damping_factor = 1,
                                            .parent = slot};
}

int solver_add_slot(Solver *solver, Body *body, vec3s velocity, vec3s angular_velocity) {
  int slot = (int)solver->bodies.count;
  ARRAY_RESERVE(&solver->states, (size_t)slot + 1);
  ARRAY_RESERVE(&solver->bodies, (size_t)slot + 1);
  solver->states.count++;
  solver->bodies.count++;
  clear_slot(solver, slot, body, velocity, angular_velocity);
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

void solver_fill_slot(Solver *solver, Rigid *rigid, int slot) {
  ASSERT(rigid_is_awake(rigid));
  ASSERT(rigid->settings.mass > 0);
  clear_slot(solver, slot, rigid->body, rigid->velocity, rigid->angular_velocity);
  rigid->body->slot = slot;
  SolverBody *solver_body = &solver->bodies.items[slot];
  const RigidSettings *settings = &rigid->settings;
  float seconds = solver->seconds / SUB_STEPS;
  solver_body->mass = settings->mass;
  solver_body->slow_time = rigid->slow_time;
  solver_body->heaviest_neighbour = rigid->heaviest_neighbour;
  solver_body->ccd_threshold = CCD_CORE_FRACTION * rigid->mass_properties.min_extent;
  solver_body->inverse_mass = rigid_inverse_mass(rigid);
  solver_body->inverse_inertia = solver_inverse_inertia(rigid);
  rigid->effective_gravity = field_effective_gravity(fluid_field(solver, rigid));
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
}

int solver_slot(Solver *solver, Body *body) {
  if (!body) return solver_add_slot(solver, NULL, v3_all(0), v3_all(0));
  if (body->kind == BODY_STATIC || (body->rigid && !rigid_is_awake(body->rigid))) return FIXED_SLOT;
  if ((size_t)body->slot < solver->bodies.count && solver->bodies.items[body->slot].body == body)
    return body->slot;
  if (body->rigid) {
    solver_fill_slot(solver, body->rigid, solver_add_slot(solver, body, v3_all(0), v3_all(0)));
    if (solver->world->volumes.count) fluid_add(solver, body->rigid, body->slot);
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
static void add_friction(Solver *solver, ContactConstraint *constraint,
                         const RigidContact *contact) {
  const ContactArms *points = contact->points;
  vec3s middle = v3_all(0);
  vec3s second = v3_all(0);
  vec3s normal = f4_vector(constraint->normal);
  float weights[MAX_CONTACT_POINTS];
  int count = constraint->count;
  float total = 0;
  float least = INFINITY;
  for (int i = 0; i < count; i++) least = min_f(least, points[i].separation);
  for (int i = 0; i < count; i++) {
    float above = points[i].separation - least;
    weights[i] = 1 / (1 + 4e5f * above * above);
    total += weights[i];
  }
  for (int i = 0; i < count; i++) {
    middle = v3_along(middle, points[i].arms[0], weights[i] / total);
    second = v3_along(second, points[i].arms[1], weights[i] / total);
  }
  for (int i = 0; i < count; i++)
    constraint->twist_radius += v3_distance(points[i].arms[0], middle) * weights[i] / total;
  constraint->centre_offset = v3_add(constraint->centre_offset, v3_sub(middle, second));
  const SolverBody *floor = &solver->bodies.items[constraint->slots[1]];
  if (floor->body && !floor->rigid)
    second = solver_arm_in_mid_step(solver, constraint->slots[1], second);
  vec3s tangents[] = {v3_perpendicular(normal), normal};
  tangents[1] = v3_cross(normal, tangents[0]);
  for (int i = 0; i < 2; i++) {
    constraint->tangents[i] = f4_of(tangents[i]);
    constraint->friction_rows[i] = row_at(solver, constraint, middle, second, tangents[i],
                                          v3_dot(contact->friction_impulse, tangents[i]));
  }
  constraint->twist_row = make_row(solver, constraint, normal, normal, f4(0),
                                   constraint->count > 1 ? contact->twist_impulse : 0);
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

ContactConstraint *constraints_add(Solver *solver, int link_index) {
  ContactLink *link = &solver->links.items[link_index];
  const RigidContact *contact = link_contact(solver, link);
  const SolverBody *first = &solver->bodies.items[link->slots[0]];
  const SolverBody *second = &solver->bodies.items[link->slots[1]];
  link->is_plain = false;
  ContactConstraint constraint = {
      .slots = {link->slots[0], link->slots[1]},
      .first = (int)solver->contact_points.count,
      .count = link->count,
      .inverse_masses = {f4_of(first->inverse_mass), f4_of(second->inverse_mass)},
      .normal = f4_of(contact->normal),
      .friction = contact->friction,
      .restitution = contact->restitution,
      .rolling_arm = contact->rolling_arm,
      .give = CONTACT_GIVE,
      .moves = {solver_can_move(first), solver_can_move(second)},
      .mirror_number = second->mirror_number,
      .centre_offset = contact->centre_offset,
      .link = link_index};
  if (contact->rolling_arm > 0) constraint.rolling_impulse = contact->manifold->rolling_impulse;
  solver->has_bounces |= constraint.restitution > 0;
  for (const ContactArms *point = contact->points; point < contact->points + link->count; point++) {
    ConstraintRow row = row_at(solver, &constraint, point->arms[0], point->arms[1], contact->normal,
                               point->impulse);
    float closing = -row_speed(&row, constraint.normal, &solver->states.items[link->slots[0]],
                               &solver->states.items[link->slots[1]]);
    constraint.is_impact |= closing > RESTITUTION_THRESHOLD;
    ARRAY_PUSH(&solver->contact_points, (ContactConstraintPoint){.row = row,
                                                                 .separation = point->separation,
                                                                 .approach_speed = closing});
  }
  constraint.is_impact &= contact->may_be_impact && !constraint.mirror_number;
  add_friction(solver, &constraint, contact);
  ARRAY_PUSH(&solver->contacts, constraint);
  return &solver->contacts.items[solver->contacts.count - 1];
}
