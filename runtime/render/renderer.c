#include "render/renderer.h"

#include "render/gate_view.h"

enum { SAMPLES = 4 };

Renderer *renderer_create(Error *error) {
  Renderer *renderer = memory_new(1, sizeof *renderer);
  glGenFramebuffers(1, &renderer->sampled);
  glGenFramebuffers(1, &renderer->resolved);
  glGenFramebuffers(1, &renderer->split);
  glGenRenderbuffers(COUNT_OF(renderer->storage), renderer->storage);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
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
  glBindRenderbuffer(GL_RENDERBUFFER, storage);
  glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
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
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  attach(renderer->storage[0], GL_COLOR_ATTACHMENT0, GL_RGBA8, SAMPLES, view_width, view_height);
  attach(renderer->storage[1], GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, SAMPLES,
         view_width, view_height);
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->resolved);
  attach(renderer->storage[2], GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, view_width, view_height);
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->split);
  if (screen->count > 1)
    attach(renderer->storage[3], GL_COLOR_ATTACHMENT0, GL_RGBA8, 0, width, height);
}

static void copy(GLuint from, GLuint to, int x, int y, int width, int height) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  glBlitFramebuffer(0, 0, width, height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT,
                    GL_NEAREST);
}

static void draw_view(Renderer *renderer, const Game *game, const Overlay *overlay,
                      const Viewpoint *viewpoint) {
  int width = renderer->view_width;
  int height = renderer->view_height;
  draw_list_build(&renderer->list, &game->sim->scene, game->assets, viewpoint);
  gpu_set_palette(&renderer->gpu, renderer->list.palette.items, renderer->list.palette.count);
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  gate_view_draw(&renderer->world, &renderer->gpu, &renderer->list, overlay, viewpoint->aspect,
                 renderer->sampled, width, height);
  world_view_draw_shadows(&renderer->world, &renderer->gpu, &renderer->list, viewpoint->aspect);
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->sampled);
  glViewport(0, 0, width, height);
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
  glBindFramebuffer(GL_FRAMEBUFFER, renderer->whole);
  glClear(GL_COLOR_BUFFER_BIT);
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
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClear(GL_COLOR_BUFFER_BIT);
  copy(renderer->whole, 0, (width - renderer->width) / 2, (height - renderer->height) / 2,
       renderer->width, renderer->height);
}

uint8_t *renderer_read(const Renderer *renderer) {
  size_t row = 3 * (size_t)renderer->width;
  uint8_t *pixels = memory_new((size_t)renderer->height, row);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, renderer->whole);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  for (int y = 0; y < renderer->height; y++) // OpenGL's first row is the lowest
    glReadPixels(0, renderer->height - 1 - y, renderer->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                 pixels + (size_t)y * row);
  return pixels;
}

bool renderer_save(const Renderer *renderer, const char *path, Error *error) {
  uint8_t *pixels = renderer_read(renderer);
  bool saved =
      image_write_png(path, OUTPUT_SCREENSHOT, pixels, renderer->width, renderer->height, error);
  free(pixels);
  return saved;
}
