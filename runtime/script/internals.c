// Every key that a table gains passes through here, from a script or from C.
#include "script/internals.h"

#include <math.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
const void *__real_lua_topointer(lua_State *L, int index);
void __real_luaH_finishset(lua_State *L, LuaTable *table, const LuaValue *key, const LuaValue *slot,
                           LuaValue *value);
void __wrap_luaH_finishset(lua_State *L, LuaTable *table, const LuaValue *key, const LuaValue *slot,
                           LuaValue *value);
void __real_luaH_set(lua_State *L, LuaTable *table, const LuaValue *key, LuaValue *value);
void __wrap_luaH_set(lua_State *L, LuaTable *table, const LuaValue *key, LuaValue *value);
void __real_luaH_setint(lua_State *L, LuaTable *table, lua_Integer key, LuaValue *value);
void __wrap_luaH_setint(lua_State *L, LuaTable *table, lua_Integer key, LuaValue *value);

void *internals_object(lua_State *L, int index) { return (void *)__real_lua_topointer(L, index); }

void internals_push(lua_State *L, const LuaValue *value) {
  LuaTable *registry = internals_object(L, LUA_REGISTRYINDEX);
  LuaValue copy = *value;
  __real_luaH_setint(L, registry, SLOT_PASSING, &copy);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_PASSING);
  __real_luaH_setint(L, registry, SLOT_PASSING, &(LuaValue){.tag = LUA_TBOOLEAN});
}

static void push_table(lua_State *L, LuaTable *table) {
  internals_push(L, &(LuaValue){.object = (LuaObject *)table, .tag = LUA_TTABLE | LUA_TAG_OBJECT});
}

static bool is_mode_name(const LuaValue *key) {
  return lua_value_type(key) == LUA_TSTRING && key->object->marks & MARK_IS_MODE_NAME;
}

static bool is_of_interest(const LuaTable *table, const LuaValue *key) {
  return table->flags & FLAG_HAS_KEY_TREE || is_mode_name(key);
}

static void note_key(lua_State *L, LuaTable *table, const LuaValue *key, const LuaValue *value) {
  bool is_refused =
      lua_value_type(key) == LUA_TNIL || (key->tag == LUA_TAG_FLOAT && isnan(key->number));
  if (is_refused || lua_value_type(value) == LUA_TNIL) return;
  if (table->flags & FLAG_HAS_KEY_TREE) {
    push_table(L, table);
    next_note_key(L, key);
  }
  if (is_mode_name(key)) {
    push_table(L, table);
    weak_note_metatable(L);
  }
}

void __wrap_luaH_set(lua_State *L, LuaTable *table, const LuaValue *key, LuaValue *value) {
  if (is_of_interest(table, key)) note_key(L, table, key, value);
  __real_luaH_set(L, table, key, value);
}

void __wrap_luaH_finishset(lua_State *L, LuaTable *table, const LuaValue *key, const LuaValue *slot,
                           LuaValue *value) {
  // Noting a key may run the collector, after which `slot` must be looked up again.
  if (is_of_interest(table, key)) __wrap_luaH_set(L, table, key, value);
  else __real_luaH_finishset(L, table, key, slot, value);
}

void __wrap_luaH_setint(lua_State *L, LuaTable *table, lua_Integer key, LuaValue *value) {
  if (table->flags & FLAG_HAS_KEY_TREE)
    note_key(L, table, &(LuaValue){.integer = key, .tag = LUA_TNUMBER}, value);
  __real_luaH_setint(L, table, key, value);
}
// NOLINTEND(bugprone-reserved-identifier)
