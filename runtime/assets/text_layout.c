#include "assets/text_layout.h"

#include "core/maths.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_CACHED_TEXT = 1024 }; ///< bytes

enum { MAX_SPANS = 16, IDEOGRAPHIC_SPACE = 0x3000, ZERO_WIDTH_SPACE = 0x200b };

typedef struct {
  const char *at;
  Color colors[MAX_SPANS];
  int depth;
} Markup;

static bool take(Markup *markup, const char *tag) {
  if (!text_starts_with(markup->at, tag)) return false;
  markup->at += strlen(tag);
  return true;
}

/// After "[color=". A span keeps the opacity of the whole text too.
static bool open_span(Markup *markup, Error *error) {
  size_t length = strcspn(markup->at, "]");
  char written[16];
  Color color;
  snprintf(written, sizeof written, "%.*s", (int)min_d((double)length, 15), markup->at);
  if (!markup->at[length] || !color_from_hex(written, &color))
    return error_set(error, "a colour span starts like [color=#ff8800], not [color=%s", written);
  if (markup->depth == MAX_SPANS - 1)
    return error_set(error, "colour spans may be nested %d deep; end each with [/color]",
                     MAX_SPANS - 1);
  color.a = (uint8_t)(color.a * markup->colors[0].a / 255);
  markup->colors[++markup->depth] = color;
  markup->at += length + 1;
  return true;
}

static bool is_unseen(uint32_t code_point) {
  return code_point < ' ' || (code_point >= ZERO_WIDTH_SPACE && code_point <= 0x200f) ||
         (code_point >= 0xfe00 && code_point <= 0xfe0f) || code_point == 0xfeff;
}

static void add_letter(TextLayout *layout, const TextStyle *style, uint32_t code_point,
                       Color color) {
  int last = style->font_count - 1;
  int chosen = 0;
  while (chosen < last && !font_has(style->fonts[chosen], code_point)) chosen++;
  const Font *font = style->fonts[chosen];
  if (chosen == last && code_point > '~' && !is_unseen(code_point) && !font_has(font, code_point))
    layout->missing = code_point;
  float advance = code_point == '\n' ? 0 : font_advance(font, code_point);
  ARRAY_PUSH(&layout->letters, (Letter){code_point, font, color, .advance = advance});
}

static bool read_letters(TextLayout *layout, const char *text, const TextStyle *style,
                         Error *error) {
  Markup markup = {text, {style->color}, 0};
  while (*markup.at) {
    bool may_be_tag = style->has_markup && *markup.at == '[';
    if (may_be_tag && take(&markup, "[color=")) {
      if (!open_span(&markup, error)) return false;
    } else if (may_be_tag && take(&markup, "[/color]")) {
      markup.depth -= markup.depth > 0;
    } else {
      uint32_t letter =
          may_be_tag && take(&markup, "[lb]") ? '[' : text_next_code_point(&markup.at);
      add_letter(layout, style, letter, markup.colors[markup.depth]);
    }
  }
  return true;
}

static bool is_space(uint32_t letter) {
  return letter == ' ' || letter == IDEOGRAPHIC_SPACE || letter == ZERO_WIDTH_SPACE;
}

/// Chinese and Japanese have no spaces, and break between any two letters.
static bool is_ideographic(uint32_t letter) {
  return (letter >= 0x2e80 && letter < 0x3130) || (letter >= 0x3190 && letter < 0xa000) ||
         (letter >= 0xf900 && letter < 0xfb00) || (letter >= 0xff00 && letter < 0xfff0) ||
         (letter >= 0x20000 && letter < 0x40000);
}

static bool is_among(uint32_t letter, const char *letters) {
  while (*letters)
    if (text_next_code_point(&letters) == letter) return true;
  return false;
}

static bool may_break_between(uint32_t before, uint32_t after) {
  if (is_space(after)) return false;
  if (is_space(before)) return true;
  if (before == '-') return after > '9';
  return (is_ideographic(before) || is_ideographic(after)) && !is_among(before, "([（「『【〈《") &&
         !is_among(after,
                   ".,!?:;)]、。，．！？：；）」』】〉》ー…々ぁぃぅぇぉっゃゅょァィゥェォッャュョ");
}

/// Where the line that starts at `first` ends. A word that is wider than a line is cut.
static size_t find_end(const TextLayout *layout, size_t first, float width) {
  const Letter *letters = layout->letters.items;
  size_t best = first;
  float pen = 0;
  for (size_t i = first; i < layout->letters.count; i++) {
    if (letters[i].code_point == '\n') return i + 1;
    pen += letters[i].advance;
    if (width == 0 || i == first) continue;
    if (may_break_between(letters[i - 1].code_point, letters[i].code_point)) best = i;
    if (pen > width + 1e-4f && letters[i].advance > 0 && !is_space(letters[i].code_point))
      return best > first ? best : i;
  }
  return layout->letters.count;
}

/// The spaces at which a line is wrapped do not count toward its width.
static void add_line(TextLayout *layout, size_t first, size_t end, bool is_wrapped) {
  float pen = 0;
  float width = 0;
  for (size_t i = first; i < end; i++) {
    Letter *letter = &layout->letters.items[i];
    letter->x = pen;
    letter->line = (int)layout->line_widths.count;
    pen += letter->advance;
    if (!is_wrapped || !is_space(letter->code_point)) width = pen;
  }
  ARRAY_PUSH(&layout->line_widths, width);
  layout->width = max_f(layout->width, width);
}

bool text_lay_out(TextLayout *layout, const char *text, const TextStyle *style, Error *error) {
  layout->letters.count = layout->line_widths.count = 0;
  layout->width = 0;
  layout->missing = 0;
  if (!read_letters(layout, text, style, error)) return false;
  for (size_t first = 0;;) {
    size_t end = find_end(layout, first, style->width);
    bool has_line_end = end > first && layout->letters.items[end - 1].code_point == '\n';
    add_line(layout, first, end, style->width > 0 && !has_line_end);
    if (end == layout->letters.count && !has_line_end) return true;
    first = end;
  }
}

void text_layout_free(TextLayout *layout) {
  ARRAY_FREE(&layout->letters);
  ARRAY_FREE(&layout->line_widths);
}

const TextLayout *layout_cache_get(LayoutCache *cache, const char *text, const TextStyle *style,
                                   Error *error) {
  if (strlen(text) > LONGEST_CACHED_TEXT)
    return text_lay_out(&cache->long_layout, text, style, error) ? &cache->long_layout : NULL;
  Hash key = hash_number(hash_string(style->has_markup, text), style->width);
  key = HASH_FIELD(key, style->color);
  for (int i = 0; i < style->font_count; i++) key = hash_int(key, style->fonts[i]->asset.id);
  size_t place = key % CACHED_LAYOUTS;
  if (cache->keys[place] == key) return &cache->layouts[place];
  cache->keys[place] = 0;
  if (!text_lay_out(&cache->layouts[place], text, style, error)) return NULL;
  cache->keys[place] = key;
  return &cache->layouts[place];
}

void layout_cache_free(LayoutCache *cache) {
  for (int i = 0; i < CACHED_LAYOUTS; i++) text_layout_free(&cache->layouts[i]);
  text_layout_free(&cache->long_layout);
}
