#include "game/pacer.h"
#include "platform/capture.h"
#include "platform/display.h"

static void print_and_clear(Text *text, FILE *stream) {
  if (!text->count) return;
  if (stream == stderr) fflush(stdout); // keeps the two in order
  fwrite(text->items, 1, text->count, stream);
  text->count = 0;
}

void play_print(Run *run) {
  print_and_clear(&run->game->outputs.printed, stdout);
  print_and_clear(&run->game->outputs.warnings, stderr);
  print_and_clear(&run->report, stderr);
}

static Viewpoint viewpoint_of(const Game *game, float blend) {
  return (Viewpoint){.player = 1, .blend = blend, .aspect = game->sim->input.players[0].aspect};
}

static bool take_screenshot(Renderer *renderer, const Game *game, const char *path, Error *error) {
  Viewpoint viewpoint = viewpoint_of(game, 1);
  renderer_draw(renderer, game, &game->outputs.overlay, &viewpoint,
                (int)roundf(DEFAULT_HEIGHT * viewpoint.aspect), DEFAULT_HEIGHT);
  return renderer_save(renderer, path, error);
}

static void play_ticks(Run *run, const PlayOptions *options, Renderer *renderer, Capture *capture) {
  Game *game = run->game;
  Pacer pacer = {0};
  DrawList list = {0};
  while (!run_is_over(run) && !*options->interruption) {
    int ticks = options->fps ? pacer_advance(&pacer, 1.0 / options->fps, game->sim->tick_rate) : 1;
    for (; ticks; ticks--) {
      run_tick(run);
      bool is_kept =
          run->options.last_tick == NO_LAST_TICK ||
          run->options.last_tick - game_now(game) <= (int64_t)GIF_SECONDS * game->sim->tick_rate;
      if (is_kept) capture_update(capture, renderer, game, options);
    }
    game->outputs.sounds.count = 0;
    print_and_clear(&game->outputs.notes, stderr);
    play_print(run);
    Viewpoint viewpoint = viewpoint_of(game, (float)pacer.owed);
    if (options->fps)
      draw_list_build(&list, &game->sim->scene, game->assets,
                      &viewpoint); // all of a frame but the GPU's part
  }
  draw_list_free(&list);
  if (game->status == STATUS_FAILED) run_leave_replay(run);
}

bool play_headless(Run *run, const PlayOptions *options, Error *error) {
  Game *game = run->game;
  Display display;
  Capture capture = {0};
  bool draws = (options->screenshot || options->capture) && game->status != STATUS_UNUSABLE;
  Renderer *renderer =
      draws && display_open(&display, game->title, true, error) ? renderer_create(error) : NULL;
  if (renderer || !draws) play_ticks(run, options, renderer, &capture);
  if (!draws) return true;
  if (renderer) capture_update(&capture, renderer, game, options);
  bool saved = renderer && capture_finish(&capture, options, error) &&
               (!options->screenshot || game->status == STATUS_UNUSABLE ||
                take_screenshot(renderer, game, options->screenshot, error));
  renderer_destroy(renderer);
  display_close(&display);
  return saved;
}
