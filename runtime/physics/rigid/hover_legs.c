// A hover body's spring and its walk: one force between its centre and a spot on its floor. The
// spring is solved for the velocity that it leaves, so no stiffness can make it blow up.
#include "physics/rigid/solver.h"

#define HEADROOM 0.005f   // metres
#define CEILING_PUSH 1.3f // times its weight: the most that the spring gives under a ceiling
#define STAIRS_SLOPE 0.8f
#define LEAST_WEIGHT 1.0f // metres a second squared

/// Under a ceiling the spring asks for no more height than there is, so nothing can wedge.
static void mind_contact(Solver *solver, const Constraint *constraint, int side) {
  const Body *other = solver->movers.items[constraint->slots[!side]].body;
  int index = solver->movers.items[constraint->slots[side]].stand;
  if (!index) return;
  Stand *stand = &solver->stands.items[index - 1];
  float overhead =
      v3_dot(f4_vector(constraint->normal), stand->rigid->hover->state.up) * (side ? 1.0f : -1.0f);
  stand->is_down |= overhead < -0.5f;
  if (overhead < 0.3f || !stand->floor || (other && other->kind != BODY_PLATFORM)) return;
  for (int i = 0; i < constraint->count; i++) {
    float room = solver->rows.items[constraint->first + i].gap / overhead - HEADROOM;
    stand->rest_height = min_f(stand->rest_height, stand->height + room + stand->sag);
    if (room < HEADROOM)
      stand->most_push = CEILING_PUSH * stand->weight * stand->rigid->settings.mass / stand->slant;
  }
}

static float give_along(const Solver *solver, const Stand *stand, vec3s way) {
  const Moving *own = &solver->movers.items[stand->slots[0]];
  const Moving *floor = &solver->movers.items[stand->slots[1]];
  vec3s lever = v3_cross(stand->arm, way);
  return v3_dot(v3_mul(way, own->inverse_mass), way) +
         stand->floor_share * (v3_dot(v3_mul(way, floor->inverse_mass), way) +
                               v3_dot(lever, basis_apply(&floor->inverse_inertia, lever)));
}

static void set_legs(Solver *solver, Stand *stand) {
  const Rigid *rigid = stand->rigid;
  const Rigid *floor = stand->floor->rigid;
  const HoverSettings *settings = &rigid->hover->settings;
  stand->slots[1] = stand->floor->character ? FIXED_SLOT : solver_slot(solver, stand->floor);
  solver->movers.items[stand->slots[1]].is_constrained = true;
  if (!floor) stand->arm = solver_arm_in_mid_step(solver, stand->slots[1], stand->arm);
  float mass = rigid->settings.mass;
  float weight =
      max_f(-v3_dot(solver->movers.items[stand->slots[0]].weight, rigid->hover->state.up), 0);
  stand->floor_share = floor ? min_f(HEAVIEST_RIDER * floor->settings.mass / mass, 1) : 0;
  stand->weight = max_f(weight, LEAST_WEIGHT);
  stand->stiffness = hover_stiffness(rigid);
  stand->damping = 2 * settings->spring_damping * sqrtf(stand->stiffness) * sqrtf(mass);
  stand->sag = stand->stiffness > 0 ? weight * mass / stand->stiffness : 0;
  stand->most_push = INFINITY;
  stand->give = give_along(solver, stand, stand->normal);
  if (!settings->walks || !stand->is_firm) return;
  vec3s across = v3_perpendicular(stand->normal);
  stand->walk_give = give_along(solver, stand, across);
  float other_give = give_along(solver, stand, v3_cross(stand->normal, across));
  stand->walk_give =
      floor ? stand->walk_give + other_give : 1 / mass; // at least the most in any direction
  float pressing = weight * mass * v3_dot(stand->normal, rigid->hover->state.up);
  stand->most_walk = min_f(settings->leg_force, settings->grip * stand->floor->friction * pressing);
  stand->climb =
      STAIRS_SLOPE * v3_length(v3_slide(v3_sub(rigid->velocity, rigid->hover->state.floor_velocity),
                                        stand->normal));
  // Along the floor, with the heading that it has from above.
  vec3s up = rigid->hover->state.up;
  vec3s level = v3_slide(settings->walk_velocity, up);
  level =
      v3_along(level, up, -v3_dot(level, stand->normal) / max_f(v3_dot(up, stand->normal), 0.01f));
  stand->walk_velocity =
      v3_scale(v3_normalize(level), v3_length(v3_slide(settings->walk_velocity, up)));
  // That is for its feet. Round a planet, its centre has further to go.
  stand->walk_velocity = v3_along(stand->walk_velocity, stand->up_rate, stand->height);
}

/// Standing up is not climbing: at the speed that stairs need, it would take off.
static void mind_ducking(Stand *stand) {
  Hover *hover = stand->rigid->hover;
  float standing = hover->settings.ride_height;
  hover->state.is_ducking = stand->floor && stand->height < standing - stand->sag - HEADROOM &&
                            (hover->state.is_ducking || stand->rest_height < standing);
  if (hover->state.is_ducking) stand->climb = 0;
}

void hover_add_stands(Solver *solver) {
  float seconds = solver->seconds / SUB_STEPS;
  FOR_EACH (stand, &solver->stands) {
    const HoverState *state = &stand->rigid->hover->state;
    stand->slots[0] = solver_slot(solver, stand->rigid->body);
    Moving *own = &solver->movers.items[stand->slots[0]];
    own->is_driven = true;
    own->stand = (int)(stand - solver->stands.items) + 1;
    if (!stand->floor) continue;
    set_legs(solver, stand);
    stand->push = state->spring_force * seconds;
    if (stand->most_walk > 0)
      stand->stride = v3_scale(v3_slide(state->walk_force, stand->normal), seconds);
  }
  if (!solver->stands.count) return;
  FOR_EACH (constraint, &solver->constraints) {
    mind_contact(solver, constraint, 0);
    mind_contact(solver, constraint, 1);
  }
  FOR_EACH (stand, &solver->stands) {
    mind_ducking(stand);
    hover_aim(solver, stand);
  }
}

static void apply(Solver *solver, const Stand *stand, vec3s impulse) {
  const Moving *floor = &solver->movers.items[stand->slots[1]];
  Motion *motions = solver->motions.items;
  motions[stand->slots[0]].velocity +=
      f4_of(v3_mul(impulse, solver->movers.items[stand->slots[0]].inverse_mass));
  if (stand->floor_share == 0) return;
  impulse = v3_scale(impulse, stand->floor_share);
  motions[stand->slots[1]].velocity -= f4_of(v3_mul(impulse, floor->inverse_mass));
  motions[stand->slots[1]].spin -=
      f4_of(basis_apply(&floor->inverse_inertia, v3_cross(stand->arm, impulse)));
}

static vec3s over_floor(const Stand *stand, Float4 own, Float4 floor, Float4 floor_turn) {
  return v3_sub(f4_vector(own - floor), v3_cross(f4_vector(floor_turn), stand->arm));
}

static vec3s velocity_over_floor(const Solver *solver, const Stand *stand) {
  const Motion *own = &solver->motions.items[stand->slots[0]];
  const Motion *floor = &solver->motions.items[stand->slots[1]];
  return over_floor(stand, own->velocity, floor->velocity, floor->spin);
}

void hover_warm_start(Solver *solver, Stand *stand) {
  if (!stand->floor) return;
  const Motion *own = &solver->motions.items[stand->slots[0]];
  const Motion *floor = &solver->motions.items[stand->slots[1]];
  float risen = v3_dot(over_floor(stand, own->shift, floor->shift, floor->turn), stand->normal) /
                stand->slant;
  stand->squeeze = stand->rest_height - stand->height - risen;
  apply(solver, stand, v3_along(stand->stride, stand->normal, stand->push));
}

static void solve_spring(Solver *solver, Stand *stand, float seconds) {
  if (!(stand->give > 0)) return;
  // Along up: how fast it would rise with no push, and what a unit impulse adds to that.
  float slant = stand->slant;
  float give = stand->give / (slant * slant);
  float rise = v3_dot(velocity_over_floor(solver, stand), stand->normal) / slant -
               stand->push * slant * give;
  float resistance = stand->damping + stand->stiffness * seconds;
  float push = seconds * (stand->stiffness * stand->squeeze - resistance * rise) /
               (1 + seconds * resistance * give);
  // No more than it takes to stop at the floor's reach, or to coast up to it: legs do not bounce.
  float most_rise =
      stand->squeeze > 0 ? sqrtf(2 * stand->weight * stand->squeeze) : stand->squeeze / seconds;
  if (stand->squeeze > 0) most_rise = max_f(most_rise, stand->climb);
  push = clamp_f(min_f(push, (most_rise - rise) / give) / slant, 0, stand->most_push * seconds);
  apply(solver, stand, v3_scale(stand->normal, push - stand->push));
  stand->push = push;
}

static void solve_walk(Solver *solver, Stand *stand, float seconds) {
  if (!(stand->most_walk > 0 && stand->walk_give > 0)) return;
  vec3s missing =
      v3_slide(v3_sub(stand->walk_velocity, velocity_over_floor(solver, stand)), stand->normal);
  vec3s stride = v3_along(stand->stride, missing, 1 / stand->walk_give);
  float size = (float)d3_length(d3(stride));
  float most = stand->most_walk * seconds;
  if (size > most) stride = v3_scale(stride, most / size);
  apply(solver, stand, v3_sub(stride, stand->stride));
  stand->stride = stride;
}

void hover_solve(Solver *solver, Stand *stand, float seconds) {
  if (stand->floor) {
    solve_spring(solver, stand, seconds);
    solve_walk(solver, stand, seconds);
  }
  HoverState *state = &stand->rigid->hover->state;
  state->spring_force = stand->push / seconds;
  state->walk_force = v3_divide(stand->stride, seconds);
  state->mean_force += state->spring_force / SUB_STEPS;
}
