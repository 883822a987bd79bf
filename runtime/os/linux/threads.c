#include "os/threads.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { NANOSECONDS = 1000000000 };

_Static_assert(sizeof(pthread_t) <= sizeof(OsThread), "a thread's id must fit");

struct OsTimer {
  int64_t nanoseconds;
  OsCallback callback;
  bool is_stopping;
  pthread_t thread;
  pthread_mutex_t lock;
  pthread_cond_t stopping;
};

OsThread os_this_thread(void) { return (OsThread)pthread_self(); }

double os_thread_seconds(OsThread thread) {
  clockid_t clock;
  struct timespec now;
  if (pthread_getcpuclockid((pthread_t)thread, &clock) != 0) return 0;
  if (clock_gettime(clock, &now) != 0) return 0;
  return (double)now.tv_sec + (double)now.tv_nsec / NANOSECONDS;
}

static void take_interrupt(int number, siginfo_t *info, void *unused) {
  (void)number;
  (void)unused;
  if (info->si_code != SI_QUEUE || info->si_pid != getpid()) return;
  const OsCallback *callback = info->si_value.sival_ptr;
  if (callback) callback->call(callback->context);
}

/// SIGURG is ignored by default and hardly used. It is taken only once it is needed.
void os_interrupt_thread(OsThread thread, OsCallback *callback) {
  struct sigaction action = {.sa_sigaction = take_interrupt, .sa_flags = SA_SIGINFO | SA_RESTART};
  sigaction(SIGURG, &action, NULL);
  pthread_sigqueue((pthread_t)thread, SIGURG, (union sigval){.sival_ptr = callback});
}

/// False if the timer was stopped meanwhile.
static bool wait_for_next_call(OsTimer *timer) {
  struct timespec due;
  clock_gettime(CLOCK_MONOTONIC, &due);
  int64_t nanoseconds = due.tv_nsec + timer->nanoseconds;
  due.tv_sec += nanoseconds / NANOSECONDS;
  due.tv_nsec = nanoseconds % NANOSECONDS;
  while (!timer->is_stopping)
    if (pthread_cond_timedwait(&timer->stopping, &timer->lock, &due) == ETIMEDOUT) break;
  return !timer->is_stopping;
}

static void *run_timer(void *context) {
  OsTimer *timer = context;
  pthread_mutex_lock(&timer->lock);
  while (wait_for_next_call(timer)) timer->callback.call(timer->callback.context);
  pthread_mutex_unlock(&timer->lock);
  return NULL;
}

static void free_timer(OsTimer *timer) {
  pthread_cond_destroy(&timer->stopping);
  pthread_mutex_destroy(&timer->lock);
  free(timer);
}

OsTimer *os_timer_start(double seconds, OsCallback callback) {
  OsTimer *timer = malloc(sizeof *timer);
  if (!timer) return NULL;
  *timer = (OsTimer){.nanoseconds = (int64_t)(seconds * NANOSECONDS), .callback = callback};
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&timer->stopping, &attributes);
  pthread_condattr_destroy(&attributes);
  pthread_mutex_init(&timer->lock, NULL);
  if (pthread_create(&timer->thread, NULL, run_timer, timer) == 0) return timer;
  free_timer(timer);
  return NULL;
}

void os_timer_stop(OsTimer *timer) {
  if (!timer) return;
  pthread_mutex_lock(&timer->lock);
  timer->is_stopping = true;
  pthread_cond_signal(&timer->stopping);
  pthread_mutex_unlock(&timer->lock);
  pthread_join(timer->thread, NULL);
  free_timer(timer);
}

int os_processor_count(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

struct OsTask {
  OsCallback callback;
  pthread_t thread;
};

static void *run_task(void *context) {
  const OsTask *task = context;
  task->callback.call(task->callback.context);
  return NULL;
}

OsTask *os_task_start(OsCallback callback) {
  OsTask *task = malloc(sizeof *task);
  if (!task) return NULL;
  task->callback = callback;
  if (pthread_create(&task->thread, NULL, run_task, task) == 0) return task;
  free(task);
  return NULL;
}

void os_task_finish(OsTask *task) {
  if (task) pthread_join(task->thread, NULL);
  free(task);
}

struct OsSemaphore {
  sem_t own;
};

OsSemaphore *os_semaphore_create(void) {
  OsSemaphore *semaphore = malloc(sizeof *semaphore);
  if (semaphore) sem_init(&semaphore->own, 0, 0);
  return semaphore;
}

void os_semaphore_post(OsSemaphore *semaphore, int times) {
  for (int i = 0; i < times; i++) sem_post(&semaphore->own);
}

void os_semaphore_wait(OsSemaphore *semaphore) {
  while (sem_wait(&semaphore->own) != 0 && errno == EINTR) continue;
}

void os_semaphore_free(OsSemaphore *semaphore) {
  sem_destroy(&semaphore->own);
  free(semaphore);
}

void os_yield(void) { sched_yield(); }
