// `pairs` and `next` in one fixed order: numbers, strings, false, true, then objects by age.
// Lua's own order follows addresses and a seed from the clock.
#include "script/vm.h"

#include <string.h>

/// Up to this many keys, `next` just looks at them all.
enum { SMALL_TABLE = 12 };

typedef struct {
  enum { KEY_NUMBER, KEY_STRING, KEY_BOOLEAN, KEY_OBJECT } rank;
  bool is_integer;
  lua_Integer place; ///< in the list of keys as they were found
  union {
    lua_Integer integer; ///< also a boolean or a serial
    lua_Number number;
    const char *string;
  };
  size_t length;
} Key;

static Key key_at(lua_State *L, int index) {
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

static int compare_keys(const void *first, const void *second) {
  const Key *a = first;
  const Key *b = second;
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
static bool next_visible(lua_State *L, int table) {
  while (lua_next(L, table)) {
    lua_pop(L, 1);
    if (!lua_islightuserdata(L, -1)) return true;
  }
  return false;
}

static lua_Integer count_keys(lua_State *L, int table, lua_Integer enough) {
  lua_Integer count = 0;
  for (lua_pushnil(L); next_visible(L, table);) {
    count++;
    if (count <= enough) continue;
    lua_pop(L, 1);
    break;
  }
  return count;
}

/// Pushes a list of the table's keys, in order. It makes the same objects whatever order Lua
/// finds the keys in, as the count of objects is part of the game.
static void push_sorted_keys(lua_State *L, int table) {
  lua_Integer count = count_keys(L, table, LUA_MAXINTEGER);
  lua_Integer found = 0;
  lua_createtable(L, (int)count, 0);
  Key few[32];
  Key *keys = count <= (lua_Integer)COUNT_OF(few) ? few : memory_new((size_t)count, sizeof *keys);
  bool in_order = true;
  for (lua_pushnil(L); found < count && next_visible(L, table); found++) { // nothing here can raise
    keys[found] = key_at(L, -1);
    keys[found].place = found;
    in_order = in_order && (!found || compare_keys(&keys[found - 1], &keys[found]) < 0);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, found + 1);
  }
  if (found == count) lua_pop(L, 1);
  if (!in_order) qsort(keys, (size_t)found, sizeof *keys, compare_keys);
  for (lua_Integer start = 0; !in_order && start < found;
       start++) { // one cycle of the permutation at a time
    lua_rawgeti(L, -1, start + 1);
    lua_Integer to = start;
    while (keys[to].place != start && keys[to].place >= 0) {
      lua_Integer from = keys[to].place;
      lua_rawgeti(L, -2, from + 1);
      lua_rawseti(L, -3, to + 1);
      keys[to].place = -1;
      to = from;
    }
    if (keys[to].place == start) lua_rawseti(L, -2, to + 1);
    else lua_pop(L, 1);
    keys[to].place = -1;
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

/// The least key after `after`, or the least of all given NULL, by looking at every one.
static int next_by_scan(lua_State *L, const Key *after) {
  Key best = {0};
  lua_pushnil(L);
  int result = lua_gettop(L);
  for (lua_pushnil(L); next_visible(L, 1);) {
    Key key = key_at(L, -1);
    if ((after && compare_keys(&key, after) <= 0) ||
        (!lua_isnil(L, result) && compare_keys(&key, &best) >= 0))
      continue;
    best = key;
    lua_copy(L, -1, result);
  }
  if (lua_isnil(L, result)) return 1;
  lua_pushvalue(L, result);
  lua_rawget(L, 1);
  return 2;
}

/// How many keys of the sorted list are no later than this one.
static lua_Integer search(lua_State *L, int list, const Key *key) {
  lua_Integer low = 0;
  lua_Integer high = (lua_Integer)lua_rawlen(L, list);
  while (low < high) {
    lua_Integer middle = (low + high) / 2;
    lua_rawgeti(L, list, middle + 1);
    Key there = key_at(L, -1);
    lua_pop(L, 1);
    if (compare_keys(&there, key) <= 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

static int ordered_next(lua_State *L) {
  enum { TABLE = 1, KEY, ORDERS, LIST };
  luaL_checktype(L, TABLE, LUA_TTABLE);
  lua_settop(L, KEY);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_KEY_ORDERS);
  lua_pushvalue(L, TABLE);
  bool sorted = lua_rawget(L, ORDERS) != LUA_TNIL;
  if (lua_isnil(L, KEY)) { // a new walk: keys may have been added since the last
    if (sorted) {
      lua_pushvalue(L, TABLE);
      lua_pushnil(L);
      lua_rawset(L, ORDERS);
    }
    return next_by_scan(L, NULL);
  }
  Key key = key_at(L, KEY);
  if (!sorted) {
    if (count_keys(L, TABLE, SMALL_TABLE) <= SMALL_TABLE) return next_by_scan(L, &key);
    push_sorted_keys(L, TABLE);
    lua_replace(L, LIST);
    lua_pushvalue(L, TABLE);
    lua_pushvalue(L, LIST);
    lua_rawset(L, ORDERS);
  }
  lua_Integer place = search(L, LIST, &key);
  if (push_next_present(L, TABLE, LIST, &place)) return 2;
  lua_pushvalue(L, TABLE);
  lua_pushnil(L);
  lua_rawset(L, ORDERS);
  return 1;
}

void order_open(lua_State *L) {
  lua_pushglobaltable(L);
  vm_set_functions(L, (luaL_Reg[]){{"pairs", ordered_pairs}, {"next", ordered_next}, {0}});
  lua_pop(L, 1);
}
