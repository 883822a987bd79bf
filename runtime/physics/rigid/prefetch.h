// Hundreds of bodies outgrow the nearer caches, and then a pass over them would mostly wait for
// memory. These prefetch in stages: far ahead a record, and nearer what it points to. None can
// change a result.
#pragma once

#include "physics/rigid/solver.h"

enum { FEW_BODIES = 200 }; ///< these stay in the cache, and fetching would only cost

/// They are always inlined, as gcc drops a call of a function that only prefetches.
ALWAYS_INLINE void fetch_bodies_ahead(const DynamicsScratch *scratch, size_t index) {
  if (scratch->rigids.count <= FEW_BODIES || index + 8 >= scratch->rigids.count) return;
  Rigid *const *at = &scratch->rigids.items[index];
  memory_prefetch(at[8], sizeof(Rigid));
  memory_prefetch(at[4]->body, offsetof(Body, trail));
  __builtin_prefetch(&at[4]->body->rigid);
  __builtin_prefetch(&at[4]->body->slot);
  __builtin_prefetch(at[4]->leaf);
}

/// The pairs from `end` on may be another thread's.
ALWAYS_INLINE void fetch_pairs_ahead(const DynamicsScratch *scratch, size_t index, size_t end) {
  fetch_bodies_ahead(scratch, index);
  Rigid *const *at = &scratch->rigids.items[index];
  if (index + 3 < end)
    memory_prefetch(at[3]->pairs.items, at[3]->pairs.count * sizeof(ContactPair));
  if (index + 1 >= end) return;
  FOR_EACH (pair, &at[1]->pairs)
    memory_prefetch(pair->manifolds.items, pair->manifolds.count * sizeof(Manifold));
}

ALWAYS_INLINE void fetch_solver_bodies_ahead(const Solver *solver, size_t slot) {
  if (solver->bodies.count <= FEW_BODIES || slot + 4 >= solver->bodies.count) return;
  const SolverBody *later = &solver->bodies.items[slot + 4];
  if (later->body) memory_prefetch(later->body, sizeof(Body));
  if (later->rigid) memory_prefetch(later->rigid, sizeof(Rigid));
}
