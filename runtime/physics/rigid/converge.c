// One pass of sequential impulses is enough for bodies of like mass. An island in which something
// heavy rests on something light, in which contacts meet joints, or that rocks and will not sleep,
// gets more: as many as it needs, within a budget. They are sped up by nonsmooth nonlinear
// conjugate gradients (Silcowitz, Niebe and Erleben, 2010), so a mass ratio of R takes about the
// root of R passes, and not R.
#include "physics/rigid/solver_joints.h"

#define LEAST_HARD_RATIO 4.0f
#define MOST_RATIO 2000.0f
#define JOINTED_RATIO 25.0f   // at least, for contacts that meet joints or a shove
#define PASSES 4.0f           // times the root of the ratio
#define BUDGET 400.0f         // constraints solved in those passes, times the same
#define TOLERANCE 0.02f       // metres a second, over the same
#define RESTLESS_SECONDS 0.7f // for which an island has been slow, and has not slept
#define JOINTED_TOLERANCE 0.05f

#define TEARING_SPEED 0.5f // metres a second

enum { NONE = -1, MANY_CONTACTS = 24, MENDING_PASSES = 6, ISLAND_GRAIN = 2 };

static Island *island_of(const Solver *solver, int slot) {
  return &solver->islands.items[solver->bodies.items[slot].island];
}

static Island *island_of_contact(const Solver *solver, const int slots[2]) {
  return island_of(solver, slots[solver->bodies.items[slots[0]].rigid ? 0 : 1]);
}

/// The impulses of a load that has gone would throw what bore it.
static void forget_lost_load(ContactConstraint *constraint, ContactConstraintPoint *points,
                             float most) {
  float total = 0;
  for (int i = 0; i < constraint->count; i++) total += points[i].row.impulse;
  if (total <= most) return;
  for (int i = 0; i < constraint->count; i++) points[i].row.impulse *= most / total;
  constraint->friction_rows[0].impulse = 0;
  constraint->friction_rows[1].impulse = 0;
  constraint->twist_row.impulse = 0;
}

/// False if no island is out of the ordinary.
static bool weigh_islands(Solver *solver) {
  bool is_any_special = solver->joints.count > 0 || solver->has_shoves || solver->has_bounces;
  for (int slot = (int)solver->bodies.count - 1; slot > 0; slot--) {
    SolverBody *body = &solver->bodies.items[slot];
    if (!body->rigid) continue;
    Island *island = island_of(solver, slot);
    float mass = body->mass;
    island->heaviest = max_f(island->heaviest, mass);
    island->lightest = min_f(island->lightest, mass);
    island->weight += mass * v3_length(body->net_gravity);
    island->slow_time = min_f(island->slow_time, body->slow_time);
    is_any_special |= body->slow_time > RESTLESS_SECONDS;
    island->is_driven |= body->is_driven || body->articulation;
    body->next_in_island = island->first_body;
    island->first_body = slot;
    if (body->contact_count >= MANY_CONTACTS)
      island->crowding = max_f(island->crowding, body->touching_mass / mass);
    is_any_special |= island->crowding >= LEAST_HARD_RATIO;
    is_any_special |= island->heaviest >= LEAST_HARD_RATIO * island->lightest;
  }
  for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
    const SolverBody *body = &solver->bodies.items[slot];
    if (!body->rigid) continue;
    Island *island = island_of(solver, slot);
    island->has_lost_load |= body->heaviest_neighbour > 1.5f * island->heaviest;
    is_any_special |= island->has_lost_load;
  }
  return is_any_special;
}

static void measure_islands(Solver *solver) {
  FOR_EACH (link, &solver->links) {
    Island *island = island_of_contact(solver, link->slots);
    island->has_contacts = true;
    island->size++;
    island->is_grounded |= link->slots[0] == FIXED_SLOT || link->slots[1] == FIXED_SLOT;
  }
  FOR_EACH (constraint, &solver->contacts) {
    Island *island = island_of_contact(solver, constraint->slots);
    const SolverBody *second = &solver->bodies.items[constraint->slots[1]];
    island->is_shoved |= constraint->shover != NULL;
    island->bounces |= constraint->restitution > 0;
    island->is_driven |= constraint->slots[1] != FIXED_SLOT && !second->rigid;
  }
  for (int i = (int)solver->articulations.count - 1; i >= 0; i--) {
    Articulation *articulation = &solver->articulations.items[i];
    Island *island = island_of(solver, articulation->slot);
    articulation->next_in_island = island->first_articulation;
    island->first_articulation = i;
    island->size += 2 * (articulation->end - articulation->first);
    island->is_net |= articulation->end_batch - articulation->first_batch > 1;
  }
}

/// A batch cannot be given passes of its own, so an island that needs those has constraints only.
static void list_constraints(Solver *solver) {
  for (int i = 0; i < (int)solver->links.count; i++) {
    if (!solver->links.items[i].is_plain) continue;
    const Island *island = island_of_contact(solver, solver->links.items[i].slots);
    if (island->passes || island->has_lost_load) constraints_add(solver, i);
  }
  ASSERT(solver->contacts.items || !solver->contacts.count);
  for (int i = (int)solver->contacts.count - 1; i >= 0; i--) {
    ContactConstraint *constraint = &solver->contacts.items[i];
    Island *island = island_of_contact(solver, constraint->slots);
    constraint->next_in_island = island->first_contact;
    island->first_contact = i;
    if (island->has_lost_load)
      forget_lost_load(constraint, &solver->contact_points.items[constraint->first],
                       island->weight * solver->seconds / SUB_STEPS);
  }
}

/// A soft contact gives in proportion to its load over its own bodies' mass. Where the passes can
/// converge, it is made as stiff as the heaviest body needs.
static void stiffen_contacts(Solver *solver, const Island *island) {
  float most = (float)(island->passes * island->passes) / 4;
  for (int i = island->first_contact; i != NONE; i = solver->contacts.items[i].next_in_island) {
    ContactConstraint *constraint = &solver->contacts.items[i];
    Float4 inverse_masses = f4_max(constraint->inverse_masses[0], constraint->inverse_masses[1]);
    float ratio = island->heaviest * v3_largest(f4_vector(inverse_masses));
    constraint->give /= max_f(min_f(ratio / 2, most), 1);
  }
}

static void plan_passes(Solver *solver, Island *island) {
  bool has_contacts = island->has_contacts;
  bool has_joints = island->first_articulation != NONE;
  float ratio =
      has_contacts ? min_f(max_f(island->heaviest / island->lightest, island->crowding), MOST_RATIO)
                   : 1;
  bool is_restless = has_contacts && island->slow_time > RESTLESS_SECONDS;
  bool is_plain = ratio < JOINTED_RATIO && has_joints && !is_restless;
  if ((has_joints && has_contacts) || island->is_net || island->is_shoved || is_restless)
    ratio = max_f(ratio, JOINTED_RATIO);
  if (ratio < LEAST_HARD_RATIO) return;
  float root = sqrtf(ratio);
  island->passes = (int)(root * min_f(PASSES, BUDGET / (float)island->size));
  island->tolerance = is_plain ? JOINTED_TOLERANCE : TOLERANCE / root;
  if (island->passes) ARRAY_PUSH(&solver->hard_islands, island);
}

void converge_prepare(Solver *solver) {
  solver->hard_islands.count = 0;
  solver->islands.count = 0;
  for (size_t i = 0; i < solver->island_count; i++)
    ARRAY_PUSH(&solver->islands, (Island){.first_body = NONE,
                                          .first_contact = NONE,
                                          .first_articulation = NONE,
                                          .lightest = INFINITY,
                                          .slow_time = INFINITY});
  if (!weigh_islands(solver)) return;
  measure_islands(solver);
  FOR_EACH (island, &solver->islands) plan_passes(solver, island);
  list_constraints(solver);
  FOR_EACH (island, &solver->hard_islands) stiffen_contacts(solver, *island);
}

static void add_unknown(Convergence *work, float *impulse, float inverse_mass) {
  ARRAY_PUSH(&work->unknowns, (Unknown){impulse, inverse_mass, .before = *impulse});
}

static void add_contact_row(Convergence *work, ConstraintRow *row, float scale) {
  if (row->effective_mass > 0) add_unknown(work, &row->impulse, scale / row->effective_mass);
}

static void list_unknowns(Solver *solver, Convergence *work, const Island *island) {
  work->unknowns.count = 0;
  work->motions.count = 0;
  for (int i = island->first_contact; i != NONE; i = solver->contacts.items[i].next_in_island) {
    ContactConstraint *constraint = &solver->contacts.items[i];
    for (int point = 0; point < constraint->count; point++)
      add_contact_row(work, &solver->contact_points.items[constraint->first + point].row, 1);
    add_contact_row(work, &constraint->friction_rows[0], 1);
    add_contact_row(work, &constraint->friction_rows[1], 1);
    add_contact_row(work, &constraint->twist_row, 0);
    for (int axis = 0; axis < 3 && constraint->rolling_arm > 0; axis++)
      add_unknown(work, &constraint->rolling_impulse.raw[axis], 0);
  }
  for (int i = island->first_articulation; i != NONE;
       i = solver->articulations.items[i].next_in_island) {
    const Articulation *articulation = &solver->articulations.items[i];
    int end = solver->joints.items[articulation->end - 1].end_row;
    for (int row = solver->joints.items[articulation->first].first_row; row < end; row++) {
      JointRow *own = &solver->joint_rows.items[row];
      add_unknown(work, &own->impulse, island->is_net ? own->inverse_mass : 0);
    }
  }
  for (int slot = island->first_body; slot != NONE;
       slot = solver->bodies.items[slot].next_in_island) {
    BodyState *state = &solver->states.items[slot];
    ARRAY_PUSH(&work->motions, (Motion){&state->velocity, state->velocity, f4(0)});
    ARRAY_PUSH(&work->motions, (Motion){&state->angular_velocity, state->angular_velocity, f4(0)});
  }
  FOR_EACH (slot, &solver->point_masses) {
    BodyState *state = &solver->states.items[*slot];
    ARRAY_PUSH(&work->motions, (Motion){&state->velocity, state->velocity, f4(0)});
  }
}

static void solve_articulation(Solver *solver, const Articulation *articulation, bool use_bias) {
  for (int batch = articulation->first_batch; batch < articulation->end_batch; batch++)
    joint_system_solve(solver, &solver->joint_batches.items[batch], use_bias, 1);
}

static void run_pass(Solver *solver, const Island *island, bool use_bias, bool backwards) {
  for (int i = island->first_articulation; i != NONE;
       i = solver->articulations.items[i].next_in_island)
    solve_articulation(solver, &solver->articulations.items[i], use_bias);
  for (int i = island->first_contact; i != NONE; i = solver->contacts.items[i].next_in_island)
    contact_solve(solver, &solver->contacts.items[i], use_bias, backwards);
}

/// Gives the squared length of the last pass's changes, and the greatest speed that one corrected.
static float measure_pass(const Convergence *work, float *greatest) {
  float length2 = 0;
  *greatest = 0;
  FOR_EACH (unknown, &work->unknowns) {
    float change = *unknown->impulse - unknown->before;
    length2 += change * change * unknown->inverse_mass;
    *greatest = max_f(*greatest, fabsf(change) * unknown->inverse_mass);
  }
  return length2;
}

/// Goes on along the conjugate direction. Velocities are linear in impulses, so they go the same
/// way.
static void extrapolate(Convergence *work, float beta, bool restarts) {
  FOR_EACH (unknown, &work->unknowns) {
    float change = *unknown->impulse - unknown->before;
    float further = beta * unknown->direction;
    *unknown->impulse += further;
    unknown->direction = restarts ? 0 : further + change;
    unknown->before = *unknown->impulse;
  }
  FOR_EACH (motion, &work->motions) {
    Float4 change = *motion->velocity - motion->before;
    Float4 further = f4(beta) * motion->direction;
    *motion->velocity += further;
    motion->direction = restarts ? f4(0) : further + change;
    motion->before = *motion->velocity;
  }
}

static void converge_island(Solver *solver, Convergence *work, const Island *island, bool use_bias,
                            bool backwards) {
  list_unknowns(solver, work, island);
  float last_length2 = INFINITY;
  for (int pass = 1;; pass++) {
    run_pass(solver, island, use_bias, backwards);
    float greatest;
    float length2 = measure_pass(work, &greatest);
    if (pass == island->passes || !(greatest > island->tolerance)) return;
    bool restarts = !(length2 < last_length2);
    extrapolate(work, restarts ? 0 : length2 / last_length2, restarts);
    last_length2 = length2;
  }
}

static void converge_islands(void *context, WorkPart part) {
  const SolverPass *pass = context;
  Solver *solver = pass->solver;
  for (size_t i = part.first; i < part.end; i++)
    converge_island(solver, &solver->convergences.items[part.thread], solver->hard_islands.items[i],
                    pass->use_bias, pass->backwards);
}

void converge(Solver *solver, bool use_bias, bool backwards) {
  while (solver->convergences.count < (size_t)workers_count(solver->workers))
    ARRAY_PUSH(&solver->convergences, (Convergence){0});
  bool are_apart = !solver->point_masses.count && !solver->mirrors.count; // two may share those
  workers_run(are_apart ? solver->workers : NULL, solver->hard_islands.count, ISLAND_GRAIN,
              converge_islands, &(SolverPass){solver, use_bias, backwards});
}

static bool is_tearing(const Solver *solver, const Articulation *articulation) {
  int end = solver->joints.items[articulation->end - 1].end_row;
  for (int i = solver->joints.items[articulation->first].first_row; i < end; i++) {
    const JointRow *row = &solver->joint_rows.items[i];
    bool is_pin =
        row->kind == ROW_RIGID && row->most == -row->least && f4_sum(row->along * row->along) > 0;
    if (is_pin && fabsf(joint_row_speed(solver, row) + row->bias) > TEARING_SPEED) return true;
  }
  return false;
}

static bool is_part_of_torn(const Solver *solver, int slot) {
  int number = solver->bodies.items[slot].articulation;
  return number && solver->articulations.items[number - 1].is_torn;
}

void converge_torn_joints(Solver *solver, bool backwards) {
  for (int pass = 1; solver->contacts.count; pass++) {
    bool is_any_torn = false;
    FOR_EACH (articulation, &solver->articulations) {
      articulation->is_torn =
          (pass == 1 || articulation->is_torn) && is_tearing(solver, articulation);
      if (articulation->is_torn) solve_articulation(solver, articulation, true);
      is_any_torn |= articulation->is_torn;
    }
    if (!is_any_torn || pass == MENDING_PASSES) return;
    FOR_EACH (constraint, &solver->contacts)
      if (is_part_of_torn(solver, constraint->slots[0]) ||
          is_part_of_torn(solver, constraint->slots[1]))
        contact_solve(solver, constraint, true, backwards);
  }
}
