// `table.sort` as a stable merge sort. Lua's own picks pivots from the clock, so ties would vary.
#include "script/vm.h"

#include <limits.h>

enum { LIST = 1, LESS, FROM, TO };

/// Whether the value at the top of the stack goes before the one under it.
static bool top_is_less(lua_State *L) {
  if (lua_isnil(L, LESS)) return lua_compare(L, -1, -2, LUA_OPLT);
  lua_pushvalue(L, LESS);
  lua_pushvalue(L, -2);
  lua_pushvalue(L, -4);
  lua_call(L, 2, 1);
  bool less = lua_toboolean(L, -1);
  lua_pop(L, 1);
  return less;
}

static void merge(lua_State *L, lua_Integer start, lua_Integer middle, lua_Integer end) {
  for (lua_Integer left = start, right = middle, place = start; place < end; place++) {
    watch_poll(L);
    bool take_right = left == middle;
    if (left < middle && right < end) {
      lua_rawgeti(L, FROM, left);
      lua_rawgeti(L, FROM, right);
      take_right = top_is_less(L);
      lua_pop(L, 2);
    }
    lua_rawgeti(L, FROM, take_right ? right++ : left++);
    lua_rawseti(L, TO, place);
  }
}

static int stable_sort(lua_State *L) {
  luaL_checktype(L, LIST, LUA_TTABLE);
  if (!lua_isnoneornil(L, LESS)) luaL_checktype(L, LESS, LUA_TFUNCTION);
  lua_settop(L, LESS);
  lua_Integer count = luaL_len(L, LIST);
  luaL_argcheck(L, count < INT_MAX, LIST, "array too big");
  if (count < 2) return 0;
  lua_Integer end = count + 1;
  lua_createtable(L, (int)count, 0);
  lua_createtable(L, (int)count, 0);
  for (lua_Integer i = 1; i < end; i++) {
    watch_poll(L);
    lua_geti(L, LIST, i);
    lua_rawseti(L, FROM, i);
  }
  for (lua_Integer run = 1; run < count; run *= 2, lua_rotate(L, FROM, 1))
    for (lua_Integer start = 1; start < end; start += 2 * run)
      merge(L, start, start + run < end ? start + run : end,
            start + 2 * run < end ? start + 2 * run : end);
  for (lua_Integer i = 1; i < end; i++) {
    watch_poll(L);
    lua_rawgeti(L, FROM, i);
    lua_seti(L, LIST, i);
  }
  return 0;
}

void sort_open(lua_State *L) {
  lua_getglobal(L, "table");
  vm_set_functions(L, (luaL_Reg[]){{"sort", stable_sort}, {0}});
  lua_pop(L, 1);
}
