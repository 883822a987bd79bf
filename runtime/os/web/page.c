#include "os/page.h"

#include "os/system.h"

#include <emscripten.h>

// clang-format off
EM_JS_DEPS(page, "$UTF8ToString");

EM_JS(void, show_error, (const char *text, const char *replay), {
  Module["onFailure"]?.(UTF8ToString(text), replay ? UTF8ToString(replay) : null);
})

EM_JS(void, show, (int has_ended), { Module["onShow"](!!has_ended); })

EM_JS(void, set_fullscreen, (int is_on), { Module["onFullScreen"]?.(!!is_on); })

EM_JS(int, has_pointer, (void), { return !!document.pointerLockElement; })
// clang-format on

static struct {
  bool (*frame)(void *context);
  void *context;
} loop;

static void run_frame(void) {
  if (!loop.frame(loop.context)) emscripten_cancel_main_loop();
}

void os_page_run(bool (*frame)(void *context), void *context) {
  loop.frame = frame;
  loop.context = context;
  emscripten_set_main_loop(run_frame, 0, false);
}

bool os_page_has_pointer(void) { return has_pointer(); }

void os_page_show(bool has_ended) { show(has_ended); }

void os_show_error(const char *title, const char *text, const char *replay) {
  (void)title;
  show_error(text, replay);
}

bool os_set_page_fullscreen(bool is_on) {
  set_fullscreen(is_on);
  return true;
}
