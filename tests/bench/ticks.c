// tick_bench GAME TICKS THREADS WITH [ARGS...]: prints the milliseconds on the clock of the mean
// tick, the worst and the median, and then what the game has printed. WITH is `nothing`,
// `recording`, `snapshots` or the path of a mod. With `snapshots` the times are those of one
// lope_save after each tick.
#include "core/sort.h"
#include "host/lope.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare_times(const void *a, const void *b) {
  return *(const double *)a < *(const double *)b ? -1 : 1;
}

static double time_snapshot(lope_game *game, lope_snapshot **last) {
  double begin = os_seconds();
  lope_free_snapshot(*last);
  *last = lope_save(game);
  return os_seconds() - begin;
}

int main(int count, char **words) {
  if (count < 5) return 2;
  size_t ticks = strtoul(words[2], NULL, 10);
  const char *with = words[4];
  lope_options options = {.game = words[1],
                          .args = (const char *const *)words + 5,
                          .mods = (const char *[]){strchr(with, '/') ? with : NULL, NULL},
                          .record = strcmp(with, "recording") == 0 ? "build/bench.replay" : NULL,
                          .time_limit = 100,
                          .threads = (int)strtol(words[3], NULL, 10)};
  lope_error error;
  lope_game *game = lope_open(&options, &error);
  if (!game) {
    fprintf(stderr, "%s\n", error.text);
    return 2;
  }
  lope_snapshot *snapshot = strcmp(with, "snapshots") == 0 ? lope_save(game) : NULL;
  double *times = calloc(ticks, sizeof *times);
  double total = 0;
  for (size_t i = 0; i < ticks; i++) {
    double begin = os_seconds();
    lope_tick(game);
    times[i] = 1000 * (snapshot ? time_snapshot(game, &snapshot) : os_seconds() - begin);
    total += times[i];
  }
  sort_stable(times, ticks, sizeof *times, compare_times);
  printf("%.3f %.3f %.3f\n", total / (double)ticks, times[ticks - 1], times[ticks / 2]);
  fputs(lope_take_output(game).printed, stdout);
  if (lope_get_failure(game)) fprintf(stderr, "%s\n", lope_get_failure(game));
  int status = lope_finish(game);
  lope_free_snapshot(snapshot);
  lope_close(game);
  free(times);
  return status;
}
