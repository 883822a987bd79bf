// Islands and sleep. Bodies that contacts or joints link are an island, found by union-find in each
// step, and fall asleep together.
#include "physics/rigid/solver_hover.h"
#include "physics/rigid/solver_joints.h"

#include "core/assert.h"

#define SLEEP_SPEED 0.03f // metres a second, anywhere on a body
#define SLOW_SPEED 0.5f
#define TIME_TO_SLEEP 0.5f   // seconds
#define TREMBLE_REACH 0.008f // metres
#define TREMBLE_SPEED 0.1f
#define TREMBLE_SECONDS 1.0f

static int find_root(SolverBody *bodies, int slot) {
  while (bodies[slot].parent != slot) {
    bodies[slot].parent = bodies[bodies[slot].parent].parent; // path halving
    slot = bodies[slot].parent;
  }
  return slot;
}

static void join(Solver *solver, const int slots[2]) {
  ASSERT((size_t)slots[0] < solver->bodies.count && (size_t)slots[1] < solver->bodies.count);
  SolverBody *bodies = solver->bodies.items;
  if (bodies[slots[0]].rigid && bodies[slots[1]].rigid)
    bodies[find_root(bodies, slots[0])].parent = find_root(bodies, slots[1]);
}

void islands_find(Solver *solver) {
  SolverBody *bodies = solver->bodies.items;
  FOR_EACH (link, &solver->links) {
    for (int side = 0; side < 2; side++) {
      SolverBody *body = &bodies[link->slots[side]];
      body->is_constrained = true;
      body->contact_count++;
      body->touching_mass += bodies[link->slots[!side]].mass;
    }
    int number = bodies[link->slots[1]].mirror_number;
    int second = number ? solver->mirrors.items[number - 1].real_slot : link->slots[1];
    join(solver, (int[]){link->slots[0], second});
  }
  FOR_EACH (jointed, &solver->jointed) {
    int articulation = bodies[jointed->slot].articulation;
    join(solver, (int[]){jointed->slot, solver->articulations.items[articulation - 1].slot});
  }
  FOR_EACH (hover, &solver->hovers) join(solver, hover->slots);
  solver->island_count = 1; // the first is for what is not rigid
  for (int slot = 1; slot < (int)solver->bodies.count; slot++)
    if (bodies[slot].rigid && bodies[slot].parent == slot)
      bodies[slot].island = (int)solver->island_count++;
  for (int slot = 1; slot < (int)solver->bodies.count; slot++)
    bodies[slot].island = bodies[find_root(bodies, slot)].island;
}

/// Nothing may damp the quiver of a taut bridge or a tall stack, which is too small to see.
static bool only_trembles(Rigid *rigid, const BodyState *state, float seconds) {
  rigid->shift = v3_add(rigid->shift, f4_vector(state->delta_position));
  rigid->turn = v3_add(rigid->turn, f4_vector(state->delta_rotation));
  rigid->tremble_time += seconds;
  float reach =
      v3_length(rigid->shift) + v3_length(rigid->turn) * rigid->mass_properties.max_extent;
  if (reach < TREMBLE_REACH) return rigid->tremble_time > TREMBLE_SECONDS;
  rigid->shift = v3_all(0);
  rigid->turn = v3_all(0);
  rigid->tremble_time = 0;
  return false;
}

void islands_update_sleep_time(Solver *solver, int slot) {
  SolverBody *bodies = solver->bodies.items;
  Rigid *rigid = bodies[slot].rigid;
  const BodyState *state = &solver->states.items[slot];
  float travel = v3_length(f4_vector(state->delta_position)) +
                 v3_length(f4_vector(state->delta_rotation)) * rigid->mass_properties.max_extent;
  // An unconstrained body does not jitter, so the slowest drift keeps it awake.
  float limit = only_trembles(rigid, state, solver->seconds) ? TREMBLE_SPEED : SLEEP_SPEED;
  bool still = bodies[slot].is_constrained ? travel < limit * solver->seconds : travel == 0;
  // Nothing would wake a hover body when its floor went away.
  bool may_sleep = rigid->settings.can_sleep && !rigid->hover;
  // A body under a force may be slowly gathering speed.
  bool is_pushed = v3_length2(rigid->force) + v3_length2(rigid->torque) > 0;
  rigid->sleep_time = still && may_sleep && !is_pushed ? rigid->sleep_time + solver->seconds : 0;
  bool is_slow = travel < SLOW_SPEED * solver->seconds && may_sleep && !is_pushed;
  rigid->slow_time = is_slow ? rigid->slow_time + solver->seconds : 0;
  bodies[slot].keeps_island_awake = rigid->sleep_time < TIME_TO_SLEEP;
}

/// Sleeping bodies are kept in a ring for each island, so that waking one wakes them all.
static void sleep_in_ring(World *world, Rigid *rigid, Rigid *root) {
  ASSERT(rigid == root || root->sleeping);
  rigid_sleep(world, rigid);
  rigid->island_next = root->island_next;
  root->island_next = rigid->body->handle;
}

void islands_sleep(Solver *solver) {
  SolverBody *bodies = solver->bodies.items;
  int count = (int)solver->bodies.count;
  for (int slot = 1; slot < count; slot++)
    if (bodies[slot].keeps_island_awake) bodies[find_root(bodies, slot)].keeps_island_awake = true;
  for (int slot = 1; slot < count; slot++) { // the roots come first, to begin the rings
    const SolverBody *root = &bodies[slot];
    if (root->rigid && root->parent == slot && !root->keeps_island_awake)
      sleep_in_ring(solver->world, root->rigid, root->rigid);
  }
  for (int slot = 1; slot < count; slot++) {
    if (!bodies[slot].rigid || bodies[slot].parent == slot) continue;
    const SolverBody *root = &bodies[find_root(bodies, slot)];
    if (!root->keeps_island_awake) sleep_in_ring(solver->world, bodies[slot].rigid, root->rigid);
  }
}
