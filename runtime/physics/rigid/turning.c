// Sweeps of what turns: a body that spins, or a platform that swings at one. The turn is cut into
// slices, each so thin that the body's core overlaps itself from one to the next.
#include "physics/rigid/solver_joints.h"

#include "physics/gates.h"

#define SHELL 0.3f        // of its least half thickness: what may sink in, and so is not swept
#define DEEP_SHELL 0.9f   // the same, for one that an impact has left sunk in
#define LEAST_TURN 0.02f  // radians in a step
#define WIDEST_SLICE 0.1f // radians

enum { MAX_SLICES = 256, BISECTIONS = 4 };

static bool core_overlaps(const Shape *shape, const Transform *pose, float shell,
                          const PlacedShape *other) {
  PlacedShape placed = shape_place(shape, pose);
  if (placed.kind == SHAPE_NONE || !box_overlaps(placed.bounds, other->bounds)) return false;
  Convex core;
  if (!shape_as_convex(&placed, &core)) {
    FOR_EACH (piece, &shape->mesh->pieces) {
      Transform own = transform_multiply(&placed.to_world, &piece->pose);
      if (core_overlaps(&piece->shape, &own, shell, other)) return true;
    }
    return false;
  }
  core.radius = max_f(core.radius - shell, 0);
  if (placed.kind == SHAPE_MESH) {
    const Basis *axes = &core.pose.basis;
    vec3s lengths = v3(v3_length(axes->x), v3_length(axes->y), v3_length(axes->z));
    vec3s half = v3_mul(box_half(shape->mesh->bounds), lengths);
    vec3s scale;
    for (int i = 0; i < 3; i++)
      scale.raw[i] = max_f(1 - shell / max_f(half.raw[i], 1e-9f), 1 - DEEP_SHELL);
    vec3s shift = v3_mul(box_centre(shape->mesh->bounds), v3_sub(v3_all(1), scale));
    core.pose = (Transform){basis_scale(axes, scale), transform_apply(&core.pose, shift)};
  }
  return shape_overlaps(other, &core);
}

/// A rigid body's way past another body, as seen from where that one's shape is.
typedef struct {
  const Solver *solver;
  const Rigid *rigid;
  const Body *other;
  int slot;           ///< the solver has found its motion; or FIXED_SLOT, to go by its velocity
  vec3s other_motion; ///< of another rigid body
  float shell;
} Passage;

/// From its centre as the step began.
static void find_motion(const Passage *passage, float fraction, vec3s *offset, versors *rotation) {
  const Solver *solver = passage->solver;
  const Rigid *rigid = passage->rigid;
  if (solver->bodies.items[passage->slot].jointed_number) {
    joints_pose_at(solver, passage->slot, fraction, offset, rotation);
    return;
  }
  const BodyState *state = &solver->states.items[passage->slot];
  bool is_solved = passage->slot != FIXED_SLOT;
  vec3s way =
      is_solved ? f4_vector(state->delta_position) : v3_scale(rigid->velocity, solver->seconds);
  vec3s turn = is_solved ? f4_vector(state->delta_rotation)
                         : v3_scale(rigid->angular_velocity, solver->seconds);
  *offset = v3_scale(way, fraction);
  *rotation = quat_integrate(rigid->rotation, v3_scale(turn, fraction));
}

Transform platform_pose_in_step(const Solver *solver, const Body *platform, float fraction) {
  return body_pose_in_tick(platform, solver->tick_fraction +
                                         fraction * solver->seconds / solver->tick_seconds);
}

static Transform pose_at(const Passage *passage, float fraction) {
  const Rigid *rigid = passage->rigid;
  vec3s offset;
  versors rotation;
  find_motion(passage, fraction, &offset, &rotation);
  Basis axes = basis_from_quat(rotation);
  offset = v3_along(offset, passage->other_motion, -fraction);
  offset = v3_sub(offset, basis_apply(&axes, rigid->mass_properties.centre));
  Transform pose = {basis_scale(&axes, rigid->scale), d3_round(d3_add(rigid->centre, d3(offset)))};
  if (!platform_is_moving(passage->solver->world, passage->other)) return pose;
  Transform then = platform_pose_in_step(passage->solver, passage->other, fraction);
  Transform catch_up = transform_between(&then, &passage->other->pose);
  return transform_multiply(&catch_up, &pose);
}

static bool overlaps_at(const Passage *passage, float fraction) {
  const Rigid *rigid = passage->rigid;
  Transform pose = pose_at(passage, fraction);
  return core_overlaps(&rigid->body->shape, &pose,
                       passage->shell * rigid->mass_properties.min_extent, &passage->other->placed);
}

/// The first fraction of the step at which its core is in the other; 1 if it never is, and negative
/// if it was from the start. `travel` is the most that any point of it goes.
static float first_overlap(const Passage *passage, float travel, float turn) {
  float slice = 2 * (1 - SHELL) * passage->rigid->mass_properties.min_extent;
  int slices = 1 + (int)min_f(max_f(travel / slice, turn / WIDEST_SLICE), MAX_SLICES);
  if (overlaps_at(passage, 0)) return -1;
  for (int i = 1; i <= slices; i++) {
    float clear = (float)(i - 1) / (float)slices;
    float hit = (float)i / (float)slices;
    if (!overlaps_at(passage, hit)) continue;
    for (int round = 0; round < BISECTIONS; round++) {
      float between = (clear + hit) / 2;
      if (overlaps_at(passage, between)) hit = between;
      else clear = between;
    }
    return min_f(hit, 0.999f);
  }
  return 1;
}

float turning_reach(const Rigid *rigid, vec3s turn) {
  const Shape *shape = &rigid->body->shape;
  if (rigid_is_sphere(rigid)) return 0;
  bool is_lathed = shape->kind == SHAPE_ROUND || shape_is_cylinder(shape, &rigid->body->pose.basis);
  if (is_lathed) turn = v3_slide(turn, rigid->axes.y);
  return v3_length(turn) * rigid->mass_properties.max_extent;
}

bool turning_is_fast(const Solver *solver, int slot) {
  const Rigid *rigid = solver->bodies.items[slot].rigid;
  vec3s turn = f4_vector(solver->states.items[slot].delta_rotation);
  return v3_length2(turn) > LEAST_TURN * LEAST_TURN &&
         v3_within(turn, MAX_RIGID_ANGULAR_SPEED * solver->seconds) &&
         turning_reach(rigid, turn) > 2 * (1 - SHELL) * rigid->mass_properties.min_extent;
}

float turning_time_of_impact(const Solver *solver, int slot, const Body *other,
                             vec3s other_motion) {
  const BodyState *state = &solver->states.items[slot];
  Passage passage = {solver, solver->bodies.items[slot].rigid, other, slot, other_motion, SHELL};
  vec3s turn = f4_vector(state->delta_rotation);
  vec3s way = v3_sub(f4_vector(state->delta_position), other_motion);
  float travel = turning_reach(passage.rigid, turn) + v3_length(way);
  float fraction = first_overlap(&passage, travel, v3_length(turn));
  passage.shell = DEEP_SHELL;
  if (fraction < 0) fraction = first_overlap(&passage, travel, v3_length(turn));
  return fraction < 0 ? 1 : fraction;
}

bool turning_platform_sweeps(const Solver *solver, const Rigid *rigid, const Body *platform,
                             const Kinematics *kinematics, float *fraction) {
  float turn = v3_length(kinematics->angular_velocity) * solver->seconds;
  if (turn < LEAST_TURN || gates_touch(solver->world, rigid->body->placed.bounds)) return false;
  Passage passage = {solver, rigid, platform, FIXED_SLOT, v3_all(0), SHELL};
  vec3s spin = v3_sub(rigid->angular_velocity, kinematics->angular_velocity);
  vec3s middle = pose_at(&passage, 0.5f).origin;
  float travel = v3_distance(pose_at(&passage, 0).origin, middle) +
                 v3_distance(middle, pose_at(&passage, 1).origin) +
                 turning_reach(rigid, v3_scale(spin, solver->seconds));
  if (travel < CCD_CORE_FRACTION * rigid->mass_properties.min_extent) return false;
  *fraction = first_overlap(&passage, travel, turn);
  return *fraction >= 0;
}
