// Each thread begins on its own share of a loop, so that it meets the same memory in the next loop,
// and then takes from the others' shares. The caller never waits for a thread that has not begun.
#include "core/workers.h"

#include "core/memory.h"
#include "os/clock.h"
#include "os/threads.h"

#include <stdatomic.h>

/// Waking a thread takes tens of microseconds, so it stays awake between the loops of one tick.
#define WAKEFUL_SECONDS 1e-3

enum { CACHE_LINE = 64, SPINS_BETWEEN_YIELDS = 200, MOST_USUAL_THREADS = 8 };

typedef struct {
  atomic_size_t next;
  size_t end;
  char padding[2 * CACHE_LINE]; ///< so that two shares are never in one line
} Share;

typedef struct {
  Workers *workers;
  OsTask *task;
  int number;
} Worker;

struct Workers {
  int count;
  OsSemaphore *alarm; ///< NULL until the threads have been started
  Worker each[MAX_THREADS];

  // The present loop. These change only while it is closed and no thread is in it.
  Work work;
  void *context;
  size_t grain;
  Share shares[MAX_THREADS];

  atomic_uint loop; ///< counts them
  atomic_bool is_open, is_stopping, is_out_of_memory;
  atomic_int inside, asleep; ///< numbers of threads
};

static void take_parts(Workers *workers, int thread) {
  for (int i = 0; i < workers->count; i++) {
    Share *share = &workers->shares[(thread + i) % workers->count];
    while (share->next < share->end) {
      size_t first = atomic_fetch_add(&share->next, workers->grain);
      if (first >= share->end) break;
      size_t end = first + workers->grain < share->end ? first + workers->grain : share->end;
      workers->work(workers->context, (WorkPart){first, end, thread});
    }
  }
}

/// A jump must not leave the loop while other threads are in it.
static void take_parts_safely(Workers *workers, int thread) {
  jmp_buf place;
  jmp_buf *before = memory_rescue(&place);
  if (setjmp(place) == 0) take_parts(workers, thread);
  else workers->is_out_of_memory = true;
  memory_rescue(before);
}

/// False if none has come in time.
static bool await_loop(Workers *workers, unsigned last) {
  for (double begin = os_seconds(); os_seconds() - begin < WAKEFUL_SECONDS; os_yield()) {
    for (int spin = 0; spin < SPINS_BETWEEN_YIELDS; spin++) {
      if (workers->loop != last) return true;
      os_spin();
    }
  }
  return false;
}

static void run_worker(void *context) {
  const Worker *worker = context;
  Workers *workers = worker->workers;
  for (unsigned last = 0; !workers->is_stopping;) {
    if (!await_loop(workers, last)) {
      workers->asleep++;
      os_semaphore_wait(workers->alarm);
    }
    last = workers->loop;
    workers->inside++;
    if (workers->is_open) take_parts_safely(workers, worker->number);
    workers->inside--;
  }
}

/// Where the system refuses a thread, the others do its share.
static bool start(Workers *workers) {
  workers->alarm = os_semaphore_create();
  for (int i = 1; i < workers->count && workers->alarm; i++) {
    workers->each[i] = (Worker){.workers = workers, .number = i};
    workers->each[i].task = os_task_start((OsCallback){run_worker, &workers->each[i]});
  }
  return workers->alarm != NULL;
}

Workers *workers_create(int threads) {
  if (threads < 2) return NULL;
  Workers *workers = memory_new(1, sizeof *workers);
  workers->count = threads < MAX_THREADS ? threads : MAX_THREADS;
  return workers;
}

void workers_free(Workers *workers) {
  if (workers && workers->alarm) {
    workers->is_stopping = true;
    workers->loop++;
    os_semaphore_post(workers->alarm, workers->count);
    for (int i = 1; i < workers->count; i++) os_task_finish(workers->each[i].task);
    os_semaphore_free(workers->alarm);
  }
  free(workers);
}

int workers_count(const Workers *workers) { return workers ? workers->count : 1; }

int workers_usual_count(void) {
  int processors = os_processor_count();
  return processors < MOST_USUAL_THREADS ? processors : MOST_USUAL_THREADS;
}

void workers_run(Workers *workers, size_t count, size_t grain, Work work, void *context) {
  if (!workers || count <= grain || (!workers->alarm && !start(workers))) {
    if (count) work(context, (WorkPart){0, count, 0});
    return;
  }
  workers->work = work;
  workers->context = context;
  workers->grain = grain;
  size_t threads = (size_t)workers->count;
  for (size_t i = 0; i < threads; i++) {
    workers->shares[i].next = count * i / threads;
    workers->shares[i].end = count * (i + 1) / threads;
  }
  workers->is_open = true;
  workers->loop++;
  if (workers->asleep) os_semaphore_post(workers->alarm, atomic_exchange(&workers->asleep, 0));
  take_parts_safely(workers, 0);
  workers->is_open = false;
  for (int spin = 1; workers->inside; spin++) {
    if (spin % SPINS_BETWEEN_YIELDS) os_spin();
    else os_yield();
  }
  if (atomic_exchange(&workers->is_out_of_memory, false)) memory_exhausted();
}
