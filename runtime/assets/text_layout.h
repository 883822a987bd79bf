// Sets text in lines: a font for each letter, colour spans and wrapping. Left to right, unshaped.
#pragma once

#include "assets/color.h"
#include "assets/font.h"

typedef struct {
  uint32_t code_point;
  const Font *font;
  Color color;
  float x, advance; ///< in lines, from its line's start
  int line;
} Letter;

typedef struct {
  const Font *const *fonts; ///< the first that has a letter draws it
  int font_count;
  Color color;
  float width; ///< in lines; 0 for no wrapping
  bool has_markup;
} TextStyle;

/// All zeros to begin with. Line ends are letters too.
typedef struct {
  ARRAY(Letter) letters;
  ARRAY(float) line_widths;
  float width;
  uint32_t missing; ///< a letter that no font has; or 0
} TextLayout;

/// Reuses its memory. False for a colour tag that cannot be read.
bool text_lay_out(TextLayout *layout, const char *text, const TextStyle *style, Error *error);
void text_layout_free(TextLayout *layout);

enum { CACHED_LAYOUTS = 61 };

/// A HUD measures and draws the same words on every tick. All zeros to begin with.
typedef struct {
  Hash keys[CACHED_LAYOUTS];
  TextLayout layouts[CACHED_LAYOUTS], long_layout;
} LayoutCache;

/// NULL where `text_lay_out` fails. The result lasts until the next call.
const TextLayout *layout_cache_get(LayoutCache *cache, const char *text, const TextStyle *style,
                                   Error *error);
void layout_cache_free(LayoutCache *cache);
