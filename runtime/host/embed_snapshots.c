// lope.h: snapshots. The program may free one on any thread, and after closing its game. So that
// only marks it, and the game gives up what it holds on its own thread.
#include "host/embed.h"

#include <stdatomic.h>

struct lope_snapshot {
  atomic_int owners;               ///< the program and the game; the last to let go frees it
  _Atomic(const lope_game *) game; ///< NULL once that is closed
  Bookmark bookmark;
};

static void let_go(lope_snapshot *snapshot) {
  if (atomic_fetch_sub(&snapshot->owners, 1) == 1) free(snapshot);
}

void lope_free_snapshot(lope_snapshot *snapshot) {
  if (snapshot) let_go(snapshot);
}

static void give_up(lope_game *game, lope_snapshot *snapshot) {
  run_free_bookmark(&game->run, &snapshot->bookmark);
  snapshot->game = NULL;
  let_go(snapshot);
}

void embed_sweep_snapshots(lope_game *game) {
  size_t kept = 0;
  FOR_EACH (snapshot, &game->snapshots) {
    if ((*snapshot)->owners == 1) give_up(game, *snapshot);
    else game->snapshots.items[kept++] = *snapshot;
  }
  game->snapshots.count = kept;
}

void embed_close_snapshots(lope_game *game) {
  FOR_EACH (snapshot, &game->snapshots) give_up(game, *snapshot);
  ARRAY_FREE(&game->snapshots);
}

static bool save(lope_game *game, void *result) {
  if (lope_get_failure(game))
    return error_set(&game->error, "a game that has failed has no state to save");
  embed_sweep_snapshots(game);
  lope_snapshot *snapshot = memory_new(1, sizeof *snapshot);
  ARRAY_PUSH(&game->snapshots, snapshot);
  snapshot->owners = 1;
  snapshot->game = game;
  run_save(&game->run, &snapshot->bookmark);
  snapshot->owners = 2;
  *(lope_snapshot **)result = snapshot;
  return true;
}

lope_snapshot *lope_save(lope_game *game) {
  lope_snapshot *snapshot = NULL;
  embed_guard(game, save, &snapshot);
  return snapshot;
}

static bool restore(lope_game *game, void *context) {
  const lope_snapshot *snapshot = context;
  if (snapshot->game != game) return error_set(&game->error, "this snapshot is of another game");
  run_restore(&game->run, &snapshot->bookmark);
  return true;
}

bool lope_restore(lope_game *game, const lope_snapshot *snapshot) {
  return embed_guard(game, restore, (void *)snapshot);
}
