#include "tools/capture.h"

/// Draws the frames that the ticks so far call for.
static void record(void *context, Renderer *renderer, const Game *game, const Screen *screen) {
  Capture *capture = context;
  Gif *gif = &capture->gif;
  int64_t rate = game->sim->tick_rate;
  int64_t due = (game_now(game) * capture->fps + rate - 1) / rate;
  if (due < capture->frames_due) capture->frames_due = due; // after a rewind
  if (due == capture->frames_due && gif->frames.count) return;
  if (!gif->fps) {
    float height = (float)capture->width / screen_aspect(screen, game);
    *gif = (Gif){.width = capture->width,
                 .height = (int)clamp_f(roundf(height), 1, 4096),
                 .fps = capture->fps,
                 .seconds = capture->seconds};
  }
  renderer_draw(renderer, game, &game->outputs.overlay, screen, (Viewpoint){.blend = 1}, gif->width,
                gif->height);
  uint8_t *pixels = renderer_read(renderer);
  int copies = (int)clamp_d((double)(due - capture->frames_due), 1, gif->fps);
  for (int i = 0; i < copies; i++) gif_add(gif, pixels);
  capture->frames_due = due;
  free(pixels);
}

RecorderHooks capture_hooks(Capture *capture) {
  return (RecorderHooks){.context = capture, .record = record, .seconds_kept = capture->seconds};
}

bool capture_finish(Capture *capture, const char *path, Error *error) {
  bool written = !capture->gif.frames.count || gif_write(&capture->gif, path, error);
  gif_free(&capture->gif);
  return written;
}
