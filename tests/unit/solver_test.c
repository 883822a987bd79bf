// The rigid body solver against closed forms.
#include "stage.h"

#include "core/maths.h"
#include "physics/fluid/volumes.h"
#include "physics/rigid/solver.h"

static const int TICK_RATES[] = {20, 60, 240};

static Shape sphere(float radius) { return shape_capsule(radius, 0); }

/// Its top is at y = 0.
static Body *add_floor(Stage *stage) {
  return stage_add_body(stage, BODY_STATIC, stage_box(stage, v3(200, 2, 200)),
                        transform_at(v3(0, -1, 0)));
}

static Rigid *add_crate(Stage *stage, vec3s centre) {
  return stage_add_rigid(stage, stage_box(stage, v3_all(1)), transform_at(centre));
}

static vec3s momentum_of(const Rigid *rigid) {
  return v3_scale(rigid->velocity, rigid->settings.mass);
}

static vec3s angular_momentum_about_origin(const Rigid *rigid) {
  return v3_add(rigid_angular_momentum(rigid),
                v3_cross(d3_round(rigid->centre), momentum_of(rigid)));
}

static float kinetic_energy(const Rigid *rigid) {
  float linear = v3_dot(momentum_of(rigid), rigid->velocity);
  float angular = v3_dot(rigid_angular_momentum(rigid), rigid->angular_velocity);
  return (linear + angular) / 2;
}

TEST(solver_free_fall_follows_the_parabola) {
  for (size_t i = 0; i < COUNT_OF(TICK_RATES); i++) {
    Stage *stage = stage_create(TICK_RATES[i]);
    Rigid *ball = stage_add_rigid(stage, sphere(0.5f), transform_at(v3_all(0)));
    ball->velocity = v3(3, 0, 0);
    stage_run(stage, 2);
    // Semi-implicit Euler falls g t h / 2 too far, for sub-steps of length h.
    double sub_step = 1 / (max_d(TICK_RATES[i], 60) * SUB_STEPS);
    assert_near(ball->centre.y, -GRAVITY * 2 * (2 + sub_step) / 2, 1e-3);
    assert_near(ball->centre.x, 6, 1e-4);
    assert_near(ball->velocity.y, -GRAVITY * 2, 1e-3);
    stage_destroy(stage);
  }
}

TEST(solver_damping_gives_the_terminal_velocity) {
  Stage *stage = stage_create(60);
  Rigid *ball = stage_add_rigid(stage, sphere(0.5f), transform_at(v3_all(0)));
  ball->settings.linear_damp = 4;
  stage_run(stage, 5);
  assert_near(ball->velocity.y, -GRAVITY / 4, 1e-3);
  stage_destroy(stage);
}

TEST(solver_head_on_impacts_obey_restitution) {
  Random random = {1};
  for (int trial = 0; trial < 30; trial++) {
    Stage *stage = stage_create(TICK_RATES[trial % 3]);
    stage->world.gravity = v3_all(0);
    Rigid *a = stage_add_rigid(stage, sphere(0.5f), transform_at(v3(-2, 0, 0)));
    Rigid *b = stage_add_rigid(stage, sphere(0.5f), transform_at(v3_all(0)));
    float mass = random_between(&random, 0.1f, 10);
    float speed = random_between(&random, 2, 20);
    float restitution = random_between(&random, 0, 1);
    a->velocity.x = speed;
    a->body->bounce = restitution;
    b->settings.mass = mass;
    stage_run(stage, 1);
    assert_near(a->velocity.x, speed * (1 - restitution * mass) / (1 + mass), 1e-3 * speed);
    assert_near(b->velocity.x, speed * (1 + restitution) / (1 + mass), 1e-3 * speed);
    stage_destroy(stage);
  }
}

TEST(solver_oblique_impacts_conserve_momentum_and_add_no_energy) {
  Random random = {2};
  for (int trial = 0; trial < 40; trial++) {
    Stage *stage = stage_create(60);
    stage->world.gravity = v3_all(0);
    Rigid *pair[2];
    for (int i = 0; i < 2; i++) {
      float side = i == 0 ? -1 : 1;
      Transform pose = random_frame(&random);
      pose.origin = v3_add(v3(1.5f * side, 0, 0), random_point(&random, 0.2f));
      vec3s size = v3_add(v3_all(1), random_point(&random, 0.3f));
      pair[i] = stage_add_rigid(stage, stage_box(stage, size), pose);
      pair[i]->settings.mass = random_between(&random, 1, 4);
      pair[i]->velocity.x = -3 * side;
      pair[i]->body->bounce = random_between(&random, 0, 0.8f);
    }
    vec3s linear = v3_add(momentum_of(pair[0]), momentum_of(pair[1]));
    vec3s angular =
        v3_add(angular_momentum_about_origin(pair[0]), angular_momentum_about_origin(pair[1]));
    float energy = kinetic_energy(pair[0]) + kinetic_energy(pair[1]);
    stage_run(stage, 1);
    assert_true(pair[0]->velocity.x < 2.9f); // they did collide
    assert_near(v3_distance(linear, v3_add(momentum_of(pair[0]), momentum_of(pair[1]))), 0, 1e-3);
    vec3s after =
        v3_add(angular_momentum_about_origin(pair[0]), angular_momentum_about_origin(pair[1]));
    assert_near(v3_distance(angular, after), 0, 0.1); // of about 5 that each is given
    assert_true(kinetic_energy(pair[0]) + kinetic_energy(pair[1]) <= energy);
    stage_destroy(stage);
  }
}

TEST(solver_a_bounce_reaches_restitution_squared_of_its_height) {
  for (size_t i = 0; i < COUNT_OF(TICK_RATES); i++) {
    Stage *stage = stage_create(TICK_RATES[i]);
    add_floor(stage);
    Rigid *ball = stage_add_rigid(stage, sphere(0.5f), transform_at(v3(0, 4.5f, 0)));
    ball->body->bounce = 0.8f;
    stage_run(stage, 1); // it lands after 0.9 s
    double highest = 0;
    for (int tick = 0; tick < stage->tick_rate; tick++) {
      stage_tick(stage);
      highest = max_d(highest, ball->centre.y - 0.5);
    }
    assert_near(highest, 4 * 0.8 * 0.8, 0.01);
    stage_destroy(stage);
  }
}

TEST(solver_friction_gives_the_stopping_distance_in_any_direction) {
  Random random = {3};
  for (int trial = 0; trial < 12; trial++) {
    Stage *stage = stage_create_in(random_frame(&random), TICK_RATES[trial % 3]);
    add_floor(stage);
    Rigid *crate = add_crate(stage, v3(0, 0.5f, 0));
    float friction = random_between(&random, 0.2f, 0.6f);
    crate->body->friction = friction;
    stage_run(stage, 0.25f);
    vec3s heading = v3_normalize(v3_slide(random_point(&random, 1), stage->frame.basis.y));
    Vec3d start = crate->centre;
    rigid_apply_impulse(&stage->world, crate, v3_scale(heading, 5), v3_all(0));
    stage_run(stage, 3);
    float distance = 5 * 5 / (2 * friction * GRAVITY);
    vec3s travel = d3_round(d3_sub(crate->centre, start));
    assert_near(v3_distance(travel, v3_scale(heading, distance)), 0, 0.01 * distance);
    stage_destroy(stage);
  }
}

/// Tilting gravity is the same as tilting the floor.
static void tilt_gravity(Stage *stage, float degrees) {
  stage->world.gravity = v3_scale(rotation_about_z(degrees).y, -GRAVITY);
}

TEST(solver_a_crate_slides_only_past_the_friction_angle) {
  for (int degrees = 20; degrees <= 34; degrees += 2) { // atan(0.5) is 26.6 degrees
    Stage *stage = stage_create(60);
    add_floor(stage);
    Rigid *crate = add_crate(stage, v3(0, 0.5f, 0));
    crate->body->friction = 0.5f;
    crate->settings.can_sleep = false;
    stage_run(stage, 0.25f);
    tilt_gravity(stage, (float)degrees);
    stage_run(stage, 2);
    double acceleration = max_d(stage->world.gravity.x + 0.5 * stage->world.gravity.y, 0);
    assert_near(crate->velocity.x, 2 * acceleration, 0.01);
    if (acceleration == 0) assert_near(crate->centre.x, 0, 2e-3);
    stage_destroy(stage);
  }
}

TEST(solver_a_sphere_rolls_downhill_at_five_sevenths) {
  Stage *stage = stage_create(60);
  add_floor(stage);
  tilt_gravity(stage, 20);
  Rigid *ball = stage_add_rigid(stage, sphere(0.5f), transform_at(v3(0, 0.5f, 0)));
  stage_run(stage, 2);
  assert_near(ball->velocity.x, 2 * stage->world.gravity.x * 5 / 7, 0.02);
  assert_near(ball->angular_velocity.z * -0.5, ball->velocity.x, 0.02);
  stage_destroy(stage);
}

TEST(solver_a_pendulum_keeps_its_period_and_length) {
  for (size_t i = 0; i < COUNT_OF(TICK_RATES); i++) {
    Stage *stage = stage_create(TICK_RATES[i]);
    vec3s start = v3_scale(rotation_about_z(10).y, -2);
    Rigid *bob = stage_add_rigid(stage, sphere(0.1f), transform_at(start));
    Joint joint = joint_default(JOINT_DISTANCE);
    joint.bodies[0] = bob->body->handle;
    joint.settings.length = 2;
    ARRAY_PUSH(&stage->dynamics.joints, &joint);
    double crossings[4] = {0};
    size_t count = 0;
    for (int tick = 0; tick < 12 * stage->tick_rate && count < COUNT_OF(crossings); tick++) {
      double before = bob->centre.x;
      stage_tick(stage);
      assert_near(d3_length(bob->centre), 2, 1e-3);
      if (before > 0 && bob->centre.x <= 0)
        crossings[count++] = (tick + before / (before - bob->centre.x)) * stage->seconds;
    }
    double amplitude = 10 * PI / 180;
    double period = 2 * PI * sqrt(2.0 / GRAVITY) * (1 + amplitude * amplitude / 16);
    assert_near((crossings[3] - crossings[0]) / 3, period, 1e-3 * period);
    stage_destroy(stage);
  }
}

TEST(solver_a_rope_is_slack_and_then_holds_the_weight) {
  Stage *stage = stage_create(60);
  Rigid *bob = stage_add_rigid(stage, sphere(0.1f), transform_at(v3(0, -1, 0)));
  bob->settings.mass = 5;
  Joint rope = joint_default(JOINT_DISTANCE);
  rope.bodies[0] = bob->body->handle;
  rope.settings.length = 2;
  rope.settings.is_rope = true;
  ARRAY_PUSH(&stage->dynamics.joints, &rope);
  stage_run(stage, 0.25f);
  assert_near(-rope.forces[LINEAR_ROWS], 0, 0);
  assert_near(bob->velocity.y, -0.25 * GRAVITY, 1e-4);
  stage_run(stage, 1);
  assert_near(bob->centre.y, -2, 1e-3);
  assert_near(-rope.forces[LINEAR_ROWS], 5 * GRAVITY, 0.05);
  stage_destroy(stage);
}

TEST(solver_a_stack_rests_sleeps_and_wakes_as_one) {
  Stage *stage = stage_create(60);
  Body *floor = add_floor(stage);
  Rigid *crates[6];
  for (size_t i = 0; i < COUNT_OF(crates); i++)
    crates[i] = add_crate(stage, v3(0, (float)i + 0.5f, 0));
  stage_run(stage, 3);
  for (size_t i = 0; i < COUNT_OF(crates); i++) {
    assert_true(crates[i]->sleeping);
    assert_near(v3_distance(d3_round(crates[i]->centre), v3(0, (float)i + 0.5f, 0)), 0, 0.01);
  }
  float load = 0;
  FOR_EACH (pair, &crates[0]->pairs)
    if (handle_equal(pair->other, floor->handle)) load = pair->impulse / stage->seconds;
  assert_near(load, 6 * GRAVITY, 0.01 * 6 * GRAVITY);

  rigid_apply_impulse(&stage->world, crates[5], v3(0.01f, 0, 0), v3_all(0));
  for (size_t i = 0; i < COUNT_OF(crates); i++) assert_false(crates[i]->sleeping);
  stage_run(stage, 3);
  assert_true(crates[0]->sleeping);

  body_set_enabled(&stage->world, floor, false);
  stage_run(stage, 1);
  for (size_t i = 0; i < COUNT_OF(crates); i++) assert_near(crates[i]->velocity.y, -GRAVITY, 0.2);
  stage_destroy(stage);
}

TEST(solver_a_crate_slides_over_internal_edges) {
  Stage *stage = stage_create(60);
  for (int tile = -1; tile < 12; tile++)
    stage_add_block(stage, (Box){v3((float)tile, -1, -2), v3((float)tile + 1, 0, 2)},
                    basis_identity());
  stage_finish_level(stage);
  Rigid *crate = add_crate(stage, v3(0, 0.5f, 0));
  crate->body->friction = 0;
  crate->velocity.x = 5;
  stage_run(stage, 2);
  assert_near(v3_distance(crate->velocity, v3(5, 0, 0)), 0, 1e-3);
  assert_near(crate->centre.y, 0.5, 2e-3);
  stage_destroy(stage);
}

TEST(solver_a_bullet_does_not_tunnel) {
  Random random = {4};
  for (int trial = 0; trial < 30; trial++) {
    Stage *stage = stage_create(TICK_RATES[trial % 3]);
    stage->world.gravity = v3_all(0);
    stage_add_body(stage, BODY_STATIC, stage_box(stage, v3(0.01f, 100, 100)),
                   transform_at(v3(5, 0, 0)));
    Shape shape = trial % 2 ? sphere(0.05f) : stage_box(stage, v3_all(0.1f));
    Transform pose = random_frame(&random);
    pose.origin = random_point(&random, 1);
    Rigid *bullet = stage_add_rigid(stage, shape, pose);
    bullet->velocity.x = random_between(&random, 50, 2000);
    stage_run(stage, 0.25f);
    assert_true(bullet->centre.x < 5);
    assert_true(bullet->velocity.x < 1);
    stage_destroy(stage);
  }
}

TEST(solver_a_tumbling_box_keeps_its_angular_momentum_and_energy) {
  Stage *stage = stage_create(60);
  stage->world.gravity = v3_all(0);
  Rigid *box = stage_add_rigid(stage, stage_box(stage, v3(0.2f, 1, 2)), transform_at(v3_all(0)));
  box->angular_velocity = v3(0.05f, 6, 0.05f); // about the intermediate axis, which is unstable
  vec3s momentum = rigid_angular_momentum(box);
  float energy = kinetic_energy(box);
  bool flipped = false;
  for (int tick = 0; tick < 600; tick++) {
    stage_tick(stage);
    flipped |= box->axes.y.y < -0.9f;
  }
  assert_true(flipped);
  assert_near(v3_distance(rigid_angular_momentum(box), momentum), 0, 1e-3 * v3_length(momentum));
  assert_near(kinetic_energy(box), energy, 1e-3 * energy);
  stage_destroy(stage);
}

TEST(solver_a_raft_floats_at_archimedes_depth) {
  for (int density = 200; density <= 800; density += 300) {
    Stage *stage = stage_create(60);
    Volume *water = volume_create(&stage->world, (Handle){0});
    water->settings.density = 1000;
    Shape pool = stage_box(stage, v3_all(20));
    Transform pose = transform_at(v3(0, -10, 0));
    volume_place(&stage->world, water, &pool, &pose, true);
    Rigid *raft = stage_add_rigid(stage, stage_box(stage, v3(2, 0.5f, 2)), transform_at(v3_all(0)));
    raft->settings.mass = 2 * (float)density;
    stage_run(stage, 10);
    assert_near(0.25 - raft->centre.y, 0.5 * density / 1000, 2e-3);
    stage_destroy(stage);
  }
}

SUITE(solver, CASE(solver_free_fall_follows_the_parabola),
      CASE(solver_damping_gives_the_terminal_velocity),
      CASE(solver_head_on_impacts_obey_restitution),
      CASE(solver_oblique_impacts_conserve_momentum_and_add_no_energy),
      CASE(solver_a_bounce_reaches_restitution_squared_of_its_height),
      CASE(solver_friction_gives_the_stopping_distance_in_any_direction),
      CASE(solver_a_crate_slides_only_past_the_friction_angle),
      CASE(solver_a_sphere_rolls_downhill_at_five_sevenths),
      CASE(solver_a_pendulum_keeps_its_period_and_length),
      CASE(solver_a_rope_is_slack_and_then_holds_the_weight),
      CASE(solver_a_stack_rests_sleeps_and_wakes_as_one),
      CASE(solver_a_crate_slides_over_internal_edges), CASE(solver_a_bullet_does_not_tunnel),
      CASE(solver_a_tumbling_box_keeps_its_angular_momentum_and_energy),
      CASE(solver_a_raft_floats_at_archimedes_depth))
