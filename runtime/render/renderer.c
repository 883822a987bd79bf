#include "render/renderer.h"

#include "render/gate_view.h"

#include <string.h>

Renderer *renderer_create(Error *error) {
  Renderer *renderer = memory_new(1, sizeof *renderer);
  canvas_view_init(&renderer->canvas);
  if (shaders_use(&renderer->gpu.shaders, SHADER_SURFACE, 0, NULL)) return renderer;
  *error = renderer->gpu.shaders.error;
  renderer_destroy(renderer);
  return NULL;
}

void renderer_forget_game(Renderer *renderer) {
  gpu_clear(&renderer->gpu);
  glyphs_clear(&renderer->canvas.glyphs);
}

void renderer_destroy(Renderer *renderer) {
  if (!renderer) return;
  gpu_clear(&renderer->gpu);
  shaders_free(&renderer->gpu.shaders);
  world_view_free(&renderer->world);
  canvas_view_free(&renderer->canvas);
  draw_list_free(&renderer->list);
  free(renderer);
}

static void copy(GLuint from, GLuint to, int x, int y, int width, int height) {
  gl.BindFramebuffer(GL_READ_FRAMEBUFFER, from);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
  gl.BlitFramebuffer(0, 0, width, height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT,
                     GL_NEAREST);
}

static void draw_view(Renderer *renderer, const Game *game, const Overlay *overlay,
                      const Viewpoint *viewpoint) {
  WorldView *world = &renderer->world;
  DrawList *list = &renderer->list;
  Gpu *gpu = &renderer->gpu;
  draw_list_begin(list, &game->sim->scene, game->assets, viewpoint);
  Transform eye = list->eye;
  film_bind(&world->film);
  gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
  gate_view_draw(world, gpu, list, overlay);
  world_view_prepare(world, gpu, list, &eye, (vec4s){0});
  world_view_draw(world, gpu, list, overlay);
  film_finish(&world->film, gpu, &list->environment);
  canvas_view_draw(&renderer->canvas, gpu, &game->assets->font, list, overlay,
                   world->film.picture.width, world->film.picture.height);
}

void renderer_draw(Renderer *renderer, const Game *game, const Overlay *overlay,
                   const Screen *screen, Viewpoint viewpoint, int width, int height) {
  const Target *picture = &renderer->world.film.picture;
  gpu_sweep(&renderer->gpu, &game->assets->store);
  renderer->gpu.draw_calls = 0;
  *renderer->gpu.shaders.error.text = 0;
  renderer->width = width;
  renderer->height = height;
  film_resize(&renderer->world.film, (width + screen->columns - 1) / screen->columns,
              (height + screen->rows - 1) / screen->rows);
  if (screen->count > 1) {
    target_resize(&renderer->split, GL_RGBA8, width, height);
    gl.Clear(GL_COLOR_BUFFER_BIT);
  }
  renderer->whole = screen->count > 1 ? renderer->split.framebuffer : picture->framebuffer;
  // The first player last, as the list is where sound is heard.
  for (int i = screen->count - 1; i >= 0; i--) {
    Viewpoint own = viewpoint;
    own.player = screen->players[i];
    own.aspect = (float)picture->width / (float)picture->height;
    if (i) own.mouse_right = own.mouse_down = 0;
    draw_view(renderer, game, overlay, &own);
    if (screen->count > 1)
      copy(picture->framebuffer, renderer->whole, i % screen->columns * picture->width,
           height - (i / screen->columns + 1) * picture->height, picture->width, picture->height);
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
  const Error *mistake = &renderer->gpu.shaders.error;
  return saved && (!*mistake->text || error_set(error, "%s", mistake->text));
}
