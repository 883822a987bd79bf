// Each file of tests ends in SUITE(name, its tests), and is listed in main.c.
#pragma once

#include "core/random.h"
#include "core/vec.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define SUITE(name, ...)                                                                           \
  int suite_##name(void) {                                                                         \
    const struct CMUnitTest tests[] = {__VA_ARGS__};                                               \
    return cmocka_run_group_tests_name(#name, tests, NULL, NULL);                                  \
  }

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define CASE cmocka_unit_test

#define assert_near(actual, expected, tolerance)                                                   \
  check_near(actual, expected, tolerance, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *file,
                              int line) {
  if (!(fabs(actual - expected) <= tolerance))
    fail_msg("%s:%d: expected %.17g to within %g, got %.17g", file, line, expected, tolerance,
             actual);
}

static inline float random_between(Random *random, float low, float high) {
  return low + (high - low) * (float)random_unit(random);
}

static inline vec3s random_in(Random *random, Box box) {
  vec3s point;
  for (int axis = 0; axis < 3; axis++)
    point.raw[axis] = random_between(random, box.min.raw[axis], box.max.raw[axis]);
  return point;
}

static inline vec3s random_point(Random *random, float reach) {
  return random_in(random, box_around(v3_all(0), v3_all(reach)));
}

int suite_core(void);
int suite_arena(void);
int suite_snapshots(void);
int suite_geometry(void);
int suite_input(void);
int suite_mover(void);
int suite_solver(void);
int suite_nav(void);
int suite_nav_levels(void);
int suite_camera(void);
int suite_frames(void);
int suite_platform(void);
int suite_audio(void);
int suite_views(void);
int suite_parsers(void);
int suite_portable(void);
int suite_workers(void);
int suite_net(void);
int suite_endpoint(void);
int suite_patterns(void);
