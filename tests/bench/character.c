// The controller driven from C, with the command line of the gauntlet's peers:
//   character_bench trace FLAT_CASE
//   character_bench bench LEVEL.obj STARTS TICKS
//   character_bench obj LEVEL    prints any level as OBJ, which is all that the peers read
#include "physics/character/character.h"
#include "assets/level.h"
#include "assets/system_files.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

#define TICK (1.0f / 60)

typedef struct {
  Arena *arena;
  PhysicsScratch scratch;
  World world;
  Assets *assets;
} Stage;

static void fail(const char *message) {
  fprintf(stderr, "character_bench: %s\n", message);
  exit(2);
}

static Text read_text(const char *path) {
  Text text = {0};
  Error error;
  if (!files_read_system(path, &text, &error)) fail(error.text);
  return text;
}

static bool next_number(char **cursor, float *number) {
  double value;
  if (!text_to_number(text_next_word(cursor), &value)) return false;
  *number = (float)value;
  return true;
}

static bool next_numbers(char **cursor, float *numbers, int count) {
  for (int i = 0; i < count; i++)
    if (!next_number(cursor, &numbers[i])) return false;
  return true;
}

static void open_stage(Stage *stage, const char *path) {
  *stage = (Stage){.arena = arena_create()};
  world_init(&stage->world, stage->arena, &stage->scratch);
  Error error;
  Mount files;
  char name[MAX_PATH];
  if (!files_open_beside(&files, path, name, &error)) fail(error.text);
  stage->assets = assets_create(&files);
  const Level *level = assets_level(stage->assets, name, &error);
  if (!level) fail(error.text);
  FOR_EACH (node, &level->nodes) {
    if (!node->collider) continue;
    Body *body = body_create(&stage->world, BODY_STATIC, (Handle){0});
    body_set_shape(&stage->world, body, shape_mesh(&node->collider->triangles, v3_all(1)));
    body_teleport(&stage->world, body, &node->global);
    body_set_enabled(&stage->world, body, true);
  }
}

static void close_stage(Stage *stage) {
  assets_destroy(stage->assets);
  physics_scratch_free(&stage->scratch);
  arena_destroy(stage->arena);
}

static Body *add_walker(World *world, const float feet[3]) {
  Body *body = body_create(world, BODY_CHARACTER, (Handle){0});
  Transform pose = transform_at(v3(feet[0], feet[1], feet[2]));
  body_teleport(world, body, &pose);
  body_set_layer(world, body, 2);
  body_set_enabled(world, body, true);
  return body;
}

static void move(World *world, Body *body, float vx, float vz, float jump, float gravity) {
  Character *character = body->character;
  float rise = character->on_floor ? jump : character->velocity.y;
  if (jump != 0 || !character->on_floor) rise -= gravity * TICK;
  character->velocity = v3(vx, rise, vz);
  character_move_and_slide(world, body, TICK);
}

static void trace(const char *case_path) {
  Text text = read_text(case_path);
  char *cursor = text.items;
  Stage stage;
  open_stage(&stage, text_next_line(&cursor));
  float setup[8];
  float phase[4];
  if (!next_numbers(&cursor, setup, 8)) fail("the case is cut short");
  Body *body = add_walker(&stage.world, setup + 5);
  CharacterSettings *settings = &body->character->settings;
  settings->radius = setup[0];
  settings->height = setup[1];
  settings->step_height = setup[2];
  settings->max_slope = setup[3];
  character_reshape(&stage.world, body);
  for (int tick = 1; next_numbers(&cursor, phase, 4);) {
    for (int i = 0; i < (int)phase[0]; i++) {
      move(&stage.world, body, phase[1], phase[2], i ? 0 : phase[3], setup[4]);
      world_step(&stage.world);
      vec3s feet = body->pose.origin;
      printf("%d %.6f %.6f %.6f %d\n", tick++, feet.x, feet.y, feet.z, body->character->on_floor);
    }
  }
  close_stage(&stage);
  ARRAY_FREE(&text);
}

static double cpu_nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

typedef struct {
  Body *body;
  float heading, vx, vz;
} Walker;

/// A crowd walking in circles. As with the peers, only the moves are timed.
static void bench(const char *level, const char *starts_path, int64_t ticks) {
  Stage stage;
  open_stage(&stage, level);
  Text starts = read_text(starts_path);
  ARRAY(Walker) walkers = {0};
  float start[4];
  for (char *cursor = starts.items; next_numbers(&cursor, start, 4);)
    ARRAY_PUSH(&walkers, (Walker){.body = add_walker(&stage.world, start), .heading = start[3]});
  double nanoseconds = 0;
  double distance = 0;
  double on_floor = 0;
  for (int64_t tick = 0; tick < ticks; tick++) {
    FOR_EACH (walker, &walkers) {
      walker->vx = 5 * cosf(walker->heading);
      walker->vz = 5 * sinf(walker->heading);
      walker->heading += 0.02f;
    }
    double begin = cpu_nanoseconds();
    FOR_EACH (walker, &walkers) move(&stage.world, walker->body, walker->vx, walker->vz, 0, 20);
    world_step(&stage.world);
    nanoseconds += cpu_nanoseconds() - begin;
    FOR_EACH (walker, &walkers) {
      const Character *character = walker->body->character;
      distance += v3_length(v3(character->travel.x, 0, character->travel.z));
      on_floor += character->on_floor;
    }
  }
  double count = (double)walkers.count;
  double moves = count * (double)ticks;
  printf("%.0f ns/move, %.2f m travelled, %.1f%% on floor\n", nanoseconds / moves, distance / count,
         100 * on_floor / moves);
  ARRAY_FREE(&walkers);
  ARRAY_FREE(&starts);
  close_stage(&stage);
}

static void print_obj(const char *path) {
  Stage stage;
  open_stage(&stage, path);
  size_t first = 1;
  FOR_EACH (slot, &stage.world.bodies.slots) {
    const PlacedShape *shape = &((const Body *)slot->item)->placed;
    FOR_EACH (position, &shape->mesh->positions) {
      vec3s point = transform_apply(&shape->to_world, *position);
      printf("v %.6f %.6f %.6f\n", point.x, point.y, point.z);
    }
    const uint32_t *index = shape->mesh->indices.items;
    for (size_t i = 0; i < shape->mesh->indices.count; i += 3)
      printf("f %zu %zu %zu\n", first + index[i], first + index[i + 1], first + index[i + 2]);
    first += shape->mesh->positions.count;
  }
  close_stage(&stage);
}

int main(int argc, char **argv) {
  int64_t ticks;
  if (argc == 3 && strcmp(argv[1], "trace") == 0) trace(argv[2]);
  else if (argc == 3 && strcmp(argv[1], "obj") == 0) print_obj(argv[2]);
  else if (argc == 5 && strcmp(argv[1], "bench") == 0 &&
           text_to_integer(argv[4], 1, 1000000, &ticks))
    bench(argv[2], argv[3], ticks);
  else fail("usage: trace FLAT_CASE | bench LEVEL.obj STARTS TICKS | obj LEVEL");
  return 0;
}
