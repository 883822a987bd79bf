// Characters among rigid bodies. To a character those are solid, and moving ones are platforms. It
// pushes with a limited force, weighs on its floor, and takes a blow as a point with its mass
// would.
#include "dynamics/solver.h"

#include "physics/mover.h"

static Rigid *free_rigid(const World *world, Handle handle) {
  const Body *body = world_body(world, handle);
  return body && body->rigid && rigid_is_free(body->rigid) ? body->rigid : NULL;
}

void dynamics_push_by_character(World *world, Body *body, vec3s asked, float seconds) {
  Character *character = body->character;
  float strength = character->push_force * seconds;
  for (int i = 0; i < character->collision_count; i++) {
    const Collision *collision = &character->collisions[i];
    Rigid *rigid = free_rigid(world, collision->body);
    if (!rigid || (character->on_floor && handle_equal(character->floor.body, collision->body)))
      continue;
    rigid_catch_up(world, rigid);
    vec3s way = v3_negate(collision->normal), arm = rigid_arm(rigid, d3(collision->position));
    if (character->on_floor)
      way = v3_normalize(v3_slide(way, character->settings.up)); // not into the ground
    Basis inverse = rigid_inverse_inertia(rigid);
    vec3s lever = v3_cross(arm, way);
    float give = v3_dot(v3_mul(way, rigid_inverse_mass(rigid)), way) +
                 v3_dot(lever, basis_apply(&inverse, lever));
    float wanted = v3_dot(asked, way), behind = wanted - v3_dot(rigid_velocity_at(rigid, arm), way);
    float impulse = give > 0 ? clamp_f(behind / give, 0, strength) : 0;
    rigid_apply_impulse(world, rigid, v3_scale(way, impulse), v3_scale(lever, impulse));
    strength -= impulse;
    // It keeps the speed that the body now has, so that one who gathers speed slowly can push too.
    float kept = min_f(v3_dot(rigid_velocity_at(rigid, arm), way), wanted) -
                 v3_dot(character->velocity, way);
    if (kept > 0) character->velocity = v3_along(character->velocity, way, kept);
  }
}

bool character_gives_way(const Body *body, vec3s direction) {
  const Character *character = body->character;
  return !(character->on_floor && v3_dot(direction, character->floor.normal) < -0.5f) &&
         !(character->on_wall && v3_dot(direction, character->wall_normal) < -0.5f);
}

void characters_weigh_on_floors(World *world) {
  FOR_EACH (handle, &world->riders) {
    const Body *body = world_body(world, *handle);
    const Character *character = body && body->enabled ? body->character : NULL;
    Rigid *floor =
        character && character->on_floor ? free_rigid(world, character->floor.body) : NULL;
    if (!floor || floor->sleeping) continue;
    // A light floor under a heavy rider is more than the solver can hold, and would shoot away.
    float mass = min_f(character->mass, 20 * floor->settings.mass);
    vec3s weight = v3_scale(field_pull(volumes_field(world, body_middle(body), body->layer)), mass);
    rigid_apply_force(world, floor, weight, v3_cross(rigid_arm(floor, character->feet), weight));
    floor->is_ridden = true;
  }
}

void character_shove(Solver *solver, int slot) {
  const Moving *own = &solver->movers.items[slot];
  Character *character = own->body->character;
  vec3s gain = v3_sub(f4_vector(solver->motions.items[slot].velocity), own->start_velocity);
  if (character->on_floor) gain = v3_slide(gain, character->settings.up);
  if (v3_length2(gain) < 1e-6f || !v3_within(gain, MAX_RIGID_SPEED)) return;
  character->velocity = v3_add(character->velocity, gain);
  // A script may well overwrite that velocity, so the move is made here as well.
  Mover mover;
  mover_begin(&mover, solver->world, own->body);
  mover_slide(&mover, frame_direction(&mover.frame, v3_scale(gain, solver->seconds)));
  mover_end(&mover);
  ARENA_PUSH(solver->world->arena, &solver->world->shoved, own->body->handle);
}
