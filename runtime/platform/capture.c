#include "platform/capture.h"

void capture_update(Capture *capture, Renderer *renderer, const Game *game,
                    const PlayOptions *options) {
  Gif *gif = &capture->gif;
  int64_t now = game_now(game);
  int64_t rate = game->sim->tick_rate;
  int64_t due = (now * options->capture_fps + rate - 1) / rate;
  if (due < capture->frames_due) capture->frames_due = due; // after a rewind
  if (!options->capture || (due == capture->frames_due && gif->frames.count)) return;
  Screen screen = play_screen(game, options);
  if (!gif->fps) {
    float height = (float)options->capture_width / screen_aspect(&screen, game);
    *gif = (Gif){.width = options->capture_width,
                 .height = (int)clamp_f(roundf(height), 1, 4096),
                 .fps = options->capture_fps};
  }
  renderer_draw(renderer, game, &game->outputs.overlay, &screen, (Viewpoint){.blend = 1},
                gif->width, gif->height);
  uint8_t *pixels = renderer_read(renderer);
  int64_t missing = due - capture->frames_due;
  for (int64_t copies = missing < 1 ? 1 : missing < gif->fps ? missing : gif->fps; copies; copies--)
    gif_add(gif, pixels);
  capture->frames_due = due;
  free(pixels);
}

bool capture_finish(Capture *capture, const PlayOptions *options, Error *error) {
  bool written = !capture->gif.frames.count || gif_write(&capture->gif, options->capture, error);
  gif_free(&capture->gif);
  return written;
}
