#include "suites.h"

#include "core/pool.h"
#include "core/text.h"

#include <string.h>

static void assert_within_ulps(double actual, long double exact, double ulps) {
  double rounded = fabs((double)exact);
  assert_near((double)(actual - exact), 0, ulps * (nextafter(rounded, INFINITY) - rounded));
}

TEST(maths_agrees_with_long_double) {
  Random random = {1};
  for (int i = 0; i < 50000; i++) {
    double unit = 2 * random_unit(&random) - 1;
    double angle = unit * pow(10, 6 * random_unit(&random) - 2);
    double positive = exp(200 * unit);
    double other = 20 * random_unit(&random) - 10;
    assert_within_ulps(maths_sin(angle), sinl(angle), 2);
    assert_within_ulps(maths_cos(angle), cosl(angle), 2);
    assert_within_ulps(maths_tan(angle), tanl(angle), 3);
    assert_within_ulps(maths_asin(unit), asinl(unit), 3);
    assert_within_ulps(maths_acos(unit), acosl(unit), 3);
    assert_within_ulps(maths_atan2(angle, other), atan2l(angle, other), 2);
    assert_within_ulps(maths_exp(700 * unit), expl(700 * unit), 2);
    assert_within_ulps(maths_log(positive), logl(positive), 2);
    assert_within_ulps(maths_pow(fabs(angle), other), powl(fabs(angle), other), 2);
  }
}

TEST(maths_is_exact_where_it_can_be) {
  for (int power = 0; power <= 22; power++) {
    assert_true(maths_pow(10, power) == (double)powl(10, power));
    assert_true(maths_log_base(maths_pow(10, power), 10) == power);
  }
  assert_true(maths_pow(-2, 5) == -32 && maths_pow(81, 0.5) == 9 && maths_pow(0, 0) == 1);
  assert_true(isnan(maths_pow(-1, 0.5)) && isnan(maths_sin(INFINITY)) && isnan(maths_acos(1.5)));
  assert_true(maths_exp(-1000) == 0 && isinf(maths_exp(1000)) && maths_log(0) == -INFINITY);
}

TEST(a_stale_handle_finds_nothing) {
  Arena *arena = arena_create();
  Pool pool = {0};
  int items[2];
  Handle first = pool_add(&pool, arena, &items[0]);
  pool_remove(&pool, first);
  Handle second = pool_add(&pool, arena, &items[1]);
  assert_int_equal(first.index, second.index);
  assert_null(pool_get(&pool, first));
  assert_null(pool_get(&pool, (Handle){0}));
  assert_ptr_equal(pool_get(&pool, second), &items[1]);
  arena_destroy(arena);
}

TEST(text_is_read_as_editors_save_it) {
  static const struct {
    const char *bytes;
    size_t size;
  } FORMS[] = {{"\xc3\xa9\n", 3},
               {"\xef\xbb\xbf\xc3\xa9\r\n", 7},
               {"\xff\xfe\xe9\0\r\0\n\0", 8},
               {"\xfe\xff\0\xe9\0\r", 6},
               {"\xff\xfe\0\0\xe9\0\0\0\n\0\0\0", 12},
               {"\0\0\xfe\xff\0\0\0\xe9\0\0\0\n", 12}};
  for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
    Text text = {0};
    text_add_bytes(&text, FORMS[i].bytes, FORMS[i].size);
    assert_true(text_decode(&text, "a.txt", &(Error){""}));
    assert_string_equal(text.items, "\xc3\xa9\n");
    ARRAY_FREE(&text);
  }
}

TEST(text_that_cannot_be_decoded_is_left_as_it_was) {
  static const struct {
    const char *bytes;
    size_t size;
    const char *message;
  } FORMS[] = {{"a\0b\0", 4, "a.txt:1: there is a zero byte"},
               {"\xef\xbb\xbf\r\n\0", 6, "a.txt:2: there is a zero byte"},
               {"\xff\xfe\n\0x", 5, "a.txt:2: its byte-order mark says UTF-16LE"},
               {"\xfe\xff\xd8\0\0x", 6, "a.txt:1: its byte-order mark says UTF-16BE"},
               {"\xfe\xff\0x\0\0", 6, "a.txt:1: its byte-order mark says UTF-16BE"},
               {"\xff\xfe\0\0\0\0\x11\0", 8, "a.txt:1: its byte-order mark says UTF-32LE"}};
  for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
    Text text = {0};
    Error error;
    text_add_bytes(&text, FORMS[i].bytes, FORMS[i].size);
    assert_false(text_decode(&text, "a.txt", &error));
    assert_memory_equal(error.text, FORMS[i].message, strlen(FORMS[i].message));
    assert_int_equal(text.count, FORMS[i].size);
    assert_memory_equal(text.items, FORMS[i].bytes, text.count);
    ARRAY_FREE(&text);
  }
}

SUITE(core, CASE(maths_agrees_with_long_double), CASE(maths_is_exact_where_it_can_be),
      CASE(a_stale_handle_finds_nothing), CASE(text_is_read_as_editors_save_it),
      CASE(text_that_cannot_be_decoded_is_left_as_it_was))
