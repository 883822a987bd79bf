// What the two loops share.
#include "platform/play.h"

#include "os/signals.h"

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
  if (os_interruption()) match_leave(match);
  session_update(options->session);
  print_and_clear(&match->news, stderr);
}

void play_record(Renderer *renderer, const Game *game, const PlayOptions *options) {
  const RecorderHooks *recorder = &options->recorder;
  if (!recorder->record || !renderer) return;
  Screen screen = play_screen(game, options);
  recorder->record(recorder->context, renderer, game, &screen);
}
