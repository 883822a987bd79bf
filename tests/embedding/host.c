// A host that makes life hard: a decimal comma, rounding upwards, two threads, and little memory.
// tests/system/test_shipping.py builds it against the installed files.
#include <lope.h>

#include <fenv.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#define CHECK(condition)                                                                           \
  ((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)))

static void tick_until(lope_game *game, int64_t tick) {
  while (lope_get_tick(game) < tick) CHECK(lope_tick(game));
}

/// The ground of a new game is 40 m wide, and is drawn first.
static void check_frame(lope_game *game) {
  lope_frame frame;
  lope_mesh mesh;
  CHECK(lope_get_frame(game, 1, 0.5f, &frame) && frame.item_count > 8 && frame.mark_count > 0 &&
        frame.eye[15] == 1);
  CHECK(lope_get_mesh(game, frame.items[0].mesh, &mesh) && mesh.index_count == 36 &&
        mesh.part_count == 1);
  for (size_t i = 0; i < mesh.index_count; i++)
    CHECK(fabsf(mesh.positions[(size_t)3 * mesh.indices[i]]) == 20);
  CHECK(!lope_get_frame(game, 9, 0, &frame) && !lope_get_mesh(game, 1u << 30, &mesh));
}

static void *play(void *record) {
  fesetround(FE_UPWARD);
  lope_game *game = lope_open(&(lope_options){.game = "game", .record = record}, NULL);
  CHECK(game && lope_send_action(game, 1, "forward", 0.75f));
  CHECK(!lope_send(game, "tap jmup") && strstr(lope_get_error(game), "'jump'") &&
        !lope_send_action(game, 0, "jump", 1));
  CHECK(!lope_send_mouse_motion(game, 1, NAN, 0));
  tick_until(game, 19);
  lope_snapshot *before = lope_save(game);
  CHECK(lope_send(game, "mouse move 2.5 0") && lope_send(game, "tap jump"));
  tick_until(game, 100);
  lope_snapshot *after = lope_save(game);
  CHECK(lope_restore(game, before) && lope_send(game, "press left"));
  tick_until(game, 200);
  CHECK(lope_send(game, "console \"lope.after(1, error)\""));
  while (lope_tick(game)) {}
  CHECK(lope_get_failure(game) && !lope_save(game) && lope_restore(game, after));
  tick_until(game, 300);
  CHECK(strcmp(lope_evaluate(game, "tostring(1 / 4)"), "\"0.25\"") == 0 &&
        !lope_evaluate(game, "Nobody.x"));
  check_frame(game);
  CHECK(fegetround() == FE_UPWARD && *localeconv()->decimal_point);
  printf("hash %016" PRIx64 "\n", lope_get_hash(game));
  CHECK(lope_finish(game) == 0);
  lope_free_snapshot(before);
  lope_free_snapshot(after);
  lope_close(game);
  return NULL;
}

static uint32_t drawn_mesh(lope_game *game) {
  lope_frame frame;
  CHECK(lope_get_frame(game, 1, 1, &frame) && frame.item_count == 1);
  return frame.items[0].mesh;
}

/// This game's model has lifted its arm by 200 m, which has half of each vertex of the first mesh.
static void check_skin(void) {
  lope_game *game = lope_open(&(lope_options){.game = "model"}, NULL);
  lope_frame frame;
  lope_mesh mesh;
  CHECK(game && lope_get_frame(game, 1, 1, &frame) && frame.item_count == 2);
  CHECK(lope_get_mesh(game, frame.items[0].mesh, &mesh) && frame.items[0].joint_count == 301);
  float x = 0;
  for (int i = 0; i < 8; i++)
    x += mesh.skins[0].weights[i] * frame.items[0].joints[(size_t)12 * mesh.skins[0].joints[i] + 3];
  CHECK(fabsf(x + 100) < 1e-3f);
  CHECK(lope_get_mesh(game, frame.items[1].mesh, &mesh) && frame.items[1].morph_count == 1);
  CHECK(mesh.positions[1] + frame.items[1].morphs[1] * mesh.morph_offsets[1] == -4);
  lope_close(game);
}

/// This game draws a new shape on every tick.
static void check_lifetimes(void) {
  lope_game *game = lope_open(&(lope_options){.game = "shapes"}, NULL);
  lope_mesh mesh;
  tick_until(game, 1);
  uint32_t first = drawn_mesh(game);
  CHECK(lope_get_mesh(game, first, &mesh));
  tick_until(game, 5000);
  uint32_t second = drawn_mesh(game);
  lope_snapshot *snapshot = lope_save(game);
  tick_until(game, 10000);
  CHECK(mesh.positions[3] == 1 && lope_has_mesh(game, first));
  lope_release_assets(game);
  tick_until(game, 10100);
  CHECK(!lope_has_mesh(game, first) && !lope_get_mesh(game, first, &mesh));
  CHECK(lope_restore(game, snapshot) && drawn_mesh(game) == second);
  lope_close(game);
  game = lope_open(&(lope_options){.game = "shapes"}, NULL);
  CHECK(!lope_restore(game, snapshot) && strstr(lope_get_error(game), "another game"));
  lope_free_snapshot(snapshot);
  lope_close(game);
}

int main(void) {
  CHECK(setlocale(LC_ALL, "") && *localeconv()->decimal_point == ',');
  pthread_t other;
  CHECK(pthread_create(&other, NULL, play, NULL) == 0);
  play("made.replay");
  pthread_join(other, NULL);

  check_lifetimes();
  check_skin();

  lope_error error;
  CHECK(!lope_open(&(lope_options){.game = "nowhere"}, &error) && strstr(error.text, "nowhere"));
  setrlimit(RLIMIT_AS, &(struct rlimit){900 << 20, 900 << 20});
  CHECK(!lope_open(&(lope_options){.game = "hog"}, &error) && strstr(error.text, "out of memory"));
  return 0;
}
