// `#t`, from the table's contents alone. Lua's own answer for a table with holes follows its
// layout, and so the seed of string hashes, addresses and the collector.
#include "script/internals.h"

/// So many nils in a row never end a list, which keeps `{f()}` and `{...}` whole.
enum { LONGEST_HOLE = 8 };

// NOLINTBEGIN(bugprone-reserved-identifier)
const LuaValue *luaH_getint(LuaTable *table, lua_Integer key);
lua_Unsigned __wrap_luaH_getn(LuaTable *table);

static inline bool has(LuaTable *table, lua_Unsigned key) {
  if (key <= table->array_size) return lua_value_type(&table->array[key - 1]) != LUA_TNIL;
  if (!table->last_free || key > LUA_MAXINTEGER) return false;
  return lua_value_type(luaH_getint(table, (lua_Integer)key)) != LUA_TNIL;
}

/// A key with a value and none after it, from `present` on. The steps double, and then halve.
static lua_Unsigned find_border(LuaTable *table, lua_Unsigned present) {
  lua_Unsigned step = 1;
  for (; has(table, present + step); step *= 2) present += step;
  while (step > 1) {
    step /= 2;
    present += has(table, present + step) ? step : 0;
  }
  return present;
}

lua_Unsigned __wrap_luaH_getn(LuaTable *table) {
  lua_Unsigned border = find_border(table, 0);
  for (lua_Unsigned key = border + 2; key <= border + LONGEST_HOLE + 1; key++) {
    if (!has(table, key)) continue;
    border = find_border(table, key);
    key = border + 1;
  }
  return border;
}
// NOLINTEND(bugprone-reserved-identifier)
