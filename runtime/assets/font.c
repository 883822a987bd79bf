#include "assets/font.h"

#include "assets/embedded.h"
#include "core/maths.h"
#include "core/text.h"

#include <string.h>

static float look_up_advance(const Font *font, uint32_t code_point) {
  int advance;
  int bearing;
  stbtt_GetCodepointHMetrics(&font->info, (int)code_point, &advance, &bearing);
  return (float)advance / (float)font->line_height;
}

void font_init(Font *font) {
  const EmbeddedFile *file = embedded_files;
  while (strcmp(file->path, "font.ttf") != 0) file++;
  stbtt_InitFont(&font->info, (const unsigned char *)file->bytes, 0);
  int descent;
  int gap;
  stbtt_GetFontVMetrics(&font->info, &font->ascent, &descent, &gap);
  font->line_height = font->ascent - descent;
  for (uint32_t i = 0; i < COUNT_OF(font->ascii_advances); i++)
    font->ascii_advances[i] = look_up_advance(font, i);
}

float font_advance(const Font *font, uint32_t code_point) {
  return code_point < COUNT_OF(font->ascii_advances) ? font->ascii_advances[code_point]
                                                     : look_up_advance(font, code_point);
}

void font_measure(const Font *font, const char *text, float *width, int *lines) {
  *width = 0;
  *lines = 1;
  for (float pen = 0; *text;) {
    uint32_t code_point = text_next_code_point(&text);
    if (code_point == '\n') {
      pen = 0;
      ++*lines;
    } else {
      pen += font_advance(font, code_point);
    }
    *width = max_f(*width, pen);
  }
}
