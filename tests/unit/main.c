// Run from the project's root.
#include "suites.h"

int main(void) {
  int failed = suite_core() + suite_geometry() + suite_input() + suite_camera() + suite_frames() +
               suite_platform();
  return failed > 0;
}
