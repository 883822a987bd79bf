// The standard functions that could loop in C for as long as a script liked, where no hook reaches.
#include "script/vm.h"

#include <string.h>

#define MAX_ELEMENTS ((lua_Integer)1 << 25) // as many as the scripts' memory could hold

static void check_span(lua_State *L, lua_Integer first, lua_Integer last) {
  if (last > first && (lua_Unsigned)last - (lua_Unsigned)first > (lua_Unsigned)MAX_ELEMENTS)
    vm_error(L, "no list is as long as from %lld to %lld", first, last);
}

/// The length is asked for once, as a `__len` could give another answer the next time.
static lua_Integer check_length(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_Integer length = luaL_len(L, 1);
  check_span(L, 0, length);
  return length < 0 ? 0 : length;
}

static void copy(lua_State *L, int source, lua_Integer from, int target, lua_Integer to) {
  watch_poll(L);
  lua_geti(L, source, from);
  lua_seti(L, target, to);
}

static int insert(lua_State *L) {
  lua_Integer end = check_length(L) + 1;
  lua_Integer place = lua_gettop(L) == 3 ? luaL_checkinteger(L, 2) : end;
  if (lua_gettop(L) != 2 && lua_gettop(L) != 3)
    vm_error(L, "wrong number of arguments to 'insert'");
  luaL_argcheck(L, place >= 1 && place <= end, 2, "position out of bounds");
  for (; end > place; end--) copy(L, 1, end - 1, 1, end);
  lua_seti(L, 1, place);
  return 0;
}

static int take_out(lua_State *L) {
  lua_Integer length = check_length(L);
  lua_Integer place = luaL_optinteger(L, 2, length);
  luaL_argcheck(L, place == length || (place >= 1 && place <= length + 1), 2,
                "position out of bounds");
  lua_geti(L, 1, place);
  for (; place < length; place++) copy(L, 1, place + 1, 1, place);
  lua_pushnil(L);
  lua_seti(L, 1, place);
  return 1;
}

static int move(lua_State *L) {
  lua_Integer first = luaL_checkinteger(L, 2);
  lua_Integer last = luaL_checkinteger(L, 3);
  lua_Integer to = luaL_checkinteger(L, 4);
  int target = lua_isnoneornil(L, 5) ? 1 : 5;
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checktype(L, target, LUA_TTABLE);
  check_span(L, first, last);
  lua_Integer count = last < first ? 0 : last - first + 1;
  luaL_argcheck(L, !count || to <= LUA_MAXINTEGER - count + 1, 4, "destination wrap around");
  bool backwards = to > first && to <= last && lua_compare(L, 1, target, LUA_OPEQ);
  for (lua_Integer done = 0; done < count; done++) {
    lua_Integer offset = backwards ? count - 1 - done : done;
    copy(L, 1, first + offset, target, to + offset);
  }
  lua_pushvalue(L, target);
  return 1;
}

static int concat(lua_State *L) {
  size_t separator_size;
  lua_Integer length = check_length(L);
  const char *separator = luaL_optlstring(L, 2, "", &separator_size);
  lua_Integer first = luaL_optinteger(L, 3, 1);
  lua_Integer last = luaL_optinteger(L, 4, length);
  luaL_Buffer result;
  luaL_buffinit(L, &result);
  for (lua_Integer place = first; place <= last; place++) {
    watch_poll(L);
    lua_geti(L, 1, place);
    if (!lua_isstring(L, -1))
      vm_error(L, "invalid value (%s) at index %lld in table for 'concat'", luaL_typename(L, -1),
               place);
    luaL_addvalue(&result);
    if (place == last) break;
    luaL_addlstring(&result, separator, separator_size);
  }
  luaL_pushresult(&result);
  return 1;
}

/// Doubles what it has, so its time goes with the result's size and not with the count.
static int repeat(lua_State *L) {
  size_t size;
  size_t separator_size;
  const char *text = luaL_checklstring(L, 1, &size);
  lua_Integer count = luaL_checkinteger(L, 2);
  const char *separator = luaL_optlstring(L, 3, "", &separator_size);
  size_t total = 0;
  size_t done = size + separator_size;
  if (count > 0 && (__builtin_mul_overflow(done, count, &total) || total > INT32_MAX))
    vm_error(L, "resulting string too large");
  if (!total) {
    lua_pushliteral(L, "");
    return 1;
  }
  luaL_Buffer result;
  char *bytes = luaL_buffinitsize(L, &result, total);
  memcpy(bytes, text, size);
  memcpy(bytes + size, separator, separator_size);
  for (; done < total; done *= 2)
    memcpy(bytes + done, bytes, done < total - done ? done : total - done);
  luaL_pushresultsize(&result, total - separator_size);
  return 1;
}

/// An error from the hook would run the handler with hooks switched off.
static int guard_handler(lua_State *L) {
  if (vm_of(L)->watch->has_expired) return 1;
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, 1);
  return 1;
}

static int guarded_xpcall(lua_State *L) {
  luaL_checktype(L, 2, LUA_TFUNCTION);
  lua_pushvalue(L, 2);
  lua_pushcclosure(L, guard_handler, 1);
  lua_replace(L, 2);
  return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

void bounds_open(lua_State *L) {
  lua_getglobal(L, "table");
  vm_set_functions(
      L, (luaL_Reg[]){
             {"insert", insert}, {"remove", take_out}, {"move", move}, {"concat", concat}, {0}});
  lua_getglobal(L, "string");
  vm_set_functions(L, (luaL_Reg[]){{"rep", repeat}, {0}});
  lua_pop(L, 2);
  lua_getglobal(L, "xpcall");
  lua_pushcclosure(L, guarded_xpcall, 1);
  lua_setglobal(L, "xpcall");
}
