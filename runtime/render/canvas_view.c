#include "render/canvas_view.h"

#include "nodes/camera.h"

#include <stddef.h>

enum { STYLE_SHAPE, STYLE_GLYPH, STYLE_IMAGE };

typedef struct {
  CanvasView *view;
  Gpu *gpu;
  const Font *font;
  float scale; ///< pixels to a screen unit
  float width, height;
  const Mark *picture; ///< whose image is bound; NULL for the glyphs
} Painter;

void canvas_view_init(CanvasView *view) {
  gl.GenVertexArrays(1, &view->array);
  gl.GenBuffers(1, &view->buffer);
  gl.BindVertexArray(view->array);
  gl.BindBuffer(GL_ARRAY_BUFFER, view->buffer);
  gpu_attribute(0, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, centre));
  gpu_attribute(1, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, axis));
  gpu_attribute(2, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, uv));
  gpu_attribute(3, 1, GL_FLOAT, sizeof(Quad), offsetof(Quad, style));
  gpu_attribute(4, 4, GL_UNSIGNED_BYTE, sizeof(Quad), offsetof(Quad, color));
  gpu_attribute(5, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, clip));
  for (GLuint attribute = 0; attribute < 6; attribute++) gl.VertexAttribDivisor(attribute, 1);
}

void canvas_view_free(CanvasView *view) { ARRAY_FREE(&view->quads); }

static void flush(const Painter *painter) {
  CanvasView *view = painter->view;
  if (!view->quads.count) return;
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(view->quads.count * sizeof(Quad)), view->quads.items,
                GL_STREAM_DRAW);
  gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)view->quads.count);
  painter->gpu->draw_calls++;
  view->quads.count = 0;
}

static void add_quad(const Painter *painter, const Mark *mark, Quad quad) {
  ClipBox clip = mark->clip.width > 0 ? mark->clip : (ClipBox){-1e7f, -1e7f, 2e7f, 2e7f};
  const float edges[] = {clip.x, clip.y, clip.x + clip.width, clip.y + clip.height};
  for (int i = 0; i < 4; i++) quad.clip[i] = edges[i] * painter->scale;
  ARRAY_PUSH(&painter->view->quads, quad);
}

/// `picture` is NULL for the glyphs.
static void change_texture(Painter *painter, const Mark *picture) {
  const Mark *bound = painter->picture;
  if (picture == bound) return;
  if (picture && bound && picture->image == bound->image &&
      picture->is_nearest == bound->is_nearest)
    return;
  flush(painter);
  painter->picture = picture;
  if (picture)
    gpu_bind_image(
        painter->gpu, UNIT_IMAGE, picture->image, IMAGE_SPRITE,
        (Sampler){.magnifies_nearest = picture->is_nearest, .wrap = {WRAP_CLAMP, WRAP_CLAMP}});
  else glyphs_bind(&painter->view->glyphs);
}

static Quad upright(float x, float y, float width, float height, Color color) {
  return (Quad){.centre = {x + width / 2, y + height / 2},
                .half = {fabsf(width) / 2, fabsf(height) / 2},
                .axis = {1, 0},
                .uv = {0, 0, 1, 1},
                .color = color};
}

static void add_glyph(const Painter *painter, const Mark *mark, uint32_t code_point, float x,
                      float baseline) {
  Glyphs *glyphs = &painter->view->glyphs;
  float size = mark->size * painter->scale;
  if (x < -2 * size || x > painter->width || baseline < -size || baseline > painter->height + size)
    return;
  float zoom = max_f(size / MAX_GLYPH_PIXELS, 1);
  GlyphRequest request = {mark->font ? mark->font : painter->font, code_point,
                          (int)clamp_f(roundf(size), 1, MAX_GLYPH_PIXELS),
                          mark->outline * painter->scale / zoom};
  const Glyph *glyph = glyphs_find(glyphs, &request);
  if (!glyph) {
    flush(painter);
    glyphs_clear(glyphs);
    glyph = glyphs_find(glyphs, &request);
    if (!glyph) return;
  }
  Quad quad = upright(x + (float)glyph->left * zoom, roundf(baseline) + (float)glyph->top * zoom,
                      (float)glyph->width * zoom, (float)glyph->height * zoom, mark->color);
  int corners[] = {glyph->x, glyph->y, glyph->x + glyph->width, glyph->y + glyph->height};
  for (int i = 0; i < 4; i++) quad.uv[i] = (float)corners[i] / GLYPH_ATLAS_SIDE;
  quad.style = STYLE_GLYPH;
  add_quad(painter, mark, quad);
}

static float line_width(const Font *font, const char *text) {
  float width = 0;
  while (*text && *text != '\n') width += font_advance(font, text_next_code_point(&text));
  return width;
}

static void add_text(Painter *painter, const Mark *mark, const char *text) {
  const Font *font = mark->font ? mark->font : painter->font;
  float size = mark->size * painter->scale;
  float baseline = mark->y * painter->scale + size * FONT_BASELINE;
  change_texture(painter, NULL);
  while (*text) {
    float pen = mark->x * painter->scale - mark->align * size * line_width(font, text);
    while (*text && *text != '\n') {
      uint32_t code_point = text_next_code_point(&text);
      if (code_point > ' ') add_glyph(painter, mark, code_point, pen, baseline);
      pen += size * font_advance(font, code_point);
    }
    text += *text == '\n';
    baseline += size;
  }
}

/// Its x and y are from where its position is seen.
static void add_world_text(Painter *painter, const DrawList *list, Mark mark, const char *text) {
  vec3s seen =
      camera_project(&list->lens, &list->eye, painter->width / painter->height, mark.position);
  if (!(seen.z > list->lens.near) || !v3_within(seen, 1e6f)) return;
  mark.x += seen.x;
  mark.y += seen.y - mark.size / 2;
  Mark shadow = mark;
  shadow.x += 1;
  shadow.y += 1;
  shadow.color = (Color){0, 0, 0, mark.color.a};
  add_text(painter, &shadow, text);
  add_text(painter, &mark, text);
}

static Quad shape_of(const Mark *mark, float scale) {
  Quad quad = upright(mark->x * scale, mark->y * scale, mark->width * scale, mark->height * scale,
                      mark->color);
  quad.radius = mark->size * scale;
  quad.outline = mark->outline * scale;
  if (mark->kind != MARK_LINE) return quad;
  float length = hypotf(mark->width, mark->height);
  if (length > 0) {
    quad.axis[0] = mark->width / length;
    quad.axis[1] = mark->height / length;
  }
  quad.half[0] = (length + mark->size) * scale / 2;
  quad.half[1] = mark->size * scale / 2;
  return quad;
}

/// On whole pixels, so that the pieces of a panel meet with no seam.
static void add_image(Painter *painter, const Mark *mark) {
  float left = roundf(mark->x * painter->scale);
  float top = roundf(mark->y * painter->scale);
  Quad quad = upright(left, top, roundf((mark->x + mark->width) * painter->scale) - left,
                      roundf((mark->y + mark->height) * painter->scale) - top, mark->color);
  for (int i = 0; i < 4; i++) quad.uv[i] = i < 2 ? mark->crop[i] : 1 - mark->crop[i];
  quad.style = STYLE_IMAGE;
  change_texture(painter, mark);
  add_quad(painter, mark, quad);
}

void canvas_view_draw(CanvasView *view, Gpu *gpu, const Font *font, const DrawList *list,
                      const Overlay *overlay, int width, int height) {
  const Program *program =
      overlay->marks.count ? shaders_use(&gpu->shaders, SHADER_CANVAS, 0, NULL) : NULL;
  if (!program) return;
  Painter painter = {view,         gpu,           font, (float)height / SCREEN_HEIGHT,
                     (float)width, (float)height, NULL};
  gl.Uniform4fv(program->rows, 1, (float[4]){painter.width, painter.height});
  gl.BindVertexArray(view->array);
  gl.BindBuffer(GL_ARRAY_BUFFER, view->buffer);
  glyphs_bind(&view->glyphs);
  gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  gl.Enable(GL_BLEND);
  FOR_EACH (mark, &overlay->marks) // first, so that a menu covers it
    if (mark->kind == MARK_WORLD_TEXT)
      add_world_text(&painter, list, *mark, overlay->text.items + mark->text);
  FOR_EACH (mark, &overlay->marks) {
    if (mark->kind == MARK_WORLD_TEXT || (mark->player && mark->player != list->player)) continue;
    if (mark->kind == MARK_TEXT) add_text(&painter, mark, overlay->text.items + mark->text);
    else if (mark->kind == MARK_IMAGE) add_image(&painter, mark);
    else add_quad(&painter, mark, shape_of(mark, painter.scale));
  }
  flush(&painter);
  gl.Disable(GL_BLEND);
}
