// Ends a call into the scripts that takes too long. A standing hook would make Lua half as fast, so
// a thread keeps the time, and only when that is up does it interrupt the game's thread to set one.
#pragma once

#include "assets/path.h"
#include "os/threads.h"

#include <lua.h>
#include <stdatomic.h>
#include <stdbool.h>

#define DEFAULT_TIME_LIMIT 4.0 // seconds

/// How long a call has taken. Only the timer's thread uses it.
typedef struct {
  unsigned call;
  double waited, worked, excused; ///< seconds: in beats, on the processor, and in loading
  double thread_seconds;          ///< at the last beat
} CallTimes;

/// It lives outside the arena, and must not move once it is open.
typedef struct {
  double limit; ///< seconds; 0 for none
  atomic_bool has_expired;
  lua_State *volatile running;

  // Of the last failure. Finding them takes no memory, as that may be what ran out.
  char culprit[MAX_MOD_ID]; ///< the mod that is innermost on the stack, if any
  char suspect[MAX_MOD_ID]; ///< the mod whose module failed to load, and so is on the stack no more
  char place[LUA_IDSIZE + 16];

  atomic_uint call, overdue_call; ///< `call` counts starts and ends, so it is odd during one
  atomic_bool is_excused;
  _Atomic(OsThread) caller;
  OsTimer *timer; ///< optional
  OsCallback expire;
  CallTimes times;
} Watch;

void watch_open(Watch *watch, double limit);
void watch_close(Watch *watch);

void watch_begin(Watch *watch, lua_State *L);
void watch_end(Watch *watch);

/// Loading and baking do not count.
static inline void watch_excuse(Watch *watch, bool is_excused) { watch->is_excused = is_excused; }

/// For loops in C, which no hook reaches: raises the error if the time is up.
void watch_poll(lua_State *L);
