// Contact pairs. Each rigid body has fat bounds in the broadphase, and looks for new pairs only
// when it leaves them or something near it changes.
#include "physics/rigid/solver.h"

#include "core/assert.h"
#include "physics/character/character.h"
#include "physics/gates.h"

#define SPECULATIVE_DISTANCE 0.02f // metres
#define FAT_MARGIN 0.15f           // metres
#define JOINTED_REACH 0.5f         // metres
/// Metres of relative motion up to which manifolds are reused.
#define STALE_AFTER 1e-3f

#define LOOK_AHEAD (1 + 1.0f / SUB_STEPS) // steps: the relax pass looks one sub-step ahead

static Kinematics platform_kinematics(const Solver *solver, const Body *body, float fraction) {
  Transform pose = platform_pose_in_step(solver, body, fraction);
  vec3s angular_velocity = v3_divide(basis_turn_to(&body->tick_start_pose.basis, &body->pose.basis),
                                     solver->tick_seconds);
  vec3s pivot_motion = v3_sub(transform_apply(&body->pose, body->pivot),
                              transform_apply(&body->tick_start_pose, body->pivot));
  vec3s swing = v3_cross(basis_apply(&pose.basis, body->pivot), angular_velocity);
  return (Kinematics){.centre = d3(pose.origin),
                      .rotation = quat_identity(),
                      .axes = basis_identity(),
                      .velocity = v3_add(v3_divide(pivot_motion, solver->tick_seconds), swing),
                      .angular_velocity = angular_velocity,
                      .pose = pose};
}

Kinematics body_kinematics(const Solver *solver, const Body *body) {
  const Rigid *rigid = body->rigid;
  if (rigid) {
    float fraction = rigid_is_awake(rigid) ? 1 : 0;
    return (Kinematics){.centre = rigid->centre,
                        .rotation = rigid->rotation,
                        .axes = rigid->axes,
                        .velocity = v3_scale(rigid->velocity, fraction),
                        .angular_velocity = v3_scale(rigid->angular_velocity, fraction),
                        .pose = body->pose};
  }
  if (platform_is_moving(solver->world, body)) return platform_kinematics(solver, body, 0);
  vec3s shove = body->character ? body->character->shove : v3_all(0);
  Transform pose = {body->pose.basis,
                    v3_along(body->pose.origin, shove, solver->tick_fraction - 1)};
  return (Kinematics){.centre = d3(pose.origin),
                      .rotation = quat_identity(),
                      .axes = basis_identity(),
                      .velocity = v3_divide(shove, solver->tick_seconds),
                      .angular_velocity = v3_all(0),
                      .pose = pose};
}

void pairs_wake_near_changes(World *world) {
  FOR_EACH (place, &world->wake_regions) {
    Box near = box_grow(*place, SPECULATIVE_DISTANCE);
    FOR_EACH_BROAD_LEAF (leaf, &world->rigid_tree, near, 1) {
      Rigid *rigid = leaf->item;
      rigid->needs_pairs = true;
      if (box_overlaps(rigid->body->placed.bounds, near)) rigid_wake(world, rigid);
    }
  }
  world->wake_regions.count = 0;
}

/// How far a body's surface may move in a step. What goes further is swept instead. A sweep stops
/// all that is jointed to what it stops, so that is a last resort.
static float travel_of(const Solver *solver, const Rigid *rigid) {
  if (!rigid_is_awake(rigid)) return 0;
  const MassProperties *size = &rigid->mass_properties;
  float by_rotation = turning_reach(rigid, v3_scale(rigid->angular_velocity, solver->seconds));
  bool spins = by_rotation > max_f(3 * size->min_extent, 0.3f * size->max_extent);
  bool looks_far = rigid_has_joints(solver->world, rigid) && !spins;
  float most = looks_far ? max_f(size->min_extent, JOINTED_REACH) : size->min_extent;
  return min_f(v3_length(rigid->velocity) * solver->seconds, most) +
         min_f(by_rotation, max_f(1.4f * size->min_extent, 0.1f * size->max_extent));
}

static bool is_through_gate(const ContactPair *pair) {
  return !handle_equal(pair->gate, (Handle){0});
}

static ContactPair *find_pair(const Body *a, const Body *b) {
  if (b->rigid && b->handle.index < a->handle.index) return find_pair(b, a);
  FOR_EACH (pair, &a->rigid->pairs)
    if (handle_equal(pair->other, b->handle) && !is_through_gate(pair)) return pair;
  return NULL;
}

/// It has room for a manifold, so that any thread can make its first.
static void add_pair(World *world, Body *a, Body *b, bool afresh) {
  if (!rigid_may_collide(a, b)) return;
  if (b->rigid && b->handle.index < a->handle.index) {
    add_pair(world, b, a, afresh);
    return;
  }
  ContactPair *known = find_pair(a, b);
  if (known && afresh) known->speculative_distance = -1;
  if (known) return;
  ContactPair pair = {.other = b->handle, .other_owner = b->owner, .speculative_distance = -1};
  pair.manifolds.capacity = b->rigid ? 1 : 2;
  pair.manifolds.items = arena_alloc(world->arena, pair.manifolds.capacity * sizeof(Manifold));
  ARENA_PUSH(world->arena, &a->rigid->pairs, pair);
}

/// Of two that are awake and see each other, the one with the lower index has the pair.
static bool has_image_pair(const World *world, const Body *body, const Gate *gate,
                           const Body *other) {
  bool is_mutual = gate_exit(world, gate_exit(world, gate)) == gate;
  bool is_others = other->rigid && rigid_is_awake(other->rigid) && is_mutual &&
                   other->handle.index < body->handle.index;
  return rigid_may_collide(body, other) && !is_others;
}

typedef struct {
  World *world;
  Rigid *rigid;
} ImageSearch;

static void add_image_pair(void *context, const Gate *gate, Body *other) {
  const ImageSearch *search = context;
  if (!has_image_pair(search->world, search->rigid->body, gate, other)) return;
  FOR_EACH (pair, &search->rigid->pairs)
    if (handle_equal(pair->other, other->handle) && handle_equal(pair->gate, gate->owner)) return;
  ARENA_PUSH(search->world->arena, &search->rigid->pairs,
             (ContactPair){.other = other->handle,
                           .other_owner = other->owner,
                           .gate = gate->owner,
                           .speculative_distance = -1});
}

bool pairs_update_leaf(Solver *solver, Rigid *rigid) {
  World *world = solver->world;
  Body *body = rigid->body;
  Box bounds = box_grow(body->placed.bounds, travel_of(solver, rigid) + SPECULATIVE_DISTANCE);
  if (world->gates.count)
    gates_find_images(world, body, bounds, NOT_RIGID_SOLIDS | LAYER_OF_KIND(BODY_RIGID),
                      add_image_pair, &(ImageSearch){world, rigid});
  if (rigid->leaf && box_contains(rigid->leaf->bounds, bounds)) return rigid->needs_pairs;
  if (rigid->leaf) broadphase_remove(&world->rigid_tree, world->arena, rigid->leaf);
  vec3s ahead = v3_scale(v3_normalize(rigid->velocity), 3 * travel_of(solver, rigid));
  bounds = box_grow(box_union(bounds, box_shift(bounds, ahead)),
                    min_f(FAT_MARGIN, rigid->mass_properties.max_extent / 2));
  rigid->leaf = broadphase_add(&world->rigid_tree, world->arena, bounds, 1, rigid);
  solver->proxies.items[body->handle.index].fat_bounds = rigid->leaf->bounds;
  return true;
}

void pairs_find_neighbours(const World *world, const Rigid *rigid, BodyList *neighbours) {
  FOR_EACH_BROAD_LEAF (leaf, &world->rigid_tree, rigid->leaf->bounds, 1) {
    Body *other = ((Rigid *)leaf->item)->body;
    if (other != rigid->body && (rigid->needs_pairs || !find_pair(rigid->body, other)))
      ARRAY_PUSH(neighbours, other);
  }
}

void pairs_add(World *world, Rigid *rigid, Body *const *neighbours, size_t count) {
  const BodyList *found = world_search(world, rigid->leaf->bounds, NOT_RIGID_SOLIDS);
  FOR_EACH (other, found) add_pair(world, rigid->body, *other, rigid->needs_pairs);
  for (size_t i = 0; i < count; i++)
    add_pair(world, rigid->body, neighbours[i], rigid->needs_pairs);
  rigid->needs_pairs = false;
}

void pairs_emit_events(Solver *solver, const Rigid *rigid, const ContactPair *pair) {
  Handle owner = rigid->body->owner;
  Arena *arena = solver->world->arena;
  ARENA_PUSH(arena, solver->events,
             (ContactEvent){.subject = owner,
                            .other = pair->other_owner,
                            .began = pair->touching,
                            .point = pair->point,
                            .normal = pair->normal,
                            .impulse = pair->impulse});
  ARENA_PUSH(arena, solver->events,
             (ContactEvent){.subject = pair->other_owner,
                            .other = owner,
                            .began = pair->touching,
                            .point = pair->point,
                            .normal = v3_negate(pair->normal),
                            .impulse = pair->impulse});
}

static void end_touch(PairFinder *finder, ContactPair *pair) {
  pair->impulse = 0;
  if (pair->touching) ARRAY_PUSH(&finder->partings, (Parting){.pair = *pair});
  pair->touching = false;
}

bool pairs_update_proxy(Solver *solver, const Rigid *rigid) {
  const Body *body = rigid->body;
  BodyProxy *proxy = &solver->proxies.items[body->handle.index];
  float travel = travel_of(solver, rigid);
  *proxy = (BodyProxy){.bounds = box_grow(body->placed.bounds, travel + SPECULATIVE_DISTANCE / 2),
                       .fat_bounds = rigid->leaf ? rigid->leaf->bounds : box_empty(),
                       .travel = travel,
                       .generation = body->handle.generation,
                       .stamp = solver->stamp,
                       .body = body,
                       .rigid = rigid};
  if (rigid->needs_pairs) return true;
  Box reach = box_grow(body->placed.bounds, travel + SPECULATIVE_DISTANCE);
  return rigid_is_awake(rigid) &&
         (solver->world->gates.count || !rigid->leaf || !box_contains(proxy->fat_bounds, reach));
}

static const BodyProxy *proxy_of(const Solver *solver, Handle body) {
  const BodyProxy *proxy =
      body.index < solver->proxies.count ? &solver->proxies.items[body.index] : NULL;
  return proxy && proxy->stamp == solver->stamp && proxy->generation == body.generation ? proxy
                                                                                        : NULL;
}

static bool can_reuse_manifolds(const Rigid *rigid, const ContactPair *pair,
                                const ContactPair *now) {
  versors change = quat_multiply(now->relative_rotation, quat_inverse(pair->relative_rotation));
  float moved = v3_distance(now->relative_position, pair->relative_position) +
                2 * rigid->mass_properties.max_extent * v3_length(v3(change.x, change.y, change.z));
  float limit = min_f(STALE_AFTER, rigid->mass_properties.min_extent / 50);
  return pair->speculative_distance >= 0 &&
         now->speculative_distance <= pair->speculative_distance + SPECULATIVE_DISTANCE / 2 &&
         moved < limit && v3_distance(now->relative_motion, pair->relative_motion) < limit;
}

/// The manifolds are made where the platform will strike, and moved back along their normals by as
/// far as it has to come.
static void make_strike(Solver *solver, Rigid *rigid, ContactPair *pair, const Body *platform,
                        float fraction, ContactQuery query) {
  float seconds = fraction * solver->seconds;
  vec3s way = v3_scale(rigid->velocity, seconds);
  Kinematics then = platform_kinematics(solver, platform, fraction);
  Transform at_impact = then.pose;
  then.pose.origin = v3_sub(then.pose.origin, way);
  then.centre = d3(then.pose.origin);
  vec3s arm = d3_round(d3_sub(rigid->centre, then.centre));
  vec3s carried = v3_add(then.velocity, v3_cross(then.angular_velocity, arm));
  vec3s approach = v3_sub(carried, rigid->velocity);
  query.motion = v3_scale(approach, -solver->seconds);
  manifolds_make(solver, solver->finders.items, rigid, pair, platform, &then, query);
  Strike strike = {.slot = solver_slot(solver, rigid->body), .platform = platform};
  Transform last = platform_pose_in_step(solver, platform, 1);
  Transform onward = transform_between(&at_impact, &last);
  float fastest = 0;
  FOR_EACH (manifold, &pair->manifolds) {
    float closing = v3_dot(approach, manifold->normal);
    for (int i = 0; i < manifold->count; i++)
      manifold->points[i].anchor_b =
          v3_along(manifold->points[i].anchor_b, manifold->normal, -closing * seconds);
    if (closing > fastest) strike.normal = basis_apply(&onward.basis, manifold->normal);
    fastest = max_f(fastest, closing);
  }
  Vec3d stuck = transform_apply_exactly(&onward, d3_add(rigid->centre, d3(way)));
  strike.carried = d3_round(d3_sub(stuck, rigid->centre));
  ARRAY_PUSH(&solver->strikes, strike);
}

typedef enum { MANIFOLDS_FRESH, MANIFOLDS_TOO_FAR_APART, MANIFOLDS_NEED_MEMORY } Refreshment;

static Refreshment refresh_manifolds(Solver *solver, PairFinder *finder, Rigid *rigid,
                                     ContactPair *pair, const Body *other,
                                     const Kinematics *kinematics, float margin) {
  vec3s apart = d3_round(d3_sub(rigid->centre, kinematics->centre));
  vec3s carried = kinematics->velocity;
  if (other->rigid && v3_length(apart) > rigid->mass_properties.max_extent +
                                             other->rigid->mass_properties.max_extent + margin)
    return MANIFOLDS_TOO_FAR_APART;
  if (!other->rigid) {
    carried = v3_add(carried, v3_cross(kinematics->angular_velocity, apart));
    margin += v3_length(carried) * solver->seconds;
  }
  ContactPair now;
  now.relative_position = basis_apply_transposed(&kinematics->axes, apart);
  now.speculative_distance = margin;
  now.relative_rotation = quat_multiply(quat_inverse(kinematics->rotation), rigid->rotation);
  now.relative_motion =
      v3_scale(v3_sub(rigid_is_awake(rigid) ? rigid->velocity : v3_all(0), carried),
               LOOK_AHEAD * solver->seconds);
  bool is_steady = (other->rigid || other->kind == BODY_STATIC) && !is_through_gate(pair);
  if (is_steady && can_reuse_manifolds(rigid, pair, &now)) return MANIFOLDS_FRESH;
  pair->relative_position = now.relative_position;
  pair->relative_rotation = now.relative_rotation;
  pair->speculative_distance = margin;
  pair->relative_motion = now.relative_motion;
  float thinnest = other->rigid ? min_f(rigid->mass_properties.min_extent,
                                        other->rigid->mass_properties.min_extent)
                                : rigid->mass_properties.min_extent;
  vec3s support = v3_length2(rigid->support_normal) > 0
                      ? rigid->support_normal
                      : v3_negate(v3_normalize(rigid->effective_gravity));
  ContactQuery query = {.motion = now.relative_motion,
                        .support_normal = other->rigid ? v3_all(0) : support,
                        .speculative_distance = margin,
                        .overlap_tolerance = min_f(0.005f, thinnest / 10)};
  float fraction = 1;
  bool is_swept = other->kind == BODY_PLATFORM && !is_through_gate(pair) &&
                  turning_platform_sweeps(solver, rigid, other, kinematics, &fraction);
  if (is_swept) query.speculative_distance = SPECULATIVE_DISTANCE;
  if (fraction >= 0 && fraction < 1) {
    make_strike(solver, rigid, pair, other, fraction, query);
    return MANIFOLDS_FRESH;
  }
  if (is_swept)
    ARRAY_PUSH(&solver->strikes,
               (Strike){.slot = solver_slot(solver, rigid->body), .platform = other});
  if (manifolds_make(solver, finder, rigid, pair, other, kinematics, query)) return MANIFOLDS_FRESH;
  pair->speculative_distance = -1;
  return MANIFOLDS_NEED_MEMORY;
}

static bool is_near_through_gate(const World *world, const Body *body, Box region,
                                 const ContactPair *pair) {
  const Body *other = world_body(world, pair->other);
  const Gate *gate = gate_of_owner(world, pair->gate);
  return other && gate && gate_shows(world, gate, body, region, other) &&
         has_image_pair(world, body, gate, other);
}

static bool is_near(const Solver *solver, const Rigid *rigid, const BodyProxy *proxy,
                    const ContactPair *pair) {
  if (is_through_gate(pair))
    return is_near_through_gate(solver->world, rigid->body,
                                box_grow(proxy->bounds, SPECULATIVE_DISTANCE), pair);
  const BodyProxy *other_proxy = proxy_of(solver, pair->other);
  if (other_proxy && box_overlaps(proxy->bounds, other_proxy->bounds)) {
    memory_prefetch(other_proxy->body, offsetof(Body, placed.ends));
    __builtin_prefetch(&other_proxy->body->rigid);
    memory_prefetch(other_proxy->rigid, offsetof(Rigid, sleep_time));
  }
  if (other_proxy) return box_overlaps(proxy->fat_bounds, other_proxy->fat_bounds);
  const Body *other = world_body(solver->world, pair->other);
  return other && rigid_may_collide(rigid->body, other) &&
         box_overlaps(proxy->fat_bounds, other->swept_bounds);
}

void pairs_drop_distant(const Solver *solver, PairFinder *finder, Rigid *rigid) {
  const BodyProxy *proxy = &solver->proxies.items[rigid->body->handle.index];
  size_t kept = 0;
  FOR_EACH (pair, &rigid->pairs) {
    if (!is_near(solver, rigid, proxy, pair)) {
      pair->impulse = 0;
      if (pair->touching || pair->manifolds.items)
        ARRAY_PUSH(&finder->partings, (Parting){.pair = *pair, .is_dropped = true});
      continue;
    }
    if (pair != &rigid->pairs.items[kept]) rigid->pairs.items[kept] = *pair;
    kept++;
  }
  if (kept < rigid->pairs.count) rigid->pairs.count = kept; // other threads are reading that line
}

static void separate(PairFinder *finder, ContactPair *pair) {
  if (pair->speculative_distance < 0 && !pair->touching && !pair->manifolds.count) return;
  pair->manifolds.count = 0;
  pair->speculative_distance = -1;
  end_touch(finder, pair);
}

/// Whether nothing need be woken, given a slot or cut by a portal.
static bool can_be_shared(const World *world, const Rigid *rigid, const ContactPair *pair,
                          const Body *other) {
  if (!rigid_is_awake(rigid) || is_through_gate(pair)) return false;
  if (other->rigid) return rigid_is_awake(other->rigid);
  return other->kind == BODY_STATIC && !(world->gates.count && body_is_cut_by_gates(other));
}

/// Gives what `pairs_update` does.
static bool update_pair(Solver *solver, PairFinder *finder, Rigid *rigid, const BodyProxy *proxy,
                        ContactPair *pair) {
  ASSERT(proxy->stamp == solver->stamp);
  const BodyProxy *other_proxy = proxy_of(solver, pair->other);
  if (other_proxy && !is_through_gate(pair) && !box_overlaps(proxy->bounds, other_proxy->bounds)) {
    separate(finder, pair);
    return false;
  }
  Body *other = world_body(solver->world, pair->other);
  ASSERT(other); // pairs with dead bodies were dropped in the first pass
  Rigid *second = other->rigid;
  ASSERT(!second || is_through_gate(pair) || rigid->body->handle.index < other->handle.index);
  if (!rigid_may_collide(rigid->body, other)) {
    separate(finder, pair);
    return false;
  }
  if (finder->is_shared && !can_be_shared(solver->world, rigid, pair, other)) return true;
  if (!rigid_is_awake(rigid) && !(second && rigid_is_awake(second))) return false;
  BodyImage image;
  Body *seen = other;
  if (is_through_gate(pair)) {
    image_make(solver, gate_of_owner(solver->world, pair->gate), other, &image);
    seen = &image.body;
  }
  Kinematics kinematics = body_kinematics(solver, seen);
  float margin = SPECULATIVE_DISTANCE + proxy->travel + (other_proxy ? other_proxy->travel : 0);
  Refreshment refreshment =
      refresh_manifolds(solver, finder, rigid, pair, seen, &kinematics, margin);
  if (refreshment == MANIFOLDS_NEED_MEMORY) return true;
  pair->step = solver->world->rigid_steps;
  if (refreshment == MANIFOLDS_TOO_FAR_APART) {
    separate(finder, pair);
    return false;
  }
  if (!pair->manifolds.count) {
    end_touch(finder, pair);
    return false;
  }
  Rigid *sleeper = NULL;
  if (rigid->sleeping) sleeper = rigid;
  else if (second && second->sleeping) sleeper = second;
  bool wakes = sleeper && rigid_is_dynamic(sleeper);
  if (wakes) rigid_wake(solver->world, sleeper);
  if (seen != other) kinematics.image_slot = image_add_slot(solver, &image, other);
  contacts_add_pair(solver, finder, rigid, pair, seen, &kinematics);
  return wakes;
}

bool pairs_update(Solver *solver, PairFinder *finder, Rigid *rigid) {
  const BodyProxy *proxy = &solver->proxies.items[rigid->body->handle.index];
  bool has_more = false;
  FOR_EACH (pair, &rigid->pairs)
    if (pair->step != solver->world->rigid_steps)
      has_more |= update_pair(solver, finder, rigid, proxy, pair);
  return has_more;
}
