#include "physics/platforms.h"

#include "physics/mover.h"

/// Where a point would be had it moved with the platform, in the mover's frame.
static vec3s moved_with(const Mover *mover, const Body *platform, Vec3d point) {
  Vec3d moved = transform_apply_exactly(&platform->pose, transform_undo(&platform->settled, point));
  vec3s local = frame_point(&mover->frame, moved);
  return v3_within(local, 1e4f) ? local : v3_all(0);
}

/// It is the lower cap that rests on a platform, so that is the point that follows it.
static vec3s motion_of(const Mover *mover, const Body *platform) {
  vec3s base = v3(0, mover->nearby->base, 0);
  return v3_sub(moved_with(mover, platform, frame_world_point(&mover->frame, base)), base);
}

static void carry(Mover *mover, const Body *platform) {
  Character *character = mover->character;
  vec3s motion = motion_of(mover, platform);
  mover->ignores_unsettled = true;
  mover_slide(mover, motion);
  mover->ignores_unsettled = false;
  if (character->carried_step != mover->world->steps) character->carried = v3_all(0);
  character->carried = v3_add(character->carried, frame_world_direction(&mover->frame, motion));
  character->carried_step = mover->world->steps;
}

/// Seen from the platform it is the character that moves, so one sweep finds the blow, however
/// thin and fast the platform is.
static void push(Mover *mover, const Body *platform) {
  vec3s feet = mover->feet, start = motion_of(mover, platform), approach = v3_sub(feet, start);
  if (v3_length(approach) < NEGLIGIBLE) return;
  Contact contact;
  mover->only = platform, mover->feet = start;
  mover_refilter(mover);
  float done = mover_advance(mover, approach, &contact);
  mover->only = NULL, mover->feet = feet;
  if (done == 1) return;

  float depth = -v3_dot(approach, contact.normal) * (1 - done);
  bool lifts = mover_can_stand_on(mover, contact.normal) && !mover->character->settings.floating;
  mover->ignored = platform;
  mover_refilter(mover);
  mover_slide(mover, lifts ? v3(0, depth / contact.normal.y, 0) : v3_scale(contact.normal, depth));
  mover->ignored = NULL;
  if (!lifts) return;
  // It has caught up with a character from below, which is a landing.
  Character *character = mover->character;
  character->velocity = v3_slide(character->velocity, character->settings.up);
  mover->on_floor = true;
  mover->floor = contact;
  mover->floor.point.y = mover->feet.y + mover->nearby->base * (1 - contact.normal.y);
  mover_keep_floor(mover);
}

static Box swept_bounds(const Body *platform) {
  return box_grow(box_union(platform->settled_bounds, platform->placed.bounds), 0.05f);
}

static void settle_character(World *world, Body *body) {
  Mover mover;
  mover_begin(&mover, world, body);
  const Body *floor = world_body(world, body->character->floor.body);
  if (floor && floor->unsettled && floor->enabled) carry(&mover, floor);
  FOR_EACH (handle, &world->unsettled) {
    const Body *platform = world_body(world, *handle);
    if (platform && platform != floor && platform->enabled && (platform->layer & body->mask) &&
        box_overlaps(swept_bounds(platform), body->placed.bounds))
      push(&mover, platform);
  }
  mover_refilter(&mover);
  mover_recover(&mover, v3_all(0));
  if (v3_length2(mover.feet) == 0 && !body->trail_count) return;
  mover_end(&mover);
  ARENA_PUSH(world->arena, &world->shoved, body->handle);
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
      if ((*body)->marked || !((*body)->mask & platform->layer)) continue;
      (*body)->marked = true;
      ARRAY_PUSH(riders, *body);
    }
  }
  FOR_EACH (body, riders) {
    (*body)->marked = false;
    settle_character(world, *body);
  }
  FOR_EACH (handle, &world->unsettled) {
    Body *platform = world_body(world, *handle);
    if (platform) platform->settled = platform->pose, platform->unsettled = false;
  }
  world->unsettled.count = 0;
}
