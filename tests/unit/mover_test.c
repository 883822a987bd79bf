// The character controller against closed forms and brute force.
#include "stage.h"

#include "core/maths.h"
#include "geometry/closest.h"

static const int TICK_RATES[] = {15, 60, 240};

/// Trial 0 has the world's own axes, which take a path of their own through the code.
static Stage *stage_for_trial(Random *random, int trial, int tick_rate) {
  return trial == 0 ? stage_create(tick_rate) : stage_create_in(random_frame(random), tick_rate);
}

static void add_box(Stage *stage, vec3s min, vec3s max) {
  stage_add_block(stage, (Box){min, max}, basis_identity());
}

static void add_floor(Stage *stage) { add_box(stage, v3(-30, -1, -30), v3(30, 0, 30)); }

static vec3s feet_of(const Stage *stage, const Body *body) {
  return d3_round(transform_undo(&stage->frame, body->character->feet));
}

static vec3s velocity_of(const Stage *stage, const Body *body) {
  return basis_apply_transposed(&stage->frame.basis, body->character->velocity);
}

static void move(Stage *stage, Body *body, vec3s velocity) {
  body->character->velocity = basis_apply(&stage->frame.basis, velocity);
  character_move_and_slide(&stage->world, body, stage->seconds);
  stage_tick(stage);
}

/// One tick as a game would do it: the level velocity is set, and gravity adds to the rest.
static void walk(Stage *stage, Body *body, float x, float z) {
  move(stage, body, v3(x, velocity_of(stage, body).y - GRAVITY * stage->seconds, z));
}

static Body *add_standing_character(Stage *stage, vec3s above) {
  Body *body = stage_add_character(stage, v3_add(above, v3(0, 0.01f, 0)));
  for (int tick = 0; tick < stage->tick_rate && !body->character->on_floor; tick++)
    walk(stage, body, 0, 0);
  assert_true(body->character->on_floor);
  return body;
}

static double segment_to_triangle(Vec3d p, Vec3d q, const Vec3d corners[3]) {
  double on_pq;
  if (segment_crosses_triangle(p, q, corners, &on_pq)) return 0;
  double least = INFINITY;
  Vec3d ends[] = {p, q};
  for (int i = 0; i < 2; i++) {
    Vec3d weights = closest_on_triangle(ends[i], corners[0], corners[1], corners[2]);
    Vec3d nearest = weighted_point(weights, corners[0], corners[1], corners[2]);
    least = min_d(least, d3_length(d3_sub(nearest, ends[i])));
  }
  for (int i = 0; i < 3; i++) {
    Vec3d a = corners[i];
    Vec3d b = corners[(i + 1) % 3];
    double on_ab;
    closest_between_segments(p, q, a, b, &on_pq, &on_ab);
    Vec3d apart = d3_sub(d3_along(p, d3_sub(q, p), on_pq), d3_along(a, d3_sub(b, a), on_ab));
    least = min_d(least, d3_length(apart));
  }
  return least;
}

/// Metres from the capsule to the level, by every triangle and with none of the mover's code.
static double clearance(const Stage *stage, const Body *body) {
  const CharacterSettings *settings = &body->character->settings;
  Vec3d feet = transform_undo(&stage->frame, body->character->feet);
  Vec3d low = {feet.x, feet.y + settings->radius, feet.z};
  Vec3d high = {feet.x, feet.y + settings->height - settings->radius, feet.z};
  double least = INFINITY;
  for (size_t i = 0; i < triangle_mesh_count(&stage->level); i++) {
    Vec3d corners[3];
    for (int j = 0; j < 3; j++) corners[j] = d3(triangle_mesh_corner(&stage->level, i, j));
    least = min_d(least, segment_to_triangle(low, high, corners));
  }
  return least - settings->radius;
}

TEST(mover_lands_a_skin_above_the_floor_and_stays) {
  Random random = {1};
  for (int trial = 0; trial < 9; trial++) {
    Stage *stage = stage_for_trial(&random, trial, TICK_RATES[trial % 3]);
    add_floor(stage);
    stage_finish_level(stage);
    Body *body = stage_add_character(stage, v3(0, 2, 0));
    int ticks = 0;
    for (; ticks < stage->tick_rate && !body->character->on_floor; ticks++) walk(stage, body, 0, 0);
    assert_near((float)ticks * stage->seconds, sqrt(2 * 2.0 / GRAVITY), stage->seconds);
    for (int tick = 0; tick < 200; tick++) walk(stage, body, 0, 0);
    assert_true(body->character->on_floor);
    assert_near(v3_distance(feet_of(stage, body), v3(0, CHARACTER_SKIN, 0)), 0, 3e-4);
    assert_near(v3_length(body->character->velocity), 0, 1e-5);
    stage_destroy(stage);
  }
}

enum { STAIR_COUNT = 8 };
#define RISER 0.2f
#define TREAD 0.3f

/// From x = 0 upwards, with a landing at the top.
static void add_stairs(Stage *stage) {
  add_floor(stage);
  for (int i = 0; i < STAIR_COUNT; i++)
    add_box(stage, v3((float)i * TREAD, (float)i * RISER, -2), v3(20, (float)(i + 1) * RISER, 2));
  stage_finish_level(stage);
}

/// It must cover 5 m in the time that level ground would take, and never leave the floor.
static void take_stairs(Stage *stage, Body *body, float velocity) {
  float start = feet_of(stage, body).x;
  int ticks = (int)ceilf(5 / fabsf(velocity) / stage->seconds);
  for (int tick = 0; tick < ticks; tick++) {
    walk(stage, body, velocity, 0);
    assert_true(body->character->on_floor);
    assert_false(body->character->on_wall);
  }
  assert_near(feet_of(stage, body).x - start, velocity * stage->seconds * (float)ticks, 0.05);
}

TEST(mover_takes_stairs_at_any_speed_and_tick_rate) {
  static const float SPEEDS[] = {0.5f, 2, 6, 15};
  Random random = {2};
  for (int trial = 0; trial < 3; trial++) {
    for (size_t rate = 0; rate < COUNT_OF(TICK_RATES); rate++) {
      for (size_t speed = 0; speed < COUNT_OF(SPEEDS); speed++) {
        Stage *stage = stage_for_trial(&random, trial, TICK_RATES[rate]);
        add_stairs(stage);
        Body *body = add_standing_character(stage, v3(-1.5f, 0, 0));
        take_stairs(stage, body, SPEEDS[speed]);
        assert_near(feet_of(stage, body).y, STAIR_COUNT * RISER, 2 * CHARACTER_SKIN);
        take_stairs(stage, body, -SPEEDS[speed]);
        assert_near(feet_of(stage, body).y, 0, 2 * CHARACTER_SKIN);
        stage_destroy(stage);
      }
    }
  }
}

TEST(mover_climbs_a_ledge_up_to_its_step_height_and_no_higher) {
  Random random = {3};
  for (int trial = 0; trial < 24; trial++) {
    Stage *stage = stage_for_trial(&random, trial, TICK_RATES[trial % 3]);
    bool is_low = trial % 2 == 0;
    float step_height = random_between(&random, 0.15f, 0.6f);
    float ledge = is_low ? step_height : step_height + 0.01f;
    add_floor(stage);
    add_box(stage, v3(0, 0, -2), v3(20, ledge, 2));
    stage_finish_level(stage);
    Body *body = add_standing_character(stage, v3(-1, 0, 0));
    body->character->settings.step_height = step_height;
    float speed = random_between(&random, 2, 12);
    for (int tick = 0; tick < stage->tick_rate; tick++) walk(stage, body, speed, 0);
    assert_near(feet_of(stage, body).y, is_low ? ledge : 0, 2 * CHARACTER_SKIN);
    assert_true(body->character->on_wall == !is_low);
    stage_destroy(stage);
  }
}

/// It rises along +X from the origin.
static void add_ramp(Stage *stage, float degrees) {
  add_floor(stage);
  stage_add_block(stage, (Box){v3(0, -1, -2), v3(20, 0, 2)}, rotation_about_z(degrees));
  stage_finish_level(stage);
}

TEST(mover_walks_up_slopes_to_its_limit_and_stands_still_on_them) {
  static const float DEGREES[] = {10, 30, 45, 46, 60};
  Random random = {4};
  for (int trial = 0; trial < 15; trial++) {
    Stage *stage = stage_for_trial(&random, trial, TICK_RATES[trial % 3]);
    float degrees = DEGREES[trial % 5];
    add_ramp(stage, degrees);
    Body *body = add_standing_character(stage, v3(-1, 0, 0));
    for (int tick = 0; tick < 2 * stage->tick_rate; tick++) walk(stage, body, 3, 0);
    vec3s feet = feet_of(stage, body);
    if (degrees <= body->character->settings.max_slope) {
      // The lower cap's centre is a radius from the ramp, along its normal.
      vec3s centre = v3_add(feet, v3(0, 0.4f, 0));
      assert_near(v3_dot(centre, rotation_about_z(degrees).y), 0.4 + CHARACTER_SKIN, 5e-4);
      assert_near(feet.x, 5, 0.01);
      for (int tick = 0; tick < 200; tick++) walk(stage, body, 0, 0);
      assert_near(v3_distance(feet_of(stage, body), feet), 0, 1e-3);
    } else {
      assert_near(feet.y, 0, 2 * CHARACTER_SKIN);
      assert_true(body->character->on_wall);
    }
    stage_destroy(stage);
  }
}

TEST(mover_slides_down_a_steep_slope_as_gravity_would_take_it) {
  for (size_t i = 0; i < COUNT_OF(TICK_RATES); i++) {
    Stage *stage = stage_create(TICK_RATES[i]);
    add_ramp(stage, 60);
    Basis ramp = rotation_about_z(60);
    vec3s start = v3_sub(basis_apply(&ramp, v3(15, 0.4f + CHARACTER_SKIN, 0)), v3(0, 0.4f, 0));
    Body *body = stage_add_character(stage, start);
    for (int tick = 0; tick < stage->tick_rate; tick++) walk(stage, body, 0, 0);
    assert_false(body->character->on_floor);
    double distance = GRAVITY * ramp.x.y * (1 + stage->seconds) / 2; // by semi-implicit Euler
    assert_near(v3_distance(feet_of(stage, body), start), distance, 0.01);
    stage_destroy(stage);
  }
}

TEST(mover_keeps_its_speed_along_a_wall_with_seams) {
  Random random = {5};
  for (int trial = 0; trial < 18; trial++) {
    Stage *stage = stage_for_trial(&random, trial, TICK_RATES[trial % 3]);
    add_floor(stage);
    for (int z = -1; z < 10; z++) add_box(stage, v3(0, 0, (float)z), v3(1, 3, (float)z + 1));
    stage_finish_level(stage);
    Body *body = add_standing_character(stage, v3(-0.45f, 0, 0));
    float into = random_between(&random, 0.5f, 8);
    float along = random_between(&random, 0.5f, 8);
    for (int tick = 0; tick < stage->tick_rate; tick++) walk(stage, body, into, along);
    assert_near(feet_of(stage, body).x, -0.4 - CHARACTER_SKIN, 5e-4);
    assert_near(feet_of(stage, body).z, along, 5e-3);
    assert_near(v3_distance(velocity_of(stage, body), v3(0, 0, along)), 0, 5e-3);
    assert_true(body->character->on_wall);
    stage_destroy(stage);
  }
}

TEST(mover_stops_at_a_ceiling_and_knows_its_headroom) {
  Random random = {6};
  for (int trial = 0; trial < 3; trial++) {
    Stage *stage = stage_for_trial(&random, trial, 60);
    add_floor(stage);
    add_box(stage, v3(-5, 2.5f, -5), v3(5, 3, 5));
    stage_finish_level(stage);
    Body *body = add_standing_character(stage, v3_all(0));
    assert_true(character_has_room(&stage->world, body, 2.49f));
    assert_false(character_has_room(&stage->world, body, 2.51f));
    move(stage, body, v3(0, 100, 0));
    assert_true(body->character->on_ceiling);
    assert_near(feet_of(stage, body).y, 2.5 - 1.8 - CHARACTER_SKIN, 5e-4);
    assert_near(velocity_of(stage, body).y, 0, 1e-3);
    stage_destroy(stage);
  }
}

TEST(mover_rides_a_platform_round_a_quarter_turn) {
  Stage *stage = stage_create(60);
  Body *platform = stage_add_body(stage, BODY_PLATFORM, stage_box(stage, v3(10, 1, 10)),
                                  transform_at(v3(0, -0.5f, 0)));
  Body *body = add_standing_character(stage, v3(3, 0, 0));
  for (int tick = 1; tick <= 60; tick++) {
    double half_angle = PI / 4 * tick / 60;
    versors rotation = quat(0, (float)maths_sin(half_angle), 0, (float)maths_cos(half_angle));
    Transform pose = {basis_from_quat(rotation), v3(0, (float)tick / 30 - 0.5f, 0)};
    body_move(&stage->world, platform, &pose);
    walk(stage, body, 0, 0);
    assert_true(body->character->on_floor);
  }
  assert_near(v3_distance(feet_of(stage, body), v3(0, 2, -3)), 0, 3e-3);
  stage_destroy(stage);
}

/// A closed room, 12 m across and 6 m high, with thin walls and tilted blocks on its floor.
static void add_cluttered_room(Stage *stage, Random *random) {
  Box room = {v3(-6, 0, -6), v3(6, 6, 6)};
  stage_add_block(stage, room, basis_identity());
  for (int i = 0; i < 14; i++) {
    Basis rotation = random_frame(random).basis;
    vec3s centre = random_in(random, (Box){v3(-6, 0, -6), v3(6, 1, 6)});
    vec3s half = random_in(random, (Box){v3_all(0.02f), v3_all(1.2f)});
    stage_add_block(stage, box_around(basis_apply_transposed(&rotation, centre), half), rotation);
  }
  stage_finish_level(stage);
}

TEST(mover_never_ends_inside_the_level_on_random_walks) {
  Random random = {7};
  for (int trial = 0; trial < 12; trial++) {
    Stage *stage = stage_for_trial(&random, trial, TICK_RATES[trial % 3]);
    add_cluttered_room(stage, &random);
    Body *body = stage_add_character(stage, v3(0, 3.5f, 0));
    body->character->settings.floating = trial % 4 == 3;
    vec3s wish = v3_all(0);
    float travelled = 0;
    for (int tick = 0; tick < 600; tick++) {
      if (tick % 15 == 0) wish = random_point(&random, random_unit(&random) < 0.15 ? 300 : 8);
      if (tick % 45 == 0) move(stage, body, wish); // a jump or a dive
      else walk(stage, body, wish.x, wish.z);
      travelled += v3_length(body->character->travel);
      vec3s feet = feet_of(stage, body);
      bool is_in_room = fabsf(feet.x) < 6 && fabsf(feet.z) < 6 && feet.y > -0.01f && feet.y < 6;
      if (!is_in_room || !(clearance(stage, body) > 0))
        fail_msg("trial %d, tick %d: at (%g, %g, %g) the clearance is %g", trial, tick, feet.x,
                 feet.y, feet.z, clearance(stage, body));
    }
    assert_true(travelled > 10);
    stage_destroy(stage);
  }
}

TEST(mover_gets_out_of_a_solid_by_the_nearest_face) {
  Stage *stage = stage_create(60);
  stage_add_body(stage, BODY_STATIC, stage_box(stage, v3(4, 20, 20)), transform_at(v3_all(0)));
  Body *body = stage_add_character(stage, v3(1.5f, 0, 0));
  move(stage, body, v3_all(0));
  assert_near(v3_distance(feet_of(stage, body), v3(2.4f + CHARACTER_SKIN, 0, 0)), 0, 1e-3);
  stage_destroy(stage);
}

SUITE(mover, CASE(mover_lands_a_skin_above_the_floor_and_stays),
      CASE(mover_takes_stairs_at_any_speed_and_tick_rate),
      CASE(mover_climbs_a_ledge_up_to_its_step_height_and_no_higher),
      CASE(mover_walks_up_slopes_to_its_limit_and_stands_still_on_them),
      CASE(mover_slides_down_a_steep_slope_as_gravity_would_take_it),
      CASE(mover_keeps_its_speed_along_a_wall_with_seams),
      CASE(mover_stops_at_a_ceiling_and_knows_its_headroom),
      CASE(mover_rides_a_platform_round_a_quarter_turn),
      CASE(mover_never_ends_inside_the_level_on_random_walks),
      CASE(mover_gets_out_of_a_solid_by_the_nearest_face))
