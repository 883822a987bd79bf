#include "render/glyphs.h"

void glyphs_bind(Glyphs *glyphs) {
  bool fresh = !glyphs->texture;
  if (fresh) gl.GenTextures(1, &glyphs->texture);
  gl.BindTexture(GL_TEXTURE_2D, glyphs->texture);
  if (!fresh) return;
  gl.TexImage2D(GL_TEXTURE_2D, 0, GL_R8, GLYPH_ATLAS_SIDE, GLYPH_ATLAS_SIDE, 0, GL_RED,
                GL_UNSIGNED_BYTE, NULL);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

void glyphs_clear(Glyphs *glyphs) { *glyphs = (Glyphs){.texture = glyphs->texture}; }

static bool make_room(Glyphs *glyphs, Glyph *glyph) {
  if (glyphs->pen_x + glyph->width > GLYPH_ATLAS_SIDE) {
    glyphs->pen_y += glyphs->row_height;
    glyphs->pen_x = glyphs->row_height = 0;
  }
  if (glyphs->pen_y + glyph->height > GLYPH_ATLAS_SIDE || glyphs->count >= GLYPH_SLOTS / 2)
    return false;
  glyph->x = glyphs->pen_x;
  glyph->y = glyphs->pen_y;
  glyphs->pen_x += glyph->width;
  if (glyph->height > glyphs->row_height) glyphs->row_height = glyph->height;
  glyphs->count++;
  return true;
}

const Glyph *glyphs_find(Glyphs *glyphs, const Font *font, uint32_t code_point, int line_pixels) {
  uint32_t key = code_point << 8 | (uint32_t)line_pixels;
  uint32_t slot = key * 2654435761u >> 20;
  for (; glyphs->slots[slot].key; slot = (slot + 1) % GLYPH_SLOTS)
    if (glyphs->slots[slot].key == key) return &glyphs->slots[slot];
  float scale = (float)line_pixels / (float)font->line_height;
  int left;
  int top;
  int right;
  int bottom;
  stbtt_GetCodepointBitmapBox(&font->info, (int)code_point, scale, scale, &left, &top, &right,
                              &bottom);
  // A clear border, so that filtering takes nothing from its neighbours.
  Glyph glyph = {.key = key,
                 .width = right - left + 2,
                 .height = bottom - top + 2,
                 .left = left - 1,
                 .top = top - 1};
  if (!make_room(glyphs, &glyph)) return NULL;
  uint8_t *pixels = memory_new((size_t)glyph.width, (size_t)glyph.height);
  stbtt_MakeCodepointBitmap(&font->info, pixels + glyph.width + 1, right - left, bottom - top,
                            glyph.width, scale, scale, (int)code_point);
  gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
  gl.TexSubImage2D(GL_TEXTURE_2D, 0, glyph.x, glyph.y, glyph.width, glyph.height, GL_RED,
                   GL_UNSIGNED_BYTE, pixels);
  free(pixels);
  glyphs->slots[slot] = glyph;
  return &glyphs->slots[slot];
}
