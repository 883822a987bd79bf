// Who is in the game.
#include "scene/node_table.h"

void sim_take_player_event(lua_State *L, const Event *event) {
  static const char *const SIGNALS[] = {"received", "joined", "left"};
  Sim *sim = sim_of(L);
  PlayerSet own = player_bit(event->player);
  if (event->kind != EVENT_MESSAGE) {
    bool is_in = sim->players & own;
    bool joins = event->kind == EVENT_JOIN;
    if (is_in == joins) return;
    sim->players ^= own;
    sim->leaving &= ~own;
    if (sim->scene.paused_players & own) scene_pause_player(&sim->scene, event->player, false);
  }
  if (!sim_push_hook(L, "net")) return;
  lua_pushstring(L, SIGNALS[event->kind - EVENT_MESSAGE]);
  lua_pushinteger(L, event->player);
  lua_pushstring(L, event->body);
  sim_call(L, OWNER_GAME, 3);
}

int sim_acting_player(const Sim *sim) {
  if (!sim->is_match) return 0;
  const Node *node = owner_node(sim, sim->owner);
  return node && node->player ? node->player : sim->event_player;
}
