// The one store of a game's snapshots, for the timeline, rollback, mods, tests and lope.h.
// They share the pages in which they do not differ, and keep alive the assets that they name.
//
// There are two kinds. A plain snapshot is its caller's until that frees it, and may be of any
// branch of the game. A keyframe is the store's, and is of a tick of the run's present history.
#pragma once

#include "core/page_pool.h"
#include "scene/sim.h"

/// The store drops keyframes to stay within this. It counts their pages, and the assets that
/// nothing else names.
#define SNAPSHOT_BYTES ((size_t)96 << 20)

enum { NO_KEYFRAME = -1 };

typedef struct {
  int64_t tick;
  ArenaCopy pages;
  AssetRoots assets;
  bool is_required; ///< of a keyframe: it stays, however large
} Snapshot;

/// It must not move.
typedef struct {
  Sim *sim;
  PagePool pool;
  ARRAY(Snapshot *) keyframes; ///< by tick; the older, the further apart
  size_t count;                ///< of both kinds
  bool keeps_base; ///< the pool's own copy stays, however large, as it will soon be needed
} Snapshots;

void snapshots_open(Snapshots *store, Sim *sim);

/// Once every plain snapshot is freed.
void snapshots_close(Snapshots *store);

Snapshot *snapshots_take(Snapshots *store);
void snapshots_restore(Snapshots *store, const Snapshot *snapshot);

/// NULL is ignored.
void snapshots_free(Snapshots *store, Snapshot *snapshot);

/// Whether the game as it is now would fit within SNAPSHOT_BYTES.
bool snapshots_can_hold_game(const Snapshots *store);

/// Of the game as it is now. Unless it is required, one that cannot fit is not taken.
void keyframes_add(Snapshots *store, bool is_required);

/// Lets all keyframes be dropped when room is short.
void keyframes_stop_requiring(Snapshots *store);

/// The last one that is not after this tick; or NULL.
const Snapshot *keyframes_find(const Snapshots *store, int64_t tick);

/// The tick of that one, or NO_KEYFRAME.
int64_t keyframes_tick(const Snapshots *store, int64_t tick);

/// For when history changes after this tick.
void keyframes_forget_after(Snapshots *store, int64_t tick);

/// Keeps only those that are needed to reach this tick or a later one.
void keyframes_forget_before(Snapshots *store, int64_t tick);
