// A hash of everything that some tables lead to through keys and values. It reads Lua's memory, or
// a snapshot of it, and never runs Lua. So it leaves no trace, and can be made a little at a time.
// Functions and coroutines all hash alike.
#pragma once

#include "core/page_pool.h"
#include "script/vm.h"

typedef struct HeapDigest HeapDigest;

/// `payload` is an address in the arena.
typedef Hash (*UserdataHasher)(const ArenaView *view, const void *payload);

/// The view must be of the VM as it is now, and last as long as the digest.
HeapDigest *heap_digest_create(const Vm *vm, ArenaView view, UserdataHasher hash_userdata);
void heap_digest_free(HeapDigest *digest);

// These take the table at the top of the stack, before the work begins. What is passed over hashes
// as an empty table would.
void heap_digest_add_root(HeapDigest *digest, lua_State *L);
void heap_digest_pass_over(HeapDigest *digest, lua_State *L);

/// Looks at about this many more entries. True once it has the hash.
bool heap_digest_work(HeapDigest *digest, size_t entries, Hash *hash);
