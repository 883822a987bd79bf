#include "platform/renderer.h"

#include "platform/gate_view.h"

enum { SAMPLES = 4 };

Renderer *renderer_create(Error *error) {
  Renderer *renderer = memory_new(1, sizeof *renderer);
  glGenFramebuffers(1, &renderer->sampled);
  glGenFramebuffers(1, &renderer->resolved);
  glGenRenderbuffers(COUNT_OF(renderer->storage), renderer->storage);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  if (world_view_init(&renderer->world, error) && canvas_view_init(&renderer->canvas, error))
    return renderer;
  renderer_destroy(renderer);
  return NULL;
}

void renderer_destroy(Renderer *renderer) {
  if (!renderer) return;
  gpu_free(&renderer->gpu);
  world_view_free(&renderer->world);
  canvas_view_free(&renderer->canvas);
  draw_list_free(&renderer->list);
  free(renderer);
}

static void attach(const Renderer *renderer, GLuint storage, GLenum attachment, GLenum format,
                   int samples) {
  glBindRenderbuffer(GL_RENDERBUFFER, storage);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, renderer->width,
                                   renderer->height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

static void resize(Renderer *renderer, int width, int height) {
  if (width == renderer->width && height == renderer->height) return;
  renderer->width = width, renderer->height = height;
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  attach(renderer, renderer->storage[0], GL_COLOR_ATTACHMENT0, GL_RGBA8, SAMPLES);
  attach(renderer, renderer->storage[1], GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, SAMPLES);
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->resolved);
  attach(renderer, renderer->storage[2], GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
}

static void copy(const Renderer *renderer, GLuint from, GLuint to, int x, int y) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, renderer->width, renderer->height, x, y, x + renderer->width,
                    y + renderer->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void renderer_draw(Renderer *renderer, const Game *game, const Overlay *overlay,
                   const Viewpoint *viewpoint, int width, int height) {
  resize(renderer, width, height);
  draw_list_build(&renderer->list, &game->sim->scene, game->assets, viewpoint);
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  gate_view_draw(&renderer->world, &renderer->gpu, &renderer->list, overlay, viewpoint->aspect,
                 renderer->sampled, width, height);
  world_view_draw_shadows(&renderer->world, &renderer->gpu, &renderer->list, viewpoint->aspect);
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  glViewport(0, 0, width, height);
  world_view_draw(&renderer->world, &renderer->gpu, &renderer->list, overlay, viewpoint->aspect);
  copy(renderer, renderer->sampled, renderer->resolved, 0, 0);
  canvas_view_draw(&renderer->canvas, &renderer->gpu, &game->assets->font, &renderer->list, overlay,
                   width, height);
}

void renderer_show(const Renderer *renderer, int width, int height) {
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  copy(renderer, renderer->resolved, 0, (width - renderer->width) / 2,
       (height - renderer->height) / 2);
}

uint8_t *renderer_read(const Renderer *renderer) {
  size_t row = 3 * (size_t)renderer->width;
  uint8_t *pixels = memory_new((size_t)renderer->height, row);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->resolved);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  for (int y = 0; y < renderer->height; y++) // OpenGL's first row is the lowest
    glReadPixels(0, renderer->height - 1 - y, renderer->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                 pixels + (size_t)y * row);
  return pixels;
}

bool renderer_save(const Renderer *renderer, const char *path, Error *error) {
  uint8_t *pixels = renderer_read(renderer);
  bool saved = image_write_png(path, pixels, renderer->width, renderer->height, error);
  free(pixels);
  return saved;
}
