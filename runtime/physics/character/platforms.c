#include "physics/character/platforms.h"

#include "physics/character/mover.h"

#define WIDEST_SLICE 0.1f // radians of a platform's turn that are swept as a straight line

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

/// A rider is not forced into what lies beside it, only into what would crush it from above.
static bool may_force(const Mover *mover, const Contact *contact) {
  return mover_can_shove(mover, mover_body_of(mover, contact)) &&
         (!mover->is_carried || contact->normal.y < -0.5f);
}

static void note_shove(const Mover *mover) {
  Character *character = mover->character;
  if (v3_length2(character->shove) == 0)
    ARENA_PUSH(mover->world->arena, &mover->world->shoved, mover->body->handle);
  character->shove = v3_add(character->shove, frame_world_direction(&mover->frame, mover->feet));
}

/// Slides a character, after passing the push on to those who stand in its way. The solver moves
/// the rigid bodies that it is pushed into.
static void shove(World *world, Body *body, const Body *platform, vec3s motion, int row) {
  Mover mover;
  bool forces = false;
  for (int tries = 0; tries < 3 && row < MAX_ROW; tries++) {
    begin_shove(&mover, world, body, platform);
    mover.passes_loose = forces;
    Contact contact;
    float done = mover_advance(&mover, frame_direction(&mover.frame, motion), &contact);
    if (done == 1 && !forces) {
      end_move(&mover);
      return;
    }
    if (done == 1) break;
    Body *next = world_body(world, mover_body_of(&mover, &contact)->handle);
    if (may_force(&mover, &contact)) forces = true;
    else if (!next->character || !body_is_blocked_by(next, platform)) break;
    else shove(world, next, platform, v3_scale(motion, 1 - done), row + 1);
  }
  begin_shove(&mover, world, body, platform);
  mover.passes_loose = forces;
  mover_slide(&mover, frame_direction(&mover.frame, motion));
  if (forces) note_shove(&mover);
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
  if (character->carried_step != world->steps) {
    character->carried = v3_all(0);
    character->carried_turn = v3_all(0);
  }
  character->carried_turn =
      v3_add(character->carried_turn, basis_turn_to(&floor->settled.basis, &floor->pose.basis));
  character->carried = v3_add(character->carried, motion);
  character->carried_step = world->steps;
}

/// Seen from the platform it is the character that moves, so a sweep finds the impact, however
/// thin and fast the platform is. A turn makes that way an arc, which is swept in slices.
static bool sweep_past(Mover *mover, const Body *platform, Contact *contact) {
  float turn = v3_length(basis_turn_to(&platform->settled.basis, &platform->pose.basis));
  int slices = 1 + (int)(turn / WIDEST_SLICE);
  vec3s base = v3(0, mover->nearby->base, 0);
  mover->only = platform;
  mover->feet = motion_of(mover, platform, v3_all(0));
  if (v3_length(mover->feet) < NEGLIGIBLE) return false;
  for (int slice = 1; slice <= slices; slice++) {
    vec3s goal = v3_all(0);
    if (slice < slices) {
      float fraction = (float)slice / (float)slices;
      Transform then = body_pose_between(platform, &platform->settled, &platform->pose, fraction);
      Vec3d seen = transform_carry(&then, &platform->pose, frame_world_point(&mover->frame, base));
      goal = v3_sub(frame_point(&mover->frame, seen), base);
    }
    if (mover_advance(mover, v3_sub(goal, mover->feet), contact) < 1) return true;
  }
  return false;
}

static void push(World *world, Body *body, const Body *platform) {
  Character *character = body->character;
  Mover mover;
  mover_begin(&mover, world, body);
  Contact contact;
  if (!sweep_past(&mover, platform, &contact)) return;

  float depth = max_f(v3_dot(mover.feet, contact.normal), 0);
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
  Box ends = box_union(platform->settled_bounds, platform->placed.bounds);
  return box_grow(box_union(ends, platform->swept_bounds), 0.05f);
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
