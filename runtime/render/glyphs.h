// A texture of the characters that have been drawn, each at its own size in pixels.
#pragma once

#include "assets/font.h"
#include "render/gpu.h"

enum { GLYPH_ATLAS_SIDE = 2048, GLYPH_SLOTS = 8192, MAX_GLYPH_PIXELS = 160 };

typedef struct {
  Hash key;                ///< 0 in a free slot
  int x, y, width, height; ///< in the texture
  int left, top;           ///< from the pen on the baseline
} Glyph;

/// All zeros to begin with.
typedef struct {
  GLuint texture;
  Glyph slots[GLYPH_SLOTS];
  int count, pen_x, pen_y, row_height;
} Glyphs;

typedef struct {
  const Font *font;
  uint32_t code_point;
  int line_pixels;
  float outline; ///< pixels
} GlyphRequest;

void glyphs_bind(Glyphs *glyphs);

/// With the texture bound. NULL when it is full: draw what uses it, clear it, and ask again.
const Glyph *glyphs_find(Glyphs *glyphs, const GlyphRequest *request);
void glyphs_clear(Glyphs *glyphs);
