// Games for tests.
#pragma once

#include "suites.h"

#include "host/game.h"
#include "scene/draw_list.h"

#include <string.h>

static inline Game *open_script(const char *folder, const char *script) {
  Error error;
  Game *game = game_open(&(GameSetup){.path = folder, .script = script}, &error);
  if (!game || game->status != STATUS_OK)
    fail_msg("%s", game ? text_string(&game->failure) : error.text);
  return game;
}

static inline void tick_with(Game *game, const Event *event) {
  if (!game_tick(game, event, event != NULL)) fail_msg("%s", text_string(&game->failure));
}

static inline Node *node_named(const Game *game, const char *name) {
  Node *root = game->sim->scene.root;
  Node *node = root;
  while (strcmp(node->name, name) != 0) node = node_next(node, root);
  return node;
}
