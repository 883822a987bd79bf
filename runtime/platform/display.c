#include "platform/display.h"

#include "os/system.h"
#include "render/gl.h"

#include <string.h>

static bool start_video(bool offscreen, Error *error) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_TOUCH_MOUSE_EVENTS, "0"); // the input chain does that, so that it replays
  SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");
  SDL_SetMainReady();
  bool chosen = SDL_getenv("SDL_VIDEODRIVER") != NULL;
  if (offscreen && OS_TRAITS.displayless_video)
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, OS_TRAITS.displayless_video, SDL_HINT_OVERRIDE);
  bool started = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
  if (offscreen)
    return started || error_set(error, "cannot draw without a display: %s", SDL_GetError());
  const char *driver = started ? SDL_GetCurrentVideoDriver() : "offscreen";
  bool unseen =
      strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0; // SDL's last resorts
  return (started && (chosen || !unseen)) ||
         error_set(error, "there is no display to open a window on; run with --headless, and add "
                          "--screenshot F.png for a picture");
}

static bool has_version_needed(void) {
  GLint major = 0;
  GLint minor = 0;
  gl.GetIntegerv(GL_MAJOR_VERSION, &major);
  gl.GetIntegerv(GL_MINOR_VERSION, &minor);
  return OS_TRAITS.has_gles || 10 * major + minor >= 33;
}

static void ask_for_context(void) {
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, OS_TRAITS.has_gles ? 0 : 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK,
                      OS_TRAITS.has_gles ? SDL_GL_CONTEXT_PROFILE_ES : SDL_GL_CONTEXT_PROFILE_CORE);
}

/// Never larger than the screen has room for. In a browser the page sizes it.
static SDL_Window *create_window(const Game *game) {
  WindowConfig config = game->config.window;
  Uint32 flags = SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
  SDL_Rect room;
  float shrink = 1;
  if (SDL_GetDisplayUsableBounds(0, &room) == 0 && room.w > 0 && room.h > 0)
    shrink =
        min_f(min_f((float)room.w / (float)config.width, (float)room.h / (float)config.height), 1);
  if (config.mode == WINDOW_MAXIMIZED) flags |= SDL_WINDOW_MAXIMIZED;
  if (config.mode == WINDOW_FULLSCREEN && !OS_TRAITS.has_page)
    flags |= SDL_WINDOW_FULLSCREEN_DESKTOP;
  return SDL_CreateWindow(game->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                          (int)((float)config.width * shrink), (int)((float)config.height * shrink),
                          flags);
}

static void set_icon(SDL_Window *window, Game *game) {
  enum { SIDE = 64 };
  Error error;
  uint8_t *pixels = game_icon(game, SIDE, &error);
  if (!pixels) {
    text_add(&game->outputs.warnings, "warning: %s\n", error.text);
    return;
  }
  SDL_Surface *icon =
      SDL_CreateRGBSurfaceWithFormatFrom(pixels, SIDE, SIDE, 32, 4 * SIDE, SDL_PIXELFORMAT_RGBA32);
  SDL_SetWindowIcon(window, icon);
  SDL_FreeSurface(icon);
  free(pixels);
}

bool display_open(Display *display, Game *game, bool offscreen, Error *error) {
  *display = (Display){0};
  if (!start_video(offscreen, error)) return false;
  ask_for_context();
  display->window =
      offscreen ? SDL_CreateWindow(game->title, 0, 0, 16, 16, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN)
                : create_window(game);
  if (display->window && !offscreen && !OS_TRAITS.has_page) set_icon(display->window, game);
  if (display->window) display->context = SDL_GL_CreateContext(display->window);
  return (display->context && gl_load(SDL_GL_GetProcAddress) && has_version_needed()) ||
         error_set(error,
                   "drawing needs %s, which is not available here (%s); %s, or run with --headless "
                   "and no --screenshot",
                   OS_TRAITS.has_gles ? "WebGL 2" : "OpenGL 3.3", SDL_GetError(),
                   OS_TRAITS.graphics_advice);
}

void display_set_fullscreen(const Display *display, bool is_on) {
  if (!os_set_page_fullscreen(is_on))
    SDL_SetWindowFullscreen(display->window, is_on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void display_close(Display *display) {
  if (display->context) SDL_GL_DeleteContext(display->context);
  if (display->window) SDL_DestroyWindow(display->window);
  SDL_Quit();
}
