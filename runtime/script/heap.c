#include "script/heap.h"

#include <string.h>

enum { MAX_FRAMES = 1000 };

typedef struct {
  lua_State *L;
  int queue;      ///< a list of the objects that have been met
  int swaps;      ///< or 0
  uint64_t after; ///< objects with no later serial are passed over
  lua_Integer count;
} Walk;

/// Looks at the value on top. True if it has put another there in its place.
static bool meet(Walk *walk) {
  lua_State *L = walk->L;
  int type = lua_type(L, -1);
  if (type != LUA_TTABLE && type != LUA_TFUNCTION && type != LUA_TTHREAD) return false;
  if (walk->swaps && type == LUA_TFUNCTION) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, walk->swaps) == LUA_TFUNCTION) {
      lua_remove(L, -2);
      meet(walk);
      return true;
    }
    lua_pop(L, 1);
  }
  if (walk->after && vm_serial(L, -1) <= walk->after) return false;
  if (!vm_mark(L, -1)) return false;
  lua_pushvalue(L, -1);
  lua_rawseti(L, walk->queue, ++walk->count);
  return false;
}

/// A key cannot be added during a walk of its table, so those that are swapped wait in a list.
static void visit_table(Walk *walk, int table) {
  lua_State *L = walk->L;
  int moved = walk->queue - 1;
  lua_Integer moved_count = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (meet(walk)) {
      lua_pushvalue(L, -2);
      lua_pushvalue(L, -2);
      lua_rawset(L, table);
    }
    if (lua_type(L, -2) < LUA_TTABLE) continue;
    lua_pushvalue(L, -2);
    if (meet(walk)) {
      lua_pushvalue(L, -3);
      lua_rawseti(L, moved, ++moved_count);
    }
    lua_pop(L, 1);
  }
  for (lua_Integer i = 1; i <= moved_count; i++) {
    lua_rawgeti(L, moved, i);
    lua_pushvalue(L, -1);
    lua_rawget(L, walk->swaps);
    lua_pushvalue(L, -2);
    lua_rawget(L, table);
    lua_rawset(L, table);
    lua_pushnil(L);
    lua_rawset(L, table);
  }
  if (lua_getmetatable(L, table)) {
    meet(walk);
    lua_pop(L, 1);
  }
}

static void visit_function(Walk *walk, int function) {
  for (int i = 1; lua_getupvalue(walk->L, function, i); i++) {
    if (meet(walk)) lua_setupvalue(walk->L, function, i);
    else lua_pop(walk->L, 1);
  }
}

/// Only named locals: a temporary may hold what is long dead. A frame's own function stays as it
/// is, though not its upvalues.
static void visit_coroutine(Walk *walk, lua_State *coroutine) {
  lua_Debug frame;
  if (coroutine == walk->L || !lua_checkstack(coroutine, 2)) return;
  if (lua_status(coroutine) == LUA_OK && !lua_getstack(coroutine, 0, &frame) &&
      lua_gettop(coroutine) == 1) {
    lua_xmove(coroutine, walk->L, 1);
    meet(walk);
    lua_xmove(walk->L, coroutine, 1); // it is yet to start
  }
  for (int level = 0; level < MAX_FRAMES && lua_getstack(coroutine, level, &frame); level++) {
    lua_getinfo(coroutine, "f", &frame);
    lua_xmove(coroutine, walk->L, 1);
    visit_function(walk, lua_gettop(walk->L));
    lua_pop(walk->L, 1);
    for (int i = 1;; i++) {
      const char *name = lua_getlocal(coroutine, &frame, i);
      if (!name) break;
      lua_xmove(coroutine, walk->L, 1);
      if (*name != '(' && meet(walk)) {
        lua_xmove(walk->L, coroutine, 1);
        lua_setlocal(coroutine, &frame, i);
      } else {
        lua_pop(walk->L, 1);
      }
    }
  }
}

/// Pushes the list for swapped keys, and the queue.
static Walk begin_walk(lua_State *L, int swaps, uint64_t after) {
  luaL_checkstack(L, 12, NULL);
  vm_of(L)->walk = vm_of(L)->walk % MAX_WALK + 1;
  lua_newtable(L);
  lua_newtable(L);
  return (Walk){L, lua_gettop(L), swaps, after, 0};
}

/// Pops a table, and starts from it whatever its age.
static void add_root(Walk *walk) {
  if (vm_mark(walk->L, -1)) lua_rawseti(walk->L, walk->queue, ++walk->count);
  else lua_pop(walk->L, 1);
}

/// Leaves only the queue on the stack.
static void finish_walk(Walk *walk) {
  lua_State *L = walk->L;
  for (lua_Integer place = 1; place <= walk->count; place++, lua_pop(L, 1)) {
    int type = lua_rawgeti(L, walk->queue, place);
    if (type == LUA_TTABLE) visit_table(walk, walk->queue + 1);
    else if (type == LUA_TFUNCTION) visit_function(walk, walk->queue + 1);
    else visit_coroutine(walk, lua_tothread(L, -1));
  }
  walk->queue--;
  lua_remove(L, walk->queue);
}

static Walk walk_all(lua_State *L, int swaps) {
  Walk walk = begin_walk(L, swaps, 0);
  lua_pushglobaltable(L);
  add_root(&walk);
  for (int slot = SLOT_FIRST; slot < SLOT_PRIVILEGED; slot++) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, slot);
    meet(&walk);
    lua_pop(L, 1);
  }
  finish_walk(&walk);
  return walk;
}

/// What is newer than a serial, and that the table at `root` or a module leads to.
static Walk walk_new(lua_State *L, int root, uint64_t after) {
  Walk walk = begin_walk(L, 0, after);
  lua_pushvalue(L, root);
  add_root(&walk);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODULES);
  add_root(&walk);
  finish_walk(&walk);
  return walk;
}

void heap_swap(lua_State *L, int swaps) {
  walk_all(L, lua_absindex(L, swaps));
  lua_pop(L, 1);
}

static bool starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}

void heap_push_functions(lua_State *L, const char *prefix) {
  Walk walk = walk_all(L, 0);
  lua_newtable(L);
  for (lua_Integer place = 1; place <= walk.count; place++, lua_pop(L, 1)) {
    lua_Debug about;
    if (lua_rawgeti(L, walk.queue, place) != LUA_TFUNCTION) continue;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">S", &about);
    if (starts_with(about.source, prefix)) {
      lua_pushvalue(L, -1);
      lua_pushboolean(L, true);
      lua_rawset(L, -4);
    }
  }
  lua_remove(L, walk.queue);
}

/// The list is flat. Lua finds tables in no fixed order, so nothing may be made for each that could
/// be told apart by its age.
void heap_list_function_fields(lua_State *L, int fields, int root) {
  lua_getfield(L, fields, "serial");
  uint64_t after = (uint64_t)lua_tointeger(L, -1);
  Walk walk = root ? walk_new(L, root, after) : walk_all(L, 0);
  int table = walk.queue + 1;
  lua_Integer count = (lua_Integer)lua_rawlen(L, fields);
  for (lua_Integer place = 1; place <= walk.count; place++, lua_pop(L, 1)) {
    if (lua_rawgeti(L, walk.queue, place) != LUA_TTABLE) continue;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
      if (!lua_isfunction(L, -1) || lua_islightuserdata(L, -2)) continue;
      for (int part = table; part < table + 3; part++) { // the table, the key and the function
        lua_pushvalue(L, part);
        lua_rawseti(L, fields, ++count);
      }
    }
  }
  lua_pushinteger(L, (lua_Integer)vm_of(L)->last_serial);
  lua_setfield(L, fields, "serial");
  lua_pop(L, 2);
}

static bool is_from(lua_State *L, int function, const char *prefix) {
  lua_Debug about;
  if (!lua_isfunction(L, function)) return false;
  lua_pushvalue(L, function);
  lua_getinfo(L, ">S", &about);
  return starts_with(about.source, prefix);
}

void heap_push_patches(lua_State *L, int fields, const char *prefix) {
  lua_newtable(L);
  int patches = lua_gettop(L);
  int table = patches + 1;
  int old = table + 2;
  int present = table + 3;
  lua_Integer count = 0;
  lua_Integer end = (lua_Integer)lua_rawlen(L, fields);
  for (lua_Integer first = 1; first < end; first += 3, lua_settop(L, patches)) {
    for (int part = 0; part < 3; part++) lua_rawgeti(L, fields, first + part);
    lua_pushvalue(L, table + 1);
    if (lua_rawget(L, table) != LUA_TFUNCTION || lua_rawequal(L, old, present)) continue;
    lua_pushvalue(L, present);
    lua_rawseti(L, fields, first + 2);
    if (!is_from(L, present, prefix) || is_from(L, old, prefix)) continue;
    for (int part = table; part <= present; part++) {
      lua_pushvalue(L, part);
      lua_rawseti(L, patches, ++count);
    }
  }
}

static void push_locals(lua_State *L, lua_State *coroutine, const lua_Debug *frame) {
  lua_newtable(L);
  for (int i = 1; lua_checkstack(coroutine, 2); i++) {
    const char *name = lua_getlocal(coroutine, frame, i);
    if (!name) break;
    lua_xmove(coroutine, L, 1);
    if (*name == '(') lua_pop(L, 1);
    else lua_setfield(L, -2, name);
  }
}

static int keep_top_locals(lua_State *L) {
  lua_Debug frame;
  if (!lua_getstack(L, 1, &frame) || !lua_getinfo(L, "S", &frame) ||
      strcmp(frame.what, "main") != 0)
    return 0;
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_TOP_LOCALS);
  push_locals(L, L, &frame);
  lua_setfield(L, -2, frame.source);
  return 0;
}

void heap_open(lua_State *L) {
  lua_pushliteral(L, "");
  lua_getmetatable(L, -1);
  vm_set_functions(L, (luaL_Reg[]){{"__close", keep_top_locals}, {0}});
  lua_pop(L, 2);
}

/// The outermost frame whose source starts so.
static bool find_frame(lua_State *coroutine, const char *prefix, lua_Debug *found) {
  bool any = false;
  lua_Debug frame;
  for (int level = 0; level < MAX_FRAMES && lua_getstack(coroutine, level, &frame) &&
                      lua_getinfo(coroutine, "S", &frame);
       level++) {
    if (starts_with(frame.source, prefix)) {
      *found = frame;
      any = true;
    }
  }
  return any;
}

bool heap_runs_source(lua_State *coroutine, const char *prefix) {
  return find_frame(coroutine, prefix, &(lua_Debug){0});
}

void heap_push_top_locals(lua_State *L, const char *source) {
  Walk walk = walk_all(L, 0);
  lua_State *newest = NULL;
  lua_Debug frame;
  lua_Debug found;
  uint64_t serial = 0;
  for (lua_Integer place = 1; place <= walk.count; place++, lua_pop(L, 1)) {
    lua_rawgeti(L, walk.queue, place);
    lua_State *coroutine = lua_tothread(L, -1);
    if (coroutine && vm_serial(L, -1) > serial && find_frame(coroutine, source, &frame) &&
        strcmp(frame.what, "main") == 0) {
      newest = coroutine;
      found = frame;
      serial = vm_serial(L, -1);
    }
  }
  if (newest) {
    push_locals(L, newest, &found);
  } else {
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_TOP_LOCALS);
    lua_getfield(L, -1, source);
    lua_remove(L, -2);
  }
  lua_remove(L, walk.queue);
}
