// Threads: a timer that has one of its own, and a way to break into another.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uintptr_t OsThread;

OsThread os_this_thread(void);

/// The processor time that it has used; 0 if that is not known.
double os_thread_seconds(OsThread thread);

typedef struct {
  void (*call)(void *context);
  void *context;
} OsCallback;

/// Has `thread` run the callback soon, wherever it is, so that may do only what a signal handler
/// may. The struct must last until then.
void os_interrupt_thread(OsThread thread, OsCallback *callback);

typedef struct OsTimer OsTimer;

/// Calls back on a thread of its own, with a pause of `seconds` before each call. So it does not
/// catch up after the process was suspended. NULL if there can be no thread, as in a browser.
OsTimer *os_timer_start(double seconds, OsCallback callback);

/// Waits for a call that is under way. NULL is allowed.
void os_timer_stop(OsTimer *timer);
