// The first half of a step. Whatever wakes a body, emits an event or needs the arena is done in the
// order of the bodies, between the stages that threads share.
#include "physics/rigid/solver_hover.h"

#include "physics/rigid/prefetch.h"

void joints_wake_partners(World *world, const DynamicsScratch *scratch) {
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

static void update_proxies(void *context, WorkPart part) {
  Solver *solver = context;
  for (size_t i = part.first; i < part.end; i++) {
    fetch_bodies_ahead(solver->scratch, i);
    const Rigid *rigid = solver->scratch->rigids.items[i];
    solver->statuses.items[i] = (RigidStatus){.is_awake = rigid_is_awake(rigid),
                                              .has_hover = rigid->hover != NULL,
                                              .needs_search = pairs_update_proxy(solver, rigid),
                                              .has_pairs_left = true};
  }
}

static void fill_slots_and_search(void *context, WorkPart part) {
  Solver *solver = context;
  BodyList *neighbours = &solver->finders.items[part.thread].neighbours;
  for (size_t i = part.first; i < part.end; i++) {
    fetch_bodies_ahead(solver->scratch, i);
    Rigid *rigid = solver->scratch->rigids.items[i];
    RigidStatus *status = &solver->statuses.items[i];
    if (status->slot) solver_fill_slot(solver, rigid, status->slot);
    if (!status->needs_search) continue;
    status->thread = part.thread;
    status->first_neighbour = (uint32_t)neighbours->count;
    pairs_find_neighbours(solver->world, rigid, neighbours);
    status->end_neighbour = (uint32_t)neighbours->count;
  }
}

static void add_bodies(Solver *solver) {
  Rigid *const *rigids = solver->scratch->rigids.items;
  size_t count = solver->scratch->rigids.count;
  ARRAY_RESERVE(&solver->statuses, count);
  while (solver->proxies.count < solver->world->bodies.slots.count)
    ARRAY_PUSH(&solver->proxies, (BodyProxy){.stamp = 0});
  workers_run(solver->workers, count, BODY_GRAIN, update_proxies, solver);
  size_t slots = solver->bodies.count;
  for (size_t i = 0; i < count; i++) {
    RigidStatus *status = &solver->statuses.items[i];
    if (status->needs_search) status->needs_search = pairs_update_leaf(solver, rigids[i]);
    if (!status->is_awake) continue;
    if (status->has_hover) ARRAY_PUSH(&solver->hovers, (HoverConstraint){.rigid = rigids[i]});
    status->slot = (int)slots++;
  }
  ARRAY_RESERVE(&solver->states, slots);
  ARRAY_RESERVE(&solver->bodies, slots);
  solver->states.count = slots;
  solver->bodies.count = slots;
  solver->has_many_bodies = slots > MANY_BODIES;
  workers_run(solver->workers, count, BODY_GRAIN, fill_slots_and_search, solver);
  for (size_t i = 0; i < count; i++) {
    const RigidStatus *status = &solver->statuses.items[i];
    if (!status->needs_search) continue;
    Body *const *found = solver->finders.items[status->thread].neighbours.items;
    pairs_add(solver->world, rigids[i], found + status->first_neighbour,
              status->end_neighbour - status->first_neighbour);
  }
  for (int slot = 1; slot < (int)slots && solver->world->volumes.count; slot++)
    fluid_add(solver, solver->bodies.items[slot].rigid, slot);
}

static void update_shared_pairs(void *context, WorkPart part) {
  Solver *solver = context;
  PairFinder *finder = &solver->finders.items[part.thread];
  for (size_t i = part.first; i < part.end; i++) {
    fetch_pairs_ahead(solver->scratch, i, part.end);
    Rigid *rigid = solver->scratch->rigids.items[i];
    RigidStatus *status = &solver->statuses.items[i];
    status->thread = part.thread;
    status->first_link = (uint32_t)finder->links.count;
    status->first_parting = (uint32_t)finder->partings.count;
    pairs_drop_distant(solver, finder, rigid);
    status->has_pairs_left = pairs_update(solver, finder, rigid);
    status->end_link = (uint32_t)finder->links.count;
    status->end_parting = (uint32_t)finder->partings.count;
  }
}

static void take_parting(Solver *solver, const Rigid *rigid, Parting *parting) {
  if (parting->is_dropped) ARENA_FREE(solver->world->arena, &parting->pair.manifolds);
  if (!parting->pair.touching) return;
  parting->pair.touching = false;
  pairs_emit_events(solver, rigid, &parting->pair);
}

static void take_shared_results(Solver *solver, const Rigid *rigid, const RigidStatus *status) {
  const PairFinder *finder = &solver->finders.items[status->thread];
  for (uint32_t i = status->first_parting; i < status->end_parting; i++)
    take_parting(solver, rigid, &finder->partings.items[i]);
  for (uint32_t i = status->first_link; i < status->end_link; i++) {
    ARRAY_PUSH(&solver->links, finder->links.items[i]);
    if (!finder->links.items[i].is_plain) constraints_add(solver, (int)solver->links.count - 1);
  }
}

/// True if that woke a body.
static bool update_other_pairs(Solver *solver, Rigid *rigid, bool drops_distant) {
  PairFinder *finder = solver->finders.items;
  size_t first = finder->partings.count;
  if (drops_distant) pairs_drop_distant(solver, finder, rigid);
  bool woke = pairs_update(solver, finder, rigid);
  for (size_t i = first; i < finder->partings.count; i++)
    take_parting(solver, rigid, &finder->partings.items[i]);
  solver_slot(solver, rigid->body); // it may have been woken
  return woke;
}

static void clear_finders(Solver *solver) {
  while (solver->finders.count < (size_t)workers_count(solver->workers)) {
    int thread = (int)solver->finders.count;
    ARRAY_PUSH(&solver->finders, (PairFinder){.thread = thread});
  }
  FOR_EACH (finder, &solver->finders) {
    finder->is_shared = true;
    finder->contacts.count = 0;
    finder->links.count = 0;
    finder->partings.count = 0;
    finder->neighbours.count = 0;
    ARRAY_RESERVE(&finder->neighbours, 1);
  }
}

void contacts_find(Solver *solver) {
  Rigid *const *rigids = solver->scratch->rigids.items;
  size_t count = solver->scratch->rigids.count;
  pairs_wake_near_changes(solver->world);
  clear_finders(solver);
  add_bodies(solver);
  if (solver->has_many_bodies)
    workers_run(solver->workers, count, BODY_GRAIN, update_shared_pairs, solver);
  solver->finders.items[0].is_shared = false;
  FOR_EACH (hover, &solver->hovers) hover_probe(solver, hover);
  bool woke = true; // a body that is woken needs its own pairs updated, in another pass
  for (bool is_first = true; woke; is_first = false) {
    woke = false;
    joints_wake_partners(solver->world, solver->scratch);
    for (size_t i = 0; i < count; i++) {
      const RigidStatus *status = &solver->statuses.items[i];
      if (is_first) take_shared_results(solver, rigids[i], status);
      if (status->has_pairs_left || !status->is_awake)
        woke |= update_other_pairs(solver, rigids[i], is_first && !solver->has_many_bodies);
    }
  }
}
