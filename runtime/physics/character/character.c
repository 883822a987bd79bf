#include "physics/character/character.h"

#include "core/assert.h"
#include "physics/character/ground.h"
#include "physics/character/platforms.h"

#define MAX_MOTION 1e4f // metres in one move; past this, floats cannot hold the skin

void character_init(World *world, Body *body) {
  body->character = arena_alloc(world->arena, sizeof *body->character);
  body->character->settings = (CharacterSettings){.radius = 0.4f,
                                                  .height = 1.8f,
                                                  .step_height = 0.35f,
                                                  .max_slope = 45,
                                                  .snap_length = -1,
                                                  .up = v3(0, 1, 0)};
  body->character->mass = 70;
  body->character->push_force = 600;
  body->character->follows_gravity = true;
  character_reshape(world, body);
}

void character_reshape(World *world, Body *body) {
  Character *character = body->character;
  // The allowance keeps a ramp of exactly `max_slope` walkable, whichever way it was rounded.
  double limit = clamp_d(character->settings.max_slope + 0.05, 0, 89) * (PI / 180);
  character->floor_cosine = (float)maths_cos(limit);
  body_set_shape(world, body,
                 shape_capsule(character->settings.radius, character->settings.height));
}

void character_teleported(Body *body) {
  Character *character = body->character;
  character->feet = d3(body->pose.origin);
  character->last_up = v3_all(0);
  character->carried = v3_all(0);
  character->carried_turn = v3_all(0);
  character->was_aloft = false;
  character->floor.body = (Handle){0};
}

PlacedShape character_capsule(const Character *character, vec3s feet) {
  const CharacterSettings *settings = &character->settings;
  float top = max_f(settings->height - settings->radius, settings->radius);
  vec3s low = v3_along(feet, settings->up, settings->radius);
  vec3s high = v3_along(feet, settings->up, top);
  return (PlacedShape){.kind = SHAPE_ROUND,
                       .ends = {low, high},
                       .radius = settings->radius,
                       .bounds = box_grow(box_between(low, high), settings->radius)};
}

/// A capsule leans about its feet, but turns over about its middle: about its feet, a flip of
/// gravity would swing it through the floor.
static void turn_capsule(Character *character) {
  vec3s up = character->settings.up;
  vec3s before = character->last_up;
  character->last_up = up;
  if (v3_length2(before) == 0 || v3_dot(before, up) > 0.9f) return;
  float half = max_f(character->settings.height / 2, character->settings.radius);
  character->feet = d3_along(character->feet, d3(v3_sub(before, up)), half);
  character->on_floor = false;
}

static vec3s limit_motion(vec3s motion) {
  float size = v3_largest(v3_abs(motion));
  return size > MAX_MOTION ? v3_scale(motion, MAX_MOTION / size) : motion;
}

static void begin_move(Mover *mover, World *world, Body *body) {
  if (world->unsettled.count) platforms_settle(world);
  turn_capsule(body->character);
  mover_begin(mover, world, body);
}

static void move_grounded(Mover *mover, vec3s motion) {
  vec3s level = v3(motion.x, 0, motion.z);
  // Turning a level velocity into the frame of a tilted up leaves a rise of rounding noise.
  float rise = fabsf(motion.y) <= 1e-5f * (fabsf(motion.x) + fabsf(motion.z)) ? 0 : motion.y;
  if (rise > 0) mover->on_floor = false;
  float left = 1;
  float aloft = 1; // the fractions of the level motion and of the rise that are still to do
  for (int round = 0; round < 4 && aloft > 0; round++) {
    if (mover->on_floor) {
      float fraction = 0;
      left *= mover_walk(mover, v3_scale(level, left), &fraction);
      aloft = rise < 0 ? aloft * fraction : left;
    } else {
      left *= mover_fly(mover, v3_scale(level, left), rise * aloft);
      aloft = left;
    }
  }
  if (mover->on_floor) mover->velocity.y = 0;
  if (mover->on_floor && mover->character->settings.flat_foot) ground_stand_on_rim(mover);
}

/// Velocity is relative to the floor, so leaving a platform adds the platform's, and landing on
/// one gives back what is left of that.
static void exchange_velocity(const World *world, Character *character, bool was_on_floor) {
  if (was_on_floor && !character->on_floor) {
    character->velocity = v3_add(character->velocity, character->platform_velocity);
    character->inherited_velocity = v3_slide(character->platform_velocity, character->settings.up);
  } else if (character->on_floor && v3_length2(character->inherited_velocity) > 0) {
    const Body *floor = world_body(world, character->floor.body);
    float fraction = v3_dot(character->velocity, character->inherited_velocity) /
                     v3_length2(character->inherited_velocity);
    if (floor && (floor->kind == BODY_PLATFORM || floor->rigid))
      character->velocity =
          v3_along(character->velocity, character->inherited_velocity, -clamp_f(fraction, 0, 1));
    character->inherited_velocity = v3_all(0);
  }
}

static bool is_beside_platform(World *world, const Body *body) {
  Box near = box_grow(body->placed.bounds, 0.05f);
  return body->character->is_jammed &&
         world_search(world, near, LAYER_OF_KIND(BODY_PLATFORM))->count;
}

void character_move_and_slide(World *world, Body *body, float seconds) {
  ASSERT(seconds > 0);
  Character *character = body->character;
  Mover mover;
  begin_move(&mover, world, body);
  vec3s wanted = character->velocity;
  vec3s pushing = v3_all(0);
  if (character->settings.pushes_characters) {
    pushing = character_push_others(world, body, limit_motion(v3_scale(wanted, seconds)));
    mover_begin(&mover, world, body);
  }
  if (character->was_aloft)
    character->acceleration = v3_divide(v3_sub(wanted, character->left_velocity), seconds);
  bool was_on_floor = character->on_floor;
  character->on_wall = false;
  character->on_ceiling = false;
  character->collision_count = 0;
  character->platform_velocity = v3_divide(character->carried, seconds);
  character->carried = v3_all(0);
  character->platform_angular_velocity = v3_divide(character->carried_turn, seconds);
  character->carried_turn = v3_all(0);
  mover.records_collisions = true;
  mover.velocity = frame_direction(&mover.frame, character->velocity);
  vec3s motion = limit_motion(v3_scale(mover.velocity, seconds));
  vec3s asked = mover.velocity;

  mover_gather_for_motion(&mover, motion);
  mover_recover(&mover, motion);
  if (character->settings.floating) {
    mover.on_floor = false;
    mover_slide(&mover, motion);
  } else {
    move_grounded(&mover, motion);
  }

  mover_keep_floor(&mover);
  if (!v3_equal(mover.velocity, asked))
    character->velocity = frame_world_direction(&mover.frame, mover.velocity);
  character->travel = frame_world_direction(&mover.frame, mover.feet);
  character->step_rise = mover.step_rise;
  character->velocity = v3_along(character->velocity, pushing,
                                 max_f(v3_dot(v3_sub(wanted, character->velocity), pushing), 0));
  exchange_velocity(world, character, was_on_floor);
  character->left_velocity = character->velocity;
  character->was_aloft = !character->on_floor && !was_on_floor;
  character->is_jammed &= character->crushed || is_beside_platform(world, body);
  mover_end(&mover);
}

static bool advance_until_blocked(Mover *mover, vec3s motion, Collision *collision, vec3s *travel) {
  motion = frame_direction(&mover->frame, limit_motion(motion));
  mover_recover(mover, motion);
  vec3s start = mover->feet;
  Contact contact;
  bool blocked = mover_advance(mover, motion, &contact) < 1;
  if (blocked) *collision = mover_collision(mover, &contact);
  *travel = frame_world_direction(&mover->frame, v3_sub(mover->feet, start));
  return blocked;
}

bool character_test_move(World *world, Body *body, Vec3d from, vec3s motion, Collision *collision,
                         vec3s *travel) {
  Character before = *body->character;
  size_t event_count = world->events.count;
  body->character->feet = from;
  Mover mover;
  mover_begin(&mover, world, body);
  bool blocked = advance_until_blocked(&mover, motion, collision, travel);
  *body->character = before;
  world->events.count = event_count; // it has not been crushed there
  return blocked;
}

void character_snap_to_floor(World *world, Body *body) {
  Character *character = body->character;
  if (character->settings.floating) return;
  bool was_on_floor = character->on_floor;
  Mover mover;
  begin_move(&mover, world, body);
  mover_recover(&mover, v3_all(0));
  mover_snap(&mover);
  mover_keep_floor(&mover);
  if (!was_on_floor) exchange_velocity(world, character, false);
  mover_end(&mover);
}

bool character_move_and_collide(World *world, Body *body, vec3s motion, Collision *collision,
                                vec3s *travel) {
  Mover mover;
  begin_move(&mover, world, body);
  bool blocked = advance_until_blocked(&mover, motion, collision, travel);
  mover_end(&mover);
  return blocked;
}

bool character_has_room(World *world, Body *body, float height) {
  float extra =
      height - max_f(body->character->settings.height, 2 * body->character->settings.radius);
  if (extra <= 0 || !body->enabled) return true;
  // The space that it would gain is the space that it would pass through on the way up.
  Mover mover;
  mover_begin(&mover, world, body);
  mover.nearby->radius -= 2 * CHARACTER_SKIN; // a ceiling of exactly its height will do
  Contact contact;
  return mover_advance(&mover, v3(0, extra, 0), &contact) == 1;
}

Hash character_hash(Hash hash, const Character *character) {
  bool flags[] = {character->on_floor, character->on_wall, character->on_ceiling,
                  character->crushed, character->is_jammed};
  vec3s vectors[] = {character->floor.normal, character->carried, character->inherited_velocity,
                     character->saved_up,     character->shove,   character->acceleration};
  hash = HASH_FIELD(hash, flags);
  hash = HASH_FIELD(hash, vectors);
  hash = HASH_FIELD(hash, character->floor.height);
  return HASH_FIELD(hash, character->feet);
}
