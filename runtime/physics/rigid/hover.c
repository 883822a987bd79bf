// Which way up a hover body wants to be, and the torque that turns it there.
#include "physics/rigid/solver_hover.h"

#define LEG_STIFFNESS 40000.0f // newtons a metre
#define LEAST_HERTZ 2
#define MOST_HERTZ 5
#define LEAN_SECONDS 0.1f

void hover_init(World *world, Rigid *rigid) {
  rigid->hover = arena_alloc(world->arena, sizeof *rigid->hover);
  *rigid->hover = (Hover){{.ride_height = 1,
                           .spring_stiffness = -1,
                           .spring_damping = 0.8f,
                           .upright_frequency = 2.5f,
                           .max_lean = 1,
                           .max_slope = 45,
                           .leg_force = 900,
                           .grip = 1},
                          {.up = v3(0, 1, 0)}};
  rigid->settings.mass = 70;
  rigid->settings.can_sleep = false;
}

static float squared_rate(float hertz) { return (float)(4 * PI * PI) * hertz * hertz; }

float hover_stiffness(const Rigid *rigid) {
  float given = rigid->hover->settings.spring_stiffness;
  float mass = rigid->settings.mass;
  return given >= 0 ? given
                    : clamp_f(LEG_STIFFNESS, mass * squared_rate(LEAST_HERTZ),
                              mass * squared_rate(MOST_HERTZ));
}

static bool is_significant(vec3s gravity) { return v3_length2(gravity) > 1e-6f; }

/// Where the centrifugal force outweighs a planet's gravity, up still follows the gravity alone.
static vec3s up_in(const ForceField *field, vec3s before) {
  vec3s gravity = field_effective_gravity(*field);
  if (v3_dot(gravity, field->gravity) < 0.05f * v3_length2(field->gravity) &&
      v3_length2(field->frame_acceleration) < 100 * v3_length2(field->gravity) &&
      v3_length2(field->frame_angular_velocity) > 0)
    gravity = field->gravity;
  return is_significant(gravity) ? v3_negate(v3_normalize(gravity)) : before;
}

vec3s hover_up(const World *world, const Rigid *rigid) {
  ForceField field = rigid_field(world, rigid, d3_round(rigid->centre));
  return up_in(&field, rigid->hover->state.up);
}

void hover_measure_acceleration(const World *world, Rigid *rigid, float tick_seconds) {
  HoverState *state = &rigid->hover->state;
  ForceField field = rigid_field(world, rigid, d3_round(rigid->centre));
  vec3s gain = state->has_run ? v3_sub(rigid->velocity, state->last_velocity) : v3_all(0);
  vec3s acceleration = v3_along(v3_divide(gain, tick_seconds),
                                v3_cross(field.frame_angular_velocity, rigid->velocity), 2);
  acceleration = v3_slide(acceleration, up_in(&field, state->up));
  float gravity = v3_length(field_effective_gravity(field));
  float most = (float)maths_tan(rigid->hover->settings.max_lean);
  state->wanted_lean =
      v3_scale(v3_normalize(acceleration), is_significant(field_effective_gravity(field))
                                               ? min_f(v3_length(acceleration) / gravity, most)
                                               : 0);
  state->last_velocity = rigid->velocity;
  state->has_run = true;
}

/// The axis times the angle.
static vec3s turn_between(vec3s from, vec3s to, vec3s fallback_axis) {
  vec3s axis = v3_cross(from, to);
  float sine = v3_length(axis);
  float angle = (float)maths_atan2(sine, v3_dot(from, to));
  return sine > 1e-6f ? v3_scale(axis, angle / sine) : v3_scale(fallback_axis, angle);
}

void hover_prepare_upright(const Solver *solver, HoverConstraint *hover) {
  const Rigid *rigid = hover->rigid;
  const HoverSettings *settings = &rigid->hover->settings;
  HoverState *state = &rigid->hover->state;
  if (hover->is_lying_down)
    state->wanted_lean = v3_all(0); // a lean would roll it, and so lean it more
  state->lean =
      v3_lerp(state->lean, state->wanted_lean, solver->seconds / (LEAN_SECONDS + solver->seconds));
  vec3s target = settings->target_up;
  if (v3_length2(target) == 0 && is_significant(rigid->effective_gravity))
    target = v3_normalize(v3_add(state->up, v3_slide(state->lean, state->up)));
  float rate2 = squared_rate(settings->upright_frequency);
  if (v3_length2(target) > 0) { // one stiffness for both tilts, so the lighter is the quicker
    const Basis *inertia = &rigid->mass_properties.inertia;
    float stiffness = rate2 * (inertia->x.x + inertia->z.z) / 2;
    hover->rotation_error =
        basis_apply_transposed(&rigid->axes, turn_between(rigid->axes.y, target, rigid->axes.x));
    hover->upright_rates = v3(sqrtf(stiffness / inertia->x.x), 0, sqrtf(stiffness / inertia->z.z));
  }
  vec3s facing = basis_apply_transposed(&rigid->axes, settings->facing);
  bool faces = facing.x * facing.x + facing.z * facing.z > 1e-4f;
  hover->rotation_error.y = faces ? (float)maths_atan2(-facing.x, -facing.z) : 0;
  if (faces || (hover->floor && hover->is_walkable)) hover->upright_rates.y = sqrtf(rate2);
}

/// A critically damped spring about each of its axes, integrated implicitly.
void hover_solve_upright(Solver *solver, const HoverConstraint *hover, float seconds) {
  const Rigid *rigid = hover->rigid;
  BodyState *state = &solver->states.items[hover->slots[0]];
  vec3s angular_velocity = basis_apply_transposed(&rigid->axes, f4_vector(state->angular_velocity));
  vec3s error = v3_sub(hover->rotation_error,
                       basis_apply_transposed(&rigid->axes, f4_vector(state->delta_rotation)));
  vec3s change;
  for (int axis = 0; axis < 3; axis++) {
    float rate = hover->upright_rates.raw[axis];
    float ease = 1 + rate * seconds;
    change.raw[axis] =
        (angular_velocity.raw[axis] + seconds * rate * rate * error.raw[axis]) / (ease * ease) -
        angular_velocity.raw[axis];
  }
  vec3s impulse =
      v3_scale(basis_apply(&rigid->axes, basis_apply(&rigid->mass_properties.inertia, change)),
               rigid->settings.mass);
  state->angular_velocity +=
      f4_of(basis_apply(&solver->bodies.items[hover->slots[0]].inverse_inertia, impulse));
}
