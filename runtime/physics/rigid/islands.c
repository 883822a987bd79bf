// Bodies that touch are an island, and fall asleep together.
#include "physics/rigid/solver.h"

#define SLEEP_SPEED 0.03f  // metres a second, anywhere on a body
#define TIME_TO_SLEEP 0.5f // seconds

static int find_root(SolverBody *bodies, int slot) {
  while (bodies[slot].island != slot)
    slot = bodies[slot].island = bodies[bodies[slot].island].island;
  return slot;
}

void islands_join(Solver *solver, const int slots[2]) {
  SolverBody *bodies = solver->bodies.items;
  if (bodies[slots[0]].rigid && bodies[slots[1]].rigid)
    bodies[find_root(bodies, slots[0])].island = find_root(bodies, slots[1]);
}

void islands_update_sleep_time(Solver *solver, int slot) {
  SolverBody *bodies = solver->bodies.items;
  Rigid *rigid = bodies[slot].rigid;
  const BodyState *state = &solver->states.items[slot];
  float travel = v3_length(f4_vector(state->delta_position)) +
                 v3_length(f4_vector(state->delta_rotation)) * rigid->mass_properties.max_extent;
  // With nothing to hold it, the slowest drift is real.
  bool still = bodies[slot].is_constrained ? travel < SLEEP_SPEED * solver->seconds : travel == 0;
  bool may_sleep =
      rigid->settings.can_sleep && !rigid->hover; // nothing would wake that when its floor went
  bool is_pushed =
      v3_length2(rigid->force) + v3_length2(rigid->torque) > 0; // it may be gathering speed
  rigid->sleep_time = still && may_sleep && !is_pushed ? rigid->sleep_time + solver->seconds : 0;
  if (rigid->sleep_time < TIME_TO_SLEEP) bodies[find_root(bodies, slot)].keeps_island_awake = true;
}

void islands_sleep(Solver *solver) {
  SolverBody *bodies = solver->bodies.items;
  // The islands' own slots come first, so that the rest can join their rings.
  for (int pass = 0; pass < 2; pass++) {
    for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
      Rigid *rigid = bodies[slot].rigid;
      int island = find_root(bodies, slot);
      if (!rigid || bodies[island].keeps_island_awake || (island != slot) != pass) continue;
      Rigid *first = bodies[island].rigid;
      rigid_sleep(solver->world, rigid);
      rigid->island_next = first->island_next;
      first->island_next = rigid->body->handle;
    }
  }
}
