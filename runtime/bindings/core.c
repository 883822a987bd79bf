// The functions of `lope` itself, and those that only the Lua half of the library calls.
#include "bindings/bindings.h"
#include "nodes/controller.h"
#include "nodes/types.h"
#include "scene/names.h"

#include <string.h>

#define MAX_TICKS ((int64_t)1 << 52)
enum { MAX_PRINTED = 64 << 20 };

static int tick(lua_State *L) { return push_integer(L, scene_of(L)->tick); }
static int is_instance_valid(lua_State *L) { return push_boolean(L, to_node(L, 1) != NULL); }

static int quit(lua_State *L) {
  Sim *sim = sim_of(L);
  int status = lua_isnoneornil(L, 1) ? 0 : (int)check_integer(L, 1, "the exit status", 0, 255);
  if (!sim->exit_status) sim->exit_status = status; // a failure is never talked over
  sim->has_quit = true;
  return 0;
}

static int is_paused(lua_State *L) {
  return push_boolean(L, scene_is_paused_for(scene_of(L), sim_acting_player(sim_of(L))));
}

static int set_paused(lua_State *L) {
  bool paused = check_boolean(L, 1, "the argument");
  int player = sim_acting_player(sim_of(L));
  if (player) scene_pause_player(scene_of(L), player, paused);
  if (!player || !paused) scene_set_paused(scene_of(L), paused);
  return 0;
}

static int freeze(lua_State *L) {
  int64_t ticks = check_integer(L, 1, "the number of ticks", 0, MAX_TICKS);
  int player = sim_acting_player(sim_of(L));
  const Controller *controller = controller_of(scene_of(L), running_node(sim_of(L)));
  if (!lua_isnoneornil(L, 2))
    scene_freeze(scene_of(L), check_node(L, 2, "what to freeze", &NODE_TYPE), ticks);
  else if (controller) scene_freeze(scene_of(L), controller->node.parent, ticks);
  else if (player) scene_freeze_player(scene_of(L), player, ticks);
  else scene_freeze(scene_of(L), scene_of(L)->root, ticks);
  return 0;
}

static int set_time_scale(lua_State *L) {
  scene_of(L)->time_scale = (float)check_number(L, 1, "the time scale", 0.1, 4);
  return 0;
}

static int get_time_scale(lua_State *L) { return push_float(L, scene_of(L)->time_scale); }

static int wait_ticks(lua_State *L) {
  int64_t ticks = check_integer(L, 1, "the number of ticks", 0, MAX_TICKS);
  return ticks ? sim_wait(L, ticks, false) : 0;
}

static int wait_early(lua_State *L) { return sim_wait(L, 1, true); }

static void count_printed(lua_State *L, size_t bytes) {
  sim_of(L)->printed += bytes;
  if (sim_of(L)->printed > MAX_PRINTED) vm_error(L, "one tick may print %d MB", MAX_PRINTED >> 20);
}

static int write_line(lua_State *L, Text *text, const char *separator) {
  for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1)) {
    size_t length;
    const char *part = luaL_tolstring(L, i, &length);
    count_printed(L, length + 1);
    if (i > 1) text_add(text, "%s", separator);
    text_add_bytes(text, part, length);
  }
  count_printed(L, 1);
  text_add_bytes(text, "\n", 1);
  return 0;
}

static int print(lua_State *L) { return write_line(L, &sim_of(L)->outputs->printed, "\t"); }

static int warn(lua_State *L) {
  lua_pushliteral(L, "warning: ");
  vm_push_place(L);
  lua_rotate(L, 1, 2);
  return write_line(L, &sim_of(L)->outputs->warnings, "");
}

void open_core(lua_State *L) {
  static const PublicFunction FUNCTIONS[] = {{"tick", tick, 0},
                                             {"quit", quit, 1},
                                             {"set_paused", set_paused, 1},
                                             {"is_paused", is_paused, 0},
                                             {"freeze", freeze, 2},
                                             {"set_time_scale", set_time_scale, 1},
                                             {"get_time_scale", get_time_scale, 0},
                                             {"wait", wait_ticks, 1},
                                             {"is_instance_valid", is_instance_valid, 1},
                                             {0}};
  vm_set_public_functions(L, FUNCTIONS);
  set_field(L, "tick_rate", push_integer(L, sim_of(L)->tick_rate));
  lua_newtable(L);
  lua_setfield(L, -2, "args");
  lua_pushglobaltable(L);
  vm_set_functions(L, (luaL_Reg[]){{"print", print}, {"warn", warn}, {0}});
  lua_pop(L, 1);
}

static Owner check_owner(lua_State *L, int index) {
  return lua_isinteger(L, index) ? lua_tointeger(L, index)
                                 : owner_of(check_node(L, index, "the owner", &NODE_TYPE));
}

static int current_owner(lua_State *L) {
  return push_integer(L, lua_isnoneornil(L, 1) ? sim_of(L)->owner : check_owner(L, 1));
}
static int is_alive(lua_State *L) {
  return push_boolean(L, owner_node(sim_of(L), check_owner(L, 1)) != NULL);
}
static int fail(lua_State *L) { vm_error(L, "%s", check_string(L, 1, "the message")); }

static int begin_scene(lua_State *L) {
  watch_allow_loading(vm_of(L)->watch);
  for (int player = 1; scene_of(L)->paused_players; player++)
    scene_pause_player(scene_of(L), player, false);
  sim_of(L)->scene_number++;
  sim_of(L)->scene_label = hash_string(0, check_string(L, 1, "the label"));
  return push_integer(L, -sim_of(L)->scene_number);
}

static int players(lua_State *L) {
  lua_newtable(L);
  for (int player = 1; player <= MAX_PLAYERS; player++)
    if (sim_of(L)->players & player_bit(player)) append(L, push_integer(L, player));
  return 1;
}

static int acting_player(lua_State *L) { return push_integer(L, sim_acting_player(sim_of(L))); }

/// In a match the host does it, once this tick is confirmed.
static int dismiss(lua_State *L) {
  Sim *sim = sim_of(L);
  int player = (int)check_integer(L, 1, "the player", 1, MAX_PLAYERS);
  if (sim->is_match) sim->leaving |= sim->players & player_bit(player);
  else if (player == 1) sim->has_quit = true;
  else sim_take_player_event(L, &(Event){.kind = EVENT_LEAVE, .player = player});
  return 0;
}

static int call_as(lua_State *L) {
  Owner owner = check_owner(L, 1);
  if (!lua_isfunction(L, 2)) check_failed(L, 2, "what to call", "a function");
  sim_call(L, owner, lua_gettop(L) - 2);
  return 0;
}

/// Takes a coroutine, and the owner that it had as it went to sleep.
static int resume(lua_State *L) {
  Sim *sim = sim_of(L);
  lua_State *coroutine = lua_tothread(L, 1);
  if (!coroutine || lua_status(coroutine) != LUA_YIELD) return 0;
  Owner owner = check_owner(L, 2);
  if (!owner_node(sim, owner)) {
    const Node *node = sim_inherit(L, 1);
    if (!node) return 0;
    owner = owner_of(node);
  }
  Owner outer = sim->owner;
  sim->owner = owner;
  vm_resume(L, coroutine);
  sim->owner = outer;
  return 0;
}

static int heir(lua_State *L) {
  const Node *node = sim_heir_of(L, L);
  return node ? push_integer(L, owner_of(node)) : push_nil(L);
}

/// Takes a function and its first argument.
static int owner_of_call(lua_State *L) {
  lua_settop(L, 2);
  const Node *node = is_method_call(L, 1, 2) ? to_node(L, 2) : NULL;
  return push_integer(L, node ? owner_of(node) : sim_of(L)->owner);
}

/// Takes a node, a name, and which child of that name, from 1.
static int named_child(lua_State *L) {
  const Node *parent = check_self(L, &NODE_TYPE);
  const char *name = check_string(L, 2, "the name");
  int place = (int)check_integer(L, 3, "the place", 1, MAX_NODES);
  return push_node(L, names_find_namesake(scene_of(L), parent, name, place));
}

static int place_among_namesakes(lua_State *L) {
  Node *node = check_self(L, &NODE_TYPE);
  return push_integer(L, node->parent ? names_place_of(scene_of(L), node) : 1);
}

static int make_keys_weak(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  if (lua_getmetatable(L, 1)) vm_error(L, "this table has a metatable already"); // as a class has
  vm_make_keys_weak(L, 1);
  return 1;
}

static int warn_once(lua_State *L) {
  vm_warn(L, "%s", check_string(L, 1, "the message"));
  return 0;
}

/// Takes a table, and the names of Lua functions in it.
static int count_arguments(lua_State *L) {
  for (int i = 2, count = lua_gettop(L); i <= count; i++) {
    const char *name = check_string(L, i, "the name");
    if (lua_getfield(L, 1, name) != LUA_TFUNCTION) check_failed(L, -1, name, "a function");
    vm_count_arguments(L, name);
    lua_setfield(L, 1, name);
  }
  return 0;
}

static int place_of(lua_State *L) {
  lua_Debug about;
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_settop(L, 1);
  lua_getinfo(L, ">S", &about);
  if (about.linedefined < 0) return push_string(L, "");
  lua_pushfstring(L, "%s:%d: ", about.short_src, about.linedefined);
  return 1;
}

static int request_deferred(lua_State *L) {
  sim_of(L)->has_deferred = true;
  return 0;
}

static int free_now(lua_State *L) {
  Node *node = check_node(L, 1, "what to free", &NODE_TYPE);
  if (node != scene_of(L)->root) nodes_free(L, node);
  return 0;
}

static int load_script(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  if (strncmp(path, BUILT_IN "lope/", strlen(BUILT_IN "lope/")) == 0)
    vm_error(L, "%s is a part of lope, and not a scene", path);
  bindings_load_script(L, path);
  return 1;
}

static int plain_path(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  return push_string(L, path);
}

static int file_exists(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  return push_boolean(L, files_exist(&sim_of(L)->assets->files, path));
}

/// In the tree or not.
static int all_nodes(lua_State *L) {
  lua_newtable(L);
  FOR_EACH (slot, &scene_of(L)->nodes.slots)
    if (slot->item) append(L, push_node(L, slot->item));
  return 1;
}

static int drawn_nodes(lua_State *L) {
  const HandleList *list = scene_list(scene_of(L), ROLE_DRAW);
  lua_createtable(L, (int)list->count, 0);
  FOR_EACH (handle, list) append(L, push_node(L, scene_node(scene_of(L), *handle)));
  return 1;
}

void open_host(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"owner", current_owner},
                                       {"is_alive", is_alive},
                                       {"begin_scene", begin_scene},
                                       {"fail", fail},
                                       {"call_as", call_as},
                                       {"resume", resume},
                                       {"heir", heir},
                                       {"wait_early", wait_early},
                                       {"owner_of_call", owner_of_call},
                                       {"named_child", named_child},
                                       {"place_among_namesakes", place_among_namesakes},
                                       {"warn", warn_once},
                                       {"make_keys_weak", make_keys_weak},
                                       {"count_arguments", count_arguments},
                                       {"place_of", place_of},
                                       {"request_deferred", request_deferred},
                                       {"free", free_now},
                                       {"load_script", load_script},
                                       {"plain_path", plain_path},
                                       {"file_exists", file_exists},
                                       {"all_nodes", all_nodes},
                                       {"drawn_nodes", drawn_nodes},
                                       {"players", players},
                                       {"acting_player", acting_player},
                                       {"dismiss", dismiss},
                                       {0}};
  vm_set_functions(L, FUNCTIONS);
  set_field(L, "is_match", push_boolean(L, sim_of(L)->is_match));
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_HOOKS);
  lua_setfield(L, -2, "hooks");
}
