// Runs test files side by side, each in a process of its own. The results come in the files' order.
#include "tools/tally.h"

#include "os/process.h"

typedef struct {
  const Tally *tally;
  const char *path;
  OsProcess process; ///< 0 before it starts and after it ends
  FILE *out, *cases;
  const char *failure; ///< of the process itself; or NULL
} Job;

static const char ENDED_EARLY[] = "its process ended before its tests did";

static void work(void *context) {
  const Job *job = context;
  Tally own = {job->out, .updates = job->tally->updates, .rewinds = job->tally->rewinds};
  test_file(&own, job->path);
  int counts[] = {own.passed, own.failed};
  fwrite(counts, sizeof counts, 1, job->cases);
  fputs(text_string(&own.cases), job->cases);
}

static void start(Job *job, const Tally *tally, const char *path) {
  *job = (Job){.tally = tally, .path = path, .out = tmpfile(), .cases = tmpfile()};
  if (job->out && job->cases) job->process = os_start_child(work, job);
  if (!job->process) job->failure = "no process could be started for it";
}

static void add_rest(Text *text, FILE *file) {
  while (!feof(file) && !ferror(file)) {
    char chunk[4096];
    size_t size = fread(chunk, 1, sizeof chunk, file);
    text_add_bytes(text, chunk, size);
  }
}

static void finish(const Job *job, Tally *tally) {
  int counts[2];
  Text said = {0};
  if (job->out) {
    rewind(job->out);
    add_rest(&said, job->out);
    fclose(job->out);
  }
  fwrite(text_string(&said), 1, said.count, tally->out);
  ARRAY_FREE(&said);
  if (job->cases) rewind(job->cases);
  if (!job->failure && fread(counts, sizeof counts, 1, job->cases) == 1) {
    tally->passed += counts[0];
    tally->failed += counts[1];
    add_rest(&tally->cases, job->cases);
  } else {
    tally_add(tally, false, job->path, NULL, job->failure ? job->failure : ENDED_EARLY);
  }
  if (job->cases) fclose(job->cases);
  fflush(tally->out);
}

/// Gives how many have ended. That is all of them where the system keeps no word of children.
static int wait_for_one(Job *jobs, size_t count) {
  bool has_succeeded;
  OsProcess ended = os_wait_for_child(&has_succeeded);
  int ended_count = 0;
  for (Job *job = jobs; job < jobs + count; job++) {
    if (!job->process || (ended && job->process != ended)) continue;
    job->process = 0;
    if (ended && !has_succeeded) job->failure = ENDED_EARLY;
    ended_count++;
  }
  return ended_count;
}

void test_side_by_side(Tally *tally, char *const *paths, size_t count, int most) {
  enum { MOST_WAITING = 200 }; // each has two files open
  Job *jobs = memory_new(count, sizeof *jobs);
  int running = 0;
  for (size_t started = 0, finished = 0; finished < count;) {
    for (; started < count && running < most && started - finished < MOST_WAITING; started++) {
      start(&jobs[started], tally, paths[started]);
      if (jobs[started].process) running++;
    }
    if (jobs[finished].process) running -= wait_for_one(jobs + finished, started - finished);
    for (; finished < started && !jobs[finished].process; finished++)
      finish(&jobs[finished], tally);
  }
  free(jobs);
}
