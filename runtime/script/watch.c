#include "script/watch.h"

#include "script/vm.h"

#define BEAT 0.05        // seconds between two looks
#define MOST_EXCUSED 120 // seconds in one call, so that an endless loop of bakes ends too

// With no thread to keep the time, a standing hook polls.
enum { STEPS_IN_A_POLL = 1000, POLLS_IN_A_BEAT = 16 };

#ifdef LOPE_SANITIZE
#define SLOWNESS 5
#else
#define SLOWNESS 1
#endif

static double limit_of(const Watch *watch) {
  return watch->is_loading ? watch->limits.loading : watch->limits.tick;
}

static void beat(void *context);

void watch_poll(lua_State *L) {
  Watch *watch = vm_of(L)->watch;
  if (!watch->timer && ++watch->polls % POLLS_IN_A_BEAT == 0) beat(watch);
  if (!watch->has_expired) return;
  vm_error(L,
           "this has run for %g seconds in one tick; a loop that should go on needs a lope.wait(1) "
           "in it, and work that takes longer a higher \"%s\" in game.json",
           limit_of(watch), watch->is_loading ? "load_time_limit" : "time_limit");
}

/// Once the time is up it stays set, and fails on every instruction, so no `pcall` can go on.
static void interrupt(lua_State *L, lua_Debug *unused) {
  (void)unused;
  watch_poll(L);
}

static void enter(Watch *watch, lua_State *L) {
  watch->running = L;
  if (watch->has_expired) lua_sethook(L, interrupt, LUA_MASKCOUNT, 1);
  else if (!watch->timer && lua_gethookcount(L) != STEPS_IN_A_POLL)
    lua_sethook(L, interrupt, LUA_MASKCOUNT, STEPS_IN_A_POLL);
  else if (watch->timer && lua_gethook(L) == interrupt) lua_sethook(L, NULL, 0, 0);
}

void watch_share_hook(lua_State *L, lua_Hook hook, int mask) {
  if (vm_of(L)->watch->timer) lua_sethook(L, hook, mask, 0);
  else lua_sethook(L, hook ? hook : interrupt, mask | LUA_MASKCOUNT, STEPS_IN_A_POLL);
}

/// It interrupts the game's thread.
static void expire(void *context) {
  Watch *watch = context;
  if (watch->call != watch->overdue_call) return;
  watch->has_expired = true;
  lua_sethook(watch->running, interrupt, LUA_MASKCOUNT, 1); // Lua allows this in a signal handler
}

static void beat(void *context) {
  Watch *watch = context;
  CallTimes *times = &watch->times;
  unsigned call = watch->call;
  if (call % 2 == 0 || call == watch->overdue_call) return;
  double thread_seconds = os_thread_seconds(watch->caller);
  double spent = thread_seconds - times->thread_seconds;
  if (call != times->call) *times = (CallTimes){.call = call};
  else if (watch->is_excused && times->excused < MOST_EXCUSED) times->excused += spent;
  else times->worked += spent;
  times->thread_seconds = thread_seconds;
  if (times->worked < SLOWNESS * limit_of(watch)) return;
  watch->overdue_call = call;
  os_interrupt_thread(watch->caller, &watch->expire);
}

void watch_open(Watch *watch, TimeLimits limits) {
  *watch = (Watch){.limits = limits, .expire = {expire, watch}};
  watch->timer = os_timer_start(BEAT, (OsCallback){beat, watch});
}

void watch_close(Watch *watch) {
  os_timer_stop(watch->timer);
  watch->timer = NULL;
}

void watch_begin(Watch *watch, lua_State *L) {
  watch->has_expired = false;
  watch->is_excused = false;
  watch->is_loading = false;
  watch->culprit[0] = watch->suspect[0] = watch->place[0] = 0;
  watch->caller = os_this_thread();
  enter(watch, L);
  watch->call++;
}

void watch_excuse(Watch *watch, bool is_excused) {
  if (!watch->timer) beat(watch);
  watch->is_excused = is_excused;
}

void watch_end(Watch *watch) { watch->call++; }

// The linker sends every switch of coroutine here (--wrap), so that the hook follows it.
// NOLINTBEGIN(bugprone-reserved-identifier)
int __wrap_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count);
int __real_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count);

int __wrap_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count) {
  Watch *watch = vm_of(L)->watch;
  lua_State *outer = watch->running;
  enter(watch, L);
  int status = __real_lua_resume(L, from, argument_count, result_count);
  enter(watch, outer);
  return status;
}

/// A coroutine that the hook has ended would run its `__close` handlers with hooks switched off.
static int close_watched(lua_State *L, lua_State *from, int (*close)(lua_State *, lua_State *)) {
  Watch *watch = vm_of(L)->watch;
  lua_State *outer = watch->running;
  watch_poll(outer);
  enter(watch, L);
  int status = close(L, from);
  enter(watch, outer);
  return status;
}

#if LUA_VERSION_RELEASE_NUM >= 50406
int __wrap_lua_closethread(lua_State *L, lua_State *from);
int __real_lua_closethread(lua_State *L, lua_State *from);

int __wrap_lua_closethread(lua_State *L, lua_State *from) {
  return close_watched(L, from, __real_lua_closethread);
}
#else
int __wrap_lua_resetthread(lua_State *L);
int __real_lua_resetthread(lua_State *L);

static int reset(lua_State *L, lua_State *unused) {
  (void)unused;
  return __real_lua_resetthread(L);
}
int __wrap_lua_resetthread(lua_State *L) { return close_watched(L, NULL, reset); }
#endif
// NOLINTEND(bugprone-reserved-identifier)
