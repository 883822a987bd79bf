// Every input that the fuzzer started from or found a fault with, and seeded damage to each.
#include "suites.h"

#include "../fuzz/targets.h"
#include "assets/system_files.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

enum { DAMAGES = 60 };

static void damage(Text *bytes, Random *random) {
  size_t at = random_up_to(random, bytes->count - 1);
  size_t from = random_up_to(random, bytes->count - 1);
  switch (random_up_to(random, 3)) {
  case 0: bytes->items[at] = (char)random_next(random); break;
  case 1: bytes->items[at] = "0123456789-e. \n"[random_up_to(random, 14)]; break;
  case 2:
    memmove(bytes->items + at, bytes->items + from, (bytes->count - (at > from ? at : from)) % 24);
    break;
  default: bytes->count = random_up_to(random, 4) ? bytes->count : at + 1;
  }
}

TEST(parsers_survive_their_inputs_and_damage_to_them) {
  Random random = {1};
  for (const FuzzTarget *target = FUZZ_TARGETS; target->name; target++) {
    char pattern[64];
    glob_t found;
    snprintf(pattern, sizeof pattern, "tests/fuzz/inputs/%s/*", target->name);
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc * DAMAGES; i++) {
      Text bytes = {0};
      assert_true(files_read_system(found.gl_pathv[i / DAMAGES], &bytes, &(Error){""}));
      for (size_t count = i % DAMAGES ? 1 + i % 3 : 0; count; count--) damage(&bytes, &random);
      target->parse((const uint8_t *)bytes.items, bytes.count);
      ARRAY_FREE(&bytes);
    }
    globfree(&found);
  }
}

SUITE(parsers, CASE(parsers_survive_their_inputs_and_damage_to_them))
