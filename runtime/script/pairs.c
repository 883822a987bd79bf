// `pairs`, over a sorted list of the keys that the table has as the loop starts.
#include "core/sort.h"
#include "script/keys.h"

typedef struct {
  Key key;
  lua_Integer place; ///< in the list as it was found, from 0; -1 once it has been moved
} FoundKey;

static int compare_found(const void *a, const void *b) {
  return key_compare(&((const FoundKey *)a)->key, &((const FoundKey *)b)->key);
}

/// Puts the list at the top of the stack in the order of `sorted`, one cycle at a time.
static void permute(lua_State *L, FoundKey *sorted, lua_Integer count) {
  for (lua_Integer start = 0; start < count; start++) {
    if (sorted[start].place < 0) continue;
    lua_rawgeti(L, -1, start + 1);
    lua_Integer to = start;
    while (sorted[to].place != start) {
      lua_Integer from = sorted[to].place;
      lua_rawgeti(L, -2, from + 1);
      lua_rawseti(L, -3, to + 1);
      sorted[to].place = -1;
      to = from;
    }
    lua_rawseti(L, -2, to + 1);
    sorted[to].place = -1;
  }
}

/// It makes the same objects whatever order Lua finds the keys in, as the count of objects is part
/// of the game.
static void push_sorted_keys(lua_State *L, int table) {
  lua_Integer count = keys_count(L, table, LUA_MAXINTEGER);
  lua_createtable(L, (int)count, 0);
  FoundKey few[32];
  FoundKey *keys =
      count <= (lua_Integer)COUNT_OF(few) ? few : memory_new((size_t)count, sizeof *keys);
  lua_Integer found = 0;
  bool in_order = true;
  for (lua_pushnil(L); found < count && keys_next(L, table); found++) { // nothing here can raise
    keys[found] = (FoundKey){key_at(L, -1), found};
    if (in_order && found) in_order = compare_found(&keys[found - 1], &keys[found]) < 0;
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, found + 1);
  }
  if (found == count) lua_pop(L, 1);
  if (!in_order) {
    sort_stable(keys, (size_t)found, sizeof *keys, compare_found);
    permute(L, keys, found);
  }
  if (keys != few) free(keys);
}

/// Pushes the first key after `*place` in the list that still has a value, and that value.
static bool push_next_present(lua_State *L, int table, int list, lua_Integer *place) {
  for (++*place; lua_rawgeti(L, list, *place) != LUA_TNIL; ++*place) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, table) != LUA_TNIL) return true;
    lua_pop(L, 2);
  }
  return false;
}

static int step_pairs(lua_State *L) {
  lua_Integer place = lua_tointeger(L, lua_upvalueindex(3));
  bool found = push_next_present(L, lua_upvalueindex(1), lua_upvalueindex(2), &place);
  lua_pushinteger(L, place);
  lua_replace(L, lua_upvalueindex(3));
  return found ? 2 : 1;
}

static int ordered_pairs(lua_State *L) {
  if (luaL_getmetafield(L, 1, "__pairs") != LUA_TNIL) {
    lua_pushvalue(L, 1);
    lua_call(L, 1, 3);
    return 3;
  }
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_pushvalue(L, 1);
  push_sorted_keys(L, 1);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, step_pairs, 3);
  lua_pushvalue(L, 1);
  lua_pushnil(L);
  return 3;
}

void pairs_open(lua_State *L) {
  lua_pushglobaltable(L);
  vm_set_functions(L, (luaL_Reg[]){{"pairs", ordered_pairs}, {0}});
  lua_pop(L, 1);
}
