// The CPU's share of a frame: draw_bench SCRIPT [ARG...]. It prints milliseconds, draw calls, and
// the nodes and boxes that were visited. The calls that draw do nothing, as a software driver would
// do the GPU's work in them.
#include "os/clock.h"
#include "platform/display.h"
#include "render/renderer.h"

#include <stdio.h>

enum { WARM_UP = 150, FRAMES = 120, WIDTH = 160, HEIGHT = 90 };

static void skip_arrays(GLenum mode, GLint first, GLsizei count) {
  (void)mode;
  (void)first;
  (void)count;
}

static void skip_copies(GLenum mode, GLint first, GLsizei count, GLsizei copies) {
  (void)copies;
  skip_arrays(mode, first, count);
}

static void skip_elements(GLenum mode, GLsizei count, GLenum type, const void *at, GLsizei copies) {
  (void)type;
  (void)at;
  skip_copies(mode, 0, count, copies);
}

static void skip_clear(GLbitfield buffers) { (void)buffers; }

static double time_frames(Renderer *renderer, Game *game) {
  Screen screen = {.count = 1, .columns = 1, .rows = 1, .players = {1}};
  double seconds = 0;
  gl.DrawArrays = skip_arrays;
  gl.DrawArraysInstanced = skip_copies;
  gl.DrawElementsInstanced = skip_elements;
  gl.Clear = skip_clear;
  for (int frame = -WARM_UP; frame < FRAMES; frame++) {
    game_tick(game, NULL, 0);
    double began = os_seconds();
    renderer_draw(renderer, game, &game->outputs.overlay, &screen, (Viewpoint){.blend = 0.5f},
                  WIDTH, HEIGHT);
    if (frame >= 0) seconds += os_seconds() - began;
  }
  return seconds / FRAMES;
}

int main(int count, char **words) {
  Error error = {"usage: draw_bench SCRIPT [ARG...]"};
  Display display = {0};
  Game *game = NULL;
  if (count > 1) {
    GameSetup setup = {
        .path = words[1], .args = (const char *const *)words + 2, .arg_count = (size_t)count - 2};
    game = game_open(&setup, &error);
  }
  bool is_open = game && display_open(&display, game, true, &error);
  Renderer *renderer = is_open ? renderer_create(&error) : NULL;
  if (!renderer) {
    fprintf(stderr, "%s\n", error.text);
    return 1;
  }
  double seconds = time_frames(renderer, game);
  printf("%.4f %zu %zu\n", 1000 * seconds, renderer->gpu.draw_calls, renderer->list.visited);
  fputs(text_string(&game->failure), stderr);
  return game->status != STATUS_OK;
}
