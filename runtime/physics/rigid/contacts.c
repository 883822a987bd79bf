// From a pair's manifolds to contacts in the world's axes, and from the solved contacts back.
#include "physics/rigid/solver.h"

#include "core/assert.h"
#include "physics/character/character.h"

#define TOUCHES_WITHIN 0.002f // metres
#define PARTS_BEYOND 0.01f    // metres
#define DEEPEST_SINKING 0.4f  // of a body's least half thickness
#define MOST_DEPTH 0.02f      // metres, however thick it is

enum { LINK_GRAIN = 128, LINKS_AHEAD = 8 };

static void place_points(RigidContact *contact, const Body *other, const Kinematics *kinematics) {
  const Rigid *rigid = contact->rigid;
  vec3s normal = contact->normal;
  float thinnest = rigid->mass_properties.min_extent;
  if (other->rigid) thinnest = min_f(thinnest, other->rigid->mass_properties.min_extent);
  float slop = min_f(LINEAR_SLOP, thinnest / 12);
  vec3s to_points = other->rigid ? contact->centre_offset
                                 : d3_round(d3_sub(rigid->centre, contact->pair->made_at));
  for (int i = 0; i < contact->manifold->count; i++) {
    const ManifoldPoint *point = &contact->manifold->points[i];
    ASSERT(!(point->normal_impulse < 0)); // a contact never pulls
    vec3s arm = basis_apply(&rigid->axes, point->anchor_a);
    float gap = v3_dot(
        normal, v3_sub(v3_add(arm, to_points), basis_apply(&kinematics->axes, point->anchor_b)));
    vec3s second_arm = v3_along(v3_add(arm, contact->centre_offset), normal, -gap);
    if (other->rigid && rigid_is_sphere(other->rigid)) // or an oblique impact would spin it
      second_arm = v3_scale(normal, v3_dot(second_arm, normal));
    contact->points[i] = (ContactArms){{arm, second_arm}, gap + slop, point->normal_impulse};
  }
}

/// Metres from the centre of the rounder of the two to where they touch.
static float rolling_radius(const RigidContact *contact, const Body *other) {
  float own = fabsf(v3_dot(contact->points[0].arms[0], contact->normal));
  float others = fabsf(v3_dot(contact->points[0].arms[1], contact->normal));
  return other->rigid ? min_f(own, others) : own;
}

static RigidContact *add_contact(PairFinder *finder, Rigid *rigid, ContactPair *pair,
                                 Manifold *manifold, const Body *other,
                                 const Kinematics *kinematics) {
  ASSERT(manifold->count >= 1 && manifold->count <= MAX_CONTACT_POINTS);
  ASSERT(other != rigid->body);
  ARRAY_RESERVE(&finder->contacts, finder->contacts.count + 1);
  RigidContact *contact = &finder->contacts.items[finder->contacts.count++];
  const Body *body = rigid->body;
  contact->pair = pair;
  contact->manifold = manifold;
  contact->rigid = rigid;
  contact->normal = basis_apply(&kinematics->axes, manifold->normal);
  contact->centre_offset = d3_round(d3_sub(rigid->centre, kinematics->centre));
  contact->friction_impulse = manifold->friction_impulse;
  contact->twist_impulse = manifold->twist_impulse;
  contact->friction = min_f(body->friction, other->friction);
  contact->restitution = max_f(body->bounce, other->bounce);
  contact->deepest = other->kind <= BODY_PLATFORM
                         ? min_f(DEEPEST_SINKING * rigid->mass_properties.min_extent, MOST_DEPTH)
                         : 0;
  contact->may_be_impact =
      other->rigid && rigid_is_awake(rigid) && rigid_is_awake(other->rigid) &&
      !(rigid_is_sphere(rigid) && rigid_is_sphere(other->rigid) && contact->friction == 0);
  place_points(contact, other, kinematics);
  float resistance = max_f(body->rolling_resistance, other->rolling_resistance);
  contact->rolling_arm = resistance > 0 ? resistance * rolling_radius(contact, other) : 0;
  return contact;
}

/// A character that a platform shoves into a body is as unyielding as that platform.
static int slot_of_other(Solver *solver, Body *other, const Kinematics *kinematics, vec3s normal,
                         bool is_shove) {
  if (kinematics->image_slot) return kinematics->image_slot;
  if (is_shove) return solver_add_slot(solver, NULL, kinematics->velocity, v3_all(0));
  bool is_held = other->character && !character_can_be_pushed(other, v3_negate(normal));
  return is_held ? FIXED_SLOT : solver_slot(solver, other);
}

/// A character's push has come as a force already.
static void stop_approach(Solver *solver, int slot, vec3s normal) {
  SolverBody *character = &solver->bodies.items[slot];
  float approach = max_f(v3_dot(character->start_velocity, normal), 0);
  character->start_velocity = v3_along(character->start_velocity, normal, -approach);
  solver->states.items[slot].velocity = f4_of(character->start_velocity);
}

static void add_constraint(Solver *solver, ContactLink link, RigidContact *contact, Body *other,
                           const Kinematics *kinematics) {
  bool is_shove = other->character && v3_dot(kinematics->velocity, contact->normal) > 0;
  link.slots[0] = solver_slot(solver, contact->rigid->body);
  link.slots[1] = slot_of_other(solver, other, kinematics, contact->normal, is_shove);
  if (is_shove) contact->friction = 0;
  solver->has_shoves |= is_shove;
  if (other->character && solver->bodies.items[link.slots[1]].body)
    stop_approach(solver, link.slots[1], contact->normal);
  ARRAY_PUSH(&solver->links, link);
  ContactConstraint *constraint = constraints_add(solver, (int)solver->links.count - 1);
  if (is_shove) constraint->shover = other->character;
}

static bool is_plain_body(const World *world, const Rigid *rigid) {
  return !rigid->hover && !rigid_has_joints(world, rigid) &&
         !(rigid->settings.locks & LINEAR_LOCKS);
}

void contacts_add_pair(Solver *solver, PairFinder *finder, Rigid *rigid, ContactPair *pair,
                       Body *other, const Kinematics *kinematics) {
  // A rider is carried as on a platform, and only its weight acts on what it stands on.
  if (other->character && other->character->on_floor &&
      handle_equal(other->character->floor.body, rigid->body->handle))
    return;
  FOR_EACH (manifold, &pair->manifolds) {
    ContactLink link = {.index = (uint32_t)finder->contacts.count,
                        .thread = (uint8_t)finder->thread,
                        .count = (uint8_t)manifold->count};
    RigidContact *contact = add_contact(finder, rigid, pair, manifold, other, kinematics);
    if (!finder->is_shared) {
      add_constraint(solver, link, contact, other, kinematics);
      continue;
    }
    link.slots[0] = rigid->body->slot;
    link.slots[1] = other->rigid ? other->slot : FIXED_SLOT;
    link.is_plain = contact->restitution == 0 && contact->rolling_arm == 0 &&
                    is_plain_body(solver->world, rigid) &&
                    (!other->rigid || is_plain_body(solver->world, other->rigid));
    ARRAY_PUSH(&finder->links, link);
  }
}

static void store_constraints(void *context, WorkPart part) {
  const Solver *solver = context;
  for (size_t index = part.first; index < part.end; index++) {
    const ContactConstraint *constraint = &solver->contacts.items[index];
    const ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
    RigidContact *contact = constraint_contact(solver, constraint);
    Manifold *manifold = contact->manifold;
    vec3s middle = v3_all(0);
    float weight = 0;
    contact->impulse = 0;
    contact->least_gap = INFINITY;
    for (int i = 0; i < constraint->count; i++) {
      manifold->points[i].normal_impulse = points[i].row.impulse;
      middle = v3_along(middle, contact->points[i].arms[0], points[i].total_impulse + 1e-12f);
      weight += points[i].total_impulse + 1e-12f;
      contact->impulse += points[i].total_impulse;
      contact->least_gap =
          min_f(contact->least_gap, points[i].had_impulse ? 0 : points[i].separation);
    }
    contact->middle = v3_divide(middle, weight);
    manifold->friction_impulse =
        f4_vector(constraint->tangents[0] * f4(constraint->friction_rows[0].impulse) +
                  constraint->tangents[1] * f4(constraint->friction_rows[1].impulse));
    manifold->twist_impulse = constraint->twist_row.impulse;
    manifold->rolling_impulse = constraint->rolling_impulse;
  }
}

static const ContactPair *pair_of_link(const Solver *solver, size_t index) {
  return index < solver->links.count ? link_contact(solver, &solver->links.items[index])->pair
                                     : NULL;
}

/// Gives the index of the next pair's first link.
static size_t sum_up_pair(const Solver *solver, size_t first) {
  ContactLink *link = &solver->links.items[first];
  const RigidContact *strongest = link_contact(solver, link);
  ContactPair *pair = strongest->pair;
  float least_gap = INFINITY;
  size_t end = first;
  for (pair->impulse = 0; pair_of_link(solver, end) == pair; end++) {
    const RigidContact *contact = link_contact(solver, &solver->links.items[end]);
    pair->impulse += contact->impulse;
    least_gap = min_f(least_gap, contact->least_gap);
    if (contact->impulse > strongest->impulse) strongest = contact;
  }
  pair->normal = strongest->normal;
  pair->point = d3_round(d3_add(strongest->rigid->centre, d3(strongest->middle)));
  if (!solver->bodies.items[link->slots[1]].rigid) link->support = strongest->impulse;
  bool touches = least_gap < (pair->touching ? PARTS_BEYOND : TOUCHES_WITHIN); // hysteresis
  link->changes_touch = touches != pair->touching;
  pair->touching = touches;
  return end;
}

/// A part takes the pairs that begin in it.
static void sum_up_pairs(void *context, WorkPart part) {
  const Solver *solver = context;
  size_t index = part.first;
  const ContactPair *begun = index ? pair_of_link(solver, index - 1) : NULL;
  while (index < part.end && pair_of_link(solver, index) == begun) index++;
  while (index < part.end) {
    if (index + LINKS_AHEAD < part.end)
      __builtin_prefetch(pair_of_link(solver, index + LINKS_AHEAD));
    index = sum_up_pair(solver, index);
  }
}

void contacts_finish(Solver *solver) {
  workers_run(solver->workers, solver->contacts.count, LINK_GRAIN, store_constraints, solver);
  workers_run(solver->workers, solver->links.count, LINK_GRAIN, sum_up_pairs, solver);
  FOR_EACH (link, &solver->links) {
    SolverBody *first = &solver->bodies.items[link->slots[0]];
    const RigidContact *contact = link_contact(solver, link);
    if (link->support > 0 && link->support > first->support_impulse) {
      first->support_normal = contact->pair->normal;
      first->support_impulse = link->support;
    }
    if (link->changes_touch) pairs_emit_events(solver, contact->rigid, contact->pair);
  }
}
