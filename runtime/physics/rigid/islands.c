// Bodies that touch are an island, and fall asleep together.
#include "physics/rigid/solver.h"

#define STILL_SPEED 0.03f // metres a second, anywhere on a body
#define SLEEP_AFTER 0.5f  // seconds

static int island_of(SolverBody *movers, int slot) {
  while (movers[slot].island != slot)
    slot = movers[slot].island = movers[movers[slot].island].island;
  return slot;
}

void islands_join(Solver *solver, const int slots[2]) {
  SolverBody *movers = solver->bodies.items;
  if (movers[slots[0]].rigid && movers[slots[1]].rigid)
    movers[island_of(movers, slots[0])].island = island_of(movers, slots[1]);
}

void islands_update_sleep_time(Solver *solver, int slot) {
  SolverBody *movers = solver->bodies.items;
  Rigid *rigid = movers[slot].rigid;
  const BodyState *motion = &solver->states.items[slot];
  float travel = v3_length(f4_vector(motion->delta_position)) +
                 v3_length(f4_vector(motion->delta_rotation)) * rigid->mass_properties.max_extent;
  // With nothing to hold it, the slowest drift is real.
  bool still = movers[slot].is_constrained ? travel < STILL_SPEED * solver->seconds : travel == 0;
  bool may_sleep =
      rigid->settings.can_sleep && !rigid->hover; // nothing would wake that when its floor went
  bool is_pushed =
      v3_length2(rigid->force) + v3_length2(rigid->torque) > 0; // it may be gathering speed
  rigid->sleep_time = still && may_sleep && !is_pushed ? rigid->sleep_time + solver->seconds : 0;
  if (rigid->sleep_time < SLEEP_AFTER) movers[island_of(movers, slot)].keeps_island_awake = true;
}

void islands_sleep(Solver *solver) {
  SolverBody *movers = solver->bodies.items;
  // The islands' own slots come first, so that the rest can join their rings.
  for (int pass = 0; pass < 2; pass++) {
    for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
      Rigid *rigid = movers[slot].rigid;
      int island = island_of(movers, slot);
      if (!rigid || movers[island].keeps_island_awake || (island != slot) != pass) continue;
      Rigid *first = movers[island].rigid;
      rigid_sleep(solver->world, rigid);
      rigid->island_next = first->island_next;
      first->island_next = rigid->body->handle;
    }
  }
}
