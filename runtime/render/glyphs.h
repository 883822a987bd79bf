// A texture of the characters that have been drawn, each at its own size in pixels.
#pragma once

#include "assets/font.h"
#include "render/gpu.h"

enum { GLYPH_ATLAS_SIDE = 1024, GLYPH_SLOTS = 4096, MAX_GLYPH_PIXELS = 160 };

typedef struct {
  uint32_t key;            ///< 0 in a free slot
  int x, y, width, height; ///< in the texture
  int left, top;           ///< from the pen on the baseline
} Glyph;

/// All zeros to begin with.
typedef struct {
  GLuint texture;
  Glyph slots[GLYPH_SLOTS];
  int count, pen_x, pen_y, row_height;
} Glyphs;

/// Binds the texture to the active unit.
void glyphs_bind(Glyphs *glyphs);

/// With the texture bound. NULL when it is full: draw what uses it, clear it, and ask again.
const Glyph *glyphs_find(Glyphs *glyphs, const Font *font, uint32_t code_point, int line_pixels);
void glyphs_clear(Glyphs *glyphs);
