#include "render/screen.h"

Screen screen_for(const Game *game, PlayerSet watchers) {
  const Handle *views = game->sim->scene.views;
  Screen screen = {.players = {1}};
  for (int player = 1; player <= MAX_PLAYERS; player++) {
    bool is_new = watchers & player_bit(player);
    for (int i = 0; i < screen.count; i++)
      is_new &= !handle_equal(views[player - 1], views[screen.players[i] - 1]);
    if (is_new) screen.players[screen.count++] = player;
  }
  if (!screen.count) screen.count = 1;
  screen.rows = screen.count > 2 ? 2 : 1;
  screen.columns = (screen.count + screen.rows - 1) / screen.rows;
  return screen;
}

Screen screen_for_run(const Game *game, int chosen) {
  PlayerSet all = game->sim->players;
  PlayerSet first = all & -all;
  if (chosen) return screen_for(game, player_bit(chosen));
  return screen_for(game, game->sim->is_match ? first : all);
}

float screen_aspect(const Screen *screen, const Game *game) {
  return game->sim->input.players[screen->players[0] - 1].aspect * (float)screen->columns /
         (float)screen->rows;
}
