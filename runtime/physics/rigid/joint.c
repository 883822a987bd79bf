#include "physics/rigid/joint.h"

Joint joint_default(JointKind kind) {
  return (Joint){.kind = kind,
                 .frames = {quat_identity(), quat_identity()},
                 .settings = {.length = 1,
                              .lower_limit = -UNLIMITED,
                              .upper_limit = UNLIMITED,
                              .swing_span = (float)PI / 4,
                              .spring_target = quat_identity(),
                              .break_force = UNLIMITED,
                              .break_torque = UNLIMITED}};
}

void joint_wake(World *world, const Joint *joint) {
  for (int i = 0; i < 2; i++) {
    const Body *body = world_body(world, joint->bodies[i]);
    if (body && body->rigid) {
      rigid_wake(world, body->rigid);
      body->rigid->sleep_time = 0;
    }
  }
}

void joint_attach(Joint *joint, const Transform *pivot, const Transform poses[2]) {
  for (int i = 0; i < 2; i++) {
    versors undo = quat_inverse(basis_rotation(&poses[i].basis));
    joint->anchors[i] = d3_round(transform_undo(&poses[i], d3(pivot->origin)));
    joint->frames[i] = quat_multiply(undo, basis_rotation(&pivot->basis));
  }
  joint->angle = 0;
}

Transform joint_frame(const World *world, const Joint *joint, int end) {
  const Body *body = world_body(world, joint->bodies[end]);
  Transform pose = body ? body->pose : transform_at(v3_all(0));
  versors rotation = quat_multiply(basis_rotation(&pose.basis), joint->frames[end]);
  return (Transform){basis_from_quat(rotation), transform_apply(&pose, joint->anchors[end])};
}

static float wrapped(double angle) {
  return (float)(angle - 2 * PI * floor(angle / (2 * PI) + 0.5));
}

/// The angle of a turn, from the sine and cosine of its half. Each joint asks in each sub-step, so
/// this is in floats: Abramowitz and Stegun's polynomial 4.4.49, good to 2e-8.
static float angle_of(float sine, float cosine) {
  static const float TERMS[] = {0.0028662257f,  -0.0161657367f, 0.0429096138f,
                                -0.0752896400f, 0.1065626393f,  -0.1420889944f,
                                0.1999355085f,  -0.3333314528f, 1};
  float rise = fabsf(sine);
  float run = fabsf(cosine);
  float ratio = min_f(rise, run) / max_f(max_f(rise, run), 1e-30f);
  float sum = 0;
  for (size_t i = 0; i < COUNT_OF(TERMS); i++) sum = sum * (ratio * ratio) + TERMS[i];
  float angle = rise > run ? (float)PI - 2 * sum * ratio : 2 * sum * ratio;
  return (sine < 0) != (cosine < 0) ? -angle : angle;
}

float joint_hinge_angle(const Joint *joint, versors relative) {
  return joint->angle + wrapped((double)angle_of(relative.z, relative.w) - joint->angle);
}

float joint_twist_angle(versors relative) { return angle_of(relative.x, relative.w); }

float joint_swing_angle(versors relative) {
  float across = sqrtf(relative.y * relative.y + relative.z * relative.z);
  return angle_of(across, sqrtf(relative.x * relative.x + relative.w * relative.w));
}
