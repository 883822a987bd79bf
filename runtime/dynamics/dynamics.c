// A tick, as its list of stages. Below 60 ticks a second it takes several steps.
#include "dynamics/solver.h"

#include "physics/character.h"

enum { LEAST_STEP_RATE = 60 };

#define STILL_SPEED 0.03f     // metres a second, anywhere on a body
#define SLEEP_AFTER 0.5f      // seconds
#define TOUCHES_WITHIN 0.002f // metres
#define PARTS_BEYOND 0.01f    // metres

void joint_wake(World *world, const Joint *joint) {
  for (int i = 0; i < 2; i++) {
    const Body *body = world_body(world, joint->bodies[i]);
    if (body && body->rigid) rigid_wake(world, body->rigid), body->rigid->still_for = 0;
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
    if (rigid_moves(*rigid) || (*rigid)->needs_pairs) pairs_find(solver, *rigid);
    pairs_take_glance(solver, *rigid);
    solver_slot(solver, (*rigid)->body);
  }
  FOR_EACH (rigid, &scratch->rigids)
    if ((*rigid)->hover && rigid_moves(*rigid))
      ARRAY_PUSH(&solver->stands, (Stand){.rigid = *rigid});
  FOR_EACH (stand, &solver->stands) hover_probe(solver, stand);
  for (bool is_first = true, woke = true; woke; is_first = false) {
    woke = false;
    wake_jointed(solver->world, scratch);
    FOR_EACH (rigid, &scratch->rigids) woke |= pairs_update(solver, *rigid, is_first);
  }
}

static int island_of(Moving *movers, int slot) {
  while (movers[slot].island != slot)
    slot = movers[slot].island = movers[movers[slot].island].island;
  return slot;
}

static void join_islands(Solver *solver, const int slots[2]) {
  Moving *movers = solver->movers.items;
  const Body *first = movers[slots[0]].body, *second = movers[slots[1]].body;
  if (first && second && first->rigid && second->rigid)
    movers[island_of(movers, slots[0])].island = island_of(movers, slots[1]);
}

/// Hands the impulses back to the manifolds, and sums up each pair.
static void keep_results(Solver *solver) {
  for (size_t first = 0, end = 0; first < solver->constraints.count; first = end) {
    const Constraint *constraints = solver->constraints.items;
    Pair *pair = constraints[first].pair;
    float strongest = -INFINITY, least_gap = INFINITY;
    pair->impulse = 0;
    for (; end < solver->constraints.count && constraints[end].pair == pair; end++) {
      const Constraint *own = &constraints[end];
      const ContactRow *rows = &solver->rows.items[own->first];
      vec3s middle = v3_all(0);
      float total = 0, weight = 0;
      for (int i = 0; i < own->count; i++) {
        own->manifold->points[i].impulse = rows[i].row.impulse;
        middle = v3_along(middle, rows[i].arm, rows[i].total + 1e-12f);
        total += rows[i].total, weight += rows[i].total + 1e-12f;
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
    Rigid *rigid = constraints[first].rigid;
    const Body *second = solver->movers.items[constraints[first].slots[1]].body;
    if (strongest > rigid->support_impulse && !(second && second->rigid))
      rigid->support = pair->normal, rigid->support_impulse = strongest;
    join_islands(solver, constraints[first].slots);
    if (pair->touching == (least_gap < (pair->touching ? PARTS_BEYOND : TOUCHES_WITHIN))) continue;
    pair->touching = !pair->touching;
    pairs_announce(solver, rigid, pair);
  }
  FOR_EACH (row, &solver->joints) join_islands(solver, row->slots);
  FOR_EACH (stand, &solver->stands) join_islands(solver, stand->slots);
}

static void put_to_sleep(Solver *solver) {
  Moving *movers = solver->movers.items;
  int count = (int)solver->movers.count;
  for (int slot = 1; slot < count; slot++) {
    Rigid *rigid = movers[slot].body->rigid;
    if (!rigid) continue;
    const Motion *motion = &solver->motions.items[slot];
    float travel = v3_length(f4_vector(motion->shift)) +
                   v3_length(f4_vector(motion->turn)) * rigid->spread.outer;
    // With nothing to hold it, the slowest drift is real.
    bool still = movers[slot].is_constrained ? travel < STILL_SPEED * solver->seconds : travel == 0;
    // Nothing would wake a hover body when its floor went.
    rigid->still_for = still && rigid->settings.can_sleep && !rigid->hover
                           ? rigid->still_for + solver->seconds
                           : 0;
    if (rigid->still_for < SLEEP_AFTER) movers[island_of(movers, slot)].is_restless = true;
  }
  for (int pass = 0; pass < 2;
       pass++) { // the islands' own slots first, so that the rest can join their rings
    for (int slot = 1; slot < count; slot++) {
      Rigid *rigid = movers[slot].body->rigid;
      int island = island_of(movers, slot);
      if (!rigid || movers[island].is_restless || (island != slot) != pass) continue;
      Rigid *first = movers[island].body->rigid;
      rigid_sleep(solver->world, rigid);
      rigid->island_next = first->island_next;
      first->island_next = rigid->body->handle;
    }
  }
}

static bool pulls_something(const World *world, const Joint *joint) {
  const Body *first = world_body(world, joint->bodies[0]),
             *second = world_body(world, joint->bodies[1]);
  return (first && first->rigid && rigid_moves(first->rigid)) ||
         (second && second->rigid && rigid_moves(second->rigid));
}

static void step(Solver *solver, const DynamicsScratch *scratch) {
  World *world = solver->world;
  world->rigid_steps++, solver->stamp++;
  solver->motions.count = solver->movers.count = solver->constraints.count = solver->rows.count =
      solver->joints.count = solver->baths.count = solver->stands.count = 0;
  solver_slot(solver, NULL);
  find_contacts(solver, scratch);
  FOR_EACH (rigid, &scratch->rigids)
    if (solver_slot(solver, (*rigid)->body) != FIXED_SLOT)
      (*rigid)->support = v3_all(0), (*rigid)->support_impulse = 0;
  FOR_EACH (joint, &scratch->joints)
    if (pulls_something(world, *joint)) constraints_add_joint(solver, *joint);
  hover_add_stands(solver);
  constraints_solve(solver);
  keep_results(solver);
  for (int slot = 1; slot < (int)solver->movers.count; slot++)
    if (solver->movers.items[slot].body->rigid) rigid_advance(solver, slot);
  for (int slot = 1; slot < (int)solver->movers.count; slot++) {
    Body *body = solver->movers.items[slot].body;
    if (body->character) character_shove(solver, slot);
    if (!body->rigid) continue;
    Transform pose = rigid_pose(body->rigid);
    body_move_by_itself(world, body, &pose, body->rigid->is_ridden);
    body->rigid->moved = true;
  }
  put_to_sleep(solver);
}

void dynamics_tick(World *world, DynamicsScratch *scratch, int tick_rate, ContactEvents *events) {
  bool gravity_changed = !v3_equal(world->gravity, world->felt_gravity),
       any_moves = world->disturbed.count > 0;
  world->felt_gravity = world->gravity;
  FOR_EACH (rigid, &scratch->rigids) {
    rigid_catch_up(world, *rigid);
    if (gravity_changed) rigid_wake(world, *rigid);
    (*rigid)->moved = (*rigid)->is_ridden = false;
    if ((*rigid)->hover && rigid_moves(*rigid))
      hover_feel_acceleration(world, *rigid, 1 / (float)tick_rate);
    any_moves |= rigid_moves(*rigid) || (*rigid)->needs_pairs;
  }
  if (scratch->rigids.count && any_moves) {
    if (!scratch->solver) scratch->solver = memory_new(1, sizeof(Solver));
    Solver *solver = scratch->solver;
    int steps = (LEAST_STEP_RATE + tick_rate - 1) / tick_rate;
    solver->world = world, solver->events = events;
    solver->tick_seconds = 1 / (float)tick_rate,
    solver->seconds = solver->tick_seconds / (float)steps;
    pairs_notice_changes(world);
    characters_weigh_on_floors(world);
    for (int i = 0; i < steps; i++)
      solver->tick_share = (float)i / (float)steps, step(solver, scratch);
  }
  if (!scratch->rigids.count) world->disturbed.count = 0;
  FOR_EACH (rigid, &scratch->rigids)
    if (!(*rigid)->held) (*rigid)->force = (*rigid)->torque = v3_all(0);
  size_t kept = 0;
  FOR_EACH (handle, &world->riders) {
    const Body *body = world_body(world, *handle),
               *floor = body ? world_body(world, body->character->floor.body) : NULL;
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
    ARRAY_FREE(&solver->baths);
    ARRAY_FREE(&solver->stands);
    ARRAY_FREE(&solver->found);
  }
  free(solver);
  ARRAY_FREE(&scratch->rigids);
  ARRAY_FREE(&scratch->joints);
}
