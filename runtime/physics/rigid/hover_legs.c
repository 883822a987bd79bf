// A hover body's spring and its walk: one force between its centre and a spot on its floor. The
// spring is solved for the velocity that it leaves, so no stiffness can make it blow up.
#include "physics/rigid/solver.h"

#define HEADROOM 0.005f   // metres
#define CEILING_PUSH 1.3f // times its weight: the most that the spring gives under a ceiling
#define STAIRS_SLOPE 0.8f
#define LEAST_WEIGHT 1.0f // metres a second squared

/// Under a ceiling the spring asks for no more height than there is, so nothing can wedge.
static void mind_contact(Solver *solver, const ContactConstraint *constraint, int side) {
  const Body *other = solver->bodies.items[constraint->slots[!side]].body;
  int index = solver->bodies.items[constraint->slots[side]].hover_number;
  if (!index) return;
  HoverConstraint *stand = &solver->hovers.items[index - 1];
  float overhead =
      v3_dot(f4_vector(constraint->normal), stand->rigid->hover->state.up) * (side ? 1.0f : -1.0f);
  stand->is_lying_down |= overhead < -0.5f;
  if (overhead < 0.3f || !stand->floor || (other && other->kind != BODY_PLATFORM)) return;
  for (int i = 0; i < constraint->count; i++) {
    float room =
        solver->contact_points.items[constraint->first + i].separation / overhead - HEADROOM;
    stand->rest_height = min_f(stand->rest_height, stand->height + room + stand->sag);
    if (room < HEADROOM)
      stand->max_spring_force =
          CEILING_PUSH * stand->gravity * stand->rigid->settings.mass / stand->slope_cosine;
  }
}

static float give_along(const Solver *solver, const HoverConstraint *stand, vec3s way) {
  const SolverBody *own = &solver->bodies.items[stand->slots[0]];
  const SolverBody *floor = &solver->bodies.items[stand->slots[1]];
  vec3s lever = v3_cross(stand->arm, way);
  return v3_dot(v3_mul(way, own->inverse_mass), way) +
         stand->floor_impulse_scale * (v3_dot(v3_mul(way, floor->inverse_mass), way) +
                                       v3_dot(lever, basis_apply(&floor->inverse_inertia, lever)));
}

static void set_legs(Solver *solver, HoverConstraint *stand) {
  const Rigid *rigid = stand->rigid;
  const Rigid *floor = stand->floor->rigid;
  const HoverSettings *settings = &rigid->hover->settings;
  stand->slots[1] = stand->floor->character ? FIXED_SLOT : solver_slot(solver, stand->floor);
  solver->bodies.items[stand->slots[1]].is_constrained = true;
  if (!floor) stand->arm = solver_arm_in_mid_step(solver, stand->slots[1], stand->arm);
  float mass = rigid->settings.mass;
  float weight =
      max_f(-v3_dot(solver->bodies.items[stand->slots[0]].net_gravity, rigid->hover->state.up), 0);
  stand->floor_impulse_scale =
      floor ? min_f(MAX_RIDER_MASS_RATIO * floor->settings.mass / mass, 1) : 0;
  stand->gravity = max_f(weight, LEAST_WEIGHT);
  stand->stiffness = hover_stiffness(rigid);
  stand->damping = 2 * settings->spring_damping * sqrtf(stand->stiffness) * sqrtf(mass);
  stand->sag = stand->stiffness > 0 ? weight * mass / stand->stiffness : 0;
  stand->max_spring_force = INFINITY;
  stand->spring_inverse_mass = give_along(solver, stand, stand->normal);
  if (!settings->walks || !stand->is_walkable) return;
  vec3s across = v3_perpendicular(stand->normal);
  stand->walk_inverse_mass = give_along(solver, stand, across);
  float other_give = give_along(solver, stand, v3_cross(stand->normal, across));
  stand->walk_inverse_mass = floor ? stand->walk_inverse_mass + other_give
                                   : 1 / mass; // at least the most in any direction
  float pressing = weight * mass * v3_dot(stand->normal, rigid->hover->state.up);
  stand->max_walk_force =
      min_f(settings->leg_force, settings->grip * stand->floor->friction * pressing);
  stand->climb_speed =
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
static void mind_ducking(HoverConstraint *stand) {
  Hover *hover = stand->rigid->hover;
  float standing = hover->settings.ride_height;
  hover->state.is_ducking = stand->floor && stand->height < standing - stand->sag - HEADROOM &&
                            (hover->state.is_ducking || stand->rest_height < standing);
  if (hover->state.is_ducking) stand->climb_speed = 0;
}

void hover_prepare_constraints(Solver *solver) {
  float seconds = solver->seconds / SUB_STEPS;
  FOR_EACH (stand, &solver->hovers) {
    const HoverState *state = &stand->rigid->hover->state;
    stand->slots[0] = solver_slot(solver, stand->rigid->body);
    SolverBody *own = &solver->bodies.items[stand->slots[0]];
    own->is_driven = true;
    own->hover_number = (int)(stand - solver->hovers.items) + 1;
    if (!stand->floor) continue;
    set_legs(solver, stand);
    stand->spring_impulse = state->spring_force * seconds;
    if (stand->max_walk_force > 0)
      stand->walk_impulse = v3_scale(v3_slide(state->walk_force, stand->normal), seconds);
  }
  if (!solver->hovers.count) return;
  FOR_EACH (constraint, &solver->contacts) {
    mind_contact(solver, constraint, 0);
    mind_contact(solver, constraint, 1);
  }
  FOR_EACH (stand, &solver->hovers) {
    mind_ducking(stand);
    hover_prepare_upright(solver, stand);
  }
}

static void apply(Solver *solver, const HoverConstraint *stand, vec3s impulse) {
  const SolverBody *floor = &solver->bodies.items[stand->slots[1]];
  BodyState *motions = solver->states.items;
  motions[stand->slots[0]].velocity +=
      f4_of(v3_mul(impulse, solver->bodies.items[stand->slots[0]].inverse_mass));
  if (stand->floor_impulse_scale == 0) return;
  impulse = v3_scale(impulse, stand->floor_impulse_scale);
  motions[stand->slots[1]].velocity -= f4_of(v3_mul(impulse, floor->inverse_mass));
  motions[stand->slots[1]].angular_velocity -=
      f4_of(basis_apply(&floor->inverse_inertia, v3_cross(stand->arm, impulse)));
}

static vec3s over_floor(const HoverConstraint *stand, Float4 own, Float4 floor, Float4 floor_turn) {
  return v3_sub(f4_vector(own - floor), v3_cross(f4_vector(floor_turn), stand->arm));
}

static vec3s velocity_over_floor(const Solver *solver, const HoverConstraint *stand) {
  const BodyState *own = &solver->states.items[stand->slots[0]];
  const BodyState *floor = &solver->states.items[stand->slots[1]];
  return over_floor(stand, own->velocity, floor->velocity, floor->angular_velocity);
}

void hover_warm_start(Solver *solver, HoverConstraint *stand) {
  if (!stand->floor) return;
  const BodyState *own = &solver->states.items[stand->slots[0]];
  const BodyState *floor = &solver->states.items[stand->slots[1]];
  float risen =
      v3_dot(over_floor(stand, own->delta_position, floor->delta_position, floor->delta_rotation),
             stand->normal) /
      stand->slope_cosine;
  stand->compression = stand->rest_height - stand->height - risen;
  apply(solver, stand, v3_along(stand->walk_impulse, stand->normal, stand->spring_impulse));
}

static void solve_spring(Solver *solver, HoverConstraint *stand, float seconds) {
  if (!(stand->spring_inverse_mass > 0)) return;
  // Along up: how fast it would rise with no push, and what a unit impulse adds to that.
  float slant = stand->slope_cosine;
  float give = stand->spring_inverse_mass / (slant * slant);
  float rise = v3_dot(velocity_over_floor(solver, stand), stand->normal) / slant -
               stand->spring_impulse * slant * give;
  float resistance = stand->damping + stand->stiffness * seconds;
  float push = seconds * (stand->stiffness * stand->compression - resistance * rise) /
               (1 + seconds * resistance * give);
  // No more than it takes to stop at the floor's reach, or to coast up to it: legs do not bounce.
  float most_rise = stand->compression > 0 ? sqrtf(2 * stand->gravity * stand->compression)
                                           : stand->compression / seconds;
  if (stand->compression > 0) most_rise = max_f(most_rise, stand->climb_speed);
  push =
      clamp_f(min_f(push, (most_rise - rise) / give) / slant, 0, stand->max_spring_force * seconds);
  apply(solver, stand, v3_scale(stand->normal, push - stand->spring_impulse));
  stand->spring_impulse = push;
}

static void solve_walk(Solver *solver, HoverConstraint *stand, float seconds) {
  if (!(stand->max_walk_force > 0 && stand->walk_inverse_mass > 0)) return;
  vec3s missing =
      v3_slide(v3_sub(stand->walk_velocity, velocity_over_floor(solver, stand)), stand->normal);
  vec3s stride = v3_along(stand->walk_impulse, missing, 1 / stand->walk_inverse_mass);
  float size = (float)d3_length(d3(stride));
  float most = stand->max_walk_force * seconds;
  if (size > most) stride = v3_scale(stride, most / size);
  apply(solver, stand, v3_sub(stride, stand->walk_impulse));
  stand->walk_impulse = stride;
}

void hover_solve(Solver *solver, HoverConstraint *stand, float seconds) {
  if (stand->floor) {
    solve_spring(solver, stand, seconds);
    solve_walk(solver, stand, seconds);
  }
  HoverState *state = &stand->rigid->hover->state;
  state->spring_force = stand->spring_impulse / seconds;
  state->walk_force = v3_divide(stand->walk_impulse, seconds);
  state->mean_force += state->spring_force / SUB_STEPS;
}
