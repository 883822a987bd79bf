#include "assets/font.h"

#include "assets/embedded.h"
#include "core/maths.h"

#include <freetype/freetype.h>
#include <freetype/ftadvanc.h>
#include <freetype/ftstroke.h>
#include <string.h>

enum { SUBPIXELS = 64, LARGEST_GLYPH = 500 };

static float look_up_advance(const Font *font, uint32_t code_point) {
  FT_Fixed advance = 0;
  FT_Get_Advance(font->face, FT_Get_Char_Index(font->face, code_point), FT_LOAD_NO_SCALE, &advance);
  return (float)advance / ((float)font->face->units_per_EM * 2384 / 2048);
}

static bool open_face(Font *font, const char *bytes, size_t size) {
  if (FT_Init_FreeType(&font->library)) memory_exhausted();
  if (FT_New_Memory_Face(font->library, (const FT_Byte *)bytes, (FT_Long)size, 0, &font->face) ||
      !FT_IS_SCALABLE(font->face) || !font->face->units_per_EM)
    return false;
  for (uint32_t i = 0; i < COUNT_OF(font->ascii_advances); i++)
    font->ascii_advances[i] = look_up_advance(font, i);
  return true;
}

void font_open_built_in(Font *font) {
  const EmbeddedFile *file = embedded_files;
  while (strcmp(file->path, "font.ttf") != 0) file++;
  if (!open_face(font, file->bytes, file->size)) memory_exhausted();
}

/// A system's FreeType may read more kinds than a packed game's does.
static bool is_plain_font(const Text *file) {
  static const char STARTS[][4] = {
      {0, 1, 0, 0}, {'O', 'T', 'T', 'O'}, {'t', 'r', 'u', 'e'}, {'t', 't', 'c', 'f'}};
  for (size_t i = 0; file->count >= 4 && i < COUNT_OF(STARTS); i++)
    if (memcmp(file->items, STARTS[i], 4) == 0) return true;
  return false;
}

bool font_open(Font *font, Text *file, Error *error) {
  font->file = *file;
  if (!is_plain_font(file))
    return error_set(error, "this is not a TTF or OTF font; convert it to one");
  return open_face(font, file->items, file->count) ||
         error_set(error, "this font is damaged, or has only bitmaps");
}

void font_close(Font *font) {
  if (font->library) FT_Done_FreeType(font->library);
  ARRAY_FREE(&font->file);
}

bool font_has(const Font *font, uint32_t code_point) {
  return FT_Get_Char_Index(font->face, code_point) != 0;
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

static void grow(const Font *font, FT_Glyph *glyph, float pixels) {
  FT_Stroker stroker;
  if (FT_Stroker_New(font->library, &stroker)) return;
  FT_Stroker_Set(stroker, (FT_Fixed)(pixels * SUBPIXELS), FT_STROKER_LINECAP_ROUND,
                 FT_STROKER_LINEJOIN_ROUND, 0);
  FT_Glyph_StrokeBorder(glyph, stroker, false, true);
  FT_Stroker_Done(stroker);
}

static GlyphPicture copy_picture(const FT_BitmapGlyphRec *glyph) {
  const FT_Bitmap *bitmap = &glyph->bitmap;
  GlyphPicture picture = {NULL, (int)bitmap->width + 2, (int)bitmap->rows + 2, glyph->left - 1,
                          -glyph->top - 1};
  picture.coverage = memory_new((size_t)picture.width, (size_t)picture.height);
  for (size_t row = 0; bitmap->buffer && row < bitmap->rows; row++)
    memcpy(picture.coverage + (row + 1) * (size_t)picture.width + 1,
           bitmap->buffer + row * (size_t)bitmap->pitch, bitmap->width);
  return picture;
}

GlyphPicture font_draw(const Font *font, uint32_t code_point, int line_pixels, float outline) {
  GlyphPicture picture = {0};
  FT_Glyph glyph;
  FT_BBox box;
  if (FT_Set_Char_Size(font->face, 0, (FT_F26Dot6)((float)line_pixels * FONT_EM * SUBPIXELS), 72,
                       72) ||
      FT_Load_Char(font->face, code_point, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP) ||
      FT_Get_Glyph(font->face->glyph, &glyph))
    return picture;
  if (outline > 0) grow(font, &glyph, outline);
  FT_Glyph_Get_CBox(glyph, FT_GLYPH_BBOX_PIXELS, &box);
  if (box.xMax - box.xMin < LARGEST_GLYPH && box.yMax - box.yMin < LARGEST_GLYPH &&
      !FT_Glyph_To_Bitmap(&glyph, FT_RENDER_MODE_NORMAL, NULL, true))
    picture = copy_picture((FT_BitmapGlyph)glyph);
  FT_Done_Glyph(glyph);
  return picture;
}
