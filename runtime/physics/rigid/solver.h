// What the stages of a step share. Private to this folder.
#pragma once

#include "core/simd.h"
#include "physics/fluid/immersion.h"
#include "physics/rigid/dynamics.h"
#include "physics/rigid/hover.h"

enum { SUB_STEPS = 4, FIXED_SLOT = 0 };

#define NOT_RIGID_SOLIDS                                                                           \
  (LAYER_OF_KIND(BODY_STATIC) | LAYER_OF_KIND(BODY_PLATFORM) | LAYER_OF_KIND(BODY_CHARACTER))

#define CCD_CORE_FRACTION 0.8f     // of a shape: the rest may sink in, so that sliding is not a hit
#define RESTITUTION_THRESHOLD 0.5f // metres a second of approach; anything slower does not bounce
#define LINEAR_SLOP 5e-4f // metres of overlap that are left alone, so that a contact stays one

#define MAX_RIDER_MASS_RATIO                                                                       \
  20 // times its floor's mass; the solver could not hold a floor under more

/// A body as the solver moves it. Slot 0 stands for everything that is fixed.
typedef struct {
  Float4 velocity, angular_velocity;
  Float4 delta_position, delta_rotation; ///< since the step began
} BodyState;

typedef struct {
  Body *body; ///< rigid, a platform or a character
  Rigid *rigid;
  int island; ///< another slot on its island, or its own
  bool is_constrained, keeps_island_awake, is_jointed;
  bool is_driven;       ///< a fluid or its own muscles may change its spin
  vec3s support_normal; ///< see `Rigid`
  float support_impulse;
  vec3s inverse_mass;
  Basis inverse_inertia;
  vec3s start_velocity;
  Float4 velocity_increment, angular_increment;        ///< what forces add in a sub-step
  float linear_damping_factor, angular_damping_factor; ///< what damping leaves
  vec3s net_gravity;     ///< the pull on a kilogram of it, less the buoyancy
  int hover_number;      ///< its place among the stands, plus one
  float ccd_threshold;   ///< metres of shift
  float lost_fraction;   ///< of the step, after a sweep has met something
  vec3s obstacle_motion; ///< which takes it along for that share
} SolverBody;

/// One direction in which two bodies may not move freely.
typedef struct {
  Float4 angular_jacobians[2],
      angular_responses[2]; ///< for each body: its arm across the direction, and the spin for a
                            ///< unit impulse
  float effective_mass, impulse;
} ConstraintRow;

typedef struct {
  ConstraintRow row;
  float separation, approach_speed, total_impulse;
  vec3s arm;
  bool had_impulse;
} ContactConstraintPoint;

typedef struct {
  int slots[2], first, count;
  Float4 inverse_masses[2], normal, tangents[2];
  ConstraintRow friction_rows[2], twist_row;
  float tangent_mass;
  float friction, restitution, twist_radius;

  // Two that strike each other move on before the impulse acts, which would change their angular
  // momentum by its moment over that move. This is added up, and given back.
  bool is_impact;
  vec3s centre_offset, counted_impulse, angular_momentum_error;

  ContactPair *pair;
  Manifold *manifold;
  Rigid *rigid; ///< the first body
} ContactConstraint;

typedef struct {
  int slots[2];
  vec3s arms[2];       ///< in its own axes for a body that the solver moves; else in the world's
  vec3s centre_offset; ///< between the centres, as the step begins
  Joint *joint;

  // As the bodies are now.
  vec3s axis, angular_jacobians[2], angular_responses[2];
  float length_error,
      inverse_effective_mass; ///< metres beyond its length, and the speed for a unit impulse
} JointConstraint;

/// A character on a rigid body, as a point mass that sticks to the spot where it stands.
typedef struct {
  int slot;
  Character *character;
  vec3s arm, velocity, velocity_increment;
  float inverse_mass;
  Basis effective_mass; ///< the impulse that takes out a unit of speed between the two
} RiderConstraint;

/// A body in a fluid or a turning frame.
typedef struct {
  int slot;
  const Rigid *rigid;
  Fluid fluid;
  Waterline waterline;
  vec3s frame_angular_velocity;
  vec3s sampled_at; ///< the shift at which the step's pull was read
  vec3s free_axes;  ///< 0 along a locked axis, else 1

  // Accelerations in a fluid of unit density; the drags are at unit speed, for each of its own
  // axes.
  vec3s buoyancy, drag, angular_drag;
} FluidBody;

/// A hover body, and what is under it.
typedef struct {
  Rigid *rigid;
  vec3s rotation_error,
      upright_rates; ///< in its own axes: the turn that it wants, and radians a second
  int slots[2];

  Body *floor;               ///< NULL if there is nothing in reach
  bool is_walkable;          ///< it can walk on that
  bool is_lying_down;        ///< its capsule lies on something
  vec3s normal, arm;         ///< the arm is from the floor's centre to the foot
  float slope_cosine;        ///< the cosine between the normal and up
  float floor_impulse_scale; ///< of each impulse, that the floor feels

  float height, rest_height, sag, compression; ///< metres along up
  float stiffness, damping, spring_inverse_mass, max_spring_force, gravity;
  vec3s walk_velocity, up_rate;
  float walk_inverse_mass, max_walk_force;
  float climb_speed;    ///< metres a second at which stairs may need it to rise
  float spring_impulse; ///< the impulses of this sub-step
  vec3s walk_impulse;
} HoverConstraint;

/// Enough of a rigid body to dismiss most of its pairs, in one cache line.
typedef struct {
  Box bounds, fat_bounds; ///< where it may get to in this step, and its leaf
  float travel;
  uint32_t generation;
  uint64_t stamp; ///< the solver's `stamp`
} BodyProxy;

struct Solver {
  World *world;
  float seconds; ///< of a step
  float tick_seconds;
  float tick_fraction; ///< how much of the tick has gone when this step begins
  ARRAY(BodyState) states;
  ARRAY(SolverBody) bodies;
  uint64_t stamp;           ///< counts steps, and unlike the world's count is never rewound
  ARRAY(BodyProxy) proxies; ///< by the index of the body
  ARRAY(ContactConstraint) contacts;
  ARRAY(ContactConstraintPoint) contact_points;
  ARRAY(JointConstraint) joints;
  ARRAY(RiderConstraint) riders;
  ARRAY(FluidBody) fluid_bodies;
  ARRAY(HoverConstraint) hovers;
  ARRAY(ContactPatch) patches;
  ContactEvents *events;
  ConvexPiece pieces[2];
};

/// A constraint as a stiff, damped spring.
typedef struct {
  float bias_rate; ///< per second, for each metre of error
  float mass_scale,
      impulse_scale; ///< the shares of a rigid answer, and of the impulse so far that is let go
} Softness;

static inline Softness softness_of(float hertz, float ratio, float seconds) {
  float omega = 2 * (float)PI * hertz;
  float damping = 2 * ratio + seconds * omega;
  float spring = seconds * omega * damping;
  return (Softness){.bias_rate = omega / damping,
                    .mass_scale = spring / (1 + spring),
                    .impulse_scale = 1 / (1 + spring)};
}

static inline Float4 f4_of(vec3s v) { return (Float4){v.x, v.y, v.z, 0}; }
static inline vec3s f4_vector(Float4 v) { return v3(v[0], v[1], v[2]); }
static inline float f4_sum(Float4 v) { return v[0] + v[1] + v[2]; }

/// How fast the first body moves along a row, against the second.
ALWAYS_INLINE float row_speed(const ConstraintRow *row, Float4 along, const BodyState *a,
                              const BodyState *b) {
  return f4_sum((a->velocity - b->velocity) * along +
                a->angular_velocity * row->angular_jacobians[0] -
                b->angular_velocity * row->angular_jacobians[1]);
}

/// A spot on a turning platform goes along a chord in a step. What followed the tangent would
/// spiral off.
static inline vec3s solver_arm_in_mid_step(const Solver *solver, int slot, vec3s arm) {
  return v3_along(arm, v3_cross(f4_vector(solver->states.items[slot].angular_velocity), arm),
                  solver->seconds / 2);
}

/// Where a body is when the step begins. A platform has already been put where the tick leaves it.
typedef struct {
  Vec3d centre;
  versors rotation;
  Basis axes; ///< the identity for what is not rigid
  vec3s velocity, angular_velocity;
  Transform pose;
} Kinematics;

// pairs.c

Kinematics body_kinematics(const Solver *solver, const Body *body);

static inline bool platform_is_moving(const World *world, const Body *body) {
  return body->kind == BODY_PLATFORM && body->moved_in_step == world->steps + 1;
}

/// Wakes and marks the rigid bodies near whatever else has changed.
void pairs_wake_near_changes(World *world);
void pairs_find(Solver *solver, Rigid *rigid);
void pairs_update_proxy(Solver *solver, Rigid *rigid);

/// Brings the manifolds of a rigid's pairs up to date, and adds their constraints. True if that
/// woke another body.
bool pairs_update(Solver *solver, Rigid *rigid, bool is_first_pass);

/// Emits the events for a pair whose `touching` has changed.
void pairs_emit_events(Solver *solver, const Rigid *rigid, const ContactPair *pair);

// manifolds.c

void manifolds_make(Solver *solver, Rigid *rigid, ContactPair *pair, const Body *other,
                    const Kinematics *kinematics, ContactQuery query);

// constraints.c

/// The slot of a body that a contact or a joint may move, or that moves by itself.
int solver_slot(Solver *solver, Body *body);
void constraints_add_pair(Solver *solver, Rigid *rigid, ContactPair *pair, Body *other,
                          const Kinematics *kinematics);

// joints.c

void joints_add(Solver *solver, Joint *joint);
void joints_update_jacobians(Solver *solver);
void joints_warm_start(Solver *solver, float seconds);

/// Without `pushes`, it only takes out speed, and leaves the length alone.
void joints_solve(Solver *solver, float seconds, bool use_bias);
void joints_integrate_rotations(Solver *solver, float seconds);

// fluid.c

ForceField fluid_field(const Solver *solver, const Rigid *rigid);
void fluid_add(Solver *solver, Rigid *rigid, int slot, const ForceField *field);
void fluid_sub_step(Solver *solver, const FluidBody *fluid_body, float seconds);

// hover_probe.c, hover_legs.c and hover.c

/// Wakes what it finds, so it comes before the contacts.
void hover_probe(Solver *solver, HoverConstraint *hover);

/// Minds ceilings, so it comes after them.
void hover_prepare_constraints(Solver *solver);
void hover_warm_start(Solver *solver, HoverConstraint *hover);
void hover_solve(Solver *solver, HoverConstraint *hover, float seconds);
void hover_prepare_upright(const Solver *solver, HoverConstraint *hover);
void hover_solve_upright(Solver *solver, const HoverConstraint *hover, float seconds);

// solve.c

/// Runs the sub-steps, and leaves the impulses in the manifolds and joints.
void constraints_solve(Solver *solver);

// islands.c

void islands_join(Solver *solver, const int slots[2]);

/// Call for each rigid body once all are joined, and then `islands_sleep`.
void islands_update_sleep_time(Solver *solver, int slot);
void islands_sleep(Solver *solver);

// continuous.c and integrate.c

void continuous_solve(Solver *solver);

/// Gives a rigid body its new pose and velocity, once all have been swept.
void rigid_finalize(Solver *solver, int slot);

/// Keeps its angular momentum. One that `is_free` tumbles by that, and the rest go by `turn`.
void rigid_integrate_rotation(Rigid *rigid, vec3s delta_rotation, bool is_torque_free,
                              float seconds);

// characters.c

/// Whether a character gives way to a push in this direction, rather than being held by the level.
bool character_can_be_pushed(const Body *body, vec3s direction);
void riders_add(Solver *solver);
void rider_warm_start(Solver *solver, RiderConstraint *rider, float seconds);
void rider_solve(Solver *solver, RiderConstraint *rider, float seconds);
void character_apply_push(Solver *solver, int slot);
