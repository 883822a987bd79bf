#include "stage.h"

#include "core/maths.h"
#include "geometry/hull.h"

Stage *stage_create_in(Transform frame, int tick_rate) {
  Stage *stage = memory_new(1, sizeof *stage);
  Arena *arena = arena_create();
  assert_non_null(arena);
  world_init(&stage->world, arena, &stage->scratch);
  stage->world.gravity = v3_scale(frame.basis.y, -GRAVITY);
  stage->frame = frame;
  stage->tick_rate = tick_rate;
  stage->seconds = 1 / (float)tick_rate;

  vec3s corners[8];
  for (int i = 0; i < 8; i++)
    for (int axis = 0; axis < 3; axis++) corners[i].raw[axis] = i >> axis & 1 ? 0.5f : -0.5f;
  assert_true(hull_build(corners, COUNT_OF(corners), &stage->cube));
  return stage;
}

Stage *stage_create(int tick_rate) { return stage_create_in(transform_at(v3_all(0)), tick_rate); }

void stage_destroy(Stage *stage) {
  arena_destroy(stage->world.arena);
  physics_scratch_free(&stage->scratch);
  dynamics_scratch_free(&stage->dynamics);
  triangle_mesh_free(&stage->cube);
  triangle_mesh_free(&stage->level);
  free(stage);
}

Transform random_frame(Random *random) {
  vec3s axis = random_point(random, 1);
  float w = random_between(random, -1, 1);
  Basis basis = basis_from_quat(quat_normalize(quat(axis.x, axis.y, axis.z, w)));
  return (Transform){basis, random_point(random, 20)};
}

Basis rotation_about_z(float degrees) {
  float sine = (float)maths_sin(degrees * PI / 180);
  float cosine = (float)maths_cos(degrees * PI / 180);
  return (Basis){v3(cosine, sine, 0), v3(-sine, cosine, 0), v3(0, 0, 1)};
}

void stage_add_block(Stage *stage, Box box, Basis rotation) {
  uint32_t first = (uint32_t)stage->level.positions.count;
  vec3s size = v3_sub(box.max, box.min);
  FOR_EACH (corner, &stage->cube.positions) {
    vec3s position = v3_add(box_centre(box), v3_mul(*corner, size));
    ARRAY_PUSH(&stage->level.positions, basis_apply(&rotation, position));
  }
  FOR_EACH (index, &stage->cube.indices) ARRAY_PUSH(&stage->level.indices, first + *index);
}

Body *stage_finish_level(Stage *stage) {
  triangle_mesh_finish(&stage->level);
  Shape shape = shape_mesh(&stage->level, v3_all(1));
  return stage_add_body(stage, BODY_STATIC, shape, transform_at(v3_all(0)));
}

Shape stage_box(Stage *stage, vec3s size) { return shape_mesh(&stage->cube, size); }

static void enter_world(Stage *stage, Body *body, Transform pose) {
  Transform in_world = transform_multiply(&stage->frame, &pose);
  body_teleport(&stage->world, body, &in_world);
  body_set_enabled(&stage->world, body, true);
}

Body *stage_add_body(Stage *stage, BodyKind kind, Shape shape, Transform pose) {
  Body *body = body_create(&stage->world, kind, (Handle){0});
  body_set_shape(&stage->world, body, shape);
  enter_world(stage, body, pose);
  return body;
}

Rigid *stage_add_rigid(Stage *stage, Shape shape, Transform pose) {
  Body *body = stage_add_body(stage, BODY_RIGID, shape, pose);
  rigid_init(&stage->world, body);
  ARRAY_PUSH(&stage->dynamics.rigids, body->rigid);
  return body->rigid;
}

Body *stage_add_character(Stage *stage, vec3s feet) {
  Body *body = body_create(&stage->world, BODY_CHARACTER, (Handle){0});
  body->character->settings.up = stage->frame.basis.y;
  character_reshape(&stage->world, body);
  enter_world(stage, body, transform_at(feet));
  return body;
}

void stage_tick(Stage *stage) {
  stage->events.count = 0;
  stage->world.events.count = 0;
  stage->world.pushed_characters.count = 0;
  dynamics_tick(&stage->world, &stage->dynamics, stage->tick_rate, &stage->events);
  world_step(&stage->world);
}

void stage_run(Stage *stage, float seconds) {
  long ticks = lroundf(seconds * (float)stage->tick_rate);
  for (long i = 0; i < ticks; i++) stage_tick(stage);
}
