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
  screen.count += !screen.count;
  screen.rows = screen.count > 2 ? 2 : 1;
  screen.columns = (screen.count + screen.rows - 1) / screen.rows;
  return screen;
}

Screen screen_for_run(const Game *game, int chosen) {
  PlayerSet all = game->sim->players;
  return screen_for(game, chosen ? player_bit(chosen) : game->sim->is_match ? all & -all : all);
}

float screen_aspect(const Screen *screen, const Game *game) {
  return game->sim->input.players[screen->players[0] - 1].aspect * (float)screen->columns /
         (float)screen->rows;
}
