// What stands in for the C library, so that every system gives the same results.
#include "suites.h"

#include "core/memory.h"
#include "core/sort.h"
#include "os/system.h"

#include <stdio.h>

typedef struct {
  int key, place;
} Ranked;

static int by_key(const void *a, const void *b) {
  return ((const Ranked *)a)->key - ((const Ranked *)b)->key;
}

TEST(a_sort_keeps_the_order_of_equals) {
  Random random = {3};
  Ranked items[700];
  for (size_t count = 0; count < COUNT_OF(items); count += 1 + count / 8) {
    int sum = 0;
    for (size_t i = 0; i < count; i++)
      items[i] = (Ranked){(int)random_between(&random, 0, 9), (int)i};
    sort_stable(items, count, sizeof *items, by_key);
    for (size_t i = 0; i < count; i++) sum += items[i].place - (int)i;
    assert_int_equal(sum, 0);
    for (size_t i = 1; i < count; i++)
      assert_true(items[i - 1].key < items[i].key ||
                  (items[i - 1].key == items[i].key && items[i - 1].place < items[i].place));
  }
}

TEST(hexadecimal_numbers_are_written_as_glibc_does) {
  static const char *const FORMATS[] = {"%a",     "%A",    "%.0a",  "%.3a",   "%.20a",
                                        "%+#.0a", "%030a", "%-30a", "% 12.1A"};
  static const double CORNERS[] = {0, -0.0, 1, 1.5, 2.5, 5e-324, 0x1.fffffffffffffp1023, INFINITY};
  Random random = {4};
  for (size_t i = 0; i < 2000; i++) {
    double number =
        i < COUNT_OF(CORNERS) ? CORNERS[i] : ldexp(random_unit(&random) - 0.5, (int)i - 1050);
    for (size_t k = 0; k < COUNT_OF(FORMATS); k++) {
      char own[100];
      char expected[100];
      snprintf(expected, sizeof expected, FORMATS[k], number);
      os_format_like_glibc(own, sizeof own, FORMATS[k], number);
      assert_string_equal(own, expected);
    }
  }
}

SUITE(portable, CASE(a_sort_keeps_the_order_of_equals),
      CASE(hexadecimal_numbers_are_written_as_glibc_does))
