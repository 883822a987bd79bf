// Bodies that touch are an island, and fall asleep together.
#include "physics/rigid/solver.h"

#define STILL_SPEED 0.03f // metres a second, anywhere on a body
#define SLEEP_AFTER 0.5f  // seconds

static int island_of(Moving *movers, int slot) {
  while (movers[slot].island != slot)
    slot = movers[slot].island = movers[movers[slot].island].island;
  return slot;
}

void islands_join(Solver *solver, const int slots[2]) {
  Moving *movers = solver->movers.items;
  if (movers[slots[0]].rigid && movers[slots[1]].rigid)
    movers[island_of(movers, slots[0])].island = island_of(movers, slots[1]);
}

void islands_note_stillness(Solver *solver, int slot) {
  Moving *movers = solver->movers.items;
  Rigid *rigid = movers[slot].rigid;
  const Motion *motion = &solver->motions.items[slot];
  float travel = v3_length(f4_vector(motion->shift)) +
                 v3_length(f4_vector(motion->turn)) * rigid->spread.outer;
  // With nothing to hold it, the slowest drift is real.
  bool still = movers[slot].is_constrained ? travel < STILL_SPEED * solver->seconds : travel == 0;
  bool may_sleep =
      rigid->settings.can_sleep && !rigid->hover; // nothing would wake that when its floor went
  bool is_pushed =
      v3_length2(rigid->force) + v3_length2(rigid->torque) > 0; // it may be gathering speed
  rigid->still_for = still && may_sleep && !is_pushed ? rigid->still_for + solver->seconds : 0;
  if (rigid->still_for < SLEEP_AFTER) movers[island_of(movers, slot)].is_restless = true;
}

void islands_sleep(Solver *solver) {
  Moving *movers = solver->movers.items;
  // The islands' own slots come first, so that the rest can join their rings.
  for (int pass = 0; pass < 2; pass++) {
    for (int slot = 1; slot < (int)solver->movers.count; slot++) {
      Rigid *rigid = movers[slot].rigid;
      int island = island_of(movers, slot);
      if (!rigid || movers[island].is_restless || (island != slot) != pass) continue;
      Rigid *first = movers[island].rigid;
      rigid_sleep(solver->world, rigid);
      rigid->island_next = first->island_next;
      first->island_next = rigid->body->handle;
    }
  }
}
