// The hash of a game's state, by which replays and peers tell that they agree. It covers nodes,
// bodies, agents, input, waits, the random state, and whatever can be reached from a node, from the
// game's globals or from its modules.
#pragma once

#include "scene/sim.h"
#include "script/heap_digest.h"

/// What C keeps is hashed at once. Lua's tables, which may be far larger, can wait.
typedef struct {
  Hash of_host;
  HeapDigest *tables;
} StateHash;

/// `copy` is optional: a snapshot of the game as it is now. With one, the game may go on meanwhile.
StateHash state_hash_begin(Sim *sim, const ArenaCopy *copy);

/// Looks at about this many more entries of tables. True once it has the hash.
bool state_hash_work(StateHash *state, size_t entries, Hash *hash);
void state_hash_free(StateHash *state);
