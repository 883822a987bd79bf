#include "physics/character/platforms.h"

#include "physics/character/mover.h"

enum { MAX_ROW = 8 }; ///< characters, one behind the other, that a platform can push

/// Where a point would be had it moved with the platform, in the mover's frame.
static vec3s moved_with(const Mover *mover, const Body *platform, Vec3d point) {
  Vec3d moved = transform_carry(&platform->settled, &platform->pose, point);
  vec3s local = frame_point(&mover->frame, moved);
  return v3_within(local, 1e4f) ? local : v3_all(0);
}

/// How far a point of the capsule, given from the lower cap's centre, would go with the platform.
static vec3s motion_of(const Mover *mover, const Body *platform, vec3s offset) {
  vec3s point = v3(offset.x, offset.y + mover->nearby->base, offset.z);
  return v3_sub(moved_with(mover, platform, frame_world_point(&mover->frame, point)), point);
}

static void end_move(Mover *mover) {
  if (v3_length2(mover->feet) == 0 && !mover->body->trail_count) return;
  mover_end(mover);
  ARENA_PUSH(mover->world->arena, &mover->world->pushed_characters, mover->body->handle);
}

static void begin_shove(Mover *mover, World *world, Body *body, const Body *platform) {
  mover_begin(mover, world, body);
  mover->ignored = platform;
  mover->is_carried = handle_equal(body->character->floor.body, platform->handle);
}

/// Slides a character, after passing the push on to those who stand in its way.
static void shove(World *world, Body *body, const Body *platform, vec3s motion, int row) {
  Mover mover;
  for (int tries = 0; tries < 2 && row < MAX_ROW; tries++) {
    begin_shove(&mover, world, body, platform);
    Contact contact;
    float done = mover_advance(&mover, frame_direction(&mover.frame, motion), &contact);
    if (done == 1) {
      end_move(&mover);
      return;
    }
    Body *next = world_body(world, mover_body_of(&mover, &contact)->handle);
    if (!next->character || !body_is_blocked_by(next, platform)) break;
    shove(world, next, platform, v3_scale(motion, 1 - done), row + 1);
  }
  begin_shove(&mover, world, body, platform);
  mover_slide(&mover, frame_direction(&mover.frame, motion));
  end_move(&mover);
}

/// The lower cap follows a platform. A rigid body may roll, so there the contact point does.
static void carry(World *world, Body *body) {
  Character *character = body->character;
  const Body *floor = world_body(world, character->floor.body);
  if (!floor || !floor->unsettled || !floor->enabled) return;
  Mover mover;
  mover_begin(&mover, world, body);
  vec3s offset = v3_scale(mover.floor.normal, floor->rigid ? -character->settings.radius : 0);
  vec3s motion = frame_world_direction(&mover.frame, motion_of(&mover, floor, offset));
  shove(world, body, floor, motion, 0);
  if (character->carried_step != world->steps) character->carried = v3_all(0);
  character->carried = v3_add(character->carried, motion);
  character->carried_step = world->steps;
}

/// Seen from the platform it is the character that moves, so one sweep finds the impact, however
/// thin and fast the platform is.
static void push(World *world, Body *body, const Body *platform) {
  Character *character = body->character;
  Mover mover;
  mover_begin(&mover, world, body);
  vec3s start = motion_of(&mover, platform, v3_all(0));
  vec3s approach = v3_negate(start);
  if (v3_length(approach) < NEGLIGIBLE) return;
  Contact contact;
  mover.only = platform;
  mover.feet = start;
  float done = mover_advance(&mover, approach, &contact);
  if (done == 1) return;

  float depth = -v3_dot(approach, contact.normal) * (1 - done);
  bool lifts = mover_can_stand_on(&mover, contact.normal) && !character->settings.floating;
  vec3s motion = lifts ? v3(0, depth / contact.normal.y, 0) : v3_scale(contact.normal, depth);
  shove(world, body, platform, frame_world_direction(&mover.frame, motion), 0);
  if (!lifts) return;
  // It has caught up with a character from below, which is a landing.
  character->velocity = v3_slide(character->velocity, character->settings.up);
  mover_begin(&mover, world, body);
  mover.on_floor = true;
  mover.floor = contact;
  mover.floor.point.y = mover.nearby->base * (1 - contact.normal.y);
  mover_keep_floor(&mover);
}

static Box swept_bounds(const Body *platform) {
  return box_grow(box_union(platform->settled_bounds, platform->placed.bounds), 0.05f);
}

static void push_out_of_platforms(World *world, Body *body) {
  const Body *floor = world_body(world, body->character->floor.body);
  FOR_EACH (handle, &world->unsettled) {
    const Body *platform = world_body(world, *handle);
    if (platform && platform != floor && platform->enabled && body_is_blocked_by(body, platform) &&
        box_overlaps(swept_bounds(platform), body->placed.bounds))
      push(world, body, platform);
  }
  Mover mover;
  mover_begin(&mover, world, body);
  mover_recover(&mover, v3_all(0));
  end_move(&mover);
}

void platforms_settle(World *world) {
  BodyList *riders = &world->scratch->riders;
  riders->count = 0;
  FOR_EACH (handle, &world->unsettled) {
    const Body *platform = world_body(world, *handle);
    if (!platform || !platform->enabled) continue;
    const BodyList *found =
        world_search(world, swept_bounds(platform), LAYER_OF_KIND(BODY_CHARACTER));
    FOR_EACH (body, found) {
      if ((*body)->marked || !body_is_blocked_by(*body, platform)) continue;
      (*body)->marked = true;
      ARRAY_PUSH(riders, *body);
    }
  }
  FOR_EACH (body, riders) {
    (*body)->marked = false;
    carry(world, *body);
  }
  FOR_EACH (body, riders) push_out_of_platforms(world, *body);
  FOR_EACH (handle, &world->unsettled) {
    Body *platform = world_body(world, *handle);
    if (platform) {
      platform->settled = platform->pose;
      platform->unsettled = false;
    }
  }
  world->unsettled.count = 0;
}
