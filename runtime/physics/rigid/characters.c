// Characters among rigid bodies. To a character those are solid, and moving ones are platforms. It
// pushes with a limited force. Its weight on a floor, and an impact on it, are those of a point
// mass.
#include "physics/rigid/solver_joints.h"

#include "physics/character/mover.h"

static Rigid *dynamic_rigid(const World *world, Handle handle) {
  const Body *body = world_body(world, handle);
  return body && body->rigid && rigid_is_dynamic(body->rigid) ? body->rigid : NULL;
}

/// The velocity along `direction` at the end of the tick, so that other characters' pushes count.
static float speed_of_retreat(const Rigid *rigid, const Basis *inverse_inertia, vec3s direction,
                              vec3s lever, float seconds) {
  vec3s velocity =
      v3_along(rigid->velocity, v3_mul(rigid->force, rigid_inverse_mass(rigid)), seconds);
  return v3_dot(velocity, direction) +
         v3_dot(v3_along(rigid->angular_velocity, basis_apply(inverse_inertia, rigid->torque),
                         seconds),
                lever);
}

void dynamics_push_by_character(World *world, Body *body, vec3s asked, float seconds) {
  Character *character = body->character;
  float strength = character->push_force * seconds;
  for (int i = 0; i < character->collision_count; i++) {
    const Collision *collision = &character->collisions[i];
    Rigid *rigid = dynamic_rigid(world, collision->body);
    if (!rigid || (character->on_floor && handle_equal(character->floor.body, collision->body)))
      continue;
    rigid_sync_from_body(world, rigid);
    Transform way = gates_way_to(world, collision->position, rigid->body);
    vec3s direction = basis_apply(&way.basis, v3_negate(collision->normal));
    vec3s arm = rigid_arm(rigid, transform_apply_exactly(&way, d3(collision->position)));
    vec3s lever = v3_cross(arm, direction);
    if (character->on_floor) { // the ground takes what goes down, right under the body's centre
      direction = v3_slide(direction, basis_apply(&way.basis, character->settings.up));
      lever = v3_divide(lever, max_f(v3_length(direction), 0.5f));
      direction = v3_normalize(direction);
    }
    Basis inverse = rigid_inverse_inertia(rigid);
    float inverse_mass = v3_dot(v3_mul(direction, rigid_inverse_mass(rigid)), direction) +
                         v3_dot(lever, basis_apply(&inverse, lever));
    vec3s heading = basis_apply_transposed(&way.basis, direction);
    float wanted = v3_dot(asked, heading);
    float behind = wanted - speed_of_retreat(rigid, &inverse, direction, lever, seconds);
    float impulse = inverse_mass > 0 ? clamp_f(behind / inverse_mass, 0, strength) : 0;
    // As a force, so that friction or a wall can hold it from the start.
    rigid_apply_force(world, rigid, v3_scale(direction, impulse / seconds),
                      v3_scale(lever, impulse / seconds));
    strength -= impulse;
    // The character keeps the speed that the body will have, so that one that accelerates slowly
    // can push too.
    float kept = min_f(wanted - behind + impulse * inverse_mass, wanted) -
                 v3_dot(character->velocity, heading);
    if (kept > 0) character->velocity = v3_along(character->velocity, heading, kept);
  }
}

bool character_can_be_pushed(const Body *body, vec3s direction) {
  const Character *character = body->character;
  return !(character->on_floor && v3_dot(direction, character->floor.normal) < -0.5f) &&
         !(character->on_wall && v3_dot(direction, character->wall_normal) < -0.5f);
}

static void add_rider(Solver *solver, const Body *body, Rigid *floor) {
  Character *character = body->character;
  RiderConstraint rider = {.slot = solver_slot(solver, floor->body), .character = character};
  const SolverBody *floor_body = &solver->bodies.items[rider.slot];
  // Its feet have not followed the steps of this tick so far.
  Vec3d foothold = character_ground_point(character);
  if (floor->body->unsettled)
    foothold = transform_carry(&floor->body->settled, &floor->body->pose, foothold);
  rider.arm = rigid_arm(floor, foothold);
  rider.velocity = rigid_velocity_at(floor, rider.arm);
  rider.velocity_increment = v3_scale(
      field_effective_gravity(volumes_field(solver->world, body_middle(body), body->layer)),
      solver->seconds / SUB_STEPS);
  rider.is_jointed = rigid_has_joints(solver->world, floor);
  float most = rider.is_jointed ? INFINITY : MAX_RIDER_MASS_RATIO * floor->settings.mass;
  rider.inverse_mass = 1 / min_f(character->mass, most);
  Basis response_matrix = basis_identity();
  vec3s *columns[] = {&response_matrix.x, &response_matrix.y, &response_matrix.z};
  for (int i = 0; i < 3; i++) {
    vec3s direction = *columns[i];
    vec3s angular_velocity =
        basis_apply(&floor_body->inverse_inertia, v3_cross(rider.arm, direction));
    vec3s response =
        v3_add(v3_mul(direction, floor_body->inverse_mass), v3_cross(angular_velocity, rider.arm));
    *columns[i] = v3_add(direction, v3_divide(response, rider.inverse_mass)); // scaled to be near 1
  }
  response_matrix = basis_inverse(&response_matrix);
  rider.effective_mass = basis_scale(&response_matrix, v3_all(1 / rider.inverse_mass));
  solver->bodies.items[rider.slot].is_driven = true;
  floor->is_ridden = true;
  ARRAY_PUSH(&solver->riders, rider);
}

/// With a slot of its own, and a pin that is solved with its floor's joints.
static void pin_rider(Solver *solver, RiderConstraint *rider) {
  int slot = solver_add_slot(solver, NULL, rider->velocity, v3_all(0));
  const Rigid *floor = solver->bodies.items[rider->slot].rigid;
  solver->bodies.items[slot].inverse_mass = v3_all(rider->inverse_mass);
  solver->bodies.items[slot].velocity_increment = f4_of(rider->velocity_increment);
  ARRAY_PUSH(&solver->point_masses, slot);
  rider->pin = joint_default(JOINT_PIN);
  for (int i = 0; i < 3; i++)
    rider->pin.forces[LINEAR_ROWS + i] = rider->character->floor_load.raw[i] / rider->inverse_mass;
  ARRAY_PUSH(&solver->joints,
             (JointConstraint){.slots = {rider->slot, slot},
                               .arms = {basis_apply_transposed(&floor->axes, rider->arm)},
                               .frames = {quat_identity(), quat_identity()},
                               .centre_offset = v3_negate(rider->arm),
                               .joint = &rider->pin});
}

void riders_finish(Solver *solver) {
  FOR_EACH (rider, &solver->riders)
    for (int i = 0; i < 3 && rider->is_jointed; i++)
      rider->character->floor_load.raw[i] =
          rider->pin.forces[LINEAR_ROWS + i] * rider->inverse_mass;
}

void riders_add(Solver *solver) {
  FOR_EACH (handle, &solver->world->riders) {
    const Body *body = world_body(solver->world, *handle);
    if (!body || !body->enabled || !body->character->on_floor) continue;
    Rigid *floor = dynamic_rigid(solver->world, body->character->floor.body);
    if (floor && !floor->sleeping) add_rider(solver, body, floor);
  }
  FOR_EACH (rider, &solver->riders)
    if (rider->is_jointed) pin_rider(solver, rider);
}

static void apply_rider_impulse(Solver *solver, RiderConstraint *rider, vec3s impulse) {
  const SolverBody *floor_body = &solver->bodies.items[rider->slot];
  BodyState *state = &solver->states.items[rider->slot];
  state->velocity += f4_of(v3_mul(impulse, floor_body->inverse_mass));
  state->angular_velocity +=
      f4_of(basis_apply(&floor_body->inverse_inertia, v3_cross(rider->arm, impulse)));
  rider->velocity = v3_along(rider->velocity, impulse, -rider->inverse_mass);
}

void rider_warm_start(Solver *solver, RiderConstraint *rider, float seconds) {
  if (rider->is_jointed) return;
  rider->velocity = v3_add(rider->velocity, rider->velocity_increment);
  apply_rider_impulse(solver, rider,
                      v3_scale(rider->character->floor_load, seconds / rider->inverse_mass));
}

void rider_solve(Solver *solver, RiderConstraint *rider, float seconds) {
  if (rider->is_jointed) return;
  const BodyState *state = &solver->states.items[rider->slot];
  vec3s spot =
      v3_add(f4_vector(state->velocity), v3_cross(f4_vector(state->angular_velocity), rider->arm));
  vec3s impulse = basis_apply(&rider->effective_mass, v3_sub(rider->velocity, spot));
  if (!v3_within(impulse, MAX_RIGID_SPEED / rider->inverse_mass)) return;
  apply_rider_impulse(solver, rider, impulse);
  rider->character->floor_load =
      v3_along(rider->character->floor_load, impulse, rider->inverse_mass / seconds);
}

void character_apply_push(Solver *solver, int slot) {
  const SolverBody *solver_body = &solver->bodies.items[slot];
  Character *character = solver_body->body->character;
  vec3s gain = v3_sub(f4_vector(solver->states.items[slot].velocity), solver_body->start_velocity);
  if (character->on_floor) gain = v3_slide(gain, character->settings.up);
  if (v3_length2(gain) < 1e-6f || !v3_within(gain, MAX_RIGID_SPEED)) return;
  character->velocity = v3_add(character->velocity, gain);
  // A script may well overwrite that velocity, so the move is made here as well.
  Mover mover;
  mover_begin(&mover, solver->world, solver_body->body);
  mover_slide(&mover, frame_direction(&mover.frame, v3_scale(gain, solver->seconds)));
  mover_end(&mover);
  ARENA_PUSH(solver->world->arena, &solver->world->pushed_characters, solver_body->body->handle);
}
