// Weak tables that show nothing of the collector: it sees a script's `__mode` only during
// `vm_clear_weak_tables`, whenever and however that field was set.
#include "script/internals.h"

#include <string.h>

enum { EVENT_MODE = 3 }; // Lua's number for that metamethod

// NOLINTBEGIN(bugprone-reserved-identifier)
const LuaValue *__real_luaT_gettm(LuaTable *metatable, int event, LuaObject *name);
const LuaValue *__wrap_luaT_gettm(LuaTable *metatable, int event, LuaObject *name);

const LuaValue *__wrap_luaT_gettm(LuaTable *metatable, int event, LuaObject *name) {
  if (event == EVENT_MODE && metatable->marks & MARK_HIDES_MODE) return NULL;
  return __real_luaT_gettm(metatable, event, name);
}
// NOLINTEND(bugprone-reserved-identifier)

void weak_note_metatable(lua_State *L) {
  LuaTable *metatable = internals_object(L, -1);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WEAK_METATABLES);
  lua_insert(L, -2);
  lua_pushboolean(L, true);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  metatable->marks |= MARK_HIDES_MODE;
}

static bool makes_weak(lua_State *L, int metatable) {
  lua_pushliteral(L, "__mode");
  bool is_weak = lua_rawget(L, metatable) == LUA_TSTRING && strpbrk(lua_tostring(L, -1), "kv");
  lua_pop(L, 1);
  return is_weak;
}

/// Returns whether there may be any weak tables.
static bool show_modes(lua_State *L, bool shows) {
  bool any = false;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WEAK_METATABLES);
  for (lua_pushnil(L); lua_next(L, -2);) {
    lua_pop(L, 1);
    if (!makes_weak(L, lua_gettop(L))) continue;
    LuaTable *metatable = internals_object(L, -1);
    if (shows) metatable->marks &= (uint8_t)~MARK_HIDES_MODE;
    else metatable->marks |= MARK_HIDES_MODE;
    any = true;
  }
  lua_pop(L, 1);
  return any;
}

void vm_clear_weak_tables(lua_State *L) {
  bool any = show_modes(L, true);
  next_forget_trees(L, any); // a key that is left in a tree must not count as held
  if (!any) return;
  lua_gc(L, LUA_GCCOLLECT);
  show_modes(L, false);
}

void vm_make_keys_weak(lua_State *L, int table) {
  table = lua_absindex(L, table);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WEAK_KEYS);
  lua_setmetatable(L, table);
}

void weak_open(lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WEAK_KEYS);
  lua_pushliteral(L, "k");
  lua_setfield(L, -2, "__mode");
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WEAK_METATABLES);
  vm_make_keys_weak(L, -1);
  lua_pushliteral(L, "__mode"); // Lua keeps this string for ever
  LuaObject *name = internals_object(L, -1);
  name->marks |= MARK_IS_MODE_NAME;
  lua_pop(L, 3);
}
