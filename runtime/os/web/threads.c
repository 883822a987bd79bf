// A page has threads only if its server sends special headers, so lope asks for none.
#include "os/threads.h"

#include "os/clock.h"

#include <stddef.h>

OsThread os_this_thread(void) { return 1; }

double os_thread_seconds(OsThread thread) {
  (void)thread;
  return os_seconds();
}

void os_interrupt_thread(OsThread thread, OsCallback *callback) {
  (void)thread;
  callback->call(callback->context);
}

OsTimer *os_timer_start(double seconds, OsCallback callback) {
  (void)seconds;
  (void)callback;
  return NULL;
}

void os_timer_stop(OsTimer *timer) { (void)timer; }

int os_processor_count(void) { return 1; }

OsTask *os_task_start(OsCallback callback) {
  (void)callback;
  return NULL;
}

void os_task_finish(OsTask *task) { (void)task; }

OsSemaphore *os_semaphore_create(void) { return NULL; }

void os_semaphore_post(OsSemaphore *semaphore, int times) {
  (void)semaphore;
  (void)times;
}

void os_semaphore_wait(OsSemaphore *semaphore) { (void)semaphore; }
void os_semaphore_free(OsSemaphore *semaphore) { (void)semaphore; }
void os_yield(void) {}
