// Draws the 2D part of a frame: an overlay's marks.
#pragma once

#include "render/glyphs.h"
#include "scene/draw_list.h"
#include "scene/overlay.h"

/// In pixels. Its sides are its axis and that turned a quarter.
typedef struct {
  float centre[2], half[2];
  float axis[2], radius, outline;
  float uv[4];
  float style; ///< as in the shader
  Color color;
  float clip[4]; ///< left, top, right and bottom
} Quad;

typedef struct {
  GLuint array, buffer;
  Glyphs glyphs;
  ARRAY(Quad) quads;
} CanvasView;

void canvas_view_init(CanvasView *view);
void canvas_view_free(CanvasView *view);

/// Into a viewport of this many pixels.
void canvas_view_draw(CanvasView *view, Gpu *gpu, const Font *font, const DrawList *list,
                      const Overlay *overlay, int width, int height);
