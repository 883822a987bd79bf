#include "host/checks.h"

#include "os/clock.h"

#include <string.h>

/// For each check that waits, so that the work keeps up with a game of any size.
#define SECONDS_A_TICK 1.5e-3

enum { ENTRIES_AT_ONCE = 2048 };

Check check_begin(Game *game) {
  Check check = {.sum.tick = game_now(game)};
  if (arena_used(game->arena) < LARGE_ARENA) {
    check.sum.hash = game_hash(game);
    return check;
  }
  check.snapshot = snapshots_take(&game->snapshots);
  check.state = state_hash_begin(game->sim, &check.snapshot->pages);
  return check;
}

void check_free(Game *game, Check *check) {
  state_hash_free(&check->state);
  snapshots_free(&game->snapshots, check->snapshot);
  check->snapshot = NULL;
}

/// The clock decides only when a hash is known, and not what it is.
static void work_until(Game *game, CheckQueue *queue, double deadline) {
  FOR_EACH (check, queue) {
    while (check->snapshot && os_seconds() < deadline)
      if (state_hash_work(&check->state, ENTRIES_AT_ONCE, &check->sum.hash))
        check_free(game, check);
  }
}

void checks_work(Game *game, CheckQueue *queue) {
  if (queue->count) work_until(game, queue, os_seconds() + SECONDS_A_TICK * (double)queue->count);
}

void checks_finish(Game *game, CheckQueue *queue) { work_until(game, queue, INFINITY); }

bool checks_take(CheckQueue *queue, Checksum *sum) {
  if (!queue->count || queue->items[0].snapshot) return false;
  *sum = queue->items[0].sum;
  queue->count--;
  memmove(queue->items, queue->items + 1, queue->count * sizeof *queue->items);
  return true;
}

void checks_free(Game *game, CheckQueue *queue) {
  FOR_EACH (check, queue) check_free(game, check);
  ARRAY_FREE(queue);
}
