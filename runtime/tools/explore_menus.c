// Finds a game's menus, and works them.
#include "scene/class.h"
#include "tools/explorer.h"

enum { TICKS_BETWEEN_TAPS = 3, MOST_TAPS = 5 };

static bool is_set(lua_State *L, int node, const char *field) {
  lua_getfield(L, node, field);
  bool is_true = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return is_true;
}

static vec3s read_vec2(lua_State *L, int node, const char *field) {
  lua_getfield(L, node, field);
  const VectorValue *vector = value_get(L, -1, TAG_VEC2);
  lua_pop(L, 1);
  return vector && v3_within(vector->value, 1e5f) ? vector->value : v3_all(0);
}

/// It runs no script and makes no object, so the game plays on as if it had not been read.
static int read_controls(lua_State *L) {
  Menu *menu = lua_touserdata(L, 1);
  const HandleList *drawn = scene_list(scene_of(L), ROLE_DRAW);
  FOR_EACH (handle, drawn) {
    const Node *node = scene_node(scene_of(L), *handle);
    if (!node || node->paused || !node_is_shown(node) || !node_hears(node, 1)) continue;
    lua_settop(L, 1);
    push_node(L, node);
    if (!is_set(L, 2, "_is_control") || is_set(L, 2, "disabled")) continue;
    if (is_set(L, 2, "modal")) *menu = (Menu){.stops_play = true}; // it shuts out those before
    if (!is_set(L, 2, "focusable") || menu->button_count == MAX_BUTTONS) continue;
    vec3s middle = v3_along(read_vec2(L, 2, "top_left"), read_vec2(L, 2, "size"), 0.5f);
    menu->buttons[menu->button_count++] = v3(roundf(middle.x), roundf(middle.y), 0);
    menu->hash = hash_string(menu->hash, node->name);
    if (lua_getfield(L, 2, "pressed") != LUA_TNIL && lua_getfield(L, 2, "text") == LUA_TSTRING)
      menu->hash = hash_int(menu->hash, lua_rawlen(L, -1) ? (uint8_t)*lua_tostring(L, -1) : 0);
  }
  return 0;
}

Menu explorer_read_menu(const Explorer *explorer) {
  const Sim *sim = explorer->game->sim;
  lua_State *L = sim->vm->state;
  Menu menu = {0};
  lua_pushcfunction(L, read_controls);
  lua_pushlightuserdata(L, &menu);
  if (lua_pcall(L, 1, 0, 0) != LUA_OK) lua_pop(L, 1);
  menu.stops_play |= sim->scene.paused;
  return menu;
}

static Hold tap_key(int tick, const char *name) {
  Hold hold = {KEY, .from = tick, .to = tick};
  control_find(CONTROL_KEY, name, &hold.key, &(Error){0});
  return hold;
}

/// The usual key, as a game's own menu may look for that; or now and then the action itself, which
/// the game may have bound to another.
static Hold tap_action(Explorer *explorer, int tick, const char *action, const char *key) {
  int known = explorer_find_action(explorer, action);
  if (known == NO_INDEX || explorer_below(explorer, 3)) return tap_key(tick, key);
  return (Hold){known, .from = tick, .to = tick};
}

void explorer_work_menu(Explorer *explorer, const Menu *menu, int tick, Plan *plan) {
  static const char *const MOVES[][2] = {
      {"ui_down", "Down"},   {"ui_down", "Down"},     {"ui_down", "Down"},
      {"ui_up", "Up"},       {"ui_left", "Left"},     {"ui_right", "Right"},
      {"ui_right", "Right"}, {"ui_cancel", "Escape"}, {"ui_accept", "Space"}};
  if (menu->button_count && explorer_below(explorer, 3)) {
    vec3s button = menu->buttons[explorer_below(explorer, menu->button_count)];
    ARRAY_PUSH(&plan->holds, (Hold){CLICK, tick, tick, .x = button.x, .y = button.y});
    return;
  }
  for (int moves = explorer_below(explorer, MOST_TAPS); moves; moves--) {
    const char *const *move = MOVES[explorer_below(explorer, (int)COUNT_OF(MOVES))];
    ARRAY_PUSH(&plan->holds, tap_action(explorer, tick, move[0], move[1]));
    tick += TICKS_BETWEEN_TAPS;
  }
  ARRAY_PUSH(&plan->holds, tap_action(explorer, tick, "ui_accept", "Return"));
  if (plan->end < tick) plan->end = tick;
}
