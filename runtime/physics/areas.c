#include "physics/areas.h"

#include "core/assert.h"

#define SLICE_ANGLE 0.1f // radians

/// Where a body's origin was after this many legs of its trail, from where it is now.
static vec3s trail_offset(const Body *body, int leg) {
  return leg < body->trail_count ? v3_sub(body->trail[leg], body->pose.origin) : v3_all(0);
}

/// Whether `moving`, shifted from one offset to another, touches `other` on the way.
static bool sweep_hits(const Body *moving, vec3s from, vec3s to, const Body *other) {
  Convex shape;
  vec3s motion = v3_sub(to, from);
  if (!shape_as_convex(&moving->placed, &shape)) {
    if (!shape_as_convex(&other->placed, &shape)) return false;
    other = moving;
    from = v3_negate(from);
    motion = v3_negate(motion);
  }
  shape.pose.origin = v3_add(shape.pose.origin, from);
  CastHit hit = {.fraction = 1};
  return shape_cast(&other->placed, &shape, motion, &hit);
}

static Transform pose_on_the_way(const Body *area, float fraction) {
  return body_pose_between(area, &area->settled, &area->pose, fraction);
}

/// The turn is cut into slices. In each the area stands still, and the body moves as it sees it.
static bool met_turning_area(const Body *body, const Body *area) {
  float angle = v3_length(basis_turn_to(&area->settled.basis, &area->pose.basis));
  int legs = body->trail_count ? body->trail_count : 1;
  int per_leg = 1 + (int)(angle / SLICE_ANGLE) / legs;
  int slices = legs * per_leg;
  Body posed = *area;
  for (int slice = 0; slice < slices; slice++) {
    Transform pose = pose_on_the_way(area, ((float)slice + 0.5f) / (float)slices);
    posed.placed = shape_place(&area->shape, &pose);
    vec3s ends[2];
    vec3s middle = body_middle(body);
    for (int end = 0; end < 2; end++) {
      float fraction = (float)(slice + end) / (float)slices;
      Transform then = pose_on_the_way(area, fraction);
      vec3s offset =
          v3_lerp(trail_offset(body, slice / per_leg), trail_offset(body, slice / per_leg + 1),
                  (float)(slice % per_leg + end) / (float)per_leg);
      Vec3d seen = transform_carry(&then, &pose, d3(v3_add(middle, offset)));
      ends[end] = d3_round(d3_sub(seen, d3(middle)));
      if (!v3_within(ends[end], MAX_COORDINATE)) return false;
    }
    if (posed.placed.kind != SHAPE_NONE && sweep_hits(body, ends[0], ends[1], &posed)) return true;
  }
  return false;
}

static bool passed_through(const Body *body, const Body *area) {
  if (!body->trail_count && !area->trail_count) return false;
  if (area->trail_count && !basis_equal(&area->settled.basis, &area->pose.basis))
    return met_turning_area(body, area);
  int legs = body->trail_count ? body->trail_count : 1;
  vec3s area_start = trail_offset(area, 0);
  for (int leg = 0; leg < legs; leg++) {
    vec3s from = v3_along(trail_offset(body, leg), area_start, (float)(leg - legs) / (float)legs);
    vec3s to =
        v3_along(trail_offset(body, leg + 1), area_start, (float)(leg + 1 - legs) / (float)legs);
    if (sweep_hits(body, from, to, area)) return true;
  }
  return false;
}

static void report(World *world, PhysicsEventKind kind, const Body *area, Overlap overlap) {
  ARENA_PUSH(world->arena, &world->events,
             (PhysicsEvent){.kind = kind,
                            .subject = area->owner,
                            .other = overlap.owner,
                            .other_is_area = overlap.is_area});
}

static bool watches(const Body *area, const Body *body) {
  return body && body != area && body->kind != BODY_STATIC && body->enabled && area->enabled &&
         (body->layer & area->mask) && area->monitoring && body->monitorable;
}

static bool overlaps_now(const Body *area, const Body *body) {
  return sweep_hits(body, v3_all(0), v3_all(0), area);
}

static void find_entries(World *world, Body *area) {
  const BodyList *found = world_search(world, area->swept_bounds, area->mask);
  FOR_EACH (candidate, found) {
    const Body *body = *candidate;
    if (body->marked || !watches(area, body)) continue;
    bool stays = overlaps_now(area, body);
    if (!stays && !passed_through(body, area)) continue;
    Overlap overlap = {
        .body = body->handle, .owner = body->owner, .is_area = body->kind == BODY_AREA};
    report(world, PHYSICS_ENTERED, area, overlap);
    if (stays) ARENA_PUSH(world->arena, &area->overlaps, overlap);
    else report(world, PHYSICS_EXITED, area, overlap);
  }
}

static void update_area(World *world, Body *area) {
  ASSERT(area->kind == BODY_AREA);
  size_t known = area->overlaps.count;
  size_t kept = 0;
  FOR_EACH (overlap, &area->overlaps) {
    Body *body = world_body(world, overlap->body);
    if (body) body->marked = true;
  }
  if (area->enabled && area->monitoring) find_entries(world, area);
  for (size_t i = 0; i < area->overlaps.count; i++) {
    Overlap overlap = area->overlaps.items[i];
    Body *body = world_body(world, overlap.body);
    if (body) body->marked = false;
    if (i >= known || (watches(area, body) && overlaps_now(area, body)))
      area->overlaps.items[kept++] = overlap;
    else report(world, PHYSICS_EXITED, area, overlap);
  }
  area->overlaps.count = kept;
}

void areas_update(World *world) {
  size_t kept = 0;
  FOR_EACH (handle, &world->areas) {
    Body *area = world_body(world, *handle);
    if (!area) continue;
    world->areas.items[kept++] = *handle;
    update_area(world, area);
  }
  world->areas.count = kept;
}

static bool is_known_overlap(const Body *area, const Body *body) {
  FOR_EACH (overlap, &area->overlaps)
    if (handle_equal(overlap->body, body->handle)) return true;
  return false;
}

void areas_notice_trail(World *world, const Body *body) {
  if (body->placed.kind == SHAPE_NONE) return;
  FOR_EACH (handle, &world->areas) {
    Body *area = world_body(world, *handle);
    if (!area || area->placed.kind == SHAPE_NONE ||
        !box_overlaps(area->swept_bounds, body->swept_bounds) || !watches(area, body) ||
        is_known_overlap(area, body) || !passed_through(body, area))
      continue;
    Overlap overlap = {
        .body = body->handle, .owner = body->owner, .is_area = body->kind == BODY_AREA};
    report(world, PHYSICS_ENTERED, area, overlap);
    ARENA_PUSH(world->arena, &area->overlaps, overlap); // the next update sees whether it has left
  }
}

void areas_drop_disabled(World *world) {
  FOR_EACH (handle, &world->areas) {
    Body *area = world_body(world, *handle);
    if (!area || !area->enabled) continue;
    size_t kept = 0;
    FOR_EACH (overlap, &area->overlaps) {
      if (watches(area, world_body(world, overlap->body))) area->overlaps.items[kept++] = *overlap;
      else report(world, PHYSICS_EXITED, area, *overlap);
    }
    area->overlaps.count = kept;
  }
}
