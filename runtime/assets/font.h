// The built-in font. Widths come from its whole-number metrics, so layouts are the same everywhere.
#pragma once

#include <stb_truetype.h>
#include <stdint.h>

typedef struct {
  stbtt_fontinfo info;
  int ascent, line_height;   ///< in the font's units
  float ascii_advances[128]; ///< a cache: a HUD measures its text on every tick
} Font;

void font_init(Font *font);

/// How far a character moves the pen, in lines of text.
float font_advance(const Font *font, uint32_t code_point);

/// The size of UTF-8 text, in lines: the width of its longest line, and how many there are.
void font_measure(const Font *font, const char *text, float *width, int *lines);
