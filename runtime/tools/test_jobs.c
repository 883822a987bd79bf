// Runs test files side by side, each in a process of its own. The results come in the files' order.
#include "tools/tally.h"

#include "os/clock.h"
#include "os/files.h"
#include "os/process.h"

#include <string.h>

#define NAP_SECONDS 0.002

typedef struct {
  const char *path;
  OsChild child; ///< 0 before it starts and after it ends
  bool has_started, has_failed;
  FILE *out;
} Job;

/// After what it prints come a zero byte, its two counts, and its cases.
void test_as_job(Tally *tally, const char *path) {
  test_file(tally, path);
  fprintf(tally->out, "%c%d %d %s", 0, tally->passed, tally->failed, text_string(&tally->cases));
}

static void start(Job *job, const Tally *tally, const char *path) {
  Text option = {0};
  text_add(&option, TEST_JOB_OPTION "=%s", path);
  const char *words[5] = {"test", option.items};
  size_t count = 2;
  if (tally->updates) words[count++] = "--update";
  if (tally->rewinds) words[count] = "--rewind";
  *job = (Job){.path = path, .out = os_temporary_file()};
  if (job->out) job->child = os_start_child(words, job->out);
  job->has_started = job->child != 0;
  ARRAY_FREE(&option);
}

static void read_whole(Text *text, FILE *file) {
  rewind(file);
  while (!feof(file) && !ferror(file)) {
    char chunk[4096];
    size_t size = fread(chunk, 1, sizeof chunk, file);
    text_add_bytes(text, chunk, size);
  }
}

static void take_results(const Job *job, Tally *tally) {
  Text said = {0};
  read_whole(&said, job->out);
  size_t results = said.count;
  while (results && said.items[results - 1]) results--;
  fwrite(said.items, 1, results ? results - 1 : said.count, tally->out);
  if (results && !job->has_failed) {
    char *rest = said.items + results;
    tally->passed += (int)strtol(rest, &rest, 10);
    tally->failed += (int)strtol(rest, &rest, 10);
    text_add(&tally->cases, "%s", rest + (*rest == ' '));
  } else {
    tally_add(tally, false, job->path, NULL, "its process ended before its tests did");
  }
  ARRAY_FREE(&said);
}

/// One that could get no process is run here.
static void finish(const Job *job, Tally *tally) {
  if (job->has_started) take_results(job, tally);
  else test_file(tally, job->path);
  if (job->out) fclose(job->out);
  fflush(tally->out);
}

static int count_running(Job *jobs, size_t count) {
  int running = 0;
  for (Job *job = jobs; job < jobs + count; job++) {
    OsChildState state = job->child ? os_check_child(job->child) : OS_CHILD_HAS_ENDED;
    job->has_failed |= state == OS_CHILD_HAS_FAILED;
    if (state == OS_CHILD_RUNS) running++;
    else job->child = 0;
  }
  return running;
}

void test_side_by_side(Tally *tally, char *const *paths, size_t count, int most) {
  enum { MOST_WAITING = 400 }; // each has a file open
  Job *jobs = memory_new(count, sizeof *jobs);
  for (size_t started = 0, finished = 0; finished < count;) {
    int running = count_running(jobs + finished, started - finished);
    for (; started < count && running < most && started - finished < MOST_WAITING;
         running++, started++)
      start(&jobs[started], tally, paths[started]);
    for (; finished < started && !jobs[finished].child; finished++) finish(&jobs[finished], tally);
    os_sleep(NAP_SECONDS);
  }
  free(jobs);
}
