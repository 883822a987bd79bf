#include "render/renderer.h"

#include "render/gate_view.h"

#include <string.h>

enum { SAMPLES = 4 };

Renderer *renderer_create(Error *error) {
  Renderer *renderer = memory_new(1, sizeof *renderer);
  gl.GenFramebuffers(1, &renderer->sampled);
  gl.GenFramebuffers(1, &renderer->resolved);
  gl.GenFramebuffers(1, &renderer->split);
  gl.GenRenderbuffers(COUNT_OF(renderer->storage), renderer->storage);
  gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  if (world_view_init(&renderer->world, error) && canvas_view_init(&renderer->canvas, error))
    return renderer;
  renderer_destroy(renderer);
  return NULL;
}

void renderer_destroy(Renderer *renderer) {
  if (!renderer) return;
  gpu_clear(&renderer->gpu);
  world_view_free(&renderer->world);
  canvas_view_free(&renderer->canvas);
  draw_list_free(&renderer->list);
  free(renderer);
}

static void attach(GLuint storage, GLenum attachment, GLenum format, int samples, int width,
                   int height) {
  gl.BindRenderbuffer(GL_RENDERBUFFER, storage);
  gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
  gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static void resize(Renderer *renderer, const Screen *screen, int width, int height) {
  int view_width = (width + screen->columns - 1) / screen->columns;
  int view_height = (height + screen->rows - 1) / screen->rows;
  if (width == renderer->width && height == renderer->height &&
      view_width == renderer->view_width && view_height == renderer->view_height)
    return;
  renderer->width = width;
  renderer->height = height;
  renderer->view_width = view_width;
  renderer->view_height = view_height;
  gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  attach(renderer->storage[0], GL_COLOR_ATTACHMENT0, GL_RGBA8, SAMPLES, view_width, view_height);
  attach(renderer->storage[1], GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, SAMPLES,
         view_width, view_height);
  gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->resolved);
  attach(renderer->storage[2], GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, view_width, view_height);
  gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->split);
  if (screen->count > 1)
    attach(renderer->storage[3], GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, width, height);
}

static void copy(GLuint from, GLuint to, int x, int y, int width, int height) {
  gl.BindFramebuffer(GL_READ_FRAMEBUFFER, from);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  gl.BlitFramebuffer(0, 0, width, height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT,
                     GL_NEAREST);
}

static void draw_view(Renderer *renderer, const Game *game, const Overlay *overlay,
                      const Viewpoint *viewpoint) {
  int width = renderer->view_width;
  int height = renderer->view_height;
  draw_list_build(&renderer->list, &game->sim->scene, game->assets, viewpoint);
  gpu_set_palette(&renderer->gpu, renderer->list.palette.items, renderer->list.palette.count);
  gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  gate_view_draw(&renderer->world, &renderer->gpu, &renderer->list, overlay, viewpoint->aspect,
                 renderer->sampled, width, height);
  world_view_draw_shadows(&renderer->world, &renderer->gpu, &renderer->list, viewpoint->aspect);
  gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  gl.Viewport(0, 0, width, height);
  world_view_draw(&renderer->world, &renderer->gpu, &renderer->list, overlay, viewpoint->aspect);
  copy(renderer->sampled, renderer->resolved, 0, 0, width, height);
  canvas_view_draw(&renderer->canvas, &renderer->gpu, &game->assets->font, &renderer->list, overlay,
                   width, height);
}

void renderer_draw(Renderer *renderer, const Game *game, const Overlay *overlay,
                   const Screen *screen, Viewpoint viewpoint, int width, int height) {
  gpu_sweep(&renderer->gpu, &game->assets->store);
  resize(renderer, screen, width, height);
  renderer->whole = screen->count > 1 ? renderer->split : renderer->resolved;
  gl.BindFramebuffer(GL_FRAMEBUFFER, renderer->whole);
  gl.Clear(GL_COLOR_BUFFER_BIT);
  // The first player last, as the list is where sound is heard.
  for (int i = screen->count - 1; i >= 0; i--) {
    Viewpoint own = viewpoint;
    own.player = screen->players[i];
    own.aspect = (float)renderer->view_width / (float)renderer->view_height;
    if (i) own.mouse_right = own.mouse_down = 0;
    draw_view(renderer, game, overlay, &own);
    if (screen->count > 1)
      copy(renderer->resolved, renderer->split, i % screen->columns * renderer->view_width,
           height - (i / screen->columns + 1) * renderer->view_height, renderer->view_width,
           renderer->view_height);
  }
}

void renderer_show(const Renderer *renderer, int width, int height) {
  gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
  gl.Clear(GL_COLOR_BUFFER_BIT);
  copy(renderer->whole, 0, (width - renderer->width) / 2, (height - renderer->height) / 2,
       renderer->width, renderer->height);
}

uint8_t *renderer_read(const Renderer *renderer) {
  size_t width = (size_t)renderer->width;
  size_t height = (size_t)renderer->height;
  uint8_t *drawn = memory_new(width * height, 4); // WebGL gives no other form
  uint8_t *pixels = memory_new(width * height, 3);
  gl.BindFramebuffer(GL_READ_FRAMEBUFFER, renderer->whole);
  gl.ReadPixels(0, 0, renderer->width, renderer->height, GL_RGBA, GL_UNSIGNED_BYTE, drawn);
  for (size_t y = 0; y < height; y++) // OpenGL's first row is the lowest
    for (size_t x = 0; x < width; x++)
      memcpy(pixels + 3 * (y * width + x), drawn + 4 * ((height - 1 - y) * width + x), 3);
  free(drawn);
  return pixels;
}

bool renderer_save(const Renderer *renderer, const char *path, Error *error) {
  uint8_t *pixels = renderer_read(renderer);
  bool saved =
      image_write_png(path, OUTPUT_SCREENSHOT, pixels, renderer->width, renderer->height, error);
  free(pixels);
  return saved;
}
