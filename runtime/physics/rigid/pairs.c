// Who is near whom. Each rigid body has a box with room to move in, and looks for new neighbours
// only when it leaves that box or something near it changes.
#include "physics/rigid/solver.h"

#include "physics/character/character.h"

#define LEAST_MARGIN 0.02f // metres
#define ROOM 0.15f         // metres
#define STALE_AFTER                                                                                \
  1e-3f // metres that two bodies may move against each other on the same manifolds

#define LOOK_AHEAD (1 + 1.0f / SUB_STEPS) // steps: the last pass of one already minds the next

static Stance platform_stance(const Solver *solver, const Body *body) {
  Transform pose = transform_blend(&body->stepped, &body->pose, solver->tick_share);
  return (Stance){
      d3(pose.origin),
      quat_identity(),
      basis_identity(),
      v3_divide(v3_sub(body->pose.origin, body->stepped.origin), solver->tick_seconds),
      v3_divide(basis_turn_to(&body->stepped.basis, &body->pose.basis), solver->tick_seconds),
      pose};
}

Stance stance_of(const Solver *solver, const Body *body) {
  const Rigid *rigid = body->rigid;
  if (rigid) {
    float share = rigid_moves(rigid) ? 1 : 0;
    return (Stance){rigid->centre,
                    rigid->rotation,
                    rigid->axes,
                    v3_scale(rigid->velocity, share),
                    v3_scale(rigid->spin, share),
                    body->pose};
  }
  if (platform_is_moving(solver->world, body)) return platform_stance(solver, body);
  return (Stance){
      d3(body->pose.origin), quat_identity(), basis_identity(), v3_all(0), v3_all(0), body->pose};
}

void pairs_notice_changes(World *world) {
  FOR_EACH (place, &world->disturbed) {
    Box near = box_grow(*place, LEAST_MARGIN);
    for (const BroadNode *leaf = NULL;
         (leaf = broadphase_next(&world->rigid_tree, leaf, near, 1));) {
      Rigid *rigid = leaf->item;
      rigid->needs_pairs = true;
      if (box_overlaps(rigid->body->placed.bounds, near)) rigid_wake(world, rigid);
    }
  }
  world->disturbed.count = 0;
}

/// How far a body's surface may move in a step. What goes further is swept instead.
static float travel_of(const Solver *solver, const Rigid *rigid) {
  if (!rigid_moves(rigid)) return 0;
  float spin = rigid_is_ball(rigid)
                   ? 0
                   : min_f(v3_length(rigid->spin) * solver->seconds, 1) * rigid->spread.outer;
  return min_f(v3_length(rigid->velocity) * solver->seconds, rigid->spread.inner) + spin;
}

static void add_pair(World *world, Body *a, Body *b, bool afresh) {
  if (!rigid_may_collide(a, b)) return;
  if (b->rigid && b->handle.index < a->handle.index) {
    add_pair(world, b, a, afresh);
    return;
  }
  FOR_EACH (pair, &a->rigid->pairs) {
    if (!handle_equal(pair->other, b->handle)) continue;
    if (afresh) pair->margin = -1;
    return;
  }
  ARENA_PUSH(world->arena, &a->rigid->pairs, (Pair){b->handle, b->owner, .margin = -1});
}

void pairs_find(Solver *solver, Rigid *rigid) {
  World *world = solver->world;
  Body *body = rigid->body;
  Box bounds = box_grow(body->placed.bounds, travel_of(solver, rigid) + LEAST_MARGIN);
  bool fits = rigid->leaf && box_contains(rigid->leaf->bounds, bounds), afresh = rigid->needs_pairs;
  if (fits && !afresh) return;
  rigid->needs_pairs = false;
  if (!fits) {
    if (rigid->leaf) broadphase_remove(&world->rigid_tree, world->arena, rigid->leaf);
    vec3s ahead = v3_scale(v3_normalize(rigid->velocity), 3 * travel_of(solver, rigid));
    bounds =
        box_grow(box_union(bounds, box_shift(bounds, ahead)), min_f(ROOM, rigid->spread.outer / 2));
    rigid->leaf = broadphase_add(&world->rigid_tree, world->arena, bounds, 1, rigid);
  }
  bounds = rigid->leaf->bounds;
  for (const BroadNode *leaf = NULL; (leaf = broadphase_next(&world->rigid_tree, leaf, bounds, 1));)
    add_pair(world, body, ((Rigid *)leaf->item)->body, afresh);
  const BodyList *found = world_search(world, bounds, NOT_RIGID_SOLIDS);
  FOR_EACH (other, found) add_pair(world, body, *other, afresh);
}

void pairs_announce(Solver *solver, const Rigid *rigid, const Pair *pair) {
  Handle own = rigid->body->owner;
  Arena *arena = solver->world->arena;
  ARENA_PUSH(arena, solver->events,
             (ContactEvent){own, pair->other_owner, pair->touching, pair->point, pair->normal,
                            pair->impulse});
  ARENA_PUSH(arena, solver->events,
             (ContactEvent){pair->other_owner, own, pair->touching, pair->point,
                            v3_negate(pair->normal), pair->impulse});
}

static void part(Solver *solver, const Rigid *rigid, Pair *pair) {
  pair->impulse = 0;
  if (!pair->touching) return;
  pair->touching = false;
  pairs_announce(solver, rigid, pair);
}

void pairs_take_glance(Solver *solver, Rigid *rigid) {
  const Body *body = rigid->body;
  size_t index = body->handle.index;
  while (solver->glances.count <= index) ARRAY_PUSH(&solver->glances, (Glance){.step = 0});
  float travel = travel_of(solver, rigid);
  solver->glances.items[index] = (Glance){box_grow(body->placed.bounds, travel + LEAST_MARGIN / 2),
                                          rigid->leaf ? rigid->leaf->bounds : box_empty(), travel,
                                          body->handle.generation, solver->stamp};
}

static const Glance *glance_at(const Solver *solver, Handle body) {
  const Glance *glance =
      body.index < solver->glances.count ? &solver->glances.items[body.index] : NULL;
  return glance && glance->step == solver->stamp && glance->generation == body.generation ? glance
                                                                                          : NULL;
}

static bool is_fresh(const Rigid *rigid, const Pair *pair, const Pair *now) {
  versors change = quat_multiply(now->turn, quat_inverse(pair->turn));
  float moved = v3_distance(now->offset, pair->offset) +
                2 * rigid->spread.outer * v3_length(v3(change.x, change.y, change.z));
  float limit = min_f(STALE_AFTER, rigid->spread.inner / 50);
  return pair->margin >= 0 && now->margin <= pair->margin + LEAST_MARGIN / 2 && moved < limit &&
         v3_distance(now->motion, pair->motion) < limit;
}

/// False if the two are too far apart to touch.
static bool refresh(Solver *solver, Rigid *rigid, Pair *pair, const Body *other,
                    const Stance *stance, float margin) {
  vec3s apart = d3_round(d3_sub(rigid->centre, stance->centre));
  vec3s carried = stance->velocity;
  if (other->rigid && v3_length(apart) > rigid->spread.outer + other->rigid->spread.outer + margin)
    return false;
  if (!other->rigid) {
    carried = v3_add(carried, v3_cross(stance->spin, apart));
    margin += v3_length(carried) * solver->seconds;
  }
  Pair now;
  now.offset = basis_apply_transposed(&stance->axes, apart);
  now.margin = margin;
  now.turn = quat_multiply(quat_inverse(stance->rotation), rigid->rotation);
  now.motion = v3_scale(v3_sub(rigid_moves(rigid) ? rigid->velocity : v3_all(0), carried),
                        LOOK_AHEAD * solver->seconds);
  if ((other->rigid || other->kind == BODY_STATIC) && is_fresh(rigid, pair, &now)) return true;
  pair->offset = now.offset;
  pair->turn = now.turn;
  pair->margin = margin;
  pair->motion = now.motion;
  float thinnest =
      other->rigid ? min_f(rigid->spread.inner, other->rigid->spread.inner) : rigid->spread.inner;
  vec3s support =
      v3_length2(rigid->support) > 0 ? rigid->support : v3_negate(v3_normalize(rigid->pull));
  manifolds_make(solver, rigid, pair, other, stance,
                 (Approach){now.motion, other->rigid ? v3_all(0) : support, margin,
                            min_f(0.005f, thinnest / 10)});
  return true;
}

static bool is_near(const Solver *solver, const Rigid *rigid, const Glance *own, const Pair *pair) {
  const Glance *glance = glance_at(solver, pair->other);
  if (glance) return box_overlaps(own->room, glance->room);
  const Body *other = world_body(solver->world, pair->other);
  return other && rigid_may_collide(rigid->body, other) && box_overlaps(own->room, other->reach);
}

static void drop_distant(Solver *solver, Rigid *rigid, const Glance *own) {
  size_t kept = 0;
  FOR_EACH (pair, &rigid->pairs) {
    if (!is_near(solver, rigid, own, pair)) {
      part(solver, rigid, pair);
      ARENA_FREE(solver->world->arena, &pair->manifolds);
    } else if (pair != &rigid->pairs.items[kept++]) {
      rigid->pairs.items[kept - 1] = *pair;
    }
  }
  rigid->pairs.count = kept;
}

static void separate(Solver *solver, const Rigid *rigid, Pair *pair) {
  pair->manifolds.count = 0;
  pair->margin = -1;
  part(solver, rigid, pair);
}

/// True if it woke one of the two.
static bool update_pair(Solver *solver, Rigid *rigid, const Glance *own, Pair *pair) {
  const Glance *glance = glance_at(solver, pair->other);
  if (glance && !box_overlaps(own->bounds, glance->bounds)) {
    separate(solver, rigid, pair);
    return false;
  }
  Body *other = world_body(solver->world, pair->other);
  Rigid *second = other->rigid;
  if (!rigid_may_collide(rigid->body, other)) {
    separate(solver, rigid, pair);
    return false;
  }
  if (!rigid_moves(rigid) && !(second && rigid_moves(second))) return false;
  pair->step = solver->world->rigid_steps;
  Stance stance = stance_of(solver, other);
  float margin = LEAST_MARGIN + own->travel + (glance ? glance->travel : 0);
  if (!refresh(solver, rigid, pair, other, &stance, margin)) {
    separate(solver, rigid, pair);
    return false;
  }
  if (!pair->manifolds.count) {
    part(solver, rigid, pair);
    return false;
  }
  Rigid *sleeper = rigid->sleeping ? rigid : second && second->sleeping ? second : NULL;
  bool wakes = sleeper && rigid_is_free(sleeper);
  if (wakes) rigid_wake(solver->world, sleeper);
  constraints_add_pair(solver, rigid, pair, other, &stance);
  return wakes;
}

bool pairs_update(Solver *solver, Rigid *rigid, bool is_first_pass) {
  const Glance *own = &solver->glances.items[rigid->body->handle.index];
  if (is_first_pass) drop_distant(solver, rigid, own);
  bool woke = false;
  FOR_EACH (pair, &rigid->pairs)
    if (pair->step != solver->world->rigid_steps) woke |= update_pair(solver, rigid, own, pair);
  return woke;
}
