#include "physics/world.h"

#include "core/assert.h"
#include "physics/areas.h"
#include "physics/character/character.h"
#include "physics/character/platforms.h"
#include "physics/gates.h"

#define WAKING_DISTANCE 0.002f // metres
#define LEAF_MARGIN 0.25f      // metres that a body may move before its leaf does

enum { MAX_WAKE_REGIONS = 1 << 16 };

void world_init(World *world, Arena *arena, PhysicsScratch *scratch) {
  *world = (World){.arena = arena, .scratch = scratch, .gravity = v3(0, -9.81f, 0)};
}

void physics_scratch_free(PhysicsScratch *scratch) {
  ARRAY_FREE(&scratch->nearby.batches);
  ARRAY_FREE(&scratch->found);
  ARRAY_FREE(&scratch->riders);
}

Body *body_create(World *world, BodyKind kind, Handle owner) {
  Body *body = arena_alloc(world->arena, sizeof *body);
  *body = (Body){.owner = owner,
                 .kind = kind,
                 .layer = 1,
                 .mask = 1,
                 .friction = 1,
                 .monitoring = true,
                 .monitorable = true};
  body->handle = pool_add(&world->bodies, world->arena, body);
  body->pose = transform_at(v3_all(0));
  body->settled = transform_at(v3_all(0));
  if (kind == BODY_AREA) ARENA_PUSH(world->arena, &world->areas, body->handle);
  if (kind == BODY_CHARACTER) character_init(world, body);
  return body;
}

static void add_wake_region(World *world, const Body *body, Box place) {
  if (!world->rigid_tree.root || !body->enabled || !body_is_solid(body) ||
      body->placed.kind == SHAPE_NONE)
    return;
  Box *last =
      world->wake_regions.count ? &world->wake_regions.items[world->wake_regions.count - 1] : NULL;
  if (last && (world->wake_regions.count == MAX_WAKE_REGIONS ||
               box_contains(box_grow(*last, LEAF_MARGIN), place)))
    *last = box_union(*last, place);
  else ARENA_PUSH(world->arena, &world->wake_regions, place);
}

void world_wake_near(World *world, const Body *body) {
  add_wake_region(world, body, body->placed.bounds);
}

static void drop_leaf(World *world, Body *body) {
  if (body->leaf) broadphase_remove(&world->broadphase, world->arena, body->leaf);
  body->leaf = NULL;
}

void body_destroy(World *world, Body *body) {
  ASSERT(world_body(world, body->handle) == body);
  drop_leaf(world, body);
  arena_free(world->arena, body->character, sizeof *body->character);
  ARENA_FREE(world->arena, &body->overlaps);
  ARENA_FREE(world->arena, &body->exceptions);
  pool_remove(&world->bodies, body->handle);
  arena_free(world->arena, body, sizeof *body);
}

static uint64_t layers_of(const Body *body) { return body->layer | LAYER_OF_KIND(body->kind); }

static void mark_stale(World *world, Body *body) {
  if (!body->enabled) return;
  if (!body->stale) ARENA_PUSH(world->arena, &world->stale, body->handle);
  body->stale = true;
  world->stale_layers |= layers_of(body);
}

static void refresh_leaves(World *world) {
  FOR_EACH (handle, &world->stale) {
    Body *body = world_body(world, *handle);
    if (!body) continue;
    body->stale = false;
    if (body->leaf && box_contains(body->leaf->bounds, body->swept_bounds) &&
        box_contains(box_grow(body->swept_bounds, 4 * LEAF_MARGIN), body->leaf->bounds))
      continue;
    drop_leaf(world, body);
    if (!body->enabled || body->placed.kind == SHAPE_NONE) continue;
    Box bounds = box_grow(body->swept_bounds, body->kind == BODY_STATIC ? 0 : LEAF_MARGIN);
    ASSERT(!body->leaf);
    body->leaf = broadphase_add(&world->broadphase, world->arena, bounds, layers_of(body), body);
  }
  world->stale.count = 0;
  world->stale_layers = 0;
}

const BodyList *world_search(World *world, Box bounds, uint64_t mask) {
  if (world->stale_layers & mask) refresh_leaves(world);
  return world_peek(world, bounds, mask);
}

const BodyList *world_peek(const World *world, Box bounds, uint64_t mask) {
  BodyList *found = &world->scratch->found;
  found->count = 0;
  FOR_EACH_BROAD_LEAF (leaf, &world->broadphase, bounds, mask) {
    Body *body = leaf->item;
    if (box_overlaps(body->swept_bounds, bounds)) ARRAY_PUSH(found, body);
  }
  return found;
}

void body_set_enabled(World *world, Body *body, bool enabled) {
  world_wake_near(world, body);
  body->enabled = enabled;
  world_wake_near(world, body);
  drop_leaf(world, body);
  mark_stale(world, body);
}

void body_set_layer(World *world, Body *body, uint32_t layer) {
  body->layer = layer;
  world_wake_near(world, body);
  drop_leaf(world, body);
  mark_stale(world, body);
}

/// Removes one entry, and those whose bodies have gone; then adds one, if asked to.
static void change_exception(World *world, Body *body, CollisionException changed, bool removes,
                             bool adds) {
  size_t kept = 0;
  FOR_EACH (known, &body->exceptions) {
    bool is_removed = removes && handle_equal(known->body, changed.body) &&
                      known->is_for_joint == changed.is_for_joint;
    removes &= !is_removed;
    if (!is_removed && world_body(world, known->body)) body->exceptions.items[kept++] = *known;
  }
  body->exceptions.count = kept;
  if (adds) ARENA_PUSH(world->arena, &body->exceptions, changed);
  world_wake_near(world, body);
}

void body_set_exception(World *world, Body *body, const Body *other, bool passes_through) {
  change_exception(world, body, (CollisionException){other->handle, false}, true, passes_through);
}

void body_set_joint_exception(World *world, Body *body, Handle other, bool passes_through) {
  change_exception(world, body, (CollisionException){other, true}, !passes_through, passes_through);
}

Transform body_pose_between(const Body *body, const Transform *from, const Transform *to,
                            float fraction) {
  Transform pose = transform_blend(from, to, fraction);
  if (v3_length2(body->pivot) == 0) return pose;
  vec3s pivot =
      v3_lerp(transform_apply(from, body->pivot), transform_apply(to, body->pivot), fraction);
  pose.origin = v3_sub(pivot, basis_apply(&pose.basis, body->pivot));
  return pose;
}

static void place(World *world, Body *body) {
  body->placed = body->character ? character_capsule(body->character, body->pose.origin)
                                 : shape_place(&body->shape, &body->pose);
  body->swept_bounds =
      body->trail_count ? box_union(body->swept_bounds, body->placed.bounds) : body->placed.bounds;
  if (body->placed.kind == SHAPE_NONE) drop_leaf(world, body);
  mark_stale(world, body);
}

static void place_and_wake(World *world, Body *body) {
  world_wake_near(world, body);
  place(world, body);
  world_wake_near(world, body);
}

void body_set_shape(World *world, Body *body, Shape shape) {
  body->shape = shape;
  body->changes |= BODY_RESHAPED;
  place_and_wake(world, body);
}

void body_teleport(World *world, Body *body, const Transform *pose) {
  // Only these two went there by themselves: the rest may have been put there for this teleport.
  if (body->trail_count && (body->character || body->rigid)) areas_notice_trail(world, body);
  if (v3_length2(body->gate_offset) > 0) {
    versors turn = quat_multiply(basis_rotation(&pose->basis),
                                 quat_inverse(basis_rotation(&body->pose.basis)));
    body->gate_offset = quat_rotate(turn, body->gate_offset);
  }
  body->pose = *pose;
  body->settled = *pose;
  body->trail_count = 0;
  if (body->character) character_teleported(body);
  body->changes |= BODY_PLACED;
  body->moved_in_step = 0;
  place_and_wake(world, body);
}

static void extend_trail(World *world, Body *body, vec3s origin) {
  if (!body->trail_count) ARENA_PUSH(world->arena, &world->travelled, body->handle);
  if (body->trail_count == MAX_TRAIL) body->trail_count--;
  ASSERT(body->trail_count >= 0 && body->trail_count < MAX_TRAIL);
  body->trail[body->trail_count++] = origin;
}

void body_pass_through(World *world, Body *body, vec3s origin) {
  // A character that has hardly moved wakes nothing, so that a body beside or under it can sleep.
  bool stays = body->character && v3_distance(origin, body->character->woke_at) < WAKING_DISTANCE;
  if (body->character && !stays) body->character->woke_at = origin;
  extend_trail(world, body, body->pose.origin);
  body->pose.origin = origin;
  if (stays) place(world, body);
  else place_and_wake(world, body);
}

static void unsettle(World *world, Body *body) {
  if (body->unsettled) return;
  ARENA_PUSH(world->arena, &world->unsettled, body->handle);
  body->unsettled = true;
  body->settled = body->pose;
  body->settled_bounds = body->placed.bounds;
}

void body_move_by_itself(World *world, Body *body, const Transform *pose, bool has_riders) {
  if (has_riders) unsettle(world, body);
  if (world->areas.count || world->gates.count) extend_trail(world, body, body->pose.origin);
  body->pose = *pose;
  place(world, body);
}

bool body_try_moving_unnoticed(const World *world, Body *body, const Transform *pose) {
  if (world->areas.count || world->gates.count || !body->stale || body->trail_count) return false;
  PlacedShape placed = shape_place(&body->shape, pose);
  if (placed.kind == SHAPE_NONE) return false;
  body->pose = *pose;
  body->placed = placed;
  body->swept_bounds = placed.bounds;
  return true;
}

/// A turning body bulges out of the box around where it began and ended.
static void grow_bounds_for_rotation(Body *body, const Basis *before) {
  if (body->placed.kind == SHAPE_NONE) return;
  float angle = v3_length(basis_turn_to(before, &body->pose.basis));
  float radius = v3_distance(body_middle(body), transform_apply(&body->pose, body->pivot)) +
                 v3_length(box_half(body->placed.bounds));
  body->swept_bounds = box_grow(body->swept_bounds, radius * min_f(angle * angle / 8, 1));
}

void body_move(World *world, Body *body, const Transform *pose) {
  if (body->kind == BODY_STATIC || body->kind == BODY_RIGID || !body->enabled) {
    body_teleport(world, body, pose);
    return;
  }
  if (body->kind == BODY_PLATFORM) {
    unsettle(world, body);
    if (body->moved_in_step != world->steps + 1) body->tick_start_pose = body->pose;
    body->moved_in_step = world->steps + 1;
  }
  if (body->kind == BODY_AREA && !body->trail_count) body->settled = body->pose;
  Basis before = body->pose.basis;
  body->pose.basis = pose->basis;
  body_pass_through(world, body, pose->origin);
  if (body->kind != BODY_AREA && body->kind != BODY_PLATFORM) return;
  if (!basis_equal(&before, &pose->basis)) grow_bounds_for_rotation(body, &before);
  add_wake_region(world, body, body->swept_bounds);
}

void world_step(World *world) {
  platforms_settle(world);
  gates_report_crossings(world);
  areas_update(world);
  FOR_EACH (handle, &world->travelled) {
    Body *body = world_body(world, *handle);
    if (!body) continue;
    body->trail_count = 0;
    body->swept_bounds = body->placed.bounds;
  }
  world->travelled.count = 0;
  if (world->stale.count > 2 * (size_t)world->bodies.live + 64)
    refresh_leaves(world); // or the handles of dead bodies would pile up
  world->steps++;
}
