// Every call into a script runs in a coroutine, so any callback may wait. One that ends without
// waiting leaves its coroutine for the next call, which makes this as cheap as a pcall.
#include "script/vm.h"

#include <stdio.h>
#include <string.h>

#define HEADING "\nstack traceback:"

enum { MAX_FRAMES = 1000 };

static int describe(lua_State *L) {
  luaL_tolstring(L, 1, NULL);
  return 1;
}

/// Pushes a traceback without the frames of C and of the library's plumbing.
static void push_script_frames(lua_State *L, const char *traceback) {
  static const char *const HIDDEN[] = {"\n\t[C]:", "\n\tlope:lope/internal/",
                                       "\n\tlope:lope/privileged/"};
  luaL_Buffer kept;
  luaL_buffinit(L, &kept);
  for (size_t length; *traceback; traceback += length) {
    length = 1 + strcspn(traceback + 1, "\n");
    bool shown = true;
    for (size_t i = 0; i < COUNT_OF(HIDDEN); i++)
      shown &= strncmp(traceback, HIDDEN[i], strlen(HIDDEN[i])) != 0;
    if (shown) luaL_addlstring(&kept, traceback, length);
  }
  luaL_pushresult(&kept);
}

bool vm_mod_of_source(const char *source, char id[MAX_MOD_ID]) {
  if (strncmp(source, "@" MOD_PREFIX, 1 + strlen(MOD_PREFIX)) != 0) return false;
  source += 1 + strlen(MOD_PREFIX);
  snprintf(id, MAX_MOD_ID, "%.*s", (int)strcspn(source, "/"), source);
  return true;
}

/// A failure passes through each coroutine that it is nested in, the innermost first.
static void note_fault(lua_State *failed, bool is_nested) {
  Watch *watch = vm_of(failed)->watch;
  if (!is_nested) watch->culprit[0] = watch->place[0] = 0;
  lua_Debug frame;
  for (int level = 0; level < MAX_FRAMES && lua_getstack(failed, level, &frame) &&
                      lua_getinfo(failed, "Sl", &frame);
       level++) {
    if (!*watch->culprit) vm_mod_of_source(frame.source, watch->culprit);
    if (!*watch->place && frame.currentline > 0 &&
        strncmp(frame.source, LIBRARY_SOURCE, strlen(LIBRARY_SOURCE)) != 0)
      snprintf(watch->place, sizeof watch->place, "%s:%d: ", frame.short_src, frame.currentline);
  }
}

/// Raises a failed coroutine's error in `L`. One that began in a nested call gains the outer
/// frames.
static void raise_from(lua_State *L, lua_State *failed, int status) {
  const char *message = lua_type(failed, -1) == LUA_TSTRING ? lua_tostring(failed, -1) : "";
  bool was_raised = strstr(message, HEADING) || (status == LUA_ERRMEM && *vm_of(L)->watch->place);
  note_fault(failed, was_raised);
  char *culprit = vm_of(L)->watch->culprit; // a coroutine of a script's own leaves only its message
  if (!*culprit && strncmp(message, MOD_PREFIX, strlen(MOD_PREFIX)) == 0)
    snprintf(culprit, MAX_MOD_ID, "%.*s", (int)(strcspn(message, "/") - strlen(MOD_PREFIX)),
             message + strlen(MOD_PREFIX));
  luaL_checkstack(L, 8, NULL);
  lua_pushcfunction(L, describe);
  lua_xmove(failed, L, 1);
  if (status == LUA_ERRMEM) lua_error(L); // as it is, since there may be no room to say more
  if ((lua_pcall(L, 1, 1, 0) != LUA_OK && !vm_of(L)->watch->has_expired) || !lua_isstring(L, -1)) {
    lua_pop(L, 1);
    lua_pushliteral(L, "an error was raised with a value that has no text");
  }
  bool nested = strstr(lua_tostring(L, -1), HEADING) != NULL;
  if (nested && lua_rawlen(L, -1) > 4000) lua_error(L); // endless recursion says enough by now
  luaL_traceback(L, failed, "", 0);
  push_script_frames(L, lua_tostring(L, -1) + (nested ? strlen(HEADING) : 0));
  lua_remove(L, -2);
  lua_concat(L, 2);
  lua_error(L);
}

/// A worker that waits or fails is given up.
static void run(lua_State *L, lua_State *coroutine, int argument_count, lua_State **worker) {
  Vm *vm = vm_of(L);
  int result_count;
  vm->depth++;
  int status = lua_resume(coroutine, L, argument_count, &result_count);
  vm->depth--;
  if (status != LUA_OK && worker) *worker = NULL;
  if (status != LUA_OK && status != LUA_YIELD) raise_from(L, coroutine, status);
  if (result_count) lua_pop(coroutine, result_count);
}

void vm_call(lua_State *L, int argument_count) {
  Vm *vm = vm_of(L);
  if (vm->depth >= MAX_CALL_DEPTH)
    vm_error(L, "callbacks and signals are nested %d deep; one of them sets itself off",
             MAX_CALL_DEPTH);
  lua_State **worker = &vm->workers[vm->depth];
  if (!*worker) {
    luaL_checkstack(L, 2, NULL);
    lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_WORKERS);
    lua_State *fresh = lua_newthread(L);
    lua_rawseti(L, -2, vm->depth + 1);
    lua_pop(L, 1);
    *worker = fresh;
  }
  if (argument_count >= LUA_MINSTACK && !lua_checkstack(*worker, argument_count + 1))
    vm_error(L, "too many arguments");
  lua_xmove(L, *worker, argument_count + 1);
  run(L, *worker, argument_count, worker);
}

void vm_resume(lua_State *L, lua_State *coroutine) { run(L, coroutine, 0, NULL); }
