// A window with an OpenGL 3.3 context, or one that nobody sees.
#pragma once

#include "core/error.h"

#include <SDL.h>

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

typedef struct {
  SDL_Window *window;
  SDL_GLContext context;
} Display;

/// Close it even after a failure.
bool display_open(Display *display, const char *title, bool offscreen, Error *error);
void display_close(Display *display);
