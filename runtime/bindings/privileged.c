// The scripts in scripts/lope/privileged, and the tools that only they are given: much of Lua's
// debug library. They reload code, and keep mods apart.
#include "bindings/bindings.h"
#include "scene/class.h"
#include "script/heap.h"

#include <string.h>

static int functions(lua_State *L) {
  heap_push_functions(L, check_string(L, 1, "the prefix"));
  return 1;
}

static int list_function_fields(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  heap_list_function_fields(L, 1, lua_istable(L, 2) ? 2 : 0);
  return 0;
}

static int find_patches(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  heap_push_patches(L, 1, check_string(L, 2, "the prefix"));
  return 1;
}

static int top_locals(lua_State *L) {
  heap_push_top_locals(L, check_string(L, 1, "the source"));
  return 1;
}

static int swap(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  heap_swap(L, 1);
  return 0;
}

static void check_lua_function(lua_State *L, int index) {
  if (!lua_isfunction(L, index) || lua_iscfunction(L, index))
    check_failed(L, index, "it", "a Lua function");
}

static int describe(lua_State *L) {
  lua_Debug about;
  check_lua_function(L, 1);
  lua_pushvalue(L, 1);
  lua_getinfo(L, ">Su", &about);
  lua_newtable(L);
  set_field(L, "source", push_string(L, about.source));
  set_field(L, "first_line", push_integer(L, about.linedefined));
  set_field(L, "last_line", push_integer(L, about.lastlinedefined));
  set_field(L, "parameter_count", push_integer(L, about.nparams));
  lua_newtable(L);
  const char *name;
  for (int i = 1; (name = lua_getupvalue(L, 1, i)); i++) {
    lua_pop(L, 1);
    set_field(L, name, push_integer(L, i));
  }
  lua_setfield(L, -2, "upvalues");
  return 1;
}

/// A function, and after it the number of one of its upvalues.
static int check_upvalue(lua_State *L, int function) {
  check_lua_function(L, function);
  int number = (int)check_integer(L, function + 1, "the upvalue", 1, 255);
  if (!lua_getupvalue(L, function, number)) vm_error(L, "there is no such upvalue");
  lua_pop(L, 1);
  return number;
}

static int get_upvalue(lua_State *L) {
  lua_getupvalue(L, 1, check_upvalue(L, 1));
  return 1;
}

static int set_upvalue(lua_State *L) {
  lua_settop(L, 3);
  lua_setupvalue(L, 1, check_upvalue(L, 1));
  return 0;
}

static int join_upvalue(lua_State *L) {
  lua_upvaluejoin(L, 1, check_upvalue(L, 1), 3, check_upvalue(L, 3));
  return 0;
}

static int end_waits(lua_State *L) {
  const char *prefix = check_string(L, 1, "the prefix");
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WAITING);
  FOR_EACH (wait, &sim_of(L)->waits) {
    bool ends = lua_rawgeti(L, -1, -wait->number) == LUA_TTHREAD &&
                heap_runs_source(lua_tothread(L, -1), prefix);
    if (ends) {
      lua_pushnil(L);
      lua_rawset(L, -3);
    } else {
      lua_pop(L, 1);
    }
  }
  return 0;
}

static int source_of(lua_State *L) {
  bindings_push_source(L, check_string(L, 1, "the file"));
  return 1;
}

/// Whether the game's own folder has it, whatever the mods have.
static int game_has(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  return push_boolean(L, mount_has(&sim_of(L)->assets->files.own, path));
}

static int resolve(lua_State *L) {
  char path[MAX_PATH];
  char name[MAX_PATH];
  check_path(L, 1, "the path", path);
  files_resolve(&sim_of(L)->assets->files, path, name);
  return push_string(L, name);
}

static int require_any(lua_State *L) {
  bindings_require(L, check_string(L, 1, "the module's name"));
  return 1;
}

static int hide_files(lua_State *L) {
  sim_of(L)->mods_off |= (uint64_t)1 << (check_integer(L, 1, "the mod", 1, MAX_MODS) - 1);
  return 0;
}

static int refuse_nodes(lua_State *L) {
  sim_of(L)->refuses_nodes = check_boolean(L, 1, "the argument");
  return 0;
}

static int note(lua_State *L) {
  text_add(&sim_of(L)->outputs->notes, "%.2000s\n", check_string(L, 1, "the note"));
  return 0;
}

/// Takes why a command has failed, and its place if it has one.
static int refuse(lua_State *L) {
  const char *place = lua_tostring(L, 2);
  if (place)
    text_add(&sim_of(L)->outputs->refusals, "%swarning: %.2000s\n", place,
             check_string(L, 1, "the reason"));
  return note(L);
}

static int privileged(lua_State *L) {
  bindings_push_privileged(L, check_string(L, 1, "the name"));
  return 1;
}

void bindings_push_privileged(lua_State *L, const char *name) {
  static const luaL_Reg TOOLS[] = {{"functions", functions},
                                   {"list_function_fields", list_function_fields},
                                   {"find_patches", find_patches},
                                   {"top_locals", top_locals},
                                   {"swap", swap},
                                   {"describe", describe},
                                   {"get_upvalue", get_upvalue},
                                   {"set_upvalue", set_upvalue},
                                   {"join_upvalue", join_upvalue},
                                   {"end_waits", end_waits},
                                   {"source_of", source_of},
                                   {"game_has", game_has},
                                   {"resolve", resolve},
                                   {"require", require_any},
                                   {"hide_files", hide_files},
                                   {"refuse_nodes", refuse_nodes},
                                   {"note", note},
                                   {"refuse", refuse},
                                   {"privileged", privileged},
                                   {0}};
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_PRIVILEGED);
  if (lua_getfield(L, -1, name) == LUA_TNIL) {
    lua_pop(L, 1);
    char path[MAX_PATH];
    snprintf(path, sizeof path, BUILT_IN "lope/privileged/%s.lua", name);
    bindings_load_script(L, path);
    lua_newtable(L);
    vm_set_functions(L, TOOLS);
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODULES);
    lua_setfield(L, -2, "modules");
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_SOURCES);
    lua_setfield(L, -2, "sources");
    lua_call(L, 1, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, name);
  }
  lua_remove(L, -2);
}

void bindings_run_command(lua_State *L, const Event *event) {
  static const char *const NAMES[] = {"reload", "tune", "console", "mod_off"};
  bindings_push_privileged(L, "commands");
  lua_getfield(L, -1, NAMES[event->kind - EVENT_RELOAD]);
  lua_pushstring(L, event->place);
  lua_pushstring(L, event->subject);
  lua_pushstring(L, event->body);
  lua_pushstring(L, event->text);
  sim_call(L, OWNER_GAME, 4);
  lua_pop(L, 1);
}
