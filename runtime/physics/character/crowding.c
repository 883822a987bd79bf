// Characters among characters: parting from those that it is inside, and pushing those in its way.
#include "physics/character/mover.h"

enum { DIRECTIONS = 12, RINGS = 12, MAX_PUSHED = 8 };

static bool overlaps_at(Mover *mover, vec3s feet) {
  vec3s start = mover->feet;
  Contact contact;
  mover->feet = feet;
  bool overlaps = mover_contacts(mover, -CHARACTER_SKIN, &contact, 1);
  mover->feet = start;
  return overlaps;
}

/// Where a slide that passes through characters would end.
static vec3s slide_through_crowd(Mover *mover, vec3s motion) {
  Mover trial = *mover;
  trial.passes_characters = true;
  trial.records_collisions = false;
  trial.leaves_no_trail = true;
  mover_refilter(&trial);
  mover_slide(&trial, motion);
  mover_refilter(mover);
  return trial.feet;
}

bool mover_leave_crowd(Mover *mover) {
  for (int ring = 1; ring <= RINGS; ring++) {
    float distance = (float)ring * (mover->nearby->radius + 2 * CHARACTER_SKIN);
    for (int i = 0; i < DIRECTIONS; i++) {
      double angle = 2 * PI * (i + 0.5 * (ring / 2 % 2)) / DIRECTIONS;
      vec3s way = v3_scale(v3((float)maths_cos(angle), 0, (float)maths_sin(angle)), distance);
      vec3s feet = slide_through_crowd(mover, way);
      if (overlaps_at(mover, feet)) continue;
      mover->feet = feet;
      return true;
    }
  }
  return false;
}

/// The character that a level motion would run into, and how far into it that would go.
static Body *find_pushed(Mover *mover, vec3s motion, vec3s *excess) {
  vec3s start = mover->feet;
  Contact contact;
  float done = mover_advance(mover, motion, &contact);
  mover->feet = start;
  if (done == 1 || !mover_body_of(mover, &contact)->character) return NULL;
  vec3s normal = v3_normalize(v3(contact.normal.x, 0, contact.normal.z));
  *excess =
      frame_world_direction(&mover->frame, v3_scale(normal, v3_dot(motion, normal) * (1 - done)));
  return world_body(mover->world, mover_body_of(mover, &contact)->handle);
}

/// All who are in a row move as the sum of their masses would. Gives the way that this one went.
static vec3s give_way(World *world, Body *body, vec3s motion, float behind, int row) {
  float mass = behind + body->character->mass;
  motion = v3_scale(motion, behind / mass);
  Mover mover;
  mover_begin(&mover, world, body);
  vec3s excess;
  vec3s own = frame_direction(&mover.frame, motion);
  own.y = 0;
  Body *next = row < MAX_PUSHED ? find_pushed(&mover, own, &excess) : NULL;
  if (next) give_way(world, next, excess, mass, row + 1);
  mover_begin(&mover, world, body);
  float aloft;
  if (mover.on_floor && world_body(world, body->character->floor.body)) {
    mover_walk(&mover, own, &aloft);
    mover_keep_floor(&mover);
  } else {
    mover_slide(&mover, own);
  }
  mover_end(&mover);
  ARENA_PUSH(world->arena, &world->pushed_characters, body->handle);
  return frame_world_direction(&mover.frame, mover.feet);
}

vec3s character_push_others(World *world, Body *body, vec3s motion) {
  Mover mover;
  mover_begin(&mover, world, body);
  vec3s excess;
  vec3s own = frame_direction(&mover.frame, motion);
  Body *other = find_pushed(&mover, v3(own.x, 0, own.z), &excess);
  if (!other) return v3_all(0);
  vec3s given = give_way(world, other, excess, body->character->mass, 1);
  return v3_dot(given, excess) > 0 && v3_length(given) > NEGLIGIBLE ? v3_normalize(excess)
                                                                    : v3_all(0);
}
