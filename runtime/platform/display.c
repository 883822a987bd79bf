#include "platform/display.h"

#include <epoxy/gl.h>
#include <string.h>

static bool start_video(bool offscreen, Error *error) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  bool chosen = SDL_getenv("SDL_VIDEODRIVER") != NULL;
  if (offscreen) SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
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

bool display_open(Display *display, const char *title, bool offscreen, Error *error) {
  *display = (Display){0};
  if (!start_video(offscreen, error)) return false;
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  display->window = SDL_CreateWindow(
      title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, DEFAULT_WIDTH, DEFAULT_HEIGHT,
      SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
  if (display->window) display->context = SDL_GL_CreateContext(display->window);
  return (display->context && epoxy_gl_version() >= 33) ||
         error_set(
             error,
             "drawing needs OpenGL 3.3, which is not available here (%s); install your graphics "
             "driver, or Mesa "
             "(Debian: libgl1 libegl1 libgl1-mesa-dri), or run with --headless and no --screenshot",
             SDL_GetError());
}

void display_close(Display *display) {
  if (display->context) SDL_GL_DeleteContext(display->context);
  if (display->window) SDL_DestroyWindow(display->window);
  SDL_Quit();
}
