// Continuous collision detection (CCD): stops a body that is fast enough to tunnel at its time of
// impact. Every rigid body is still where the step began.
#include "physics/rigid/solver_joints.h"

#include "core/assert.h"
#include "physics/character/character.h"
#include "physics/gates.h"

enum { MAX_FOLLOWERS = 8 }; ///< in a row

typedef struct {
  World *world;
  const Body *body;
  vec3s centre, middle;
  Convex shrunk, ball; ///< the ball is for when the shrunk shape starts in an overlap
} Sweep;

static vec3s delta_position_of(const Solver *solver, int slot) {
  vec3s delta_position = f4_vector(solver->states.items[slot].delta_position);
  float most = MAX_RIGID_SPEED * solver->seconds;
  if (v3_within(delta_position, most)) return delta_position;
  return v3_within(delta_position, 1e18f) ? v3_scale(v3_normalize(delta_position), most)
                                          : v3_all(0);
}

static bool is_fast(const SolverBody *solver_body, vec3s delta_position) {
  return v3_length(delta_position) > solver_body->ccd_threshold;
}

static void shrink(Sweep *sweep, const Rigid *rigid) {
  const PlacedShape *placed = &sweep->body->placed;
  Convex *shrunk = &sweep->shrunk;
  sweep->ball = (Convex){.points = &sweep->centre,
                         .count = 1,
                         .pose = transform_at(v3_all(0)),
                         .radius = CCD_CORE_FRACTION * rigid->mass_properties.min_extent};
  *shrunk = sweep->ball;
  if (!shape_as_convex(placed, shrunk)) return;
  float fraction = 1 - (1 - CCD_CORE_FRACTION) * rigid->mass_properties.min_extent /
                           rigid->mass_properties.max_extent;
  if (placed->kind == SHAPE_ROUND) shrunk->radius *= CCD_CORE_FRACTION;
  else
    shrunk->pose = (Transform){basis_scale(&shrunk->pose.basis, v3_all(fraction)),
                               v3_lerp(sweep->centre, shrunk->pose.origin, fraction)};
}

/// The fraction of `way` before the first hit, starting at an offset; at most `most`.
static float time_of_impact(const Sweep *sweep, const Body *other, vec3s offset, vec3s way,
                            float most) {
  Box start = box_shift(sweep->body->placed.bounds, offset);
  if (!box_overlaps(box_union(start, box_shift(start, way)), other->placed.bounds)) return most;
  Convex shrunk = sweep->shrunk;
  Convex ball = sweep->ball;
  shrunk.pose.origin = v3_add(shrunk.pose.origin, offset);
  ball.pose.origin = offset;
  CastHit hit = {.fraction = most};
  if (!shape_cast(&other->placed, &shrunk, way, &hit)) return most;
  if (body_is_cut_by_gates(other) && gates_hide(sweep->world, sweep->middle, hit.position))
    return most;
  if (hit.fraction == 0) {
    hit.fraction = most;
    shape_cast(&other->placed, &ball, way, &hit);
  }
  if (body_is_cut_by_gates(other) && gates_hide(sweep->world, sweep->middle, hit.position))
    return most;
  return hit.fraction > 0 || !shape_overlaps(&other->placed, &ball) ? hit.fraction : most;
}

static void stop_at(SolverBody *solver_body, float fraction, vec3s obstacle_shift) {
  ASSERT(fraction >= 0 && fraction <= 1);
  if (1 - fraction > solver_body->lost_fraction) {
    solver_body->lost_fraction = 1 - fraction;
    solver_body->obstacle_motion = obstacle_shift;
  }
}

/// How far a platform has yet to take a point, from this fraction of the tick on.
static vec3s still_to_go(const Body *platform, float fraction, vec3s point) {
  Transform pose = body_pose_in_tick(platform, fraction);
  return d3_round(d3_sub(transform_carry(&pose, &platform->pose, d3(point)), d3(point)));
}

static bool was_swept_by(const Solver *solver, int slot, const Body *platform) {
  FOR_EACH (strike, &solver->strikes)
    if (strike->slot == slot && strike->platform == platform) return true;
  return false;
}

/// A rider is carried along, so it is never in the way.
static bool may_hit(const Body *body, const Body *other) {
  return rigid_may_collide(body, other) &&
         !(other->character && handle_equal(other->character->floor.body, body->handle));
}

static bool are_linked(const SolverBody *a, const SolverBody *b) {
  return a->articulation && a->articulation == b->articulation;
}

static void sweep_body(Solver *solver, int slot) {
  World *world = solver->world;
  SolverBody *solver_body = &solver->bodies.items[slot];
  const Body *body = solver_body->body;
  vec3s delta_position = delta_position_of(solver, slot);
  if (!is_fast(solver_body, delta_position) || body->placed.kind == SHAPE_NONE) return;
  Sweep sweep = {.world = world,
                 .body = body,
                 .centre = d3_round(solver_body->rigid->centre),
                 .middle = body_gate_middle(body)};
  shrink(&sweep, solver_body->rigid);
  float crossed_at; // nothing beyond a gate counts
  gates_crossed_in_tick(world, sweep.middle, v3_add(sweep.middle, delta_position), &crossed_at);

  Box swept = box_union(body->placed.bounds, box_shift(body->placed.bounds, delta_position));
  const BodyList *near = world_search(world, swept, NOT_RIGID_SOLIDS);
  FOR_EACH (found, near) {
    const Body *other = *found;
    if (!may_hit(body, other) || was_swept_by(solver, slot, other)) continue;
    vec3s offset = v3_all(0);
    vec3s carried = v3_all(0);
    if (platform_is_moving(world, other)) {
      offset = still_to_go(other, solver->tick_fraction, sweep.centre);
      carried = v3_sub(
          offset, still_to_go(other, solver->tick_fraction + solver->seconds / solver->tick_seconds,
                              v3_add(sweep.centre, delta_position)));
      if (!v3_within(offset, MAX_RIGID_SPEED) || !v3_within(carried, MAX_RIGID_SPEED)) continue;
    }
    if (!is_fast(solver_body, v3_sub(delta_position, carried))) continue;
    float fraction =
        time_of_impact(&sweep, other, offset, v3_sub(delta_position, carried), crossed_at);
    if (fraction < crossed_at) stop_at(solver_body, fraction, carried);
  }

  // The faster of two bodies finds the pair, so the other is within its own travel of its path.
  swept = box_grow(swept, v3_length(delta_position));
  FOR_EACH_BROAD_LEAF (leaf, &world->rigid_tree, swept, 1) {
    const Rigid *other = leaf->item;
    if (!rigid_may_collide(body, other->body)) continue;
    int other_slot = rigid_is_awake(other) ? other->body->slot : FIXED_SLOT;
    SolverBody *second = &solver->bodies.items[other_slot];
    vec3s others = delta_position_of(solver, other_slot);
    if (!is_fast(solver_body, v3_sub(delta_position, others)) || are_linked(solver_body, second))
      continue;
    float fraction =
        time_of_impact(&sweep, other->body, v3_all(0), v3_sub(delta_position, others), crossed_at);
    if (fraction >= crossed_at) continue;
    stop_at(solver_body, fraction, v3_all(0));
    if (is_fast(second, others)) stop_at(second, fraction, v3_all(0));
  }
}

static void stop_turn_at(SolverBody *solver_body, float fraction) {
  solver_body->loses_turn |= fraction < 1;
  stop_at(solver_body, fraction, v3_all(0));
}

static void sweep_turn(Solver *solver, int slot) {
  World *world = solver->world;
  SolverBody *solver_body = &solver->bodies.items[slot];
  const Rigid *rigid = solver_body->rigid;
  const Body *body = solver_body->body;
  Box start = box_around(d3_round(rigid->centre), v3_all(rigid->mass_properties.max_extent));
  Box swept = box_union(start, box_shift(start, delta_position_of(solver, slot)));
  if (body->placed.kind == SHAPE_NONE || gates_touch(world, swept)) return;
  const BodyList *near = world_search(world, swept, NOT_RIGID_SOLIDS);
  FOR_EACH (other, near)
    if (may_hit(body, *other) && !was_swept_by(solver, slot, *other))
      stop_turn_at(solver_body, turning_time_of_impact(solver, slot, *other, v3_all(0)));
  FOR_EACH_BROAD_LEAF (leaf, &world->rigid_tree, swept, 1) {
    const Rigid *other = leaf->item;
    int other_slot = rigid_is_awake(other) ? other->body->slot : FIXED_SLOT;
    SolverBody *second = &solver->bodies.items[other_slot];
    if (!rigid_may_collide(body, other->body) || are_linked(solver_body, second)) continue;
    vec3s others = delta_position_of(solver, other_slot);
    float fraction = turning_time_of_impact(solver, slot, other->body, others);
    stop_turn_at(solver_body, fraction);
    if (second->rigid && is_fast(second, others)) stop_at(second, fraction, v3_all(0));
  }
}

/// Bodies that joints link all lose the same part of the step, or they would come apart.
static void stop_articulations(Solver *solver) {
  FOR_EACH (jointed, &solver->jointed) {
    const SolverBody *body = &solver->bodies.items[jointed->slot];
    Articulation *whole = &solver->articulations.items[body->articulation - 1];
    if (body->lost_fraction <= whole->lost_fraction) continue;
    whole->lost_fraction = body->lost_fraction;
    whole->obstacle_motion = whole->is_anchored ? v3_all(0) : body->obstacle_motion;
  }
  FOR_EACH (jointed, &solver->jointed) {
    SolverBody *body = &solver->bodies.items[jointed->slot];
    const Articulation *whole = &solver->articulations.items[body->articulation - 1];
    body->lost_fraction = whole->lost_fraction;
    body->obstacle_motion = whole->obstacle_motion;
  }
}

/// What pushed a body along in this step stops with it. True if that stopped any.
static bool stop_followers(Solver *solver) {
  bool stopped = false;
  FOR_EACH (link, &solver->links) {
    for (int side = 0; side < 2; side++) {
      const SolverBody *leader = &solver->bodies.items[link->slots[side]];
      SolverBody *follower = &solver->bodies.items[link->slots[!side]];
      if (leader->lost_fraction <= follower->lost_fraction || !follower->rigid) continue;
      vec3s delta_position = delta_position_of(solver, link->slots[!side]);
      float toward =
          v3_dot(delta_position, link_contact(solver, link)->normal) * (side ? -1.0f : 1.0f);
      if (toward <= min_f(follower->ccd_threshold, leader->ccd_threshold)) continue;
      follower->lost_fraction = leader->lost_fraction;
      follower->obstacle_motion = leader->obstacle_motion;
      stopped = true;
    }
  }
  return stopped;
}

void continuous_solve(Solver *solver) {
  bool stopped = false;
  for (int slot = 1; slot < (int)solver->bodies.count; slot++) {
    if (!solver->bodies.items[slot].rigid) continue;
    sweep_body(solver, slot);
    if (turning_is_fast(solver, slot)) sweep_turn(solver, slot);
    stopped |= solver->bodies.items[slot].lost_fraction > 0;
  }
  for (int round = 0; stopped && round < MAX_FOLLOWERS; round++) stopped = stop_followers(solver);
  stop_articulations(solver);
}
