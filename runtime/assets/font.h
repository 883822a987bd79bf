// A TrueType or OpenType font. Widths come from its whole-number metrics, so layouts are the same
// everywhere. Sizes are in lines of text, and every font has the built-in one's em and baseline.
#pragma once

#include "assets/asset_store.h"
#include "core/text.h"

#define FONT_EM (2048.0f / 2384)       // lines
#define FONT_BASELINE (1901.0f / 2384) // lines, from the top of one

typedef struct {
  Asset asset; ///< all zeros for the built-in one
  Text file;
  struct FT_LibraryRec_ *library; ///< its own, as games share nothing
  struct FT_FaceRec_ *face;
  float ascii_advances[128]; ///< a cache: a HUD measures its text on every tick
} Font;

void font_open_built_in(Font *font);

/// Takes the bytes. Close it even when this fails.
bool font_open(Font *font, Text *file, Error *error);
void font_close(Font *font);

bool font_has(const Font *font, uint32_t code_point);

/// How far a character moves the pen.
float font_advance(const Font *font, uint32_t code_point);

/// The size of UTF-8 text: the width of its longest line, and how many there are.
void font_measure(const Font *font, const char *text, float *width, int *lines);

typedef struct {
  uint8_t *coverage; ///< top row first, to be given to `free`; NULL for nothing to draw
  int width, height; ///< with a clear border, so that filtering takes nothing from its neighbours
  int left, top;     ///< from the pen on the baseline, downward
} GlyphPicture;

/// With an outline, the glyph grown by that many pixels.
GlyphPicture font_draw(const Font *font, uint32_t code_point, int line_pixels, float outline);
