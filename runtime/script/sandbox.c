// The standard library, less what reaches outside the game or shows when the collector runs.
#include "core/sort.h"
#include "script/vm.h"

#include <lualib.h>
#include <string.h>

/// Calls the standard function that the running one replaces, with the arguments on the stack.
static int call_original(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

/// Source text only: bytecode can be made to break the VM.
static int load_text(lua_State *L) {
  if (lua_gettop(L) < 3) lua_settop(L, 3);
  lua_pushliteral(L, "t");
  lua_replace(L, 3);
  return call_original(L);
}

static int set_metatable(lua_State *L) {
  if (lua_istable(L, 2)) {
    lua_settop(L, 2);
    lua_pushliteral(L, "__gc");
    if (lua_rawget(L, 2) != LUA_TNIL)
      vm_error(
          L,
          "__gc runs at times that a replay cannot repeat; clean up in _exit_tree or with __close");
    lua_settop(L, 2);
  }
  return call_original(L);
}

static int collect_garbage(lua_State *L) {
  if (strcmp(luaL_optstring(L, 1, "collect"), "count") == 0)
    vm_error(L, "the memory in use differs between runs, so a game may not read it");
  lua_pushinteger(L, 0);
  return 1;
}

/// Lua takes these sizes from the machine. Here they are always those of a 64-bit Linux.
static int pack_with_fixed_sizes(lua_State *L) {
  size_t size;
  const char *format = luaL_checklstring(L, 1, &size);
  luaL_Buffer fixed;
  luaL_buffinit(L, &fixed);
  for (const char *at = format; at < format + size; at++) {
    bool has_size = at[1] >= '0' && at[1] <= '9';
    bool is_native = !has_size && *at && strchr("lLTs!", *at);
    if (is_native && strchr("lLT", *at)) luaL_addchar(&fixed, *at == 'l' ? 'i' : 'I');
    else luaL_addchar(&fixed, *at);
    if (is_native) luaL_addchar(&fixed, '8');
  }
  luaL_pushresult(&fixed);
  lua_replace(L, 1);
  return call_original(L);
}

/// Where sizes have 32 bits, Lua would cut a start's high bits off and read outside the string.
static void clamp_start(lua_State *L, int index) {
  if (lua_tointeger(L, index) <= INT32_MAX) return;
  lua_pushinteger(L, INT32_MAX);
  lua_replace(L, index);
}

static int slice_from_sane_start(lua_State *L) {
  clamp_start(L, 2);
  return call_original(L);
}

static int unpack_from_sane_start(lua_State *L) {
  clamp_start(L, 3);
  return pack_with_fixed_sizes(L);
}

static void fix_string_sizes(lua_State *L) {
  static const luaL_Reg WRAPPERS[] = {{"pack", pack_with_fixed_sizes},
                                      {"packsize", pack_with_fixed_sizes},
                                      {"unpack", unpack_from_sane_start},
                                      {"sub", slice_from_sane_start},
                                      {"byte", slice_from_sane_start}};
  lua_getglobal(L, "string");
  for (size_t i = 0; i < COUNT_OF(WRAPPERS); i++) {
    lua_getfield(L, -1, WRAPPERS[i].name);
    lua_pushcclosure(L, WRAPPERS[i].func, 1);
    lua_setfield(L, -2, WRAPPERS[i].name);
  }
  lua_pop(L, 1);
}

static void replace(lua_State *L, const char *name, lua_CFunction function) {
  lua_getglobal(L, name);
  lua_pushcclosure(L, function, 1);
  lua_setglobal(L, name);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/// Gives each function of the table at the top a serial, in the order of their names.
static void number_functions(lua_State *L) {
  const char *names[64];
  size_t count = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
    if (lua_iscfunction(L, -1) && !vm_serial(L, -1) && count < COUNT_OF(names))
      names[count++] = lua_tostring(L, -2);
  sort_stable(names, count, sizeof *names, compare_names);
  for (size_t i = 0; i < count; i++) {
    lua_getfield(L, -1, names[i]);
    lua_pushcclosure(L, lua_tocfunction(L, -1), 1);
    lua_setfield(L, -2, names[i]);
  }
}

void sandbox_open(lua_State *L) {
  static const luaL_Reg LIBRARIES[] = {
      {LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
      {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
      {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};
  static const char *const REMOVED[] = {"dofile", "loadfile", "print", "warn", "dump"};
  for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
    luaL_requiref(L, LIBRARIES[i].name, LIBRARIES[i].func, true);
    for (size_t j = 0; j < COUNT_OF(REMOVED); j++) {
      lua_pushnil(L);
      lua_setfield(L, -2, REMOVED[j]);
    }
    number_functions(L);
    lua_pop(L, 1);
  }
  // An error searches this table for a function's name, in an order that differs between runs.
  lua_newtable(L);
  lua_setfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
  fix_string_sizes(L);
  replace(L, "load", load_text);
  replace(L, "setmetatable", set_metatable);
  replace(L, "collectgarbage", collect_garbage);
}
