#include "game/pacer.h"
#include "platform/display.h"
#include "platform/play.h"
#include "platform/renderer.h"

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

static bool take_screenshot(const Game *game, const char *path, Error *error) {
  Display display;
  Renderer *renderer =
      display_open(&display, game->title, true, error) ? renderer_create(error) : NULL;
  Viewpoint viewpoint = viewpoint_of(game, 1);
  int width = (int)roundf(DEFAULT_HEIGHT * viewpoint.aspect);
  if (renderer)
    renderer_draw(renderer, game, &game->outputs.overlay, &viewpoint, width, DEFAULT_HEIGHT);
  bool saved = renderer && renderer_save(renderer, path, error);
  renderer_destroy(renderer);
  display_close(&display);
  return saved;
}

bool play_headless(Run *run, const PlayOptions *options, Error *error) {
  Game *game = run->game;
  Pacer pacer = {0};
  DrawList list = {0};
  while (!run_is_over(run) && !*options->interruption) {
    int ticks = options->fps ? pacer_advance(&pacer, 1.0 / options->fps, game->sim->tick_rate) : 1;
    for (; ticks; ticks--) run_tick(run);
    game->outputs.sounds.count = 0;
    play_print(run);
    Viewpoint viewpoint = viewpoint_of(game, (float)pacer.owed);
    if (options->fps)
      draw_list_build(&list, &game->sim->scene, game->assets,
                      &viewpoint); // all of a frame but the GPU's part
  }
  draw_list_free(&list);
  if (game->status == STATUS_FAILED) run_leave_replay(run);
  return !options->screenshot || game->status == STATUS_UNUSABLE ||
         take_screenshot(game, options->screenshot, error);
}
