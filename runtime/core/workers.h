// Threads that share a loop with their caller. No result may depend on which thread does which part
// of a loop, or on how it is cut into parts.
#pragma once

#include <stddef.h>

enum { MAX_THREADS = 64 };

/// NULL stands for the caller alone, wherever one is taken.
typedef struct Workers Workers;

/// `threads` counts the caller. None starts until a loop is long enough to share.
Workers *workers_create(int threads);
void workers_free(Workers *workers);
int workers_count(const Workers *workers);

/// What lope's own commands use.
int workers_usual_count(void);

/// The items from `first` up to `end`.
typedef struct {
  size_t first, end;
  int thread; ///< below `workers_count`, for finding scratch memory; the caller is 0
} WorkPart;

typedef void (*Work)(void *context, WorkPart part);

/// Returns once all `count` items are done. `grain` is how many are worth handing to a thread: a
/// few microseconds of work. `work` must not call Lua, change the arena's allocator, or call this.
void workers_run(Workers *workers, size_t count, size_t grain, Work work, void *context);

/// The workers, if there is at least this much to do; else NULL. It keeps a small game to one
/// thread.
static inline Workers *workers_if(Workers *workers, size_t count, size_t least) {
  return count >= least ? workers : NULL;
}
