// A tick, as its list of stages. Below 60 ticks a second it takes several steps.
#include "physics/rigid/solver.h"

#include "core/assert.h"
#include "physics/character/character.h"
#include "physics/rigid/prefetch.h"

enum { LEAST_STEP_RATE = 60, LINEAR_LOCKS = 7 };

#define TOUCHES_WITHIN 0.002f // metres
#define PARTS_BEYOND 0.01f    // metres

static void wake_jointed(World *world, const DynamicsScratch *scratch) {
  FOR_EACH (joint, &scratch->joints) {
    const Body *ends[] = {world_body(world, (*joint)->bodies[0]),
                          world_body(world, (*joint)->bodies[1])};
    for (int i = 0; i < 2 && ends[0] && ends[1] && !(*joint)->is_broken; i++) {
      const Body *other = ends[!i];
      bool tugs = other->rigid ? rigid_is_awake(other->rigid) : other->trail_count > 0;
      if (tugs && ends[i]->rigid) rigid_wake(world, ends[i]->rigid);
    }
  }
}

static void find_contacts(Solver *solver, const DynamicsScratch *scratch) {
  pairs_wake_near_changes(solver->world);
  FOR_EACH (rigid, &scratch->rigids) {
    fetch_bodies_ahead(scratch, rigid);
    if (rigid_is_awake(*rigid) || (*rigid)->needs_pairs) pairs_find(solver, *rigid);
    if ((*rigid)->hover && rigid_is_awake(*rigid))
      ARRAY_PUSH(&solver->hovers, (HoverConstraint){.rigid = *rigid});
    pairs_update_proxy(solver, *rigid);
    solver_slot(solver, (*rigid)->body);
  }
  FOR_EACH (hover, &solver->hovers) hover_probe(solver, hover);
  bool woke = true; // a body that is woken needs its own pairs updated, in another pass
  for (bool is_first = true; woke; is_first = false) {
    woke = false;
    wake_jointed(solver->world, scratch);
    FOR_EACH (rigid, &scratch->rigids) {
      fetch_pairs_ahead(scratch, rigid);
      woke |= pairs_update(solver, *rigid, is_first);
      solver_slot(solver, (*rigid)->body); // it may have been woken
    }
  }
}

/// Stores the impulses in the manifolds for warm starting, and sums up each pair.
static void store_impulses(Solver *solver) {
  for (size_t first = 0, end = 0; first < solver->contacts.count; first = end) {
    const ContactConstraint *constraints = solver->contacts.items;
    ContactPair *pair = constraints[first].pair;
    fetch_results_ahead(solver, first);
    float strongest = -INFINITY;
    float least_gap = INFINITY;
    pair->impulse = 0;
    for (; end < solver->contacts.count && constraints[end].pair == pair; end++) {
      const ContactConstraint *constraint = &constraints[end];
      const ContactConstraintPoint *points = &solver->contact_points.items[constraint->first];
      vec3s middle = v3_all(0);
      float total = 0;
      float weight = 0;
      for (int i = 0; i < constraint->count; i++) {
        constraint->manifold->points[i].normal_impulse = points[i].row.impulse;
        middle = v3_along(middle, points[i].arm, points[i].total_impulse + 1e-12f);
        total += points[i].total_impulse;
        weight += points[i].total_impulse + 1e-12f;
        least_gap = min_f(least_gap, points[i].had_impulse ? 0 : points[i].separation);
      }
      constraint->manifold->friction_impulse =
          f4_vector(constraint->tangents[0] * f4(constraint->friction_rows[0].impulse) +
                    constraint->tangents[1] * f4(constraint->friction_rows[1].impulse));
      constraint->manifold->twist_impulse = constraint->twist_row.impulse;
      constraint->manifold->rolling_impulse = constraint->rolling_impulse;
      pair->impulse += total;
      if (total <= strongest) continue;
      strongest = total;
      pair->normal = f4_vector(constraint->normal);
      pair->point = d3_round(d3_along(constraint->rigid->centre, d3(middle), 1 / weight));
    }
    SolverBody *solver_body = &solver->bodies.items[constraints[first].slots[0]];
    if (strongest > solver_body->support_impulse &&
        !solver->bodies.items[constraints[first].slots[1]].rigid) {
      solver_body->support_normal = pair->normal;
      solver_body->support_impulse = strongest;
    }
    bool touches = least_gap < (pair->touching ? PARTS_BEYOND : TOUCHES_WITHIN); // hysteresis
    if (touches == pair->touching) continue;
    pair->touching = touches;
    pairs_emit_events(solver, constraints[first].rigid, pair);
  }
}

static bool pulls_something(const World *world, const Joint *joint) {
  const Body *first = world_body(world, joint->bodies[0]);
  const Body *second = world_body(world, joint->bodies[1]);
  if (joint->is_broken) return false;
  return (first && first->rigid && rigid_is_awake(first->rigid)) ||
         (second && second->rigid && rigid_is_awake(second->rigid));
}

/// Bodies that joints link go through a portal as one, when their centre of mass does.
static void find_gate_middles(Solver *solver) {
  FOR_EACH (body, &solver->bodies)
    if (body->rigid) body->body->gate_offset = v3_all(0);
  FOR_EACH (jointed, &solver->jointed) {
    const SolverBody *body = &solver->bodies.items[jointed->slot];
    Articulation *whole = &solver->articulations.items[body->articulation - 1];
    whole->moment = d3_along(whole->moment, body->rigid->centre, body->rigid->settings.mass);
    whole->rigid_mass += body->rigid->settings.mass;
  }
  FOR_EACH (jointed, &solver->jointed) {
    const SolverBody *body = &solver->bodies.items[jointed->slot];
    const Articulation *whole = &solver->articulations.items[body->articulation - 1];
    vec3s centre = d3_round(d3_scale(whole->moment, 1 / whole->rigid_mass));
    if (!whole->is_anchored) body->body->gate_offset = v3_sub(centre, body_middle(body->body));
  }
}

static void step(Solver *solver, const DynamicsScratch *scratch) {
  World *world = solver->world;
  world->rigid_steps++;
  solver->stamp++;
  solver->states.count = 0;
  solver->bodies.count = 0;
  solver->contacts.count = 0;
  solver->contact_points.count = 0;
  solver->joints.count = 0;
  solver->riders.count = 0;
  solver->fluid_bodies.count = 0;
  solver->hovers.count = 0;
  solver->point_masses.count = 0;
  solver->strikes.count = 0;
  solver->mirrors.count = 0;
  solver->has_shoves = false;
  solver->has_bounces = false;
  solver_slot(solver, NULL);
  ASSERT(solver->bodies.count == FIXED_SLOT + 1);
  find_contacts(solver, scratch);
  FOR_EACH (joint, &scratch->joints)
    if (pulls_something(world, *joint)) joints_add(solver, *joint);
  riders_add(solver);
  hover_prepare_constraints(solver);
  joints_prepare(solver);
  islands_find(solver);
  converge_prepare(solver);
  constraints_solve(solver);
  safeguards_apply(solver);
  store_impulses(solver);
  joints_finish(solver);
  riders_finish(solver);
  if (world->gates.count) find_gate_middles(solver);
  continuous_solve(solver);
  safeguards_limit_energy(solver);
  for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
    fetch_solver_bodies_ahead(solver, slot);
    if (solver->bodies.items[slot].rigid) rigid_finalize(solver, slot);
  }
  for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
    fetch_solver_bodies_ahead(solver, slot);
    Body *body = solver->bodies.items[slot].body;
    if (!body) continue;
    if (body->character) character_apply_push(solver, slot);
    if (!body->rigid) continue;
    Transform pose = rigid_pose(body->rigid);
    body_move_by_itself(world, body, &pose, body->rigid->is_ridden);
    body->rigid->moved = true;
    body->rigid->support_normal = solver->bodies.items[slot].support_normal;
    islands_update_sleep_time(solver, slot);
  }
  islands_sleep(solver);
}

void dynamics_tick(World *world, DynamicsScratch *scratch, int tick_rate, ContactEvents *events) {
  ASSERT(tick_rate > 0);
  bool gravity_changed = !v3_equal(world->gravity, world->last_gravity);
  bool any_moves = world->wake_regions.count > 0;
  world->last_gravity = world->gravity;
  FOR_EACH (rigid, &scratch->rigids) {
    fetch_bodies_ahead(scratch, rigid);
    rigid_sync_from_body(world, *rigid);
    if (gravity_changed) rigid_wake(world, *rigid);
    (*rigid)->moved = false;
    (*rigid)->is_ridden = false;
    bool is_loose = rigid_is_dynamic(*rigid) && !((*rigid)->settings.locks & LINEAR_LOCKS);
    (*rigid)->body->is_dynamic = rigid_is_dynamic(*rigid);
    (*rigid)->body->pushable_mass = is_loose ? (*rigid)->settings.mass : 0;
    if ((*rigid)->hover && rigid_is_awake(*rigid))
      hover_measure_acceleration(world, *rigid, 1 / (float)tick_rate);
    any_moves |= rigid_is_awake(*rigid) || (*rigid)->needs_pairs;
  }
  FOR_EACH (joint, &scratch->joints)
    for (int i = 0; i < 2; i++) {
      const Body *body = world_body(world, (*joint)->bodies[i]);
      if (body && body->rigid) body->rigid->jointed_step = world->steps + 1;
    }
  if (scratch->joints.count) wake_jointed(world, scratch);
  FOR_EACH (joint, &scratch->joints) any_moves |= pulls_something(world, *joint);
  if (scratch->rigids.count && any_moves) {
    if (!scratch->solver) scratch->solver = memory_new(1, sizeof(Solver));
    Solver *solver = scratch->solver;
    int steps = (LEAST_STEP_RATE + tick_rate - 1) / tick_rate;
    solver->world = world;
    solver->events = events;
    solver->tick_seconds = 1 / (float)tick_rate;
    solver->seconds = solver->tick_seconds / (float)steps;
    for (int i = 0; i < steps; i++) {
      solver->tick_fraction = (float)i / (float)steps;
      step(solver, scratch);
    }
  }
  if (!scratch->rigids.count) world->wake_regions.count = 0;
  FOR_EACH (rigid, &scratch->rigids) {
    if (!(*rigid)->is_paused) {
      (*rigid)->force = v3_all(0);
      (*rigid)->torque = v3_all(0);
    }
    if ((*rigid)->crossed_gate) {
      (*rigid)->crossed_gate = false;
      (*rigid)->needs_pairs = true;
    }
  }
  FOR_EACH (handle, &world->shoved) {
    const Body *body = world_body(world, *handle);
    if (body) body->character->shove = v3_all(0);
  }
  world->shoved.count = 0;
  size_t kept = 0;
  FOR_EACH (handle, &world->riders) {
    const Body *body = world_body(world, *handle);
    const Body *floor = body ? world_body(world, body->character->floor.body) : NULL;
    if (floor && floor->rigid) world->riders.items[kept++] = *handle;
    else if (body) body->character->rides_rigid = false;
  }
  world->riders.count = kept;
}

void dynamics_scratch_free(DynamicsScratch *scratch) {
  Solver *solver = scratch->solver;
  if (solver) {
    ARRAY_FREE(&solver->states);
    ARRAY_FREE(&solver->bodies);
    ARRAY_FREE(&solver->proxies);
    ARRAY_FREE(&solver->contacts);
    ARRAY_FREE(&solver->contact_points);
    ARRAY_FREE(&solver->joints);
    ARRAY_FREE(&solver->ordered_joints);
    ARRAY_FREE(&solver->joint_walk);
    ARRAY_FREE(&solver->joint_rows);
    ARRAY_FREE(&solver->joint_batches);
    ARRAY_FREE(&solver->joint_matrix);
    ARRAY_FREE(&solver->joint_factor);
    ARRAY_FREE(&solver->joint_pivots);
    ARRAY_FREE(&solver->joint_changes);
    ARRAY_FREE(&solver->articulations);
    ARRAY_FREE(&solver->jointed);
    ARRAY_FREE(&solver->islands);
    ARRAY_FREE(&solver->hard_islands);
    ARRAY_FREE(&solver->unknowns);
    ARRAY_FREE(&solver->motions);
    ARRAY_FREE(&solver->point_masses);
    ARRAY_FREE(&solver->strikes);
    ARRAY_FREE(&solver->mirrors);
    ARRAY_FREE(&solver->riders);
    ARRAY_FREE(&solver->fluid_bodies);
    ARRAY_FREE(&solver->hovers);
    ARRAY_FREE(&solver->patches);
  }
  free(solver);
  ARRAY_FREE(&scratch->rigids);
  ARRAY_FREE(&scratch->joints);
}
