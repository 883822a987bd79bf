// Runs test files side by side, each in a process of its own. The results come in the files' order.
#include "tools/tally.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
  pid_t process; ///< 0 before it starts and after it ends
  FILE *out, *cases;
  int status;
} Job;

static void start(Job *job, const Tally *tally, const char *path) {
  fflush(NULL);
  job->out = tmpfile();
  job->cases = tmpfile();
  job->process = job->out && job->cases ? fork() : -1;
  if (job->process < 0) {
    job->process = 0;
    job->status = -1;
  }
  if (job->process || job->status) return;
  Tally own = {job->out, .updates = tally->updates, .rewinds = tally->rewinds};
  test_file(&own, path);
  int counts[] = {own.passed, own.failed};
  fwrite(counts, sizeof counts, 1, job->cases);
  fputs(text_string(&own.cases), job->cases);
  _exit(fflush(NULL) != 0);
}

static void add_rest(Text *text, FILE *file) {
  char chunk[4096];
  for (size_t size; (size = fread(chunk, 1, sizeof chunk, file));)
    text_add_bytes(text, chunk, size);
}

static void finish(const Job *job, Tally *tally, const char *path) {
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
  if (!job->status && fread(counts, sizeof counts, 1, job->cases) == 1) {
    tally->passed += counts[0];
    tally->failed += counts[1];
    add_rest(&tally->cases, job->cases);
  } else {
    tally_add(tally, false, path, NULL,
              job->status < 0 ? "no process could be started for it"
                              : "its process ended before its tests did");
  }
  if (job->cases) fclose(job->cases);
  fflush(tally->out);
}

void test_side_by_side(Tally *tally, char *const *paths, size_t count, int most) {
  enum { MOST_WAITING = 200 }; // each has two files open
  Job *jobs = memory_new(count, sizeof *jobs);
  int running = 0;
  int status;
  for (size_t started = 0, finished = 0; finished < count;) {
    for (; started < count && running < most && started - finished < MOST_WAITING; started++) {
      start(&jobs[started], tally, paths[started]);
      running += jobs[started].process != 0;
    }
    pid_t ended = jobs[finished].process ? waitpid(-1, &status, 0) : 0;
    for (size_t i = finished; ended && i < started; i++) {
      if (jobs[i].process && (jobs[i].process == ended || (ended < 0 && errno != EINTR))) {
        jobs[i].process = 0;
        jobs[i].status = ended < 0 ? 0 : status;
        running--;
      }
    }
    for (; finished < started && !jobs[finished].process; finished++)
      finish(&jobs[finished], tally, paths[finished]);
  }
  free(jobs);
}
