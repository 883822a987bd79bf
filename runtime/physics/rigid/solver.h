// What the stages of a step share. Private to this folder and to fluid.c.
//
// The solver is sequential impulses with sub-steps, soft constraints, warm starting and a relax
// pass, like Box2D's "soft step". Contacts are speculative, and continuous.c sweeps what is too
// fast for that. Joints are solved directly (joint_system.c), and converge.c iterates further where
// that is needed. Among many bodies, the plain contacts are solved several at a time (batches.c).
// A "slot" is a body's index in `states` and `bodies`.
#pragma once

#include "core/simd.h"
#include "physics/fluid/immersion.h"
#include "physics/rigid/dynamics.h"
#include "physics/rigid/hover.h"

enum { SUB_STEPS = 4, FIXED_SLOT = 0, LINEAR_LOCKS = 7 };

/// From this many awake bodies on, contacts are batched; and from the second, threads share a step.
enum { MANY_BODIES = 100, BODIES_FOR_THREADS = 300 };
enum { BODY_GRAIN = 32 };

#define NOT_RIGID_SOLIDS                                                                           \
  (LAYER_OF_KIND(BODY_STATIC) | LAYER_OF_KIND(BODY_PLATFORM) | LAYER_OF_KIND(BODY_CHARACTER))

/// Continuous collision sweeps this much of a shape. The rest may sink in, so sliding is not a hit.
#define CCD_CORE_FRACTION 0.8f
/// Metres a second of approach. Anything slower does not bounce.
#define RESTITUTION_THRESHOLD 0.5f
/// Metres of overlap that are left alone, so that a resting contact persists.
#define LINEAR_SLOP 5e-4f
// A contact is a damped spring, of a quarter of the sub-steps' rate and a damping ratio of 6.
#define CONTACT_OMEGA ((float)PI / 2) // radians a sub-step
#define CONTACT_DAMPING (2 * 6 + CONTACT_OMEGA)
#define CONTACT_BIAS (CONTACT_OMEGA / CONTACT_DAMPING) // of an overlap, that a sub-step removes
#define CONTACT_GIVE (1 / (CONTACT_OMEGA * CONTACT_DAMPING))
#define CONTACT_MAX_BIAS 3.0f // metres a second at which an overlap may end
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
  int parent;   ///< its parent slot in the union-find of islands; a root has its own
  int island;   ///< its index in `islands`, if it is rigid
  int next_in_island;
  int articulation;    ///< its index in `articulations` plus one; 0 if no joint moves it
  int jointed_number;  ///< the same in `jointed`
  int mirror_number;   ///< the same in `mirrors`
  int first_joint_end; ///< for articulations.c
  bool is_constrained, keeps_island_awake;
  float touching_mass; ///< of the others, once for each contact
  int contact_count;
  bool is_placed; ///< its body has been moved to where the step leaves it
  float mass, slow_time, heaviest_neighbour; ///< its rigid's, as the step begins
  bool loses_turn;                           ///< with the rest of its step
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

typedef struct {
  vec3s arms[2];    ///< from each body's centre of mass
  float separation; ///< metres as the step begins, plus the slop; positive if speculative
  float impulse;    ///< for warm starting
} ContactArms;

/// One manifold in the world's axes, and what the step has made of it.
typedef struct {
  ContactPair *pair;
  Manifold *manifold;
  Rigid *rigid;  ///< the first body
  vec3s normal;  ///< it points at that
  float impulse; ///< the next three are the results: along the normal, over all sub-steps
  float least_gap;
  vec3s middle;        ///< of those impulses, from the first body's centre
  vec3s centre_offset; ///< from the second body's centre to the first's
  vec3s friction_impulse;
  float twist_impulse, friction, restitution;
  float rolling_arm; ///< metres: the lever arm of rolling resistance
  float deepest;     ///< metres that the first body may sink, if the second is static or a platform
  bool may_be_impact;
  ContactArms points[MAX_CONTACT_POINTS];
} RigidContact;

/// All of a contact that most passes need.
typedef struct {
  int slots[2];
  uint32_t index; ///< in the `contacts` of its thread
  uint8_t thread, count;
  bool is_plain; ///< it has no ContactConstraint, and is solved in a batch
  bool changes_touch;
  float support; ///< the strongest impulse of its pair, if that is with what is not rigid
} ContactLink;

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
  float rolling_arm;  ///< metres: the same for rolling resistance
  float give;         ///< its softness: the inverse of its spring's stiffness, as a pure number
  vec3s rolling_impulse;
  bool moves[2];     ///< as for a JointRow
  int mirror_number; ///< of the second body, if that is an image
  int next_in_island;
  Character *shover; ///< the second body, if a platform is pushing it into the first

  // Two bodies that collide move on before the impulse acts, which would change their angular
  // momentum by the impulse's moment over that move. This error is added up, and taken out again.
  bool is_impact;
  vec3s centre_offset, counted_impulse, angular_momentum_error;

  int link; ///< its index in `links`
} ContactConstraint;

/// Rigid bodies that contacts or joints link. Its lists end with -1.
typedef struct {
  int first_body, first_contact, first_articulation;
  int size; ///< its cost, in contacts
  float lightest, heaviest, weight;
  float crowding;  ///< the greatest mass that a body with very many contacts touches, over its own
  float slow_time; ///< the least of its bodies
  bool has_contacts, has_lost_load, is_shoved, is_net, bounces;
  bool is_grounded; ///< it touches something fixed
  bool is_driven;   ///< something other than steady forces may give it energy
  int passes;       ///< the most that it gets, beyond the first
  float tolerance;  ///< metres a second
} Island;

/// An impulse and a velocity, as converge.c moves them.
typedef struct {
  float *impulse;
  float inverse_mass, before, direction;
} Unknown;

typedef struct {
  Float4 *velocity;
  Float4 before, direction;
} Motion;

/// What one thread needs to converge an island.
typedef struct {
  ARRAY(Unknown) unknowns;
  ARRAY(Motion) motions;
  char padding[64]; ///< so that two threads never write to one cache line
} Convergence;

/// A platform that turns fast has been swept past a body.
typedef struct {
  int slot;
  const Body *platform;
  vec3s normal;  ///< of their contact, as the step ends; zero if they miss
  vec3s carried; ///< how far the body would go if it stuck there
} Strike;

/// The slot of a body's image, on the other side of a portal.
typedef struct {
  int slot, real_slot;
  Basis turn;  ///< from the real body's side
  vec3s drift; ///< the velocity that the two portals' own add
} Mirror;

/// A character on a rigid body, as a point mass that is pinned to the spot where it stands.
typedef struct {
  int slot; ///< of the floor
  Character *character;
  vec3s arm; ///< from the floor's centre of mass
  vec3s velocity, velocity_increment;
  float inverse_mass;
  Basis effective_mass; ///< maps their relative velocity to the impulse that removes it
  bool is_jointed;      ///< its floor has joints, so `pin` is solved with those
  Joint pin;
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

/// Enough of a rigid body to dismiss most of its pairs.
typedef struct {
  Box bounds;     ///< where it may get to in this step
  Box fat_bounds; ///< of its broadphase leaf
  float travel;   ///< metres that its surface may move in this step
  uint32_t generation;
  uint64_t stamp;   ///< the solver's, when this was written
  const Body *body; ///< only for prefetching, as is the next
  const Rigid *rigid;
} BodyProxy;

/// Two bodies no longer touch, or their pair has been dropped.
typedef struct {
  ContactPair pair; ///< a copy
  bool is_dropped;  ///< so its manifolds are to be freed
} Parting;

/// What one thread of the narrowphase works with, and what it has found.
typedef struct {
  int thread;
  bool is_shared; ///< others are at work too, so it may change nothing but a body's own pairs
  ARRAY(RigidContact) contacts;
  ARRAY(ContactLink) links; ///< of those that it has found while shared
  ARRAY(Parting) partings;
  BodyList neighbours; ///< that have no pair yet
  ARRAY(ContactPatch) patches;
  ConvexPiece pieces[2];
} PairFinder;

/// What the shared stages of a step leave to the others, for one of `rigids`.
typedef struct {
  bool is_awake, has_hover, needs_search;
  bool has_pairs_left;
  int slot, thread;
  uint32_t first_neighbour, end_neighbour; ///< in that thread's PairFinder, as are the next
  uint32_t first_link, end_link, first_parting, end_parting;
} RigidStatus;

typedef struct ContactBatches ContactBatches;

// See solver_joints.h and solver_hover.h.
typedef struct JointConstraint JointConstraint;
typedef struct JointRow JointRow;
typedef struct JointBatch JointBatch;
typedef struct Articulation Articulation;
typedef struct JointVisit JointVisit;
typedef struct JointedBody JointedBody;
typedef struct HoverConstraint HoverConstraint;

struct Solver {
  World *world;
  const DynamicsScratch *scratch;
  Workers *workers; ///< NULL in a small step
  bool has_many_bodies;
  ARRAY(RigidStatus) statuses;
  ARRAY(PairFinder) finders; ///< by thread
  ARRAY(ContactLink) links;  ///< of every contact. Those of a pair are together
  ContactBatches *batches;
  float seconds; ///< of a step
  float tick_seconds;
  float tick_fraction; ///< how much of the tick has gone when this step begins
  ARRAY(BodyState) states;
  ARRAY(SolverBody) bodies;
  uint64_t stamp;           ///< counts steps, and unlike the world's count is never rewound
  ARRAY(BodyProxy) proxies; ///< by the index of the body
  ARRAY(ContactConstraint) contacts;
  ARRAY(ContactConstraintPoint) contact_points;
  ARRAY(JointConstraint) joints, ordered_joints;
  ARRAY(JointVisit) joint_walk;
  ARRAY(JointRow) joint_rows;
  ARRAY(JointBatch) joint_batches;
  ARRAY(float) joint_matrix, joint_factor, joint_pivots, joint_changes; ///< the pivots inverted
  ARRAY(Articulation) articulations;
  ARRAY(JointedBody) jointed;
  size_t island_count;
  ARRAY(Island) islands;
  ARRAY(Island *) hard_islands;
  ARRAY(Convergence) convergences; ///< by thread
  ARRAY(int) point_masses;         ///< the slots of characters, which are in no island
  ARRAY(Strike) strikes;
  ARRAY(Mirror) mirrors;
  bool has_shoves, has_bounces;
  ARRAY(RiderConstraint) riders;
  ARRAY(FluidBody) fluid_bodies;
  ARRAY(HoverConstraint) hovers;
  ContactEvents *events;
};

/// For the threads that share a pass.
typedef struct {
  Solver *solver;
  bool use_bias, backwards;
} SolverPass;

static inline bool solver_can_move(const SolverBody *body) {
  return body->rigid || body->mirror_number || v3_length2(body->inverse_mass) > 0;
}

static inline RigidContact *link_contact(const Solver *solver, const ContactLink *link) {
  return &solver->finders.items[link->thread].contacts.items[link->index];
}

static inline RigidContact *constraint_contact(const Solver *solver,
                                               const ContactConstraint *constraint) {
  return link_contact(solver, &solver->links.items[constraint->link]);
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

ALWAYS_INLINE float contact_separation(const ContactConstraint *constraint,
                                       const ContactConstraintPoint *point, const BodyState *a,
                                       const BodyState *b) {
  return point->separation + f4_sum((a->delta_position - b->delta_position) * constraint->normal +
                                    a->delta_rotation * point->row.angular_jacobians[0] -
                                    b->delta_rotation * point->row.angular_jacobians[1]);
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
  int image_slot; ///< if it is an image; else 0
} Kinematics;

// pairs.c

Kinematics body_kinematics(const Solver *solver, const Body *body);

/// Wakes and marks the rigid bodies near whatever else has changed.
void pairs_wake_near_changes(World *world);

/// Gives whether the rigid has to look for new pairs.
bool pairs_update_proxy(Solver *solver, const Rigid *rigid);

// A search for pairs, in its three parts. The first gives false if the others are not needed, and
// threads may share the second.
bool pairs_update_leaf(Solver *solver, Rigid *rigid);
void pairs_find_neighbours(const World *world, const Rigid *rigid, BodyList *neighbours);
void pairs_add(World *world, Rigid *rigid, Body *const *neighbours, size_t count);

void pairs_drop_distant(const Solver *solver, PairFinder *finder, Rigid *rigid);

/// Brings the manifolds of a rigid's pairs up to date, and adds their contacts. True if there is
/// more to do: it has woken another body or, if the finder is shared, has had to leave a pair.
bool pairs_update(Solver *solver, PairFinder *finder, Rigid *rigid);

/// Emits the events for a pair whose `touching` has changed.
void pairs_emit_events(Solver *solver, const Rigid *rigid, const ContactPair *pair);

// find_contacts.c

/// Gives every awake body a slot, and fills `links` and `contacts`.
void contacts_find(Solver *solver);
void joints_wake_partners(World *world, const DynamicsScratch *scratch);

// contacts.c

/// Adds one for each of the pair's manifolds to the finder. Unless that is shared, it also adds
/// their links and constraints to the solver.
void contacts_add_pair(Solver *solver, PairFinder *finder, Rigid *rigid, ContactPair *pair,
                       Body *other, const Kinematics *kinematics);

/// Leaves the impulses in the manifolds, sums up each pair, and emits its events.
void contacts_finish(Solver *solver);

// manifolds.c

/// False, with the old ones left, if a shared finder would need more memory for them.
bool manifolds_make(const Solver *solver, PairFinder *finder, Rigid *rigid, ContactPair *pair,
                    const Body *other, const Kinematics *kinematics, ContactQuery query);

// constraints.c

/// The slot of a body that a contact or a joint may move, or that moves by itself.
int solver_slot(Solver *solver, Body *body);

/// One that nothing can move, until it is given a mass.
int solver_add_slot(Solver *solver, Body *body, vec3s velocity, vec3s angular_velocity);

/// With its `added_inertia`.
Basis solver_inverse_inertia(const Rigid *rigid);

/// Gives a slot that has been set aside to an awake rigid. Threads may call it for different ones.
void solver_fill_slot(Solver *solver, Rigid *rigid, int slot);

/// Makes the constraint of a contact that is not to be batched.
ContactConstraint *constraints_add(Solver *solver, int link_index);

// batches.c

/// Call once no more contacts become constraints.
void contact_batches_prepare(Solver *solver);
void contact_batches_warm_start(Solver *solver);
void contact_batches_solve(Solver *solver, bool use_bias, bool backwards);

/// Applies the safeguards, and leaves the results in the contacts and manifolds.
void contact_batches_finish(Solver *solver);
void contact_batches_free(ContactBatches *batches);

// images.c

typedef struct {
  Body body;
  Rigid rigid;
  Mirror mirror;
} BodyImage;

void image_make(const Solver *solver, const Gate *gate, const Body *real, BodyImage *image);
int image_add_slot(Solver *solver, const BodyImage *image, Body *real);

/// Call these before and after an impulse on an image.
void mirror_load(Solver *solver, const Mirror *mirror);
void mirror_store(Solver *solver, const Mirror *mirror);

// converge.c and safeguards.c

/// Call after `islands_find`.
void converge_prepare(Solver *solver);
void converge(Solver *solver, bool use_bias, bool backwards);

/// For the articulations that an impact would pull apart, however large their island is.
void converge_torn_joints(Solver *solver, bool backwards);
void safeguards_apply(Solver *solver);

/// `least` and `at_start` are the contact's least separation, now and as the step began.
void safeguards_keep_out(Solver *solver, int slot, const RigidContact *contact, float least,
                         float at_start);

/// Call after `continuous_solve`.
void safeguards_limit_energy(Solver *solver);

// turning.c

Transform platform_pose_in_step(const Solver *solver, const Body *platform, float fraction);

/// Metres that its surface goes in this turn, not counting what its symmetry hides.
float turning_reach(const Rigid *rigid, vec3s turn);
bool turning_is_fast(const Solver *solver, int slot);

/// The fraction of its solved step before it hits; or 1.
float turning_time_of_impact(const Solver *solver, int slot, const Body *other, vec3s other_motion);

/// Whether a platform turns too fast for a plain contact. If so, `fraction` is as above.
bool turning_platform_sweeps(const Solver *solver, const Rigid *rigid, const Body *platform,
                             const Kinematics *kinematics, float *fraction);

// fluid.c

ForceField fluid_field(const Solver *solver, const Rigid *rigid);
void fluid_add(Solver *solver, Rigid *rigid, int slot);
void fluid_sub_step(Solver *solver, const FluidBody *fluid_body, float seconds);

// solve.c

/// Runs the sub-steps, and leaves the impulses in the manifolds and joints.
void constraints_solve(Solver *solver);
void contact_solve(Solver *solver, ContactConstraint *constraint, bool use_bias, bool backwards);
void contact_correct_angular_momentum(Solver *solver, const int slots[2], vec3s error);

// islands.c

void islands_find(Solver *solver);

/// Call for each rigid body, from any thread, and then `islands_sleep`.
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

/// For one sub-step, in which its joints have already had their say.
void rigid_integrate_jointed(Rigid *rigid, float seconds);

// characters.c

/// Whether a push in this direction can move a character: not into its floor or its wall.
bool character_can_be_pushed(const Body *body, vec3s direction);
void riders_add(Solver *solver);
void riders_finish(Solver *solver);
void rider_warm_start(Solver *solver, RiderConstraint *rider, float seconds);
void rider_solve(Solver *solver, RiderConstraint *rider, float seconds);
void character_apply_push(Solver *solver, int slot);
