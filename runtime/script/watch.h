// Ends a call into the scripts that takes too long. A standing hook would make Lua half as fast, so
// a thread keeps the time, and only when that is up does it interrupt the game's thread to set one.
// A browser has no such thread, and there the hook does stand.
#pragma once

#include "assets/path.h"
#include "os/threads.h"

#include <lua.h>
#include <stdatomic.h>
#include <stdbool.h>

#define DEFAULT_TIME_LIMIT 4.0 // seconds

/// Unless a game says otherwise, loading may take so many times as long as a tick.
enum { LOADING_FACTOR = 15 };

/// Seconds of the processor's time, so other programs' load does not count.
typedef struct {
  double tick, loading;
} TimeLimits;

/// How long a call has taken. Only the timer's thread uses it.
typedef struct {
  unsigned call;
  double worked, excused; ///< seconds on the processor: in scripts, and in reading files and baking
  double thread_seconds;  ///< at the last beat
} CallTimes;

/// It lives outside the arena, and must not move once it is open.
typedef struct {
  TimeLimits limits;
  atomic_bool has_expired;
  lua_State *volatile running;

  // Of the last failure. Finding them takes no memory, as that may be what ran out.
  char culprit[MAX_MOD_ID]; ///< the mod that is innermost on the stack, if any
  char suspect[MAX_MOD_ID]; ///< the mod whose module failed to load, and so is on the stack no more
  char place[LUA_IDSIZE + 16];

  atomic_uint call, overdue_call; ///< `call` counts starts and ends, so it is odd during one
  atomic_bool is_excused, is_loading;
  _Atomic(OsThread) caller;
  OsTimer *timer; ///< NULL where there are no threads
  unsigned polls;
  OsCallback expire;
  CallTimes times;
} Watch;

void watch_open(Watch *watch, TimeLimits limits);
void watch_close(Watch *watch);

void watch_begin(Watch *watch, lua_State *L);
void watch_end(Watch *watch);

/// The call that is running makes a game, a scene or a level, and so has the longer limit.
static inline void watch_allow_loading(Watch *watch) { watch->is_loading = true; }

/// Reading a level's file and baking do not count.
void watch_excuse(Watch *watch, bool is_excused);

/// For loops in C, which no hook reaches: raises the error if the time is up.
void watch_poll(lua_State *L);

/// Sets a hook of the caller's, or none. It must call `watch_poll` when it gets a count event.
void watch_share_hook(lua_State *L, lua_Hook hook, int mask);
