// The hashes that a recording or a match takes every CHECK_TICKS. A large game's is made from a
// snapshot, a little on each tick that follows, so that no tick is a hitch.
#pragma once

#include "host/game.h"
#include "scene/state_hash.h"

enum { CHECK_TICKS = 60 };

typedef struct {
  int64_t tick;
  Hash hash;
} Checksum;

/// All zeros is none.
typedef struct {
  Checksum sum;       ///< the hash is known once there is no snapshot
  Snapshot *snapshot; ///< of that tick
  StateHash state;
} Check;

/// Of the game as it is now.
Check check_begin(Game *game);
void check_free(Game *game, Check *check);

/// Oldest first.
typedef ARRAY(Check) CheckQueue;

/// One tick's share of the work on a queue.
void checks_work(Game *game, CheckQueue *queue);
void checks_finish(Game *game, CheckQueue *queue);

/// Takes the oldest, if it is done.
bool checks_take(CheckQueue *queue, Checksum *sum);
void checks_free(Game *game, CheckQueue *queue);
