// Turns a joint into constraint rows, from where its bodies are now.
#include "physics/rigid/solver_joints.h"

#define MAX_BIAS_SPEED 30.0f // metres or radians a second at which a joint may close
#define BIAS_FRACTION 0.5f   // of a joint's error, that a sub-step removes
#define LIMIT_MARGIN 0.15f   // metres or radians from a limit, within which it has a row
#define NEARLY_TAUT 0.01f    // metres of slack at which a rope is first taken to pull

/// A joint gives as if its articulation's mass hung on a very stiff spring. That shares the load
/// among joints that say the same thing, such as a door's two hinges.
#define COMPLIANCE 0.05f
#define LEAST_COMPLIANCE 1e-5f // of a row's own inverse mass: floats can still tell it apart

typedef struct {
  Solver *solver;
  const JointConstraint *constraint;
  const JointSettings *settings;
  const SolverBody *bodies[2];
  float seconds;
  float linear_compliance, angular_compliance;
  vec3s arms[2];    ///< from each centre to its anchor
  vec3s apart;      ///< from the second anchor to the first
  Basis axes[2];    ///< of each frame
  versors relative; ///< the first frame's rotation, in the second
} Builder;

ALWAYS_INLINE JointRow *add_row(Builder *builder, int place, vec3s along, vec3s first,
                                vec3s second) {
  Solver *solver = builder->solver;
  const JointConstraint *constraint = builder->constraint;
  ARRAY_RESERVE(&solver->joint_rows, solver->joint_rows.count + 1);
  JointRow *row = &solver->joint_rows.items[solver->joint_rows.count++];
  const vec3s levers[] = {first, v3_negate(second)};
  row->along = f4_of(along);
  row->inverse_mass = 0;
  for (int i = 0; i < 2; i++) {
    const SolverBody *body = builder->bodies[i];
    Float4 linear = i ? -row->along : row->along;
    row->levers[i] = f4_of(levers[i]);
    row->linear_responses[i] = linear * f4_of(body->inverse_mass);
    row->angular_responses[i] = f4_of(basis_apply(&body->inverse_inertia, levers[i]));
    row->inverse_mass +=
        f4_sum(linear * row->linear_responses[i] + row->levers[i] * row->angular_responses[i]);
    row->slots[i] = constraint->slots[i];
    row->moves[i] = solver_can_move(body);
  }
  row->kind = ROW_RIGID;
  row->force = &constraint->joint->forces[place];
  row->impulse = *row->force * builder->seconds;
  row->least = -UNLIMITED;
  row->most = UNLIMITED;
  row->bias = 0;
  row->relax_bias = 0;
  row->compliance =
      max_f(v3_length2(along) > 0 ? builder->linear_compliance : builder->angular_compliance,
            LEAST_COMPLIANCE * row->inverse_mass);
  row->is_clamped = false;
  row->is_likely_free = false;
  return row;
}

static JointRow *add_linear(Builder *builder, int place, vec3s along) {
  return add_row(builder, place, along, v3_cross(builder->arms[0], along),
                 v3_cross(builder->arms[1], along));
}

static JointRow *add_angular(Builder *builder, int place, vec3s about) {
  return add_row(builder, place, v3_all(0), about, about);
}

static void correct(const Builder *builder, JointRow *row, float error) {
  row->bias = clamp_f(error * BIAS_FRACTION / builder->seconds, -MAX_BIAS_SPEED, MAX_BIAS_SPEED);
}

typedef JointRow *(*AddRow)(Builder *builder, int place, vec3s direction);

/// The most that its bodies' motion could change an angle or a length by, in two sub-steps.
static float reach_of(const Builder *builder, AddRow add) {
  const int *slots = builder->constraint->slots;
  const BodyState *first = &builder->solver->states.items[slots[0]];
  const BodyState *second = &builder->solver->states.items[slots[1]];
  Float4 apart = add == add_linear ? first->velocity - second->velocity
                                   : first->angular_velocity - second->angular_velocity;
  return 2 * sqrtf(f4_sum(apart * apart)) * builder->seconds;
}

/// It is speculative: what is short of the limit may just reach it.
static void add_limit(Builder *builder, AddRow add, int place, vec3s direction, float value,
                      const float limits[2]) {
  if (limits[0] >= limits[1]) {
    correct(builder, add(builder, place, direction), value - limits[0]);
    return;
  }
  bool is_lower = value - limits[0] < limits[1] - value;
  float error = value - limits[is_lower ? 0 : 1];
  float room = is_lower ? error : -error;
  if (room > LIMIT_MARGIN + reach_of(builder, add)) {
    builder->constraint->joint->forces[place] = 0;
    return;
  }
  JointRow *row = add(builder, place, direction);
  if (is_lower) row->least = 0;
  else row->most = 0;
  row->impulse = clamp_f(row->impulse, row->least, row->most);
  if (room > 0) {
    row->bias = error / builder->seconds;
    row->relax_bias = row->bias;
  } else {
    correct(builder, row, error);
  }
}

static void drive(const Builder *builder, JointRow *row) {
  row->kind = ROW_MOTOR;
  row->most = builder->settings->max_motor_force * builder->seconds;
  row->least = -row->most;
  row->impulse = clamp_f(row->impulse, row->least, row->most);
  row->bias = -builder->settings->motor_speed;
  row->relax_bias = row->bias;
  row->compliance = LEAST_COMPLIANCE * row->inverse_mass;
}

/// A stiff spring is integrated implicitly, which is stable. A soft one is not, as that would damp
/// it.
static void spring(const Builder *builder, JointRow *row, float error, float stiffness,
                   float damping) {
  float seconds = builder->seconds;
  float implicitness = min_f(stiffness * seconds * seconds * row->inverse_mass, 1);
  float resistance = max_f(damping + implicitness * seconds * stiffness, 1e-12f);
  row->kind = ROW_SPRING;
  row->compliance = max_f(1 / (seconds * resistance), LEAST_COMPLIANCE * row->inverse_mass);
  row->bias = stiffness * error / resistance;
}

static bool has_spring(const JointSettings *settings) {
  return settings->spring_stiffness > 0 || settings->spring_damping > 0;
}

static bool has_limits(const JointSettings *settings) {
  return settings->lower_limit > -UNLIMITED || settings->upper_limit < UNLIMITED;
}

/// The motor and the limits of the one way in which it is free.
static void add_axis(Builder *builder, AddRow add, int place, vec3s direction, float value) {
  const JointSettings *settings = builder->settings;
  if (settings->max_motor_force > 0) drive(builder, add(builder, MOTOR_ROW, direction));
  if (has_limits(settings))
    add_limit(builder, add, place, direction, value,
              (float[]){settings->lower_limit, settings->upper_limit});
}

static void add_axis_spring(Builder *builder, AddRow add, vec3s direction, float value) {
  const JointSettings *settings = builder->settings;
  if (!has_spring(settings)) return;
  spring(builder, add(builder, SPRING_ROWS, direction), value - settings->spring_rest,
         settings->spring_stiffness, settings->spring_damping);
}

static vec3s axis_of(const Basis *axes, int number) {
  if (number == 0) return axes->x;
  return number == 1 ? axes->y : axes->z;
}

static void add_pin(Builder *builder) {
  Basis world = basis_identity();
  for (int i = 0; i < 3; i++)
    correct(builder, add_linear(builder, LINEAR_ROWS + i, axis_of(&world, i)),
            builder->apart.raw[i]);
}

/// Its axis times twice the sine of half its angle, the short way round.
static vec3s turn_of(versors rotation) {
  return v3_scale(v3(rotation.x, rotation.y, rotation.z), rotation.w < 0 ? -2 : 2);
}

static void add_weld(Builder *builder) {
  vec3s error = turn_of(builder->relative);
  for (int i = 0; i < 3; i++)
    correct(builder, add_angular(builder, ANGULAR_ROWS + i, axis_of(&builder->axes[1], i)),
            error.raw[i]);
}

static void add_ball_spring(Builder *builder) {
  const JointSettings *settings = builder->settings;
  if (!has_spring(settings)) return;
  vec3s error = turn_of(quat_multiply(builder->relative, quat_inverse(settings->spring_target)));
  for (int i = 0; i < 3; i++)
    spring(builder, add_angular(builder, SPRING_ROWS + i, axis_of(&builder->axes[1], i)),
           error.raw[i], settings->spring_stiffness, settings->spring_damping);
}

static void add_hinge(Builder *builder) {
  Joint *joint = builder->constraint->joint;
  const Basis *second = &builder->axes[1];
  vec3s tilt = v3_cross(second->z, builder->axes[0].z);
  add_pin(builder);
  correct(builder, add_angular(builder, ANGULAR_ROWS, second->x), v3_dot(tilt, second->x));
  correct(builder, add_angular(builder, ANGULAR_ROWS + 1, second->y), v3_dot(tilt, second->y));
  joint->angle = joint_hinge_angle(joint, builder->relative);
  add_axis_spring(builder, add_angular, second->z, joint->angle);
  add_axis(builder, add_angular, ANGULAR_ROWS + 2, second->z, joint->angle);
}

static void add_slider(Builder *builder) {
  const Basis *second = &builder->axes[1];
  vec3s offset = basis_apply_transposed(second, builder->apart);
  builder->arms[1] = v3_add(builder->arms[1], builder->apart);
  add_weld(builder);
  correct(builder, add_linear(builder, LINEAR_ROWS + 1, second->y), offset.y);
  correct(builder, add_linear(builder, LINEAR_ROWS + 2, second->z), offset.z);
  add_axis_spring(builder, add_linear, second->x, offset.x);
  add_axis(builder, add_linear, LINEAR_ROWS, second->x, offset.x);
}

static void add_cone_twist(Builder *builder) {
  vec3s first = builder->axes[0].x;
  vec3s second = builder->axes[1].x;
  vec3s swing_axis = v3_cross(second, first);
  vec3s twist_axis = v3_divide(v3_add(first, second), max_f(1 + v3_dot(first, second), 0.05f));
  swing_axis = v3_length2(swing_axis) > 1e-12f ? v3_normalize(swing_axis) : builder->axes[1].y;
  add_pin(builder);
  add_ball_spring(builder);
  add_limit(builder, add_angular, ANGULAR_ROWS, swing_axis, joint_swing_angle(builder->relative),
            (float[]){-UNLIMITED, builder->settings->swing_span});
  add_axis(builder, add_angular, ANGULAR_ROWS + 1, twist_axis,
           joint_twist_angle(builder->relative));
}

/// Tension makes a line stiff across itself ("geometric stiffness"). What is too stiff for a light
/// link and a sub-step is damped, or a loaded rope would shake itself apart.
static void steady_line(Builder *builder, vec3s axis, float length) {
  float seconds = builder->seconds;
  float tension = fabsf(builder->constraint->joint->forces[LINEAR_ROWS]);
  float inverse_mass = max_f(v3_largest(builder->bodies[0]->inverse_mass),
                             v3_largest(builder->bodies[1]->inverse_mass));
  float excess = tension / max_f(length, 1e-3f) - 0.1f / (inverse_mass * seconds * seconds);
  if (!(excess > 0)) return;
  vec3s across = v3_perpendicular(axis);
  for (int i = 1; i <= 2; i++) {
    JointRow *row = add_linear(builder, LINEAR_ROWS + i, i == 1 ? across : v3_cross(axis, across));
    spring(builder, row, 0, 0, excess * seconds);
    row->impulse = 0;
  }
}

static void add_distance(Builder *builder) {
  const JointSettings *settings = builder->settings;
  if (settings->length == 0 && !has_spring(settings)) {
    add_pin(builder);
    return;
  }
  float length = v3_length(builder->apart);
  float error = length - settings->length;
  vec3s axis = length > 0 ? v3_divide(builder->apart, length) : v3(0, 1, 0);
  JointRow *row = add_linear(builder, LINEAR_ROWS, axis);
  if (has_spring(settings) && !(settings->is_rope && error < 0))
    spring(builder, row, error, settings->spring_stiffness, settings->spring_damping);
  else correct(builder, row, error);
  if (settings->is_rope) {
    row->most = 0;
    row->impulse = min_f(row->impulse, 0);
    row->is_likely_free = error > -NEARLY_TAUT;
  }
  if (settings->is_rope && error < 0) { // speculative: it may take up the slack
    row->bias = error / builder->seconds;
    row->relax_bias = row->bias;
  }
  if (!has_spring(settings)) steady_line(builder, axis, length);
}

static void place_frames(Builder *builder) {
  const JointConstraint *constraint = builder->constraint;
  versors frames[2];
  builder->apart = constraint->centre_offset;
  for (int i = 0; i < 2; i++) {
    const BodyState *state = &builder->solver->states.items[constraint->slots[i]];
    const Rigid *rigid = builder->bodies[i]->rigid;
    versors rotation =
        rigid ? rigid->rotation : quat_integrate(quat_identity(), f4_vector(state->delta_rotation));
    builder->arms[i] = rigid ? basis_apply(&rigid->axes, constraint->arms[i])
                             : quat_rotate(rotation, constraint->arms[i]);
    vec3s anchor = v3_add(f4_vector(state->delta_position), builder->arms[i]);
    builder->apart = v3_along(builder->apart, anchor, i ? -1 : 1);
    frames[i] = quat_multiply(rotation, constraint->frames[i]);
    builder->axes[i] = basis_from_quat(frames[i]);
  }
  builder->relative = quat_multiply(quat_inverse(frames[1]), frames[0]);
}

void joint_add_rows(Solver *solver, JointConstraint *constraint, float articulation_mass) {
  Builder builder;
  builder.solver = solver;
  builder.constraint = constraint;
  builder.settings = &constraint->joint->settings;
  builder.seconds = solver->seconds / SUB_STEPS;
  float size = 1e-3f;
  for (int i = 0; i < 2; i++) {
    builder.bodies[i] = &solver->bodies.items[constraint->slots[i]];
    const Rigid *rigid = builder.bodies[i]->rigid;
    if (rigid) size = max_f(size, rigid->mass_properties.max_extent);
  }
  builder.linear_compliance = COMPLIANCE / articulation_mass;
  builder.angular_compliance = builder.linear_compliance / (size * size);
  place_frames(&builder);
  constraint->first_row = (int)solver->joint_rows.count;
  switch (constraint->joint->kind) {
  case JOINT_DISTANCE: add_distance(&builder); break;
  case JOINT_HINGE: add_hinge(&builder); break;
  case JOINT_SLIDER: add_slider(&builder); break;
  case JOINT_CONE_TWIST: add_cone_twist(&builder); break;
  case JOINT_PIN:
    add_pin(&builder);
    add_ball_spring(&builder);
    break;
  case JOINT_FIXED:
    add_pin(&builder);
    add_weld(&builder);
    break;
  }
  constraint->end_row = (int)solver->joint_rows.count;
}
