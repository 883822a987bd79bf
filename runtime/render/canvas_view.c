#include "render/canvas_view.h"

#include "nodes/camera.h"

#include <stddef.h>

enum { STYLE_SHAPE, STYLE_GLYPH, STYLE_IMAGE };

typedef struct {
  CanvasView *view;
  const Font *font;
  float scale; ///< pixels to a screen unit
  float width, height;
} Painter;

bool canvas_view_init(CanvasView *view, Error *error) {
  *view = (CanvasView){.program = gpu_program("canvas", error)};
  gl.GenVertexArrays(1, &view->array);
  gl.GenBuffers(1, &view->buffer);
  gl.BindVertexArray(view->array);
  gl.BindBuffer(GL_ARRAY_BUFFER, view->buffer);
  gpu_attribute(0, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, centre));
  gpu_attribute(1, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, axis));
  gpu_attribute(2, 4, GL_FLOAT, sizeof(Quad), offsetof(Quad, uv));
  gpu_attribute(3, 1, GL_FLOAT, sizeof(Quad), offsetof(Quad, style));
  gpu_attribute(4, 4, GL_UNSIGNED_BYTE, sizeof(Quad), offsetof(Quad, color));
  for (GLuint attribute = 0; attribute < 5; attribute++) gl.VertexAttribDivisor(attribute, 1);
  return view->program != 0;
}

void canvas_view_free(CanvasView *view) { ARRAY_FREE(&view->quads); }

static void flush(CanvasView *view) {
  if (!view->quads.count) return;
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(view->quads.count * sizeof(Quad)), view->quads.items,
                GL_STREAM_DRAW);
  gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)view->quads.count);
  view->quads.count = 0;
}

static Quad upright(float x, float y, float width, float height, Color color) {
  return (Quad){.centre = {x + width / 2, y + height / 2},
                .half = {fabsf(width) / 2, fabsf(height) / 2},
                .axis = {1, 0},
                .uv = {0, 0, 1, 1},
                .color = color};
}

static void add_glyph(const Painter *painter, uint32_t code_point, float x, float baseline,
                      float size, Color color) {
  CanvasView *view = painter->view;
  if (x < -2 * size || x > painter->width || baseline < -size || baseline > painter->height + size)
    return;
  int pixels = (int)clamp_f(roundf(size), 1, MAX_GLYPH_PIXELS);
  const Glyph *glyph = glyphs_find(&view->glyphs, painter->font, code_point, pixels);
  if (!glyph) {
    flush(view);
    glyphs_clear(&view->glyphs);
    glyph = glyphs_find(&view->glyphs, painter->font, code_point, pixels);
    if (!glyph) return;
  }
  float zoom = max_f(size / MAX_GLYPH_PIXELS, 1);
  Quad quad = upright(x + (float)glyph->left * zoom, roundf(baseline) + (float)glyph->top * zoom,
                      (float)glyph->width * zoom, (float)glyph->height * zoom, color);
  int corners[] = {glyph->x, glyph->y, glyph->x + glyph->width, glyph->y + glyph->height};
  for (int i = 0; i < 4; i++) quad.uv[i] = (float)corners[i] / GLYPH_ATLAS_SIDE;
  quad.style = STYLE_GLYPH;
  ARRAY_PUSH(&view->quads, quad);
}

static float line_width(const Font *font, const char *text) {
  float width = 0;
  while (*text && *text != '\n') width += font_advance(font, text_next_code_point(&text));
  return width;
}

static void add_text(const Painter *painter, const Mark *mark, const char *text) {
  const Font *font = painter->font;
  float size = mark->size * painter->scale;
  float baseline = mark->y * painter->scale + size * (float)font->ascent / (float)font->line_height;
  while (*text) {
    float pen = mark->x * painter->scale - mark->align * size * line_width(font, text);
    while (*text && *text != '\n') {
      uint32_t code_point = text_next_code_point(&text);
      if (code_point > ' ') add_glyph(painter, code_point, pen, baseline, size, mark->color);
      pen += size * font_advance(font, code_point);
    }
    text += *text == '\n';
    baseline += size;
  }
}

static void add_world_text(const Painter *painter, const DrawList *list, Mark mark,
                           const char *text) {
  vec3s seen =
      camera_project(&list->lens, &list->eye, painter->width / painter->height, mark.position);
  if (!(seen.z > list->lens.near) || !v3_within(seen, 1e6f)) return;
  Mark shadow = mark;
  mark.x = seen.x;
  mark.y = seen.y - mark.size / 2;
  shadow.x = mark.x + 1;
  shadow.y = mark.y + 1;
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

static void draw_image(const Painter *painter, Gpu *gpu, const Mark *mark) {
  CanvasView *view = painter->view;
  Quad quad = shape_of(mark, painter->scale);
  quad.style = STYLE_IMAGE;
  flush(view);
  gpu_bind_image(gpu, mark->image);
  ARRAY_PUSH(&view->quads, quad);
  flush(view);
  glyphs_bind(&view->glyphs);
}

void canvas_view_draw(CanvasView *view, Gpu *gpu, const Font *font, const DrawList *list,
                      const Overlay *overlay, int width, int height) {
  Painter painter = {view, font, (float)height / SCREEN_HEIGHT, (float)width, (float)height};
  gl.UseProgram(view->program);
  gl.Uniform2f(gpu_uniform(view->program, "screen"), painter.width, painter.height);
  gl.BindVertexArray(view->array);
  gl.BindBuffer(GL_ARRAY_BUFFER, view->buffer);
  glyphs_bind(&view->glyphs);
  gl.Enable(GL_BLEND);
  FOR_EACH (mark, &overlay->marks) // first, so that a menu covers it
    if (mark->kind == MARK_WORLD_TEXT)
      add_world_text(&painter, list, *mark, overlay->text.items + mark->text);
  FOR_EACH (mark, &overlay->marks) {
    if (mark->kind == MARK_WORLD_TEXT || (mark->player && mark->player != list->player)) continue;
    if (mark->kind == MARK_TEXT) add_text(&painter, mark, overlay->text.items + mark->text);
    else if (mark->kind == MARK_IMAGE) draw_image(&painter, gpu, mark);
    else ARRAY_PUSH(&view->quads, shape_of(mark, painter.scale));
  }
  flush(view);
  gl.Disable(GL_BLEND);
}
