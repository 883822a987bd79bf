// A coroutine that is inside a node's method lives as long as that node, as `await` does in Godot.
// When its owner goes first, that node inherits it, and it ends as the method returns: the code
// that called the method has gone with its owner.
#include "scene/class.h"

#include <string.h>

enum { MAX_FRAMES = 200 };

/// Whether the function at the top of the stack is a field of the node under it, or of its classes.
static bool is_field_of_node(lua_State *L) {
  int function = lua_gettop(L);
  bool found = false;
  lua_pushvalue(L, function - 1);
  luaL_getmetafield(L, -1, "__metatable"); // its class
  while (!found && lua_gettop(L) > function) {
    int table = lua_gettop(L);
    for (lua_pushnil(L); !found && lua_next(L, table); lua_pop(L, 1))
      found = lua_rawequal(L, -1, function);
    lua_settop(L, table);
    bool has_parent = table > function + 1 && luaL_getmetafield(L, table, "__index") != LUA_TNIL;
    lua_remove(L, has_parent ? -2 : -1);
  }
  lua_settop(L, function);
  return found;
}

bool is_method_call(lua_State *L, int function, int first_argument) {
  function = lua_absindex(L, function);
  if (strcmp(check_type_name(L, first_argument), "node") != 0) return false;
  luaL_checkstack(L, 8, NULL);
  lua_pushvalue(L, first_argument);
  lua_pushvalue(L, function);
  const char *parameter = lua_getlocal(L, NULL, 1);
  bool is_method = (parameter && strcmp(parameter, "self") == 0) || is_field_of_node(L);
  lua_pop(L, 2);
  return is_method;
}

/// False unless that frame is of a method. `node` is then its `self`, or NULL if that is freed.
static bool find_self(lua_State *L, lua_State *coroutine, lua_Debug *frame, const Node **node) {
  luaL_checkstack(L, 2, NULL);
  if (!lua_checkstack(coroutine, 2) || !lua_getinfo(coroutine, "Su", frame)) return false;
  if (*frame->what != 'L' || !frame->nparams) return false;
  lua_getinfo(coroutine, "f", frame);
  lua_getlocal(coroutine, frame, 1);
  lua_xmove(coroutine, L, 2);
  bool is_method = is_method_call(L, -2, -1);
  *node = to_node(L, -1);
  lua_pop(L, 2);
  return is_method;
}

/// The node of the outermost method that has no freed node's method inside it. `callers` is the
/// number of frames under that method.
static const Node *find_heir(lua_State *L, lua_State *coroutine, int *callers) {
  const Node *heir = NULL;
  bool has_met_freed = false;
  lua_Debug frame;
  *callers = 0;
  for (int level = 0; lua_getstack(coroutine, level, &frame); level++) {
    if (level == MAX_FRAMES) return NULL;
    ++*callers;
    const Node *node;
    if (has_met_freed || !find_self(L, coroutine, &frame, &node)) continue;
    has_met_freed = !node;
    if (!node) continue;
    heir = node;
    *callers = 0;
  }
  return heir;
}

static void stop_for_good(lua_State *L, lua_Debug *unused) {
  (void)unused;
  watch_share_hook(L, NULL, 0);
  if (lua_isyieldable(L)) lua_yield(L, 0);
}

static void watch_returns(lua_State *L, lua_Debug *cause) {
  if (cause->event == LUA_HOOKCOUNT) {
    watch_poll(L);
    return;
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_ORPHANS);
  lua_pushthread(L);
  bool is_orphan = lua_rawget(L, -2) != LUA_TNIL; // the coroutines that it makes get its hook too
  int callers = (int)lua_tointeger(L, -1);
  lua_pop(L, 2);
  if (!is_orphan) watch_share_hook(L, NULL, 0);
  else if (!lua_getstack(L, callers + 1, &(lua_Debug){0}))
    lua_sethook(L, stop_for_good, LUA_MASKCOUNT, 1);
}

const Node *sim_heir_of(lua_State *L, lua_State *coroutine) {
  return find_heir(L, coroutine, &(int){0});
}

const Node *sim_inherit(lua_State *L, int thread) {
  thread = lua_absindex(L, thread);
  lua_State *coroutine = lua_tothread(L, thread);
  int callers;
  const Node *heir = coroutine ? find_heir(L, coroutine, &callers) : NULL;
  if (!heir || !callers) return heir;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_ORPHANS);
  vm_make_keys_weak(L, -1);
  lua_pushvalue(L, thread);
  lua_pushinteger(L, callers);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  watch_share_hook(coroutine, watch_returns, LUA_MASKRET);
  return heir;
}
