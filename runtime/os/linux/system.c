#include "os/system.h"

#include "os/places.h"

const OsTraits OS_TRAITS = {
    .name = "linux",
    .graphics_advice =
        "install your graphics driver, or Mesa (Debian: libgl1 libegl1 libgl1-mesa-dri)",
    .displayless_video = "offscreen",
    .most_reserved = (size_t)1 << 30};

void os_start_program(int *count, char ***words) { // NOLINT(readability-non-const-parameter)
  (void)count;
  (void)words;
}

void os_show_error(const char *title, const char *text, const char *replay) {
  (void)title;
  (void)text;
  (void)replay;
}

const char *os_own_executable(void) { return "/proc/self/exe"; }

bool os_set_page_fullscreen(bool is_on) {
  (void)is_on;
  return false;
}
