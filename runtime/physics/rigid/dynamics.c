// A tick, as its list of stages. Below 60 ticks a second it takes several steps.
#include "physics/rigid/solver.h"

#include "physics/character/character.h"
#include "physics/rigid/prefetch.h"

enum { LEAST_STEP_RATE = 60, LINEAR_LOCKS = 7 };

#define TOUCHES_WITHIN 0.002f // metres
#define PARTS_BEYOND 0.01f    // metres

void joint_wake(World *world, const Joint *joint) {
  for (int i = 0; i < 2; i++) {
    const Body *body = world_body(world, joint->bodies[i]);
    if (body && body->rigid) {
      rigid_wake(world, body->rigid);
      body->rigid->still_for = 0;
    }
  }
}

static void wake_jointed(World *world, const DynamicsScratch *scratch) {
  FOR_EACH (joint, &scratch->joints) {
    const Body *ends[] = {world_body(world, (*joint)->bodies[0]),
                          world_body(world, (*joint)->bodies[1])};
    for (int i = 0; i < 2 && ends[0] && ends[1]; i++) {
      const Body *other = ends[!i];
      bool tugs = other->rigid ? rigid_moves(other->rigid) : other->trail_count > 0;
      if (tugs && ends[i]->rigid) rigid_wake(world, ends[i]->rigid);
    }
  }
}

static void find_contacts(Solver *solver, const DynamicsScratch *scratch) {
  pairs_notice_changes(solver->world);
  FOR_EACH (rigid, &scratch->rigids) {
    fetch_bodies_ahead(scratch, rigid);
    if (rigid_moves(*rigid) || (*rigid)->needs_pairs) pairs_find(solver, *rigid);
    if ((*rigid)->hover && rigid_moves(*rigid))
      ARRAY_PUSH(&solver->stands, (Stand){.rigid = *rigid});
    pairs_take_glance(solver, *rigid);
    solver_slot(solver, (*rigid)->body);
  }
  FOR_EACH (stand, &solver->stands) hover_probe(solver, stand);
  for (bool is_first = true, woke = true; woke; is_first = false) {
    woke = false;
    wake_jointed(solver->world, scratch);
    FOR_EACH (rigid, &scratch->rigids) {
      fetch_pairs_ahead(scratch, rigid);
      woke |= pairs_update(solver, *rigid, is_first);
      solver_slot(solver, (*rigid)->body); // it may have been woken
    }
  }
}

/// Hands the impulses back to the manifolds, and sums up each pair.
static void keep_results(Solver *solver) {
  for (size_t first = 0, end = 0; first < solver->constraints.count; first = end) {
    const Constraint *constraints = solver->constraints.items;
    Pair *pair = constraints[first].pair;
    fetch_results_ahead(solver, first);
    float strongest = -INFINITY;
    float least_gap = INFINITY;
    pair->impulse = 0;
    for (; end < solver->constraints.count && constraints[end].pair == pair; end++) {
      const Constraint *own = &constraints[end];
      const ContactRow *rows = &solver->rows.items[own->first];
      vec3s middle = v3_all(0);
      float total = 0;
      float weight = 0;
      for (int i = 0; i < own->count; i++) {
        own->manifold->points[i].impulse = rows[i].row.impulse;
        middle = v3_along(middle, rows[i].arm, rows[i].total + 1e-12f);
        total += rows[i].total;
        weight += rows[i].total + 1e-12f;
        least_gap = min_f(least_gap, rows[i].was_pressed ? 0 : rows[i].gap);
      }
      own->manifold->friction = f4_vector(own->tangents[0] * f4(own->slides[0].impulse) +
                                          own->tangents[1] * f4(own->slides[1].impulse));
      own->manifold->twist = own->twist.impulse;
      pair->impulse += total;
      if (total <= strongest) continue;
      strongest = total;
      pair->normal = f4_vector(own->normal);
      pair->point = d3_round(d3_along(own->rigid->centre, d3(middle), 1 / weight));
    }
    Moving *mover = &solver->movers.items[constraints[first].slots[0]];
    if (strongest > mover->support_impulse &&
        !solver->movers.items[constraints[first].slots[1]].rigid) {
      mover->support = pair->normal;
      mover->support_impulse = strongest;
    }
    islands_join(solver, constraints[first].slots);
    if (pair->touching == (least_gap < (pair->touching ? PARTS_BEYOND : TOUCHES_WITHIN))) continue;
    pair->touching = !pair->touching;
    pairs_announce(solver, constraints[first].rigid, pair);
  }
  FOR_EACH (row, &solver->joints) islands_join(solver, row->slots);
  FOR_EACH (stand, &solver->stands) islands_join(solver, stand->slots);
}

static bool pulls_something(const World *world, const Joint *joint) {
  const Body *first = world_body(world, joint->bodies[0]);
  const Body *second = world_body(world, joint->bodies[1]);
  return (first && first->rigid && rigid_moves(first->rigid)) ||
         (second && second->rigid && rigid_moves(second->rigid));
}

static void step(Solver *solver, const DynamicsScratch *scratch) {
  World *world = solver->world;
  world->rigid_steps++;
  solver->stamp++;
  solver->motions.count = solver->movers.count = solver->constraints.count = solver->rows.count =
      solver->joints.count = solver->riders.count = solver->baths.count = solver->stands.count = 0;
  solver_slot(solver, NULL);
  find_contacts(solver, scratch);
  FOR_EACH (joint, &scratch->joints)
    if (pulls_something(world, *joint)) joints_add(solver, *joint);
  riders_add(solver);
  hover_add_stands(solver);
  constraints_solve(solver);
  keep_results(solver);
  rigids_sweep(solver);
  for (int slot = 1; slot < (int)solver->movers.count; slot++) {
    fetch_movers_ahead(solver, slot);
    if (solver->movers.items[slot].rigid) rigid_advance(solver, slot);
  }
  for (int slot = 1; slot < (int)solver->movers.count; slot++) {
    fetch_movers_ahead(solver, slot);
    Body *body = solver->movers.items[slot].body;
    if (body->character) character_shove(solver, slot);
    if (!body->rigid) continue;
    Transform pose = rigid_pose(body->rigid);
    body_move_by_itself(world, body, &pose, body->rigid->is_ridden);
    body->rigid->moved = true;
    body->rigid->support = solver->movers.items[slot].support;
    islands_note_stillness(solver, slot);
  }
  islands_sleep(solver);
}

void dynamics_tick(World *world, DynamicsScratch *scratch, int tick_rate, ContactEvents *events) {
  bool gravity_changed = !v3_equal(world->gravity, world->felt_gravity),
       any_moves = world->disturbed.count > 0;
  world->felt_gravity = world->gravity;
  FOR_EACH (rigid, &scratch->rigids) {
    fetch_bodies_ahead(scratch, rigid);
    rigid_catch_up(world, *rigid);
    if (gravity_changed) rigid_wake(world, *rigid);
    (*rigid)->moved = (*rigid)->is_ridden = false;
    bool is_loose = rigid_is_free(*rigid) && !((*rigid)->settings.locks & LINEAR_LOCKS);
    (*rigid)->body->loose_mass = is_loose ? (*rigid)->settings.mass : 0;
    if ((*rigid)->hover && rigid_moves(*rigid))
      hover_feel_acceleration(world, *rigid, 1 / (float)tick_rate);
    any_moves |= rigid_moves(*rigid) || (*rigid)->needs_pairs;
  }
  if (scratch->rigids.count && any_moves) {
    if (!scratch->solver) scratch->solver = memory_new(1, sizeof(Solver));
    Solver *solver = scratch->solver;
    int steps = (LEAST_STEP_RATE + tick_rate - 1) / tick_rate;
    solver->world = world;
    solver->events = events;
    solver->tick_seconds = 1 / (float)tick_rate;
    solver->seconds = solver->tick_seconds / (float)steps;
    for (int i = 0; i < steps; i++) {
      solver->tick_share = (float)i / (float)steps;
      step(solver, scratch);
    }
  }
  if (!scratch->rigids.count) world->disturbed.count = 0;
  FOR_EACH (rigid, &scratch->rigids) {
    if (!(*rigid)->held) (*rigid)->force = (*rigid)->torque = v3_all(0);
    if ((*rigid)->is_through) {
      (*rigid)->is_through = false;
      (*rigid)->needs_pairs = true;
    }
  }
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
    ARRAY_FREE(&solver->motions);
    ARRAY_FREE(&solver->movers);
    ARRAY_FREE(&solver->glances);
    ARRAY_FREE(&solver->constraints);
    ARRAY_FREE(&solver->rows);
    ARRAY_FREE(&solver->joints);
    ARRAY_FREE(&solver->riders);
    ARRAY_FREE(&solver->baths);
    ARRAY_FREE(&solver->stands);
    ARRAY_FREE(&solver->found);
  }
  free(solver);
  ARRAY_FREE(&scratch->rigids);
  ARRAY_FREE(&scratch->joints);
}
