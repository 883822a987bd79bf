#include "render/glyphs.h"

void glyphs_bind(Glyphs *glyphs) {
  bool fresh = !glyphs->texture;
  if (fresh) gl.GenTextures(1, &glyphs->texture);
  gpu_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, glyphs->texture);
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

const Glyph *glyphs_find(Glyphs *glyphs, const GlyphRequest *request) {
  uint32_t fields[] = {request->font->asset.id, request->code_point, (uint32_t)request->line_pixels,
                       (uint32_t)ceilf(4 * request->outline)};
  Hash key = HASH_FIELD(0, fields) | 1;
  size_t slot = (key >> 1) % GLYPH_SLOTS;
  for (; glyphs->slots[slot].key; slot = (slot + 1) % GLYPH_SLOTS)
    if (glyphs->slots[slot].key == key) return &glyphs->slots[slot];
  GlyphPicture picture =
      font_draw(request->font, request->code_point, request->line_pixels, request->outline);
  Glyph glyph = {key, .width = picture.width, .height = picture.height, .left = picture.left,
                 .top = picture.top};
  bool has_room = make_room(glyphs, &glyph);
  if (has_room && picture.coverage) {
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, glyph.x, glyph.y, glyph.width, glyph.height, GL_RED,
                     GL_UNSIGNED_BYTE, picture.coverage);
  }
  free(picture.coverage);
  if (!has_room) return NULL;
  glyphs->slots[slot] = glyph;
  return &glyphs->slots[slot];
}
