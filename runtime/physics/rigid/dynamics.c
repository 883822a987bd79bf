// A tick, as its list of stages. Below 60 ticks a second it takes several steps.
#include "physics/rigid/solver_hover.h"
#include "physics/rigid/solver_joints.h"

#include "core/assert.h"
#include "physics/character/character.h"
#include "physics/rigid/prefetch.h"

enum { LEAST_STEP_RATE = 60 };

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

static void finalize_bodies(void *context, WorkPart part) {
  Solver *solver = context;
  for (size_t slot = part.first; slot < part.end; slot++) {
    fetch_solver_bodies_ahead(solver, slot);
    SolverBody *solver_body = &solver->bodies.items[slot];
    Rigid *rigid = solver_body->rigid;
    if (!rigid) continue;
    rigid_finalize(solver, (int)slot);
    rigid->moved = true;
    rigid->support_normal = solver_body->support_normal;
    rigid->heaviest_neighbour = solver->islands.items[solver_body->island].heaviest;
    islands_update_sleep_time(solver, (int)slot);
    Transform pose = rigid_pose(rigid);
    solver_body->is_placed =
        !rigid->is_ridden && body_try_moving_unnoticed(solver->world, rigid->body, &pose);
  }
}

static void move_bodies(Solver *solver) {
  workers_run(solver->workers, solver->bodies.count, BODY_GRAIN, finalize_bodies, solver);
  for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
    Body *body = solver->bodies.items[slot].body;
    if (!body || solver->bodies.items[slot].is_placed) continue;
    if (body->character) character_apply_push(solver, slot);
    if (!body->rigid) continue;
    Transform pose = rigid_pose(body->rigid);
    body_move_by_itself(solver->world, body, &pose, body->rigid->is_ridden);
  }
}

static void step(Solver *solver) {
  World *world = solver->world;
  world->rigid_steps++;
  solver->stamp++;
  solver->states.count = 0;
  solver->bodies.count = 0;
  solver->links.count = 0;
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
  contacts_find(solver);
  FOR_EACH (joint, &solver->scratch->joints)
    if (pulls_something(world, *joint)) joints_add(solver, *joint);
  riders_add(solver);
  hover_prepare_constraints(solver);
  joints_prepare(solver);
  islands_find(solver);
  converge_prepare(solver);
  contact_batches_prepare(solver);
  constraints_solve(solver);
  safeguards_apply(solver);
  contacts_finish(solver);
  joints_finish(solver);
  riders_finish(solver);
  if (world->gates.count) find_gate_middles(solver);
  continuous_solve(solver);
  safeguards_limit_energy(solver);
  move_bodies(solver);
  islands_sleep(solver);
}

void dynamics_tick(World *world, DynamicsScratch *scratch, int tick_rate, ContactEvents *events) {
  ASSERT(tick_rate > 0);
  bool gravity_changed = !v3_equal(world->gravity, world->last_gravity);
  bool any_moves = world->wake_regions.count > 0;
  world->last_gravity = world->gravity;
  FOR_EACH (rigid, &scratch->rigids) {
    fetch_bodies_ahead(scratch, (size_t)(rigid - scratch->rigids.items));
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
  if (scratch->joints.count) joints_wake_partners(world, scratch);
  FOR_EACH (joint, &scratch->joints) any_moves |= pulls_something(world, *joint);
  if (scratch->rigids.count && any_moves) {
    if (!scratch->solver) scratch->solver = memory_new(1, sizeof(Solver));
    Solver *solver = scratch->solver;
    int steps = (LEAST_STEP_RATE + tick_rate - 1) / tick_rate;
    solver->world = world;
    solver->scratch = scratch;
    solver->workers = workers_if(scratch->workers, scratch->rigids.count, BODIES_FOR_THREADS);
    solver->events = events;
    solver->tick_seconds = 1 / (float)tick_rate;
    solver->seconds = solver->tick_seconds / (float)steps;
    for (int i = 0; i < steps; i++) {
      solver->tick_fraction = (float)i / (float)steps;
      step(solver);
    }
  }
  if (!scratch->rigids.count) world->wake_regions.count = 0;
  FOR_EACH (rigid, &scratch->rigids) {
    fetch_bodies_ahead(scratch, (size_t)(rigid - scratch->rigids.items));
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
    FOR_EACH (convergence, &solver->convergences) {
      ARRAY_FREE(&convergence->unknowns);
      ARRAY_FREE(&convergence->motions);
    }
    ARRAY_FREE(&solver->convergences);
    ARRAY_FREE(&solver->point_masses);
    ARRAY_FREE(&solver->strikes);
    ARRAY_FREE(&solver->mirrors);
    ARRAY_FREE(&solver->riders);
    ARRAY_FREE(&solver->fluid_bodies);
    ARRAY_FREE(&solver->hovers);
    FOR_EACH (finder, &solver->finders) {
      ARRAY_FREE(&finder->contacts);
      ARRAY_FREE(&finder->links);
      ARRAY_FREE(&finder->partings);
      ARRAY_FREE(&finder->neighbours);
      ARRAY_FREE(&finder->patches);
    }
    ARRAY_FREE(&solver->finders);
    ARRAY_FREE(&solver->statuses);
    ARRAY_FREE(&solver->links);
    contact_batches_free(solver->batches);
  }
  free(solver);
  ARRAY_FREE(&scratch->rigids);
  ARRAY_FREE(&scratch->joints);
}
