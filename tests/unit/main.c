// Run from the project's root. An argument, such as "paths_*", picks tests by name.
#include "suites.h"

int main(int argc, char **argv) {
  if (argc > 1) cmocka_set_test_filter(argv[1]);
  int failed = suite_core() + suite_arena() + suite_snapshots() + suite_geometry() + suite_input() +
               suite_mover() + suite_solver() + suite_nav() + suite_nav_levels() + suite_camera() +
               suite_frames() + suite_platform() + suite_audio() + suite_views() +
               suite_patterns() + suite_net() + suite_endpoint() + suite_parsers() +
               suite_portable() + suite_workers();
  return failed > 0;
}
