// A hover body's spring and its walk: one force between its centre and a point of its floor. The
// spring is integrated implicitly, so it is stable at any stiffness.
#include "physics/rigid/solver_hover.h"

#include "core/assert.h"

#define HEADROOM 0.005f   // metres
#define CEILING_PUSH 1.3f // times its weight: the most that the spring gives under a ceiling
#define STAIRS_SLOPE 0.8f
#define MIN_GRAVITY 1.0f // metres a second squared

/// Under a ceiling the spring asks for no more height than there is, so nothing can wedge.
static void limit_for_contact(Solver *solver, const ContactConstraint *constraint, int side) {
  const Body *other = solver->bodies.items[constraint->slots[!side]].body;
  int index = solver->bodies.items[constraint->slots[side]].hover_number;
  if (!index) return;
  HoverConstraint *hover = &solver->hovers.items[index - 1];
  float overhead =
      v3_dot(f4_vector(constraint->normal), hover->rigid->hover->state.up) * (side ? 1.0f : -1.0f);
  hover->is_lying_down |= overhead < -0.5f;
  if (overhead < 0.3f || !hover->floor || (other && other->kind != BODY_PLATFORM)) return;
  for (int i = 0; i < constraint->count; i++) {
    float room =
        solver->contact_points.items[constraint->first + i].separation / overhead - HEADROOM;
    hover->rest_height = min_f(hover->rest_height, hover->height + room + hover->sag);
    if (room < HEADROOM)
      hover->max_spring_force =
          CEILING_PUSH * hover->gravity * hover->rigid->settings.mass / hover->slope_cosine;
  }
}

static float inverse_mass_along(const Solver *solver, const HoverConstraint *hover, vec3s way) {
  const SolverBody *solver_body = &solver->bodies.items[hover->slots[0]];
  const SolverBody *floor = &solver->bodies.items[hover->slots[1]];
  vec3s lever = v3_cross(hover->arm, way);
  return v3_dot(v3_mul(way, solver_body->inverse_mass), way) +
         hover->floor_impulse_scale * (v3_dot(v3_mul(way, floor->inverse_mass), way) +
                                       v3_dot(lever, basis_apply(&floor->inverse_inertia, lever)));
}

static void prepare_legs(Solver *solver, HoverConstraint *hover) {
  const Rigid *rigid = hover->rigid;
  const Rigid *floor = hover->floor->rigid;
  const HoverSettings *settings = &rigid->hover->settings;
  hover->slots[1] = hover->floor->character ? FIXED_SLOT : solver_slot(solver, hover->floor);
  solver->bodies.items[hover->slots[1]].is_constrained = true;
  if (!floor) hover->arm = solver_arm_in_mid_step(solver, hover->slots[1], hover->arm);
  float mass = rigid->settings.mass;
  float weight =
      max_f(-v3_dot(solver->bodies.items[hover->slots[0]].net_gravity, rigid->hover->state.up), 0);
  hover->floor_impulse_scale =
      floor ? min_f(MAX_RIDER_MASS_RATIO * floor->settings.mass / mass, 1) : 0;
  hover->gravity = max_f(weight, MIN_GRAVITY);
  hover->stiffness = hover_stiffness(rigid);
  hover->damping = 2 * settings->spring_damping * sqrtf(hover->stiffness) * sqrtf(mass);
  hover->sag = hover->stiffness > 0 ? weight * mass / hover->stiffness : 0;
  hover->max_spring_force = INFINITY;
  hover->spring_inverse_mass = inverse_mass_along(solver, hover, hover->normal);
  if (!settings->walks || !hover->is_walkable) return;
  vec3s across = v3_perpendicular(hover->normal);
  hover->walk_inverse_mass = inverse_mass_along(solver, hover, across);
  float other_inverse_mass = inverse_mass_along(solver, hover, v3_cross(hover->normal, across));
  hover->walk_inverse_mass = floor ? hover->walk_inverse_mass + other_inverse_mass
                                   : 1 / mass; // at least the most in any direction
  float pressing = weight * mass * v3_dot(hover->normal, rigid->hover->state.up);
  hover->max_walk_force =
      min_f(settings->leg_force, settings->grip * hover->floor->friction * pressing);
  hover->climb_speed =
      STAIRS_SLOPE * v3_length(v3_slide(v3_sub(rigid->velocity, rigid->hover->state.floor_velocity),
                                        hover->normal));
  if (rigid->hover->state.stair_speed != 0) hover->climb_speed = 0;
  // Along the floor, with the heading that it has from above.
  vec3s up = rigid->hover->state.up;
  vec3s level = v3_slide(settings->walk_velocity, up);
  level =
      v3_along(level, up, -v3_dot(level, hover->normal) / max_f(v3_dot(up, hover->normal), 0.01f));
  hover->walk_velocity =
      v3_scale(v3_normalize(level), v3_length(v3_slide(settings->walk_velocity, up)));
  // That is for its feet. Round a planet, its centre has further to go.
  hover->walk_velocity = v3_along(hover->walk_velocity, hover->up_rate, hover->height);
}

/// Standing up is not climbing: at the speed that stairs need, it would take off.
static void update_ducking(HoverConstraint *hover) {
  Hover *creature = hover->rigid->hover;
  float standing = creature->settings.ride_height;
  creature->state.is_ducking = hover->floor && hover->height < standing - hover->sag - HEADROOM &&
                               (creature->state.is_ducking || hover->rest_height < standing);
  if (creature->state.is_ducking) hover->climb_speed = 0;
}

void hover_prepare_constraints(Solver *solver) {
  float seconds = solver->seconds / SUB_STEPS;
  FOR_EACH (hover, &solver->hovers) {
    const HoverState *state = &hover->rigid->hover->state;
    hover->slots[0] = solver_slot(solver, hover->rigid->body);
    SolverBody *solver_body = &solver->bodies.items[hover->slots[0]];
    solver_body->is_driven = true;
    solver_body->hover_number = (int)(hover - solver->hovers.items) + 1;
    if (!hover->floor) continue;
    prepare_legs(solver, hover);
    // The legs give the speed that stairs need and take it back, so it does not fly off the top.
    solver->states.items[hover->slots[0]].velocity +=
        f4_of(v3_scale(hover->normal, hover->stair_boost));
    hover->spring_impulse = state->spring_force * seconds;
    if (hover->max_walk_force > 0)
      hover->walk_impulse = v3_scale(v3_slide(state->walk_force, hover->normal), seconds);
  }
  if (!solver->hovers.count) return;
  FOR_EACH (constraint, &solver->contacts) {
    limit_for_contact(solver, constraint, 0);
    limit_for_contact(solver, constraint, 1);
  }
  FOR_EACH (hover, &solver->hovers) {
    update_ducking(hover);
    hover_prepare_upright(solver, hover);
  }
}

static void apply(Solver *solver, const HoverConstraint *hover, vec3s impulse) {
  const SolverBody *floor = &solver->bodies.items[hover->slots[1]];
  BodyState *states = solver->states.items;
  states[hover->slots[0]].velocity +=
      f4_of(v3_mul(impulse, solver->bodies.items[hover->slots[0]].inverse_mass));
  if (hover->floor_impulse_scale == 0) return;
  impulse = v3_scale(impulse, hover->floor_impulse_scale);
  states[hover->slots[1]].velocity -= f4_of(v3_mul(impulse, floor->inverse_mass));
  states[hover->slots[1]].angular_velocity -=
      f4_of(basis_apply(&floor->inverse_inertia, v3_cross(hover->arm, impulse)));
}

static vec3s over_floor(const HoverConstraint *hover, Float4 body, Float4 floor,
                        Float4 floor_turn) {
  return v3_sub(f4_vector(body - floor), v3_cross(f4_vector(floor_turn), hover->arm));
}

static vec3s velocity_over_floor(const Solver *solver, const HoverConstraint *hover) {
  const BodyState *state = &solver->states.items[hover->slots[0]];
  const BodyState *floor = &solver->states.items[hover->slots[1]];
  vec3s velocity = over_floor(hover, state->velocity, floor->velocity, floor->angular_velocity);
  return v3_along(velocity, hover->normal, -hover->rigid->hover->state.stair_speed);
}

void hover_warm_start(Solver *solver, HoverConstraint *hover) {
  if (!hover->floor) return;
  const BodyState *state = &solver->states.items[hover->slots[0]];
  const BodyState *floor = &solver->states.items[hover->slots[1]];
  float risen =
      v3_dot(over_floor(hover, state->delta_position, floor->delta_position, floor->delta_rotation),
             hover->normal) /
      hover->slope_cosine;
  hover->compression = hover->rest_height - hover->height - risen;
  hover->height -= hover->rigid->hover->state.stair_speed * solver->seconds / SUB_STEPS;
  apply(solver, hover, v3_along(hover->walk_impulse, hover->normal, hover->spring_impulse));
}

static void solve_spring(Solver *solver, HoverConstraint *hover, float seconds) {
  ASSERT(hover->floor && hover->slope_cosine > 0);
  if (!(hover->spring_inverse_mass > 0)) return;
  // Along up: how fast it would rise with no push, and what a unit impulse adds to that.
  float slope_cosine = hover->slope_cosine;
  float inverse_mass = hover->spring_inverse_mass / (slope_cosine * slope_cosine);
  float rise = v3_dot(velocity_over_floor(solver, hover), hover->normal) / slope_cosine -
               hover->spring_impulse * slope_cosine * inverse_mass;
  float resistance = hover->damping + hover->stiffness * seconds;
  float impulse = seconds * (hover->stiffness * hover->compression - resistance * rise) /
                  (1 + seconds * resistance * inverse_mass);
  // Limits the rise to what stops at the rest height, or coasts up to it, so that legs do not
  // bounce.
  float most_rise = hover->compression > 0 ? sqrtf(2 * hover->gravity * hover->compression)
                                           : hover->compression / seconds;
  if (hover->compression > 0) most_rise = max_f(most_rise, hover->climb_speed);
  impulse = clamp_f(min_f(impulse, (most_rise - rise) / inverse_mass) / slope_cosine, 0,
                    hover->max_spring_force * seconds);
  apply(solver, hover, v3_scale(hover->normal, impulse - hover->spring_impulse));
  hover->spring_impulse = impulse;
}

static void solve_walk(Solver *solver, HoverConstraint *hover, float seconds) {
  if (!(hover->max_walk_force > 0 && hover->walk_inverse_mass > 0)) return;
  vec3s missing =
      v3_slide(v3_sub(hover->walk_velocity, velocity_over_floor(solver, hover)), hover->normal);
  vec3s impulse = v3_along(hover->walk_impulse, missing, 1 / hover->walk_inverse_mass);
  float size = (float)d3_length(d3(impulse));
  float most = hover->max_walk_force * seconds;
  if (size > most) impulse = v3_scale(impulse, most / size);
  apply(solver, hover, v3_sub(impulse, hover->walk_impulse));
  hover->walk_impulse = impulse;
}

void hover_solve(Solver *solver, HoverConstraint *hover, float seconds) {
  if (hover->floor) {
    solve_spring(solver, hover, seconds);
    solve_walk(solver, hover, seconds);
  }
  HoverState *state = &hover->rigid->hover->state;
  state->spring_force = hover->spring_impulse / seconds;
  state->walk_force = v3_divide(hover->walk_impulse, seconds);
  state->mean_force += state->spring_force / SUB_STEPS;
}
