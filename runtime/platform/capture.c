#include "platform/capture.h"

void capture_update(Capture *capture, Renderer *renderer, const Game *game,
                    const PlayOptions *options) {
  Gif *gif = &capture->gif;
  int64_t now = game_now(game), rate = game->sim->tick_rate,
          due = (now * options->capture_fps + rate - 1) / rate;
  if (due < capture->frames_due) capture->frames_due = due; // after a rewind
  if (!options->capture || (due == capture->frames_due && gif->frames.count)) return;
  if (!gif->fps) {
    float height = (float)options->capture_width / game->sim->input.players[0].aspect;
    *gif = (Gif){.width = options->capture_width,
                 .height = (int)clamp_f(roundf(height), 1, 4096),
                 .fps = options->capture_fps};
  }
  Viewpoint viewpoint = {.player = 1, .blend = 1, .aspect = (float)gif->width / (float)gif->height};
  renderer_draw(renderer, game, &game->outputs.overlay, &viewpoint, gif->width, gif->height);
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
