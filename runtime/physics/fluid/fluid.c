// Buoyancy, drag, and the Coriolis and centrifugal forces. Buoyancy and drag are integrated
// implicitly, so they cannot overshoot, however dense the fluid and light the body.
#include "physics/rigid/solver.h"

#define WAVE_DAMPING 0.3f // of critical: what bobbing loses to the waves that it would make

/// The fraction of a step at which the field is sampled: the mean of the sub-steps' starts. With
/// that, an orbit keeps its radius.
#define SAMPLE_TIME ((SUB_STEPS - 1) / (2.0f * SUB_STEPS))

/// For each of its axes, the torque at one radian a second in a fluid of unit density.
static vec3s angular_drag(vec3s size, vec3s areas) {
  vec3s cubes = v3_divide(v3_mul(size, v3_mul(size, size)), 32);
  return v3(areas.y * cubes.z + areas.z * cubes.y, areas.z * cubes.x + areas.x * cubes.z,
            areas.x * cubes.y + areas.y * cubes.x);
}

static void set_drag(FluidBody *fluid_body, const Rigid *rigid) {
  vec3s size = v3_scale(box_half(rigid_fluid_box(rigid)), 2);
  vec3s areas =
      v3_mul(rigid_drag_coverage(rigid), v3(size.y * size.z, size.z * size.x, size.x * size.y));
  float scale = rigid->fluid_properties.drag_coefficient / (2 * rigid->settings.mass);
  const Basis *inertia = &rigid->mass_properties.inertia;
  vec3s torques = v3_scale(angular_drag(size, areas), scale);
  fluid_body->drag = v3_scale(v3_add(areas, rigid->fluid_properties.extra_area), scale);
  fluid_body->angular_drag =
      v3(torques.x / inertia->x.x, torques.y / inertia->y.y, torques.z / inertia->z.z);
}

/// Radians a second, squared.
static float bobbing_rate2(const FluidBody *fluid_body) {
  const Waterline *line = &fluid_body->waterline;
  return max_f(v3_dot(line->normal, v3_mul(fluid_body->buoyancy, fluid_body->free_axes)) *
                   line->density_change / line->span,
               0);
}

/// The torque is a step old when it acts, which would rock a light body ever harder if left whole.
static void add_righting_torque(Solver *solver, SolverBody *solver_body, const Rigid *rigid,
                                const FluidBody *fluid_body, vec3s offset) {
  if (rigid->hover || v3_length2(offset) == 0) return;
  float rate2 = 3 * bobbing_rate2(fluid_body);
  float step = solver->seconds;
  float seconds = step / SUB_STEPS;
  vec3s torque = v3_scale(v3_cross(offset, fluid_body->buoyancy),
                          fluid_body->fluid.density * rigid->settings.mass);
  solver_body->angular_increment += f4_of(v3_scale(
      basis_apply(&solver_body->inverse_inertia, torque), seconds / (1 + rate2 * step * step)));
  if (fluid_body->waterline.depth > 0 && fluid_body->waterline.depth < fluid_body->waterline.span)
    solver_body->angular_damping_factor /=
        1 + seconds * (WAVE_DAMPING * sqrtf(rate2) + rate2 * step);
}

ForceField fluid_field(const Solver *solver, const Rigid *rigid) {
  return rigid_field(
      solver->world, rigid,
      v3_along(d3_round(rigid->centre), rigid->velocity, SAMPLE_TIME * solver->seconds));
}

void fluid_add(Solver *solver, Rigid *rigid, int slot) {
  SolverBody *solver_body = &solver->bodies.items[slot];
  ForceField field = fluid_field(solver, rigid);
  float travel =
      (v3_length(rigid->velocity) + v3_length(rigid->effective_gravity) * solver->seconds) *
      solver->seconds;
  Immersion immersion = immersion_of(solver->world, rigid, rigid->effective_gravity, travel);
  float float_up = v3_length(rigid->effective_gravity) * immersion.fluid.density *
                   rigid_displaced_volume(rigid) / rigid->settings.mass;
  if (float_up >
      2 * v3_length(rigid->effective_gravity)) // a cork may reach a surface that is far above it
    immersion =
        immersion_of(solver->world, rigid, rigid->effective_gravity,
                     min_f(travel + float_up * solver->seconds * solver->seconds, MAX_COORDINATE));
  bool is_wet = immersion.fluid.density > 0 || immersion.waterline.density_change != 0;
  if (!is_wet && v3_length2(field.frame_angular_velocity) == 0) return;
  FluidBody fluid_body = {.slot = slot,
                          .rigid = rigid,
                          .fluid = immersion.fluid,
                          .waterline = immersion.waterline,
                          .frame_angular_velocity = field.frame_angular_velocity,
                          .sampled_at = v3_scale(rigid->velocity, SAMPLE_TIME * solver->seconds),
                          .free_axes = v3_scale(solver_body->inverse_mass, rigid->settings.mass)};
  fluid_body.fluid.flow = v3_add(fluid_body.fluid.flow, field.wind);
  if (is_wet) {
    fluid_body.buoyancy =
        v3_scale(rigid->effective_gravity,
                 -rigid_compressed_volume(solver->world, rigid) / rigid->settings.mass);
    solver_body->net_gravity =
        v3_along(solver_body->net_gravity, fluid_body.buoyancy, fluid_body.fluid.density);
    set_drag(&fluid_body, rigid);
    add_righting_torque(solver, solver_body, rigid, &fluid_body, immersion.offset);
    solver_body->is_driven = true;
  }
  ARRAY_PUSH(&solver->fluid_bodies, fluid_body);
}

/// The Coriolis force only rotates a velocity, and so does this (as the Boris method does). With
/// half of the sub-step's forces on each side of the rotation, and the centrifugal force from where
/// the body now is, it adds no energy.
static vec3s in_turning_frame(const Solver *solver, const FluidBody *fluid_body, float seconds) {
  const BodyState *state = &solver->states.items[fluid_body->slot];
  vec3s velocity = f4_vector(state->velocity);
  vec3s angular_velocity = fluid_body->frame_angular_velocity;
  vec3s half = v3_scale(angular_velocity, seconds);
  if (v3_length2(angular_velocity) == 0) return velocity;
  vec3s extra =
      v3_scale(v3_cross(v3_cross(angular_velocity,
                                 v3_sub(f4_vector(state->delta_position), fluid_body->sampled_at)),
                        angular_velocity),
               seconds);
  vec3s middle = v3_along(
      velocity, v3_sub(extra, f4_vector(solver->bodies.items[fluid_body->slot].velocity_increment)),
      0.5f);
  vec3s turned = v3_add(middle, v3_cross(middle, half));
  return v3_along(v3_add(velocity, extra), v3_cross(turned, half), 2 / (1 + v3_length2(half)));
}

/// Adds the buoyancy of the depth at which this sub-step will end, and returns the density there.
static float apply_buoyancy(const FluidBody *fluid_body, vec3s shift, vec3s *velocity,
                            float seconds) {
  const Waterline *line = &fluid_body->waterline;
  vec3s buoyancy = v3_scale(v3_mul(fluid_body->buoyancy, fluid_body->free_axes), seconds);
  float density = fluid_body->fluid.density;
  float wet = 0;
  float rate2 = bobbing_rate2(fluid_body);
  if (line->density_change != 0) {
    float dry = density - line->density_change * clamp_f(line->depth / line->span, 0, 1);
    float depth =
        line->depth -
        v3_dot(line->normal, v3_along(shift, v3_along(*velocity, buoyancy, dry), seconds));
    wet = clamp_f(depth / (line->span * (1 + rate2 * seconds * seconds)), 0, 1);
    density = max_f(dry + line->density_change * wet, 0);
  }
  *velocity = v3_along(*velocity, buoyancy, density);
  if (wet > 0 && wet < 1) {
    float loss = 2 * WAVE_DAMPING * sqrtf(rate2) * seconds;
    *velocity = v3_along(*velocity, line->normal,
                         -v3_dot(v3_sub(*velocity, fluid_body->fluid.flow), line->normal) * loss /
                             (1 + loss));
  }
  return density;
}

/// Implicit quadratic drag: the fraction of a velocity that is left. The three axes blend as an
/// ellipsoid's silhouette does.
static float drag_factor(const FluidBody *fluid_body, vec3s drag, vec3s velocity,
                         float density_seconds) {
  Vec3d local = d3(basis_apply_transposed(&fluid_body->rigid->axes, velocity));
  double rate = d3_length((Vec3d){local.x * drag.x, local.y * drag.y, local.z * drag.z});
  return (float)(2 / (1 + sqrt(1 + 4 * rate * density_seconds)));
}

void fluid_sub_step(Solver *solver, const FluidBody *fluid_body, float seconds) {
  BodyState *state = &solver->states.items[fluid_body->slot];
  vec3s velocity = in_turning_frame(solver, fluid_body, seconds);
  float density_seconds =
      apply_buoyancy(fluid_body, f4_vector(state->delta_position), &velocity, seconds) * seconds;
  vec3s through = v3_sub(velocity, fluid_body->fluid.flow);
  velocity = v3_along(fluid_body->fluid.flow, through,
                      drag_factor(fluid_body, fluid_body->drag, through, density_seconds));
  state->velocity = f4_of(v3_mul(velocity, fluid_body->free_axes));
  state->angular_velocity *= f4(drag_factor(fluid_body, fluid_body->angular_drag,
                                            f4_vector(state->angular_velocity), density_seconds));
}
