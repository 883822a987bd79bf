// Thousands of bodies outgrow the cache, and then a pass over them would mostly wait for memory.
// These prefetch in stages: far ahead a record, and nearer what it points to. None can change a
// result.
#pragma once

#include "physics/rigid/solver.h"

enum { FEW_BODIES = 1500 }; ///< these stay in the cache, and fetching would only cost

static inline ptrdiff_t rigids_left(const DynamicsScratch *scratch, Rigid *const *at) {
  return scratch->rigids.count <= FEW_BODIES ? 0
                                             : scratch->rigids.items + scratch->rigids.count - at;
}

static inline void fetch_bodies_ahead(const DynamicsScratch *scratch, Rigid *const *at) {
  if (rigids_left(scratch, at) > 10) memory_prefetch(at[10], sizeof(Rigid));
  if (rigids_left(scratch, at) > 6) {
    memory_prefetch(at[6]->body, sizeof(Body));
    __builtin_prefetch(at[6]->leaf);
  }
}

static inline void fetch_pairs_ahead(const DynamicsScratch *scratch, Rigid *const *at) {
  fetch_bodies_ahead(scratch, at);
  if (rigids_left(scratch, at) <= 4) return;
  memory_prefetch(at[4]->pairs.items, at[4]->pairs.count * sizeof(ContactPair));
  FOR_EACH (pair, &at[2]->pairs)
    memory_prefetch(pair->manifolds.items, pair->manifolds.count * sizeof(Manifold));
}

static inline void fetch_solver_bodies_ahead(const Solver *solver, int slot) {
  if (solver->bodies.count <= FEW_BODIES || (size_t)slot + 6 >= solver->bodies.count) return;
  const SolverBody *later = &solver->bodies.items[slot + 6];
  if (later->body) memory_prefetch(later->body, sizeof(Body));
  if (later->rigid) memory_prefetch(later->rigid, sizeof(Rigid));
}

static inline void fetch_results_ahead(const Solver *solver, size_t constraint) {
  if (constraint + 8 >= solver->contacts.count) return;
  const ContactConstraint *later = &solver->contacts.items[constraint + 8];
  memory_prefetch(later->pair, sizeof(ContactPair));
  memory_prefetch(later->manifold, sizeof(Manifold));
  __builtin_prefetch(&later->rigid->centre);
  __builtin_prefetch(&solver->bodies.items[later->slots[1]]);
}
