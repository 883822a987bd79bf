// Draws whole frames of a game into a framebuffer of its own. Needs a current OpenGL context.
#pragma once

#include "game/game.h"
#include "platform/canvas_view.h"
#include "platform/world_view.h"

typedef struct {
  Gpu gpu;
  WorldView world;
  CanvasView canvas;
  DrawList list; ///< of the last frame
  int width, height;
  GLuint sampled, resolved; ///< framebuffers: the world with anti-aliasing, then the whole frame
  GLuint storage[3];
} Renderer;

Renderer *renderer_create(Error *error);
void renderer_destroy(Renderer *renderer);

void renderer_draw(Renderer *renderer, const Game *game, const Overlay *overlay,
                   const Viewpoint *viewpoint, int width, int height);

/// Shows the last frame in the middle of a window of this many pixels.
void renderer_show(const Renderer *renderer, int width, int height);

/// The last frame as RGB, top row first, to be given to `free`.
uint8_t *renderer_read(const Renderer *renderer);
bool renderer_save(const Renderer *renderer, const char *path, Error *error);
