// The program in a web page: player [REPLAY]. packaging/web/page.js has put the game in its folder.
#include "assets/embedded.h"
#include "os/clock.h"
#include "os/page.h"
#include "os/system.h"
#include "platform/display.h"
#include "platform/window.h"
#include "tools/studio.h"

/// It outlives `main`, as the browser owns the loop.
static struct {
  PlayOptions options;
  Studio studio;
  Window *window;
  double last_seconds;
  bool had_pointer;
} page;

/// A browser keeps the Escape that frees the mouse to itself, and the game should open its menu.
static void pass_on_escape(void) {
  bool has_pointer = os_page_has_pointer();
  if (page.had_pointer && !has_pointer && SDL_GetRelativeMouseMode()) {
    SDL_KeyboardEvent key = {SDL_KEYDOWN, .state = SDL_PRESSED,
                             .keysym.scancode = SDL_SCANCODE_ESCAPE};
    SDL_PushEvent(&(SDL_Event){.key = key});
    key.type = SDL_KEYUP;
    key.state = SDL_RELEASED;
    SDL_PushEvent(&(SDL_Event){.key = key});
  }
  page.had_pointer = has_pointer;
}

static bool play_frame(void *unused) {
  (void)unused;
  double now = os_seconds();
  pass_on_escape();
  bool goes_on = window_frame(page.window, now - page.last_seconds);
  page.last_seconds = now;
  if (goes_on) return true;
  window_close(page.window, &(Error){0});
  os_page_show(true);
  return false;
}

static int fail(const char *text) {
  os_show_error("", text, NULL);
  return STATUS_UNUSABLE;
}

int main(int argc, char **argv) {
  const char *replay = argc > 1 ? argv[1] : NULL;
  puts(embedded_stamp);
  lope_error refusal;
  lope_game *game = lope_open(
      &(lope_options){.game = "game.zip", .replay = replay, .keeps_saves = !replay}, &refusal);
  if (!game) return fail(refusal.text);
  if (game->run.status == STATUS_UNUSABLE) return fail(text_string(&game->run.report));
  page.options.game = game;
  if (replay || game->run.game->packing.keeps_tools)
    page.options.tools = studio_hooks(&page.studio, replay ? STUDIO_PLAYS_WITH_BAR : STUDIO_PLAYS);
  Error error;
  page.window = window_open(&game->run, &page.options, &error);
  if (!page.window) return fail(error.text);
  os_page_show(false);
  page.last_seconds = os_seconds();
  os_page_run(play_frame, NULL);
  return STATUS_OK;
}
