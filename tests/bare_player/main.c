// bare_player GAME [SCREENSHOT]: plays a game in a window. It is linked without runtime/tools.
#include "platform/play.h"

int main(int argc, char **argv) {
  if (argc < 2) return STATUS_UNUSABLE;
  lope_error refusal;
  lope_game *game = lope_open(&(lope_options){.game = argv[1]}, &refusal);
  if (!game) {
    fprintf(stderr, "%s\n", refusal.text);
    return STATUS_UNUSABLE;
  }
  Error error;
  PlayOptions options = {.game = game, .screenshot = argv[2]};
  bool played = play_in_window(&game->run, &options, &error);
  if (!played) fprintf(stderr, "%s\n", error.text);
  int status = lope_finish(game);
  lope_close(game);
  return played ? status : STATUS_UNUSABLE;
}
