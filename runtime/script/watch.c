#include "script/watch.h"

#include "script/vm.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#define BEAT 0.05        // seconds between two looks
#define MOST_EXCUSED 120 // seconds in one call, so that an endless loop of bakes ends too

#ifdef LOPE_SANITIZE
#define SLOWNESS 5
#else
#define SLOWNESS 1
#endif

void watch_poll(lua_State *L) {
  const Watch *watch = vm_of(L)->watch;
  if (watch->has_expired)
    vm_error(L,
             "this has run for %g seconds in one tick; a loop that should go on needs a "
             "lope.wait(1) in it",
             watch->limit);
}

/// It stays set, and fails on every instruction, so no `pcall` can go on.
static void interrupt(lua_State *L, lua_Debug *unused) {
  (void)unused;
  watch_poll(L);
}

static void enter(Watch *watch, lua_State *L) {
  watch->running = L;
  if (watch->has_expired) lua_sethook(L, interrupt, LUA_MASKCOUNT, 1);
  else if (lua_gethook(L)) lua_sethook(L, NULL, 0, 0);
}

static void expire(int number, siginfo_t *info, void *unused) {
  (void)number;
  (void)unused;
  Watch *watch =
      info->si_code == SI_QUEUE && info->si_pid == getpid() ? info->si_value.sival_ptr : NULL;
  if (!watch || watch->call != watch->overdue_call) return;
  watch->has_expired = true;
  lua_sethook(watch->running, interrupt, LUA_MASKCOUNT, 1); // Lua allows this in a handler
}

static double processor_seconds(pthread_t thread) {
  clockid_t clock;
  struct timespec now;
  if (pthread_getcpuclockid(thread, &clock) != 0 || clock_gettime(clock, &now) != 0) return 0;
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool sleep_a_beat(Watch *watch) {
  struct timespec due;
  clock_gettime(CLOCK_MONOTONIC, &due);
  due.tv_nsec += (long)(BEAT * 1e9);
  due.tv_sec += due.tv_nsec / 1000000000;
  due.tv_nsec %= 1000000000;
  while (!watch->is_closing &&
         pthread_cond_timedwait(&watch->closing, &watch->lock, &due) != ETIMEDOUT) {}
  return !watch->is_closing;
}

/// Beats are counted, so a process that was suspended is not late. And half of the time must have
/// been the game's own, so neither is one on a crowded machine.
static void *keep_time(void *context) {
  Watch *watch = context;
  unsigned known = 0;
  double waited = 0;
  double worked = 0;
  double excused = 0;
  double before = 0;
  pthread_mutex_lock(&watch->lock);
  while (sleep_a_beat(watch)) {
    unsigned call = watch->call;
    if (call % 2 == 0 || call == watch->overdue_call) continue;
    double now = processor_seconds(watch->caller);
    if (call != known) {
      known = call;
      waited = worked = excused = 0;
    } else if (watch->is_excused && excused < MOST_EXCUSED) {
      excused += BEAT;
    } else {
      waited += BEAT;
      worked += now - before;
    }
    before = now;
    if (waited < SLOWNESS * watch->limit || worked < SLOWNESS * watch->limit / 2) continue;
    watch->overdue_call = call;
    sigaction(SIGURG,
              &(struct sigaction){.sa_sigaction = expire, .sa_flags = SA_SIGINFO | SA_RESTART},
              NULL);
    pthread_sigqueue(watch->caller, SIGURG, (union sigval){.sival_ptr = watch});
  }
  pthread_mutex_unlock(&watch->lock);
  return NULL;
}

void watch_open(Watch *watch, double limit) {
  *watch = (Watch){.limit = limit};
  if (limit <= 0) return;
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&watch->closing, &attributes);
  pthread_condattr_destroy(&attributes);
  pthread_mutex_init(&watch->lock, NULL);
  watch->has_thread = pthread_create(&watch->thread, NULL, keep_time, watch) == 0;
}

void watch_close(Watch *watch) {
  if (!watch->has_thread) return;
  pthread_mutex_lock(&watch->lock);
  watch->is_closing = true;
  pthread_cond_signal(&watch->closing);
  pthread_mutex_unlock(&watch->lock);
  pthread_join(watch->thread, NULL);
  pthread_cond_destroy(&watch->closing);
  pthread_mutex_destroy(&watch->lock);
  watch->has_thread = false;
}

void watch_begin(Watch *watch, lua_State *L) {
  watch->has_expired = false;
  watch->is_excused = false;
  watch->culprit[0] = watch->suspect[0] = watch->place[0] = 0;
  watch->caller = pthread_self();
  enter(watch, L);
  watch->call++;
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
  return (void)unused, __real_lua_resetthread(L);
}
int __wrap_lua_resetthread(lua_State *L) { return close_watched(L, NULL, reset); }
#endif
// NOLINTEND(bugprone-reserved-identifier)
