// Coroutines that sleep for a number of their owner's ticks.
#include "scene/node_table.h"

/// However the coroutine was woken, its wait is over.
static int wake(lua_State *L, int status, lua_KContext unused) {
  (void)status;
  (void)unused;
  lua_settop(L, 0);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WAITING);
  lua_pushthread(L);
  lua_pushnil(L);
  lua_rawset(L, -3);
  return 0;
}

int sim_wait(lua_State *L, int64_t ticks, bool is_early) {
  Sim *sim = sim_of(L);
  if (!lua_isyieldable(L))
    vm_error(L, "cannot wait here, inside require, a sort or a metamethod; use "
                "lope.spawn(function() ... end)");
  lua_Integer number = ++sim->last_wait;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WAITING);
  lua_pushthread(L);
  lua_rawseti(L, -2, -number); // negative, so that the table never grows an array part
  lua_pushthread(L);
  lua_pushinteger(L, number);
  lua_rawset(L, -3);
  ARENA_PUSH(sim->arena, &sim->waits, (Wait){number, sim->owner, ticks, sim->scene.tick, is_early});
  return lua_yieldk(L, 0, 0, wake);
}

static void end_wait(lua_State *L, const Wait *wait, bool resume) {
  Sim *sim = sim_of(L);
  int top = lua_gettop(L);
  int waiting = top + 1;
  int thread = top + 2;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WAITING);
  lua_rawgeti(L, waiting, -wait->number);
  lua_pushnil(L);
  lua_rawseti(L, waiting, -wait->number);
  lua_pushvalue(L, thread);
  lua_rawget(L, waiting);
  if (lua_tointeger(L, -1) == wait->number) {
    lua_pushvalue(L, thread);
    lua_pushnil(L);
    lua_rawset(L, waiting);
    lua_State *coroutine = lua_tothread(L, thread);
    sim->owner = wait->owner;
    if (resume && lua_status(coroutine) == LUA_YIELD) vm_resume(L, coroutine);
    sim->owner = OWNER_GAME;
  }
  lua_settop(L, top);
}

/// NULL if no node takes over the wait of an owner that has gone.
static const Node *pass_on(lua_State *L, Wait *wait) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WAITING);
  lua_rawgeti(L, -1, -wait->number);
  const Node *heir = sim_inherit(L, -1);
  lua_pop(L, 2);
  if (heir) wait->owner = owner_of(heir);
  return heir;
}

static void run_waits(lua_State *L, bool early_ones) {
  Sim *sim = sim_of(L);
  size_t kept = 0;
  for (size_t i = 0; i < sim->waits.count; i++) { // a woken coroutine may add more
    Wait wait = sim->waits.items[i];
    if (wait.is_early != early_ones) {
      sim->waits.items[kept++] = wait;
      continue;
    }
    const Node *node = owner_node(sim, wait.owner);
    if (!node) node = pass_on(L, &wait);
    if (node && node_runs(node) && wait.began != sim->scene.tick) wait.ticks_left--;
    if (node && wait.ticks_left > 0) sim->waits.items[kept++] = wait;
    else end_wait(L, &wait, node != NULL);
  }
  sim->waits.count = kept;
}

void sim_run_waits(lua_State *L) {
  run_waits(L, true);
  run_waits(L, false);
}
