#include "script/keys.h"

#include <string.h>

Key key_at(lua_State *L, int index) {
  Key key = {.rank = KEY_OBJECT, .is_integer = true};
  switch (lua_type(L, index)) {
  case LUA_TNUMBER: {
    int exact;
    key.rank = KEY_NUMBER;
    key.integer = lua_tointegerx(L, index, &exact);
    if (!exact) {
      key.is_integer = false;
      key.number = lua_tonumber(L, index);
    }
    break;
  }
  case LUA_TSTRING:
    key.rank = KEY_STRING;
    key.string = lua_tolstring(L, index, &key.length);
    break;
  case LUA_TBOOLEAN:
    key.rank = KEY_BOOLEAN;
    key.integer = lua_toboolean(L, index);
    break;
  default: key.integer = (lua_Integer)vm_serial(L, index);
  }
  return key;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int key_compare(const Key *a, const Key *b) {
  if (a->rank != b->rank) return COMPARE(a->rank, b->rank);
  if (a->rank == KEY_STRING) {
    int order = memcmp(a->string, b->string, a->length < b->length ? a->length : b->length);
    return order ? order : COMPARE(a->length, b->length);
  }
  if (a->is_integer && b->is_integer) return COMPARE(a->integer, b->integer);
  double x = a->is_integer ? (double)a->integer : a->number;
  double y = b->is_integer ? (double)b->integer : b->number;
  return x != y ? COMPARE(x, y)
                : COMPARE(b->is_integer, a->is_integer); // 2^63 is after every integer
}

/// The host keeps its own fields under light userdata, which scripts never see.
bool keys_next(lua_State *L, int table) {
  while (lua_next(L, table)) {
    lua_pop(L, 1);
    if (!lua_islightuserdata(L, -1)) return true;
  }
  return false;
}

lua_Integer keys_count(lua_State *L, int table, lua_Integer enough) {
  lua_Integer count = 0;
  for (lua_pushnil(L); keys_next(L, table);) {
    count++;
    if (count <= enough) continue;
    lua_pop(L, 1);
    break;
  }
  return count;
}
