// A window with an OpenGL 3.3 or WebGL 2 context, or one that nobody sees.
#pragma once

#include "host/game.h"

#include <SDL.h>

typedef struct {
  SDL_Window *window;
  SDL_GLContext context;
} Display;

/// As the game's game.json asks. Close it even after a failure.
bool display_open(Display *display, Game *game, bool offscreen, Error *error);
void display_set_fullscreen(const Display *display, bool is_on);
void display_close(Display *display);
