#include "core/clock.h"
#include "host/pacer.h"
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

Screen play_screen(const Game *game, const PlayOptions *options) {
  PlayerSet own =
      options->session && !options->player ? match_own_players(&options->session->match) : 0;
  return own ? screen_for(game, own) : screen_for_run(game, options->player);
}

void play_match(const PlayOptions *options) {
  Match *match = &options->session->match;
  if (*options->interruption) match_leave(match);
  session_update(options->session);
  print_and_clear(&match->news, stderr);
}

static bool take_screenshot(Renderer *renderer, const Game *game, const PlayOptions *options,
                            Error *error) {
  Screen screen = play_screen(game, options);
  renderer_draw(renderer, game, &game->outputs.overlay, &screen, (Viewpoint){.blend = 1},
                (int)roundf(DEFAULT_HEIGHT * screen_aspect(&screen, game)), DEFAULT_HEIGHT);
  return renderer_save(renderer, options->screenshot, error);
}

static void play_in_real_time(Run *run, const PlayOptions *options, Renderer *renderer,
                              Capture *capture) {
  const Match *match = &options->session->match;
  while (match->phase != MATCH_OVER) {
    double began = clock_seconds();
    play_match(options);
    capture_update(capture, renderer, run->game, options);
    run->game->outputs.sounds.count = 0;
    play_print(run);
    fflush(stdout);
    if (options->fps)
      SDL_Delay((Uint32)(1000 * max_d(began + 1.0 / options->fps - clock_seconds(), 0)));
    else session_wait(options->session);
  }
}

static void play_ticks(Run *run, const PlayOptions *options, Renderer *renderer, Capture *capture) {
  Game *game = run->game;
  Pacer pacer = {0};
  DrawList list = {0};
  while (!lope_is_over(options->game) && !*options->interruption) {
    int ticks = options->fps ? pacer_advance(&pacer, 1.0 / options->fps, game->sim->tick_rate) : 1;
    for (; ticks; ticks--) {
      lope_tick(options->game);
      bool is_kept =
          run->options.last_tick == NO_LAST_TICK ||
          run->options.last_tick - game_now(game) <= (int64_t)GIF_SECONDS * game->sim->tick_rate;
      if (is_kept) capture_update(capture, renderer, game, options);
    }
    lope_output output = lope_take_output(options->game);
    fputs(output.printed, stdout);
    if (*output.warnings) {
      fflush(stdout);
      fputs(output.warnings, stderr);
    }
    Viewpoint viewpoint = {
        .player = 1, .blend = (float)pacer.owed, .aspect = game->sim->input.players[0].aspect};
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
  if (renderer || !draws)
    (options->session ? play_in_real_time : play_ticks)(run, options, renderer, &capture);
  if (!draws) return true;
  if (renderer) capture_update(&capture, renderer, game, options);
  bool saved = renderer && capture_finish(&capture, options, error) &&
               (!options->screenshot || game->status == STATUS_UNUSABLE ||
                take_screenshot(renderer, game, options, error));
  renderer_destroy(renderer);
  display_close(&display);
  return saved;
}
