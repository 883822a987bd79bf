// The functions of `lope` itself, and those that only the Lua half of the library calls.
#include "bindings/bindings.h"
#include "bindings/class.h"

#include <string.h>

#define MAX_TICKS ((int64_t)1 << 52)
enum { MAX_PRINTED = 64 << 20 };

static int tick(lua_State *L) { return push_integer(L, scene_of(L)->tick); }
static int is_paused(lua_State *L) { return push_boolean(L, scene_of(L)->paused); }
static int is_instance_valid(lua_State *L) { return push_boolean(L, to_node(L, 1) != NULL); }

static int quit(lua_State *L) {
  Sim *sim = sim_of(L);
  int status = lua_isnoneornil(L, 1) ? 0 : (int)check_integer(L, 1, "the exit status", 0, 255);
  if (!sim->exit_status) sim->exit_status = status; // a failure is never talked over
  sim->has_quit = true;
  return 0;
}

static int set_paused(lua_State *L) {
  scene_set_paused(scene_of(L), check_boolean(L, 1, "the argument"));
  return 0;
}

static int freeze(lua_State *L) {
  int64_t ticks = check_integer(L, 1, "the number of ticks", 0, MAX_TICKS);
  scene_freeze(scene_of(L),
               lua_isnoneornil(L, 2) ? scene_of(L)->root
                                     : check_node(L, 2, "what to freeze", ANY_KIND),
               ticks);
  return 0;
}

static int wait_ticks(lua_State *L) {
  int64_t ticks = check_integer(L, 1, "the number of ticks", 0, MAX_TICKS);
  return ticks ? sim_wait(L, ticks) : 0;
}

static int write_line(lua_State *L, Text *text, const char *separator) {
  for (int i = 1, count = lua_gettop(L); i <= count; i++, lua_pop(L, 1)) {
    size_t length;
    const char *part = luaL_tolstring(L, i, &length);
    if (text->count + length > MAX_PRINTED)
      vm_error(L, "one tick may print %d MB", MAX_PRINTED >> 20);
    if (i > 1) text_add(text, "%s", separator);
    text_add_bytes(text, part, length);
  }
  if (text->count >= MAX_PRINTED) vm_error(L, "one tick may print %d MB", MAX_PRINTED >> 20);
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
  static const luaL_Reg FUNCTIONS[] = {{"tick", tick},
                                       {"quit", quit},
                                       {"set_paused", set_paused},
                                       {"is_paused", is_paused},
                                       {"freeze", freeze},
                                       {"wait", wait_ticks},
                                       {"is_instance_valid", is_instance_valid},
                                       {0}};
  vm_set_functions(L, FUNCTIONS);
  set_field(L, "tick_rate", push_integer(L, sim_of(L)->tick_rate));
  lua_newtable(L);
  lua_setfield(L, -2, "args");
  lua_pushglobaltable(L);
  vm_set_functions(L, (luaL_Reg[]){{"print", print}, {"warn", warn}, {0}});
  lua_pop(L, 1);
}

static Owner check_owner(lua_State *L, int index) {
  return lua_isinteger(L, index) ? lua_tointeger(L, index)
                                 : owner_of(check_node(L, index, "the owner", ANY_KIND));
}

static int current_owner(lua_State *L) {
  return push_integer(L, lua_isnoneornil(L, 1) ? sim_of(L)->owner : check_owner(L, 1));
}
static int is_alive(lua_State *L) {
  return push_boolean(L, owner_node(sim_of(L), check_owner(L, 1)) != NULL);
}
static int begin_scene(lua_State *L) { return push_integer(L, -++sim_of(L)->scene_number); }
static int fail(lua_State *L) { vm_error(L, "%s", check_string(L, 1, "the message")); }

static int call_as(lua_State *L) {
  Owner owner = check_owner(L, 1);
  if (!lua_isfunction(L, 2)) check_failed(L, 2, "what to call", "a function");
  sim_call(L, owner, lua_gettop(L) - 2);
  return 0;
}

static int resume(lua_State *L) {
  lua_State *coroutine = lua_tothread(L, 1);
  if (coroutine && lua_status(coroutine) == LUA_YIELD) vm_resume(L, coroutine);
  return 0;
}

static int request_deferred(lua_State *L) {
  sim_of(L)->has_deferred = true;
  return 0;
}

static int free_now(lua_State *L) {
  Node *node = check_node(L, 1, "what to free", ANY_KIND);
  if (node != scene_of(L)->root) nodes_free(L, node);
  return 0;
}

static int load_script(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, path);
  if (strncmp(path, BUILT_IN "lope/", strlen(BUILT_IN "lope/")) == 0)
    vm_error(L, "%s is a part of lope, and not a scene", path);
  bindings_load_script(L, path);
  return 1;
}

static int plain_path(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, path);
  return push_string(L, path);
}

static int file_exists(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, path);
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
                                       {"request_deferred", request_deferred},
                                       {"free", free_now},
                                       {"load_script", load_script},
                                       {"plain_path", plain_path},
                                       {"file_exists", file_exists},
                                       {"all_nodes", all_nodes},
                                       {"drawn_nodes", drawn_nodes},
                                       {0}};
  vm_set_functions(L, FUNCTIONS);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_HOOKS);
  lua_setfield(L, -2, "hooks");
}
