// The parts of `math` that would differ between machines or between runs.
#include "core/maths.h"
#include "script/vm.h"

#define UNARY(name)                                                                                \
  static int math_##name(lua_State *L) {                                                           \
    lua_pushnumber(L, maths_##name(luaL_checknumber(L, 1)));                                       \
    return 1;                                                                                      \
  }

UNARY(sin)
UNARY(cos)
UNARY(tan)
UNARY(asin)
UNARY(acos)
UNARY(exp)

static int math_atan(lua_State *L) {
  lua_pushnumber(L, maths_atan2(luaL_checknumber(L, 1), luaL_optnumber(L, 2, 1)));
  return 1;
}

static int math_log(lua_State *L) {
  double x = luaL_checknumber(L, 1);
  lua_pushnumber(L,
                 lua_isnoneornil(L, 2) ? maths_log(x) : maths_log_base(x, luaL_checknumber(L, 2)));
  return 1;
}

static int math_random(lua_State *L) {
  Random *random = &vm_of(L)->random;
  int count = lua_gettop(L);
  if (count == 0) {
    lua_pushnumber(L, random_unit(random));
    return 1;
  }
  if (count > 2) return luaL_error(L, "wrong number of arguments");
  lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1;
  lua_Integer high = luaL_checkinteger(L, count);
  if (count == 1 && high == 0) {
    low = LUA_MININTEGER;
    high = LUA_MAXINTEGER;
  }
  luaL_argcheck(L, low <= high, count, "interval is empty");
  uint64_t drawn = (uint64_t)low + random_up_to(random, (uint64_t)high - (uint64_t)low);
  lua_pushinteger(L, (lua_Integer)drawn);
  return 1;
}

/// With no seed, stock Lua takes the clock. Here the game's own sequence goes on.
static int math_randomseed(lua_State *L) {
  if (!lua_isnoneornil(L, 1)) {
    int whole;
    lua_Integer seed = lua_tointegerx(L, 1, &whole);
    vm_of(L)->random.state = whole ? (uint64_t)seed : hash_number(0, luaL_checknumber(L, 1));
  }
  return 0;
}

void math_open(lua_State *L) {
  static const luaL_Reg FUNCTIONS[] = {{"sin", math_sin},
                                       {"cos", math_cos},
                                       {"tan", math_tan},
                                       {"asin", math_asin},
                                       {"acos", math_acos},
                                       {"atan", math_atan},
                                       {"exp", math_exp},
                                       {"log", math_log},
                                       {"random", math_random},
                                       {"randomseed", math_randomseed},
                                       {0}};
  // Debian's build keeps these from Lua 5.2, and they call libm.
  static const char *const LEFTOVERS[] = {"cosh",  "sinh",  "tanh",  "pow",
                                          "log10", "atan2", "frexp", "ldexp"};
  lua_getglobal(L, "math");
  vm_set_functions(L, FUNCTIONS);
  for (size_t i = 0; i < COUNT_OF(LEFTOVERS); i++) {
    lua_pushnil(L);
    lua_setfield(L, -2, LEFTOVERS[i]);
  }
  lua_pop(L, 1);
}
