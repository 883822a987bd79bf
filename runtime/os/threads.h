// Threads: tasks, a timer that has a thread of its own, and a way to break into another.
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

/// Those that this process may use.
int os_processor_count(void);

typedef struct OsTask OsTask;

/// Calls back on a new thread. NULL if there can be none.
OsTask *os_task_start(OsCallback callback);

/// Waits for the callback to return, and frees the task. NULL is allowed.
void os_task_finish(OsTask *task);

typedef struct OsSemaphore OsSemaphore;

/// It starts at 0. NULL if there can be no threads.
OsSemaphore *os_semaphore_create(void);
void os_semaphore_post(OsSemaphore *semaphore, int times);
void os_semaphore_wait(OsSemaphore *semaphore);
void os_semaphore_free(OsSemaphore *semaphore);

/// Lets another thread have this processor, if one wants it.
void os_yield(void);

/// For each round of a loop that waits without sleeping.
static inline void os_spin(void) {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}
