// Warnings about what a script has written and lope would otherwise ignore.
#include "script/stack.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_WARNINGS = 1000 };

bool vm_is_called_by_script(lua_State *L) {
  lua_Debug frame;
  return lua_getstack(L, 1, &frame) && lua_getinfo(L, "Sl", &frame) && frame.currentline > 0 &&
         strncmp(frame.source, LIBRARY_SOURCE, strlen(LIBRARY_SOURCE)) != 0;
}

void vm_warn(lua_State *L, const char *format, ...) {
  Vm *vm = vm_of(L);
  if (!vm->warn || vm->warning_count == MAX_WARNINGS) return;
  char message[1200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  luaL_checkstack(L, 4, NULL);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WARNED);
  vm_push_place(L);
  lua_pushstring(L, message);
  lua_concat(L, 2);
  lua_pushvalue(L, -1);
  if (lua_rawget(L, -3) == LUA_TNIL) {
    lua_pushvalue(L, -2);
    lua_pushboolean(L, true);
    lua_rawset(L, -5);
    vm->warning_count++;
    vm->warn(vm->host, lua_tostring(L, -2));
  }
  lua_pop(L, 3);
}

/// A signal may pass any function more than it wants, so only a script's own call counts.
static void warn_of_surplus(lua_State *L, const char *name, int used) {
  int last = lua_gettop(L);
  while (last > used && lua_isnil(L, last)) last--;
  if (last == used || !vm_is_called_by_script(L)) return;
  lua_Debug frame;
  lua_getstack(L, 0, &frame);
  lua_getinfo(L, "n", &frame);
  bool has_self = strcmp(frame.namewhat, "method") == 0 || strcmp(name, "__call") == 0;
  if (has_self && !used) {
    vm_warn(L, "%s is no method; call it with '.'", name);
    return;
  }
  int wanted = used - has_self;
  vm_warn(L, "%s takes %d argument%s, and ignores the rest of these %d",
          *name == '_' && frame.name ? frame.name : name, wanted, wanted == 1 ? "" : "s",
          last - has_self);
}

static int call_public(lua_State *L) {
  const PublicFunction *function = stack_upvalue(L, 1)->pointer;
  if (stack_size(L) > function->argument_count)
    warn_of_surplus(L, function->name, function->argument_count);
  return function->call(L);
}

void vm_set_public_closures(lua_State *L, const PublicFunction *functions) {
  for (; functions->name; functions++) {
    lua_pushlightuserdata(L, (void *)functions);
    lua_pushvalue(L, -2);
    lua_pushcclosure(L, call_public, 2);
    lua_setfield(L, -3, functions->name);
  }
  lua_pop(L, 1);
}

void vm_set_public_functions(lua_State *L, const PublicFunction *functions) {
  lua_pushnil(L);
  vm_set_public_closures(L, functions);
}

static int return_all(lua_State *L, int status, lua_KContext unused) {
  (void)status;
  (void)unused;
  return lua_gettop(L);
}

static int call_counted(lua_State *L) {
  int used = (int)lua_tointeger(L, lua_upvalueindex(3));
  if (lua_gettop(L) > used) warn_of_surplus(L, lua_tostring(L, lua_upvalueindex(2)), used);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_callk(L, lua_gettop(L) - 1, LUA_MULTRET, 0, return_all);
  return lua_gettop(L);
}

void vm_count_arguments(lua_State *L, const char *name) {
  lua_Debug about;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">u", &about);
  if (about.isvararg) return;
  lua_pushstring(L, name);
  lua_pushinteger(L, about.nparams);
  lua_pushcclosure(L, call_counted, 3);
}
