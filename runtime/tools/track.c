#include "tools/track.h"

#include "nodes/types.h"
#include "physics/character/character.h"
#include "physics/rigid/hover.h"

#include <stdio.h>
#include <string.h>

static bool can_move(const Node *node) {
  return node_is(node, &CHARACTER_BODY_TYPE) || node_is(node, &NAVIGATION_BODY_TYPE) ||
         node_is(node, &RIGID_BODY_TYPE);
}

Node *track_find_player(const Game *game, const char *name) {
  const Scene *scene = &game->sim->scene;
  for (Node *node = scene->root; node; node = node_next(node, scene->root))
    if (node_is(node, &NODE_3D_TYPE) &&
        (name ? strcmp(node->name, name) == 0 : text_same(node->name, "Player")))
      return node;
  if (name) return NULL;
  Node *camera = scene_node(scene, scene->views[0]);
  Node *top = camera;
  Node *nearest = NULL;
  for (Node *node = camera; node; node = node->parent) {
    if (can_move(node)) return node;
    if (node->top_level) top = node; // a rig, which stays on its target
  }
  float least = INFINITY;
  for (Node *node = scene->root; node; node = node_next(node, scene->root)) {
    if (!can_move(node)) continue;
    float rank = node->type == &RIGID_BODY_TYPE ? 1 : 0; // with no camera, characters come first
    float distance = top ? v3_distance(node->global.origin, top->global.origin) : rank;
    if (distance < least) {
      least = distance;
      nearest = node;
    }
  }
  return nearest;
}

bool track_is_grounded(const Game *game, const Node *node) {
  if (node_is(node, &HOVER_BODY_TYPE))
    return world_body(&game->sim->world, node->body->rigid->hover->state.floor) != NULL;
  return !node_is(node, &CHARACTER_BODY_TYPE) || node->body->character->on_floor ||
         node->body->character->settings.floating;
}

static bool read_field(lua_State *L, const Node *node, const char *field, Sample *sample) {
  push_node(L, node);
  lua_pushstring(L, field);
  bool found = lua_rawget(L, -2) == LUA_TSTRING;
  if (found) snprintf(sample->state, sizeof sample->state, "%s", lua_tostring(L, -1));
  lua_pop(L, 2);
  return found;
}

/// Its own `state`, or that of a state machine under it.
static int read_state(lua_State *L) {
  const Node *node = lua_touserdata(L, 1);
  Sample *sample = lua_touserdata(L, 2);
  if (read_field(L, node, "state", sample)) return 0;
  FOR_EACH_CHILD (child, node)
    if (read_field(L, child, "state_name", sample)) break;
  return 0;
}

Sample track_sample(const Game *game, const Node *node) {
  if (!node || !v3_within(node->global.origin, MAX_COORDINATE)) return (Sample){0};
  Sample sample = {true, node->teleported_tick == game_now(game), node->global.origin, ""};
  if (node_is(node, &CHARACTER_BODY_TYPE) || node_is(node, &HOVER_BODY_TYPE))
    snprintf(sample.state, sizeof sample.state, "%s",
             track_is_grounded(game, node) ? "floor" : "air");
  lua_State *L = game->sim->vm->state;
  lua_pushcfunction(L, read_state);
  lua_pushlightuserdata(L, (void *)node);
  lua_pushlightuserdata(L, &sample);
  if (lua_pcall(L, 2, 0, 0) != LUA_OK) lua_pop(L, 1);
  return sample;
}

void track_note(Track *track, const Game *game, const char *name) {
  size_t tick = (size_t)game_now(game);
  while (track->count <= tick) ARRAY_PUSH(track, (Sample){0});
  track->items[tick] = track_sample(game, track_find_player(game, name));
}
