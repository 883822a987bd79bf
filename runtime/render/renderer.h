// Draws whole frames of a game into a framebuffer of its own. Needs a current OpenGL context.
#pragma once

#include "render/canvas_view.h"
#include "render/screen.h"
#include "render/world_view.h"

typedef struct {
  Gpu gpu;
  WorldView world;
  CanvasView canvas;
  DrawList list; ///< of the last frame
  int width, height;
  Target split; ///< the views side by side
  GLuint whole; ///< the framebuffer that holds the last frame
} Renderer;

/// Make one for each context: its shaders and framebuffers go only with that.
Renderer *renderer_create(Error *error);
void renderer_destroy(Renderer *renderer);

/// Call before it draws another game.
void renderer_forget_game(Renderer *renderer);

/// The viewpoint's player and aspect are taken from the screen, and its mouse is the first
/// player's.
void renderer_draw(Renderer *renderer, const Game *game, const Overlay *overlay,
                   const Screen *screen, Viewpoint viewpoint, int width, int height);

/// Shows the last frame in the middle of a window of this many pixels.
void renderer_show(const Renderer *renderer, int width, int height);

/// The last frame as RGB, top row first, to be given to `free`.
uint8_t *renderer_read(const Renderer *renderer);

/// It also fails, having saved, if a shader in the picture has a mistake.
bool renderer_save(const Renderer *renderer, const char *path, Error *error);
