// The sign of a NaN differs between processors, so it is cleared wherever a script could see it.
#include "script/internals.h"

#include <math.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void __real_luaO_tostring(lua_State *L, LuaValue *value);
void __wrap_luaO_tostring(lua_State *L, LuaValue *value);
const char *__real_luaL_tolstring(lua_State *L, int index, size_t *length);
const char *__wrap_luaL_tolstring(lua_State *L, int index, size_t *length);
lua_Number __real_luaL_checknumber(lua_State *L, int index);
lua_Number __wrap_luaL_checknumber(lua_State *L, int index);

/// For `..` and `table.concat`.
void __wrap_luaO_tostring(lua_State *L, LuaValue *value) {
  if (value->tag == LUA_TAG_FLOAT && isnan(value->number)) value->number = NAN;
  __real_luaO_tostring(L, value);
}

/// For `tostring`, `print` and "%s".
const char *__wrap_luaL_tolstring(lua_State *L, int index, size_t *length) {
  if (lua_type(L, index) != LUA_TNUMBER || !isnan(lua_tonumber(L, index)))
    return __real_luaL_tolstring(L, index, length);
  lua_pushliteral(L, "nan");
  return lua_tolstring(L, -1, length);
}

/// For `string.format` and `string.pack`.
lua_Number __wrap_luaL_checknumber(lua_State *L, int index) {
  lua_Number number = __real_luaL_checknumber(L, index);
  return isnan(number) ? NAN : number;
}
// NOLINTEND(bugprone-reserved-identifier)
