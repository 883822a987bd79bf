// The collision world: the bodies of one game. The very next query sees any change.
#pragma once

#include "core/pool.h"
#include "geometry/nearby.h"
#include "physics/broadphase.h"

typedef enum {
  BODY_STATIC,
  BODY_PLATFORM, ///< moved by hand; carries and pushes characters
  BODY_CHARACTER,
  BODY_RIGID, ///< moved by rigid/
  BODY_AREA,  ///< solid to nothing; notices what enters
  BODY_POINT, ///< solid to nothing and found by no query; areas notice it
} BodyKind;

enum { MAX_TRAIL = 8 };

typedef struct Character Character;
typedef struct Rigid Rigid;
typedef struct Gate Gate;
typedef struct Volume Volume;

/// What has been done to a rigid body from outside.
enum { BODY_PLACED = 1, BODY_RESHAPED = 2 };

/// Something inside an area. Its owner is kept, as it may be gone by the time that it leaves.
typedef struct {
  Handle body, owner;
  bool is_area;
} Overlap;

/// A body that another passes through. It may be gone.
typedef struct {
  Handle body;
  uint32_t is_for_joint; ///< each joint between the two has an entry of its own
} CollisionException;

typedef struct {
  Handle handle;
  Handle owner; ///< for the caller's use
  BodyKind kind;
  bool enabled;
  uint32_t layer, mask;
  Handle carrier; ///< of a static body or a platform: the moving one that it is under in the tree,
                  ///< and so never blocks
  ARRAY(CollisionException) exceptions;
  float friction, bounce; ///< coefficients of friction and of restitution
  float rolling_resistance;
  Shape shape;
  Transform pose;
  PlacedShape placed;

  // Its path since the last step, so that it cannot tunnel through an area.
  Box swept_bounds;
  vec3s trail[MAX_TRAIL]; ///< earlier origins, oldest first
  int trail_count;

  BroadNode *leaf;
  bool stale;  ///< its broadphase leaf may be out of date
  bool marked; ///< for one pass of an area or of the platforms; false outside it

  Character *character; ///< of a character
  Transform settled;  ///< what a platform's riders have caught up with, or an area's trail began at
  Box settled_bounds; ///< of a platform
  vec3s pivot;        ///< of an area or a platform: the point of its own space that it turns about
  bool unsettled;     ///< of a platform
  bool monitoring, monitorable; ///< of an area: it notices others, and other areas notice it
  ARRAY(Overlap) overlaps;      ///< of an area: what was inside at the last step, in order of entry

  // For rigid/.
  Rigid *rigid;
  unsigned changes;
  bool is_dynamic;           ///< forces can move it
  vec3s gate_offset;         ///< from its middle to that of all that it is jointed to
  float pushable_mass;       ///< of a rigid body that a push can move any way; else 0
  Transform tick_start_pose; ///< of a platform: its pose before it moved on this tick
  uint64_t moved_in_step;    ///< the world's `steps` plus one, if that is set
  int slot;                  ///< among the solver's bodies, if it is there
} Body;

static inline bool body_is_solid(const Body *body) { return body->kind < BODY_AREA; }

static inline bool body_excepts(const Body *body, const Body *other) {
  FOR_EACH (exception, &body->exceptions)
    if (handle_equal(exception->body, other->handle)) return true;
  return handle_equal(body->carrier, other->handle);
}

static inline bool bodies_pass_through(const Body *a, const Body *b) {
  return body_excepts(a, b) || body_excepts(b, a);
}

/// Whether a character is stopped or pushed by the other body.
static inline bool body_is_blocked_by(const Body *body, const Body *other) {
  return (body->mask & other->layer) && !bodies_pass_through(body, other);
}

static inline vec3s body_middle(const Body *body) {
  return body->placed.kind == SHAPE_NONE ? body->pose.origin : box_centre(body->placed.bounds);
}

/// The point by which it is in front of a gate, or through it.
static inline vec3s body_gate_middle(const Body *body) {
  return v3_add(body_middle(body), body->gate_offset);
}

/// Only static and platform meshes are.
static inline bool body_is_cut_by_gates(const Body *body) {
  return body->kind <= BODY_PLATFORM && body->placed.kind == SHAPE_MESH;
}

typedef ARRAY(Body *) BodyList;

typedef enum { PHYSICS_ENTERED, PHYSICS_EXITED, PHYSICS_CRUSHED, PHYSICS_CROSSED } PhysicsEventKind;

typedef struct {
  PhysicsEventKind kind;
  Handle subject,
      other; ///< owners: an area or a gate and its visitor, or a character and its crusher
  bool other_is_area;
} PhysicsEvent;

/// Working memory, outside the arena. Nothing in it outlives a call. All zeros to begin with.
typedef struct {
  Nearby nearby;
  BodyList found, riders;
} PhysicsScratch;

typedef struct {
  Arena *arena;
  PhysicsScratch *scratch;
  Pool bodies;
  Broadphase broadphase;
  vec3s gravity;
  uint64_t steps;
  ARRAY(Handle) stale; ///< leaves are brought up to date only when a search could find them
  uint64_t stale_layers;
  ARRAY(Gate *) gates;        ///< those that are open
  ARRAY(Volume *) volumes;    ///< those that act, the highest in rank first
  bool has_turned_characters; ///< some may have their up from a volume
  ARRAY(Handle) travelled, unsettled, areas;
  ARRAY(Handle) pushed_characters; ///< characters that platforms moved; the caller empties this
  ARRAY(PhysicsEvent) events;      ///< the caller empties this

  // For rigid/.
  Broadphase rigid_tree;
  ARRAY(Box) wake_regions; ///< where something solid has come, gone or moved
  ARRAY(Handle) riders;    ///< characters that stand on rigid bodies
  ARRAY(Handle) shoved;    ///< characters that platforms have pushed into rigid bodies
  vec3s last_gravity;
  uint64_t rigid_steps;
} World;

/// Layers above the 32 that bodies choose, by which a search can ask for a kind.
#define LAYER_OF_KIND(kind) ((uint64_t)1 << (32 + (kind)))

void world_init(World *world, Arena *arena, PhysicsScratch *scratch);
void physics_scratch_free(PhysicsScratch *scratch);

/// A new body is at the origin, on layer 1 with mask 1, and not yet enabled.
Body *body_create(World *world, BodyKind kind, Handle owner);
void body_destroy(World *world, Body *body);

static inline Body *world_body(const World *world, Handle handle) {
  return pool_get(&world->bodies, handle);
}

void body_set_enabled(World *world, Body *body, bool enabled);
void body_set_layer(World *world, Body *body, uint32_t layer);
void body_set_exception(World *world, Body *body, const Body *other, bool passes_through);
void body_set_joint_exception(World *world, Body *body, Handle other, bool passes_through);
void body_set_shape(World *world, Body *body, Shape shape);

static inline bool platform_is_moving(const World *world, const Body *body) {
  return body->kind == BODY_PLATFORM && body->moved_in_step == world->steps + 1;
}

/// Part of the way from one of its poses to another: its pivot goes straight, and it turns about
/// that.
Transform body_pose_between(const Body *body, const Transform *from, const Transform *to,
                            float fraction);

/// Of a platform that is moving.
static inline Transform body_pose_in_tick(const Body *body, float fraction) {
  return body_pose_between(body, &body->tick_start_pose, &body->pose, fraction);
}

/// Puts a body somewhere without passing through the space between.
void body_teleport(World *world, Body *body, const Transform *pose);

/// Moves a body along a straight line: areas on the way notice, and a platform takes its riders.
void body_move(World *world, Body *body, const Transform *pose);

/// The same for a rigid body's own move. Only one with riders needs to act as a platform.
void body_move_by_itself(World *world, Body *body, const Transform *pose, bool has_riders);

/// The same, if nothing but the body has to change; else false. Threads may call it for different
/// ones.
bool body_try_moving_unnoticed(const World *world, Body *body, const Transform *pose);

/// Wakes the rigid bodies around a body that is changing, and has them look for pairs.
void world_wake_near(World *world, const Body *body);

/// Notes a place that a body passes on its way to where `body_move` will leave it.
void body_pass_through(World *world, Body *body, vec3s origin);

/// The enabled bodies that have been near the box since the last step and share a layer with the
/// mask. The list lasts until the next search.
const BodyList *world_search(World *world, Box bounds, uint64_t mask);

/// The same without changing the world, for drawing. It may miss what has moved since the last
/// `world_search` with this mask.
const BodyList *world_peek(const World *world, Box bounds, uint64_t mask);

/// Ends a tick: riders catch up with their platforms, then areas look at who came and went.
void world_step(World *world);
