// What the stages of a step share. Private to this folder and to fluid.c.
//
// The solver is sequential impulses with sub-steps, soft constraints, warm starting and a relax
// pass, like Box2D's "soft step". Contacts are speculative, and continuous.c sweeps what is too
// fast for that. A "slot" is a body's index in `states` and `bodies`.
#pragma once

#include "core/simd.h"
#include "physics/fluid/immersion.h"
#include "physics/rigid/dynamics.h"
#include "physics/rigid/hover.h"

enum { SUB_STEPS = 4, FIXED_SLOT = 0 };

#define NOT_RIGID_SOLIDS                                                                           \
  (LAYER_OF_KIND(BODY_STATIC) | LAYER_OF_KIND(BODY_PLATFORM) | LAYER_OF_KIND(BODY_CHARACTER))

/// Continuous collision sweeps this much of a shape. The rest may sink in, so sliding is not a hit.
#define CCD_CORE_FRACTION 0.8f
/// Metres a second of approach. Anything slower does not bounce.
#define RESTITUTION_THRESHOLD 0.5f
/// Metres of overlap that are left alone, so that a resting contact persists.
#define LINEAR_SLOP 5e-4f
/// A rider counts as at most this many times its floor's mass: the solver would not converge.
#define MAX_RIDER_MASS_RATIO 20

/// The part of a solver body that the iterations change. Slot 0 stands for everything that is
/// fixed.
typedef struct {
  Float4 velocity, angular_velocity;
  Float4 delta_position, delta_rotation; ///< since the step began; the rotation is axis times angle
} BodyState;

/// The rest of a solver body. Vectors are in the world's axes.
typedef struct {
  Body *body;   ///< rigid, a platform or a character
  Rigid *rigid; ///< NULL unless the solver moves it
  int island;   ///< its parent slot in the union-find of islands; a root has its own
  bool is_constrained, keeps_island_awake, is_jointed;
  bool is_driven;        ///< a fluid, a rider or its hover legs may apply a torque
  vec3s support_normal;  ///< see `Rigid`
  float support_impulse; ///< of the contact that has that normal
  vec3s inverse_mass;    ///< for each axis; zero along a locked one
  Basis inverse_inertia;
  vec3s start_velocity;
  Float4 velocity_increment; ///< what forces add in a sub-step
  Float4 angular_increment;  ///< what torques add to the angular velocity in a sub-step
  float linear_damping_factor, angular_damping_factor; ///< multiply velocities in each sub-step
  vec3s net_gravity;     ///< metres a second squared, less the buoyancy
  int hover_number;      ///< its index in `hovers` plus one; 0 if it has none
  float ccd_threshold;   ///< metres in a step beyond which it is swept
  float lost_fraction;   ///< of the step, after its time of impact
  vec3s obstacle_motion; ///< of what it hit, which carries it for that fraction
} SolverBody;

/// One row of a constraint's Jacobian: a direction in which two bodies may not move freely.
typedef struct {
  Float4 angular_jacobians[2]; ///< for each body, its lever arm crossed with the direction
  Float4 angular_responses[2]; ///< inverse inertia times that: angular velocity per unit impulse
  float effective_mass;        ///< 0 if neither body can move this way
  float impulse;               ///< accumulated in this sub-step, and the warm start of the next
} ConstraintRow;

typedef struct {
  ConstraintRow row;    ///< along the normal
  float separation;     ///< metres as the step begins, plus the slop; positive if speculative
  float approach_speed; ///< before solving, for restitution
  float total_impulse;  ///< over all sub-steps
  vec3s arm;            ///< from the first body's centre of mass
  bool had_impulse;     ///< a speculative point that never pushed must not bounce
} ContactConstraintPoint;

/// One manifold, prepared for the solver.
typedef struct {
  int slots[2];
  int first, count; ///< its range of `contact_points`
  Float4 inverse_masses[2];
  Float4 normal, tangents[2]; ///< the normal points at the first body
  ConstraintRow friction_rows[2], twist_row;
  float tangent_mass; ///< one effective mass for both friction rows
  float friction, restitution;
  float twist_radius; ///< metres: the lever arm of twist friction

  // Two bodies that collide move on before the impulse acts, which would change their angular
  // momentum by the impulse's moment over that move. This error is added up, and taken out again.
  bool is_impact;
  vec3s centre_offset, counted_impulse, angular_momentum_error;

  ContactPair *pair;
  Manifold *manifold;
  Rigid *rigid; ///< the first body
} ContactConstraint;

/// A distance joint, prepared for the solver.
typedef struct {
  int slots[2];
  vec3s arms[2];       ///< in its own axes for a body that the solver moves; else in the world's
  vec3s centre_offset; ///< between the centres, as the step begins
  Joint *joint;

  // Updated in every sub-step.
  vec3s axis; ///< unit, from the second anchor to the first; zero if they coincide
  vec3s angular_jacobians[2], angular_responses[2]; ///< as in `ConstraintRow`
  float length_error;                               ///< metres beyond its length
  float inverse_effective_mass;
} JointConstraint;

/// A character on a rigid body, as a point mass that is pinned to the spot where it stands.
typedef struct {
  int slot; ///< of the floor
  Character *character;
  vec3s arm; ///< from the floor's centre of mass
  vec3s velocity, velocity_increment;
  float inverse_mass;
  Basis effective_mass; ///< maps their relative velocity to the impulse that removes it
} RiderConstraint;

/// A body in a fluid or a rotating frame.
typedef struct {
  int slot;
  const Rigid *rigid;
  Fluid fluid;
  Waterline waterline;
  vec3s frame_angular_velocity;
  vec3s sampled_at; ///< the `delta_position` at which the force field was read
  vec3s free_axes;  ///< 0 along a locked axis, else 1

  // Accelerations in a fluid of unit density. The drags are at unit speed, for each local axis.
  vec3s buoyancy, drag, angular_drag;
} FluidBody;

/// The legs of a hover body: a spring and a walking force against its floor, and an upright torque.
typedef struct {
  Rigid *rigid;
  vec3s rotation_error; ///< to upright, as axis times angle in its own axes
  vec3s upright_rates;  ///< natural frequency about each of its axes, in radians a second
  int slots[2];         ///< itself and its floor

  Body *floor;               ///< NULL if there is nothing in reach
  bool is_walkable;          ///< the floor is flat and near enough
  bool is_lying_down;        ///< its capsule rests on something
  vec3s normal, arm;         ///< the arm is from the floor's centre to the foot
  float slope_cosine;        ///< between the normal and up
  float floor_impulse_scale; ///< the fraction of each impulse that the floor gets

  float height, rest_height, sag, compression; ///< metres along up
  float stiffness, damping;                    ///< newtons a metre, and newton seconds a metre
  float spring_inverse_mass;                   ///< inverse effective mass along the normal
  float max_spring_force;                      ///< newtons; finite only under a ceiling
  float gravity; ///< metres a second squared along down, less the buoyancy
  vec3s walk_velocity;
  vec3s up_rate;           ///< how fast up changes, as on the way round a planet
  float walk_inverse_mass; ///< inverse effective mass along the floor
  float max_walk_force;    ///< newtons
  float climb_speed;       ///< metres a second at which stairs may need it to rise
  float spring_impulse;    ///< accumulated in this sub-step, as is the next
  vec3s walk_impulse;
} HoverConstraint;

/// Enough of a rigid body to dismiss most of its pairs, in one cache line.
typedef struct {
  Box bounds;     ///< where it may get to in this step
  Box fat_bounds; ///< of its broadphase leaf
  float travel;   ///< metres that its surface may move in this step
  uint32_t generation;
  uint64_t stamp; ///< the solver's, when this was written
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

/// The coefficients of a soft constraint, which acts as a stiff, damped spring.
typedef struct {
  float bias_rate;     ///< per second: the bias velocity for each metre of error
  float mass_scale;    ///< scales the effective mass
  float impulse_scale; ///< the fraction of the accumulated impulse that is let go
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

/// The relative velocity along a row: of the first body, seen from the second.
ALWAYS_INLINE float row_speed(const ConstraintRow *row, Float4 along, const BodyState *a,
                              const BodyState *b) {
  return f4_sum((a->velocity - b->velocity) * along +
                a->angular_velocity * row->angular_jacobians[0] -
                b->angular_velocity * row->angular_jacobians[1]);
}

/// A point of a rotating platform moves along a chord in a step. Friction toward the tangent
/// velocity would make what rests there spiral off.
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

/// Without `use_bias` this is the relax pass: it corrects the velocity, and not the length.
void joints_solve(Solver *solver, float seconds, bool use_bias);
void joints_integrate_rotations(Solver *solver, float seconds);

// fluid.c

ForceField fluid_field(const Solver *solver, const Rigid *rigid);
void fluid_add(Solver *solver, Rigid *rigid, int slot, const ForceField *field);
void fluid_sub_step(Solver *solver, const FluidBody *fluid_body, float seconds);

// hover_probe.c, hover_legs.c and hover.c

/// Wakes what it finds, so it comes before the contacts.
void hover_probe(Solver *solver, HoverConstraint *hover);

/// Reads the contacts to find ceilings, so it comes after them.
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

/// Conserves its angular momentum. With `is_torque_free` the rotation is integrated from that
/// momentum; otherwise it is `delta_rotation`.
void rigid_integrate_rotation(Rigid *rigid, vec3s delta_rotation, bool is_torque_free,
                              float seconds);

// characters.c

/// Whether a push in this direction can move a character: not into its floor or its wall.
bool character_can_be_pushed(const Body *body, vec3s direction);
void riders_add(Solver *solver);
void rider_warm_start(Solver *solver, RiderConstraint *rider, float seconds);
void rider_solve(Solver *solver, RiderConstraint *rider, float seconds);
void character_apply_push(Solver *solver, int slot);
