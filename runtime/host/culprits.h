// Finds the mods whose absence cures a failure, by playing again without them.
#pragma once

#include "host/game.h"

/// Plays up to the failure again without these mods, a bit for each. True if it gets through;
/// otherwise it leaves the game failed. Its outputs are taken back for it.
typedef bool (*Trial)(void *context, uint64_t mods);

typedef struct {
  int mod; ///< its place in the list
  char *failure;
} Culprit;

typedef ARRAY(Culprit) Culprits;

/// For a game that has just failed, and that this leaves as the last trial did. `mods_on` are those
/// in question. False, with none added, if it fails without them too.
bool culprits_find(Culprits *culprits, Game *game, uint64_t mods_on, Trial trial, void *context);

/// A bit for each, and for those that need them.
uint64_t culprits_with_dependents(const Culprits *culprits, const Mods *mods);

/// Takes back the outputs since `before`, and warns that these are being switched off.
void culprits_report(const Culprits *culprits, Game *game, uint64_t mods_on, OutputsMark before);

/// Adds an event for each of these mods that switches it off on this tick.
void culprits_add_events(EventList *events, const Mods *mods, uint64_t chosen, int64_t tick);

void culprits_free(Culprits *culprits);
