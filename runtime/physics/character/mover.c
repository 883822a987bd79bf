#include "physics/character/mover.h"

#include "core/assert.h"

#define LONGEST_SWEEP 2.0f // metres; a longer one goes in pieces, to keep the region small
enum { MAX_PIECES = 256 };

void mover_begin(Mover *mover, World *world, Body *body) {
  ASSERT(body->character);
  ASSERT(normal_is_unit(body->character->settings.up));
  Character *character = body->character;
  const CharacterSettings *settings = &character->settings;
  Frame frame = {.axes = basis_identity(),
                 .origin = character->feet,
                 .is_world_aligned = v3_equal(settings->up, v3(0, 1, 0))};
  if (!frame.is_world_aligned) {
    vec3s side = v3_perpendicular(settings->up);
    frame.axes = (Basis){side, settings->up, v3_cross(side, settings->up)};
  }
  *mover = (Mover){.world = world,
                   .body = body,
                   .character = character,
                   .frame = frame,
                   .nearby = &world->scratch->nearby,
                   .middle = body_middle(body),
                   .gathered = box_empty(),
                   .on_floor = character->on_floor};
  mover->floor = (Contact){.normal = frame_direction(&frame, character->floor.normal),
                           .point = v3(0, character->floor.height, 0),
                           .on_face = character->floor.is_face};
  // The swept capsule is a skin larger all round, so it starts a skin below the feet.
  mover->nearby->radius = settings->radius + CHARACTER_SKIN;
  mover->nearby->base = settings->radius;
  mover->nearby->segment = max_f(settings->height - 2 * settings->radius, 0);
}

void mover_keep_floor(Mover *mover) {
  Character *character = mover->character;
  if (!mover->on_floor ||
      !handle_equal(character->floor.body, mover_body_of(mover, &mover->floor)->handle))
    character->floor_load = v3_all(0);
  character->on_floor = mover->on_floor;
  character->floor = (Floor){0};
  if (!mover->on_floor) return;
  character->floor = (Floor){.body = mover_body_of(mover, &mover->floor)->handle,
                             .normal = frame_world_direction(&mover->frame, mover->floor.normal),
                             .height = mover->floor.point.y - mover->feet.y,
                             .is_face = mover->floor.on_face};
  mover_record(mover, &mover->floor, TOUCH_FLOOR);
  if (character->rides_rigid || !mover_body_of(mover, &mover->floor)->rigid) return;
  character->rides_rigid = true;
  ARENA_PUSH(mover->world->arena, &mover->world->riders, mover->body->handle);
}

void mover_end(Mover *mover) {
  ASSERT(v3_within(mover->feet, 1e30f)); // not NaN
  Vec3d feet = frame_world_point(&mover->frame, mover->feet);
  mover->character->feet = (Vec3d){clamp_d(feet.x, -MAX_COORDINATE, MAX_COORDINATE),
                                   clamp_d(feet.y, -MAX_COORDINATE, MAX_COORDINATE),
                                   clamp_d(feet.z, -MAX_COORDINATE, MAX_COORDINATE)};
  body_pass_through(mover->world, mover->body, d3_round(mover->character->feet));
}

void mover_mark_trail(Mover *mover) {
  if (!mover->world->areas.count || mover->only || mover->leaves_no_trail) return;
  vec3s feet = d3_round(frame_world_point(&mover->frame, mover->feet));
  if (v3_distance(feet, mover->body->pose.origin) > mover->nearby->radius / 2)
    body_pass_through(mover->world, mover->body, feet);
}

static inline Box capsule_box(const Mover *mover, vec3s feet) {
  const Nearby *capsule = mover->nearby;
  vec3s base = v3(feet.x, feet.y + capsule->base, feet.z);
  return box_grow((Box){base, v3(base.x, base.y + capsule->segment, base.z)}, capsule->radius);
}

/// Whether it is a platform that has moved, or rides on one.
static bool is_on_the_move(const World *world, const Body *body) {
  if (body->character) body = world_body(world, body->character->floor.body);
  return body && body->unsettled;
}

static bool should_collide(const Mover *mover, const Body *body) {
  if (mover->only) return body == mover->only;
  if (mover->passes_characters && body->character) return false;
  if (mover->passes_loose && mover_can_shove(mover, body)) return false;
  return body != mover->body && body != mover->ignored && body_is_solid(body) &&
         !bodies_pass_through(mover->body, body) &&
         !(mover->is_carried && is_on_the_move(mover->world, body));
}

/// What is beyond a portal is gathered in the frame that the mover would have there.
static void add_image(void *context, const Gate *gate, Body *other) {
  Mover *mover = context;
  if (!should_collide(mover, other)) return;
  Transform way = gate_way_through(gate, gate_exit(mover->world, gate), 1);
  Frame beyond = {.axes = basis_multiply(&way.basis, &mover->frame.axes),
                  .origin = transform_apply_exactly(&way, mover->frame.origin)};
  size_t first = mover->nearby->count;
  nearby_add(mover->nearby, &beyond, mover->gathered, &other->placed, other->handle.index);
  if (!body_is_cut_by_gates(other)) return;
  Openings near_side;
  gate_cut_near_side(gate, 1, &mover->frame, &near_side);
  openings_cut_nearby(mover->nearby, first, &near_side, other->handle.index);
}

static void gather(Mover *mover, Box region) {
  mover->gathered = region;
  Transform to_world = {mover->frame.axes, d3_round(mover->frame.origin)};
  Box bounds = mover->frame.is_world_aligned ? box_shift(region, to_world.origin)
                                             : transform_box(&to_world, region);
  bounds = box_grow(bounds, 1e-6f * v3_largest(v3_abs(to_world.origin)));
  nearby_clear(mover->nearby);
  Openings openings;
  openings.count = 0;
  if (mover->world->gates.count) {
    gates_find_openings(mover->world, mover->middle, bounds, 1, &mover->frame, &openings);
    if (!mover->only)
      gates_find_images(mover->world, mover->body, bounds, mover->body->mask, add_image, mover);
  }
  const BodyList *found = world_search(mover->world, bounds, mover->body->mask);
  mover->nearby->cache = &mover->character->leaves;
  mover->sees_openings = openings.count > 0;
  FOR_EACH (body, found) {
    if (!should_collide(mover, *body)) continue;
    size_t first = mover->nearby->count;
    nearby_add(mover->nearby, &mover->frame, region, &(*body)->placed, (*body)->handle.index);
    if (openings.count && body_is_cut_by_gates(*body))
      openings_cut_nearby(mover->nearby, first, &openings, (*body)->handle.index);
  }
  nearby_finish(mover->nearby);
}

void mover_gather_for_motion(Mover *mover, vec3s motion) {
  float length = v3_length(motion);
  if (length > LONGEST_SWEEP) return;
  Box start = capsule_box(mover, mover->feet);
  Box region = box_union(start, box_shift(start, motion));
  if (mover->on_floor) {
    float slope = length * min_f(mover_max_gradient(mover), 2);
    region.max.y += slope;
    region.min.y -= 2 * slope + mover_snap_length(mover);
  }
  gather(mover, box_grow(region, 0.01f + length / 2)); // a slide turns aside by half at most
}

void mover_gather_region(Mover *mover, Box region) {
  if (box_contains(mover->gathered, region)) return;
  region = box_union(region, capsule_box(mover, mover->feet));
  gather(mover, box_grow(region, mover->nearby->radius / 2));
}

int mover_contacts(Mover *mover, float reach, Contact *contacts, int capacity) {
  mover_gather_region(mover, box_grow(capsule_box(mover, mover->feet), max_f(reach, 0)));
  return nearby_contacts(mover->nearby, mover->feet, reach, contacts, capacity);
}

static inline bool sweep(Mover *mover, vec3s motion, float *fraction, Contact *contact) {
  Box start = capsule_box(mover, mover->feet);
  mover_gather_region(mover, box_union(start, box_shift(start, motion)));
  bool hit = nearby_sweep(mover->nearby, mover->feet, motion, fraction, contact);
  ASSERT(*fraction >= 0 && *fraction <= 1);
  mover->feet = v3_along(mover->feet, motion, *fraction);
  return hit;
}

float mover_advance(Mover *mover, vec3s motion, Contact *contact) {
  int pieces = 1 + (int)min_f(v3_largest(v3_abs(motion)) / LONGEST_SWEEP, MAX_PIECES);
  if (pieces > 1) motion = v3_divide(motion, (float)pieces);
  for (int piece = 0; piece < pieces; piece++) {
    float fraction;
    if (sweep(mover, motion, &fraction, contact))
      return min_f(((float)piece + fraction) / (float)pieces, 0x1.fffffep-1f);
  }
  return 1;
}

void mover_slide(Mover *mover, vec3s motion) {
  Plane surfaces[MAX_SLIDES];
  int count = 0;
  while (count < MAX_SLIDES) {
    vec3s allowed = motion;
    if (!planes_solve(&allowed, surfaces, count) || v3_length(allowed) < NEGLIGIBLE) break;
    Contact contact;
    float done = mover_advance(mover, allowed, &contact);
    if (done == 1) break;
    motion = v3_scale(motion, 1 - done);
    surfaces[count++] = (Plane){contact.normal, 0};
    mover_record(mover, &contact, TOUCH_WALL);
    mover_mark_trail(mover);
  }
  if (mover->records_collisions) planes_solve(&mover->velocity, surfaces, count);
}

vec3s clip_level_motion(vec3s level, vec3s ramp, const Plane *surfaces, int count) {
  ASSERT(count <= MAX_SLIDES);
  ASSERT(ramp.y > 0);
  if (!count) return level;
  Plane walls[2 * MAX_SLIDES];
  int wall_count = 0;
  for (int i = 0; i < count; i++) {
    // The line where the surface meets the ramp, seen from above.
    vec3s normal = v3_along(surfaces[i].normal, ramp, -surfaces[i].normal.y / ramp.y);
    normal.y = 0;
    if (v3_length2(normal) > 1e-8f) walls[wall_count++] = (Plane){v3_normalize(normal), 0};
  }
  return planes_solve(&level, walls, wall_count) ? level : v3_all(0);
}

Collision mover_collision(const Mover *mover, const Contact *contact) {
  return (Collision){.body = mover_body_of(mover, contact)->handle,
                     .position = d3_round(frame_world_point(&mover->frame, contact->point)),
                     .normal = frame_world_direction(&mover->frame, contact->normal)};
}

void mover_record(Mover *mover, const Contact *contact, Touch touch) {
  if (!mover->records_collisions) return;
  Character *character = mover->character;
  Collision collision = mover_collision(mover, contact);
  if (touch == TOUCH_WALL) {
    character->on_wall = true;
    character->wall_normal = collision.normal;
  }
  if (touch == TOUCH_CEILING) {
    character->on_ceiling = true;
    character->ceiling_normal = collision.normal;
  }
  for (int i = 0; i < character->collision_count; i++) {
    const Collision *known = &character->collisions[i];
    if (handle_equal(known->body, collision.body) &&
        v3_dot(known->normal, collision.normal) > 0.999f)
      return;
  }
  if (character->collision_count < MAX_COLLISIONS)
    character->collisions[character->collision_count++] = collision;
}

Touch mover_record_obstacle(Mover *mover, const Contact *contact) {
  bool overhead =
      !mover->character->settings.floating && mover_can_stand_on(mover, v3_negate(contact->normal));
  mover_record(mover, contact, overhead ? TOUCH_CEILING : TOUCH_WALL);
  return overhead ? TOUCH_CEILING : TOUCH_WALL;
}
