// rewind_bench REPLAY: plays a minute under the timeline, goes back five seconds and changes
// something. Prints the milliseconds that the new trail takes, and the megabytes used.
#include "tools/timeline.h"

#include <sys/resource.h>
#include <time.h>

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int main(int argc, char **argv) {
  Replay replay = {0};
  Run run;
  Error error = {"usage: rewind_bench REPLAY"};
  if (argc != 2 || !replay_load(&replay, argv[1], &error) ||
      !run_open(&run, &(RunOptions){replay_setup(&replay), &replay, .last_tick = 3600}, &error)) {
    fprintf(stderr, "%s\n", error.text);
    return 2;
  }
  Timeline timeline = {.run = &run};
  timeline_begin(&timeline);
  while (!run_is_over(&run)) timeline_play(&timeline);
  timeline_seek(&timeline, 3300);
  double least = INFINITY;
  for (int round = 0; round < 5; round++) {
    double begin = milliseconds();
    timeline_amend(&timeline, (Event){.player = 1, .kind = EVENT_CONSOLE, .body = "changed = 1"});
    least = min_d(least, milliseconds() - begin);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%.2f %ld\n", least, usage.ru_maxrss / 1024);
  return run.head != 3600 || run.game->status != STATUS_OK;
}
