// Rigid bodies: what one is, and what a script may do to it between steps.
#pragma once

#include "physics/fluid/volumes.h"
#include "physics/rigid/collide.h"
#include "physics/rigid/mass.h"

#define MAX_RIGID_SPEED 1e4f           // metres a second
#define MAX_RIGID_ANGULAR_SPEED 500.0f // radians a second

typedef struct {
  vec3s anchor_a, anchor_b; ///< from each body's centre, in its axes; see `made_at`
  float normal_impulse;     ///< of the last sub-step, for warm starting
} ManifoldPoint;

/// A contact manifold: the points at which two bodies touch with one normal.
typedef struct {
  vec3s normal; ///< from the second to the first, in the second's axes
  int count;
  ManifoldPoint points[MAX_CONTACT_POINTS];
  vec3s friction_impulse; ///< of the last sub-step, as are the next two
  float twist_impulse;
  vec3s rolling_impulse;
} Manifold;

/// A rigid body and another body that is near it.
typedef struct {
  Handle other, other_owner;
  Handle gate;                ///< the owner of a portal that the other is beyond; or none
  uint64_t step;              ///< the last in which it was looked at
  float speculative_distance; ///< that the manifolds were made with; negative if they must be made
                              ///< again
  bool touching;
  ARRAY(Manifold) manifolds;

  // What the last step came to.
  float impulse;
  vec3s point, normal; ///< of the strongest contact, in the world

  // The first body relative to the second when the manifolds were made, to tell when they are
  // stale.
  vec3s relative_position, relative_motion;
  versors relative_rotation;
  Vec3d made_at; ///< the first's centre then; `anchor_b` is from here unless the second is rigid
} ContactPair;

typedef struct {
  float mass; ///< kilograms
  float gravity_scale, linear_damp, angular_damp;
  uint32_t locks; ///< a bit for each of the world's axes: three along, then three about
  uint32_t frozen, can_sleep;
} RigidSettings;

/// What buoyancy and drag need to know of a body. Read the first three through immersion.h.
typedef struct {
  float volume;     ///< negative if unset
  vec3s size;       ///< zero if unset
  vec3s coverage;   ///< negative if unset
  vec3s extra_area; ///< square metres that face each of its axes, beside its own
  float drag_coefficient;
  float compressibility; ///< the fraction of its volume that is gas, at one atmosphere
} FluidProperties;

typedef struct Hover Hover;

struct Rigid {
  Body *body;
  RigidSettings settings;
  Vec3d centre; ///< of mass
  versors rotation;
  vec3s velocity, angular_velocity, force, torque;

  vec3s effective_gravity; ///< with any frame's acceleration, in the last step
  Hover *hover;            ///< NULL for a plain body

  vec3s scale;
  MassProperties mass_properties;
  Basis axes;            ///< `rotation` as a matrix
  Basis inverse_inertia; ///< in its own axes, for one kilogram
  bool is_isotropic;
  float added_inertia;      ///< kg m^2 that the solver lends a light link under a heavy load
  float heaviest_neighbour; ///< kilograms, in its island of the last step
  uint64_t jointed_step;    ///< the last of the world's steps in which it had a joint, plus one

  bool sleeping;
  bool is_paused;       ///< its node does not run on this tick
  bool is_ridden;       ///< a character stands on it
  bool moved;           ///< and its node has yet to follow
  bool crossed_gate;    ///< in this tick; it collides with nothing until a script has moved it
  float sleep_time;     ///< seconds for which it has been nearly still
  float slow_time;      ///< and for which it has been slow
  float tremble_time;   ///< and for which it has kept within a few millimetres of one pose
  vec3s shift, turn;    ///< from that pose
  Handle island_next;   ///< a ring of those that fell asleep together
  vec3s support_normal; ///< the normal of its strongest contact with what is not rigid

  ARRAY(ContactPair) pairs; ///< of two rigid bodies, the one with the lower index has it
  BroadNode *leaf;
  bool needs_pairs; ///< what is around it may have changed
  FluidProperties fluid_properties;
};

void rigid_init(World *world, Body *body);
void rigid_release(World *world, Body *body);

/// Takes the body's pose and shape, if a script has changed them. All of the functions below do.
void rigid_sync_from_body(World *world, Rigid *rigid);

/// Gives the body the rigid's pose.
Transform rigid_pose(const Rigid *rigid);

/// Rotates by an axis times an angle.
versors quat_integrate(versors rotation, vec3s delta_rotation);

/// Whether forces can move it, awake or not.
static inline bool rigid_is_dynamic(const Rigid *rigid) {
  return rigid->body->enabled && !rigid->settings.frozen && !rigid->is_paused;
}
static inline bool rigid_is_awake(const Rigid *rigid) {
  return rigid_is_dynamic(rigid) && !rigid->sleeping;
}

static inline bool rigid_has_joints(const World *world, const Rigid *rigid) {
  return rigid->jointed_step == world->steps + 1;
}

static inline bool rigid_is_sphere(const Rigid *rigid) {
  return rigid->mass_properties.max_extent <= rigid->mass_properties.min_extent;
}

static inline bool rigid_may_collide(const Body *body, const Body *other) {
  return body != other && body->enabled && other->enabled && body->placed.kind != SHAPE_NONE &&
         other->placed.kind != SHAPE_NONE && !body->rigid->crossed_gate &&
         !(other->rigid && other->rigid->crossed_gate) &&
         ((body->mask & other->layer) || (other->rigid && (other->mask & body->layer))) &&
         !bodies_pass_through(body, other);
}

/// The force field at a point, with its `gravity_scale`.
ForceField rigid_field(const World *world, const Rigid *rigid, vec3s point);

/// Also wakes those that it fell asleep with.
void rigid_wake(World *world, Rigid *rigid);
void rigid_sleep(World *world, Rigid *rigid);

/// For each of the world's axes; zero along a locked one.
vec3s rigid_inverse_mass(const Rigid *rigid);

/// In the world's axes.
Basis rigid_inverse_inertia(const Rigid *rigid);
vec3s rigid_angular_momentum(const Rigid *rigid);

/// Within the limits and the locks.
void rigid_set_velocity(Rigid *rigid, vec3s velocity, vec3s angular_velocity);

/// `angular_impulse` is about the centre of mass.
void rigid_apply_impulse(World *world, Rigid *rigid, vec3s impulse, vec3s angular_impulse);
void rigid_apply_force(World *world, Rigid *rigid, vec3s force, vec3s torque);

/// From the centre of mass to a point in the world.
static inline vec3s rigid_arm(const Rigid *rigid, Vec3d point) {
  return d3_round(d3_sub(point, rigid->centre));
}
static inline vec3s rigid_velocity_at(const Rigid *rigid, vec3s arm) {
  return v3_add(rigid->velocity, v3_cross(rigid->angular_velocity, arm));
}

/// Of what no property shows. Those are hashed by their rows, in nodes/.
Hash rigid_hash(Hash hash, const Rigid *rigid);
