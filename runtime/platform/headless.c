#include "host/pacer.h"
#include "os/clock.h"
#include "os/signals.h"
#include "platform/display.h"
#include "platform/play.h"

static bool take_screenshot(Renderer *renderer, const Game *game, const PlayOptions *options,
                            Error *error) {
  Screen screen = play_screen(game, options);
  renderer_draw(renderer, game, &game->outputs.overlay, &screen, (Viewpoint){.blend = 1},
                (int)roundf(DEFAULT_HEIGHT * screen_aspect(&screen, game)), DEFAULT_HEIGHT);
  return renderer_save(renderer, options->screenshot, error);
}

static void play_in_real_time(Run *run, const PlayOptions *options, Renderer *renderer) {
  const Match *match = &options->session->match;
  while (match->phase != MATCH_OVER) {
    double began = os_seconds();
    play_match(options);
    play_record(renderer, run->game, options);
    play_print(run);
    fflush(stdout);
    if (options->fps) os_sleep(began + 1.0 / options->fps - os_seconds());
    else session_wait(options->session);
  }
}

static bool would_be_kept(const Run *run, const RecorderHooks *recorder) {
  int64_t ticks_kept = (int64_t)recorder->seconds_kept * run->game->sim->tick_rate;
  return run->options.last_tick == NO_LAST_TICK ||
         run->options.last_tick - game_now(run->game) <= ticks_kept;
}

static void play_ticks(Run *run, const PlayOptions *options, Renderer *renderer) {
  Game *game = run->game;
  Pacer pacer = {0};
  DrawList list = {0};
  while (!lope_is_over(options->game) && !os_interruption()) {
    int ticks =
        options->fps ? pacer_advance(&pacer, 1.0 / options->fps, game_ticks_a_second(game)) : 1;
    for (; ticks; ticks--) {
      lope_tick(options->game);
      if (would_be_kept(run, &options->recorder)) play_record(renderer, game, options);
    }
    lope_output output = lope_take_output(options->game);
    fwrite(output.printed, 1, options->game->printed.count, stdout); // it may hold zero bytes
    if (*output.warnings) {
      fflush(stdout);
      fputs(output.warnings, stderr);
    }
    if (output.sound_count) lope_release_assets(options->game);
    Viewpoint viewpoint = {
        .player = 1, .blend = (float)pacer.owed, .aspect = game->sim->input.players[0].aspect};
    if (!options->fps) continue;
    draw_list_begin(&list, &game->sim->scene, game->assets, &viewpoint); // a frame, but for the GPU
    Transform eye = list.eye;
    draw_list_gather(&list, &eye);
  }
  draw_list_free(&list);
  if (game->status == STATUS_FAILED) run_leave_replay(run);
}

static void play(Run *run, const PlayOptions *options, Renderer *renderer) {
  if (options->session) play_in_real_time(run, options, renderer);
  else play_ticks(run, options, renderer);
}

static bool play_and_draw(Run *run, const PlayOptions *options, Error *error) {
  Renderer *renderer = renderer_create(error);
  if (!renderer) return false;
  play(run, options, renderer);
  play_record(renderer, run->game, options);
  bool saved = !options->screenshot || run->game->status == STATUS_UNUSABLE ||
               take_screenshot(renderer, run->game, options, error);
  renderer_destroy(renderer);
  return saved;
}

bool play_headless(Run *run, const PlayOptions *options, Error *error) {
  bool draws = options->screenshot || options->recorder.record;
  if (!draws || run->game->status == STATUS_UNUSABLE) {
    play(run, options, NULL);
    return true;
  }
  Display display;
  bool played =
      display_open(&display, run->game, true, error) && play_and_draw(run, options, error);
  display_close(&display);
  return played;
}
