#include "os/threads.h"

#include <limits.h>
#include <process.h>
#include <stdlib.h>
#include <windows.h>

struct OsTimer {
  DWORD milliseconds;
  OsCallback callback;
  HANDLE stopping, thread;
};

OsThread os_this_thread(void) { return GetCurrentThreadId(); }

static double seconds_of(FILETIME time) {
  return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / 1e7;
}

double os_thread_seconds(OsThread thread) {
  FILETIME created, ended, in_kernel, in_program;
  HANDLE handle = OpenThread(THREAD_QUERY_INFORMATION, FALSE, (DWORD)thread);
  if (!handle) return 0;
  bool is_known = GetThreadTimes(handle, &created, &ended, &in_kernel, &in_program);
  CloseHandle(handle);
  return is_known ? seconds_of(in_kernel) + seconds_of(in_program) : 0;
}

/// The callback runs here while that thread stands still, which is to it as a signal handler is.
void os_interrupt_thread(OsThread thread, OsCallback *callback) {
  HANDLE handle = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT, FALSE, (DWORD)thread);
  if (!handle) return;
  if (SuspendThread(handle) != (DWORD)-1) {
    CONTEXT registers = {.ContextFlags = CONTEXT_CONTROL};
    GetThreadContext(handle, &registers); // which waits until it has really stopped
    callback->call(callback->context);
    ResumeThread(handle);
  }
  CloseHandle(handle);
}

static unsigned __stdcall run_timer(void *context) {
  const OsTimer *timer = context;
  while (WaitForSingleObject(timer->stopping, timer->milliseconds) == WAIT_TIMEOUT)
    timer->callback.call(timer->callback.context);
  return 0;
}

OsTimer *os_timer_start(double seconds, OsCallback callback) {
  OsTimer *timer = malloc(sizeof *timer);
  if (!timer) return NULL;
  *timer = (OsTimer){(DWORD)(seconds * 1000), callback,
                     .stopping = CreateEventW(NULL, TRUE, FALSE, NULL)};
  if (timer->stopping) timer->thread = (HANDLE)_beginthreadex(NULL, 0, run_timer, timer, 0, NULL);
  if (timer->thread) return timer;
  if (timer->stopping) CloseHandle(timer->stopping);
  free(timer);
  return NULL;
}

void os_timer_stop(OsTimer *timer) {
  if (!timer) return;
  SetEvent(timer->stopping);
  WaitForSingleObject(timer->thread, INFINITE);
  CloseHandle(timer->thread);
  CloseHandle(timer->stopping);
  free(timer);
}

int os_processor_count(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return (int)system.dwNumberOfProcessors;
}

struct OsTask {
  OsCallback callback;
  HANDLE thread;
};

static unsigned __stdcall run_task(void *context) {
  const OsTask *task = context;
  task->callback.call(task->callback.context);
  return 0;
}

OsTask *os_task_start(OsCallback callback) {
  OsTask *task = malloc(sizeof *task);
  if (!task) return NULL;
  task->callback = callback;
  task->thread = (HANDLE)_beginthreadex(NULL, 0, run_task, task, 0, NULL);
  if (task->thread) return task;
  free(task);
  return NULL;
}

void os_task_finish(OsTask *task) {
  if (!task) return;
  WaitForSingleObject(task->thread, INFINITE);
  CloseHandle(task->thread);
  free(task);
}

OsSemaphore *os_semaphore_create(void) { return CreateSemaphoreW(NULL, 0, LONG_MAX, NULL); }
void os_semaphore_post(OsSemaphore *semaphore, int times) {
  ReleaseSemaphore(semaphore, times, NULL);
}
void os_semaphore_wait(OsSemaphore *semaphore) { WaitForSingleObject(semaphore, INFINITE); }
void os_semaphore_free(OsSemaphore *semaphore) { CloseHandle(semaphore); }
void os_yield(void) { SwitchToThread(); }
