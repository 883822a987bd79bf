#include "host/culprits.h"

#include <string.h>

typedef struct {
  Game *game;
  uint64_t mods_on;
  Trial trial;
  void *context;
} Search;

static bool passes_without(const Search *search, uint64_t mods) {
  Outputs *outputs = &search->game->outputs;
  OutputsMark before = outputs_mark(outputs);
  size_t notes = outputs->notes.count;
  bool passes = search->trial(search->context, mods & search->mods_on);
  outputs_take_back(outputs, before);
  text_truncate(&outputs->notes, notes);
  return passes;
}

/// The one whose code was running, or -1.
static int suspect(const Search *search, uint64_t off) {
  const Watch *watch = &search->game->watch;
  int mod = mods_find(&search->game->mods, *watch->culprit ? watch->culprit : watch->suspect);
  return mod >= 0 && (search->mods_on & ~off) >> mod & 1 ? mod : -1;
}

/// The first whose coming brings the failure, given that it fails with all but `off` and passes
/// with none. A mod comes after those that it needs, so any first few can run by themselves.
static int bisect(const Search *search, uint64_t off) {
  int candidates[MAX_MODS];
  int count = 0;
  for (int mod = 0; mod < MAX_MODS; mod++)
    if ((search->mods_on & ~off) >> mod & 1) candidates[count++] = mod;
  int passing = 0;
  int failing = count;
  while (failing - passing > 1) {
    int middle = (passing + failing) / 2;
    if (passes_without(search, off | UINT64_MAX << candidates[middle])) passing = middle;
    else failing = middle;
  }
  return count ? candidates[passing] : -1;
}

uint64_t culprits_with_dependents(const Culprits *culprits, const Mods *mods) {
  uint64_t off = 0;
  FOR_EACH (culprit, culprits) off |= mods_with_dependents(mods, culprit->mod);
  return off;
}

/// A mod may have been on the stack only because it wraps the function that failed.
static void acquit_bystanders(Culprits *culprits, const Search *search) {
  for (size_t i = culprits->count - 1; i-- > 0;) {
    uint64_t others = 0;
    for (size_t j = 0; j < culprits->count; j++)
      if (j != i) others |= mods_with_dependents(&search->game->mods, culprits->items[j].mod);
    if (!passes_without(search, others)) continue;
    free(culprits->items[i].failure);
    culprits->count--;
    memmove(&culprits->items[i], &culprits->items[i + 1], (culprits->count - i) * sizeof(Culprit));
  }
}

bool culprits_find(Culprits *culprits, Game *game, uint64_t mods_on, Trial trial, void *context) {
  Search search = {game, mods_on, trial, context};
  bool is_curable = false;
  for (uint64_t off = 0; mods_on & ~off;) {
    Culprit culprit = {suspect(&search, off), memory_copy_string(text_string(&game->failure))};
    if (culprit.mod < 0 && !is_curable) is_curable = passes_without(&search, mods_on);
    if (culprit.mod < 0 && is_curable) culprit.mod = bisect(&search, off);
    ARRAY_PUSH(culprits, culprit);
    if (culprit.mod < 0) break;
    off = culprits_with_dependents(culprits, &game->mods);
    bool is_known_to_pass = is_curable && !(mods_on & ~off);
    if (!is_known_to_pass && !passes_without(&search, off)) continue;
    acquit_bystanders(culprits, &search);
    return true;
  }
  culprits_free(culprits);
  return false;
}

void culprits_report(const Culprits *culprits, Game *game, uint64_t mods_on, OutputsMark before) {
  const Mod *list = game->mods.list.items;
  Outputs *outputs = &game->outputs;
  char *printed = memory_copy_string(text_string(&outputs->printed) + before.printed);
  outputs_take_back(outputs, before);
  uint64_t dependents = culprits_with_dependents(culprits, &game->mods) & mods_on;
  FOR_EACH (culprit, culprits) {
    const char *id = list[culprit->mod].id;
    text_add(&outputs->warnings, "warning: the mod '%s' is switched off: %s\n", id,
             culprit->failure);
    text_add(&outputs->notes, "The game fails with the mod '%s', so that is switched off.\n", id);
    game->failed_mods |= (uint64_t)1 << culprit->mod;
    dependents &= ~((uint64_t)1 << culprit->mod);
  }
  if (*printed) text_add(&outputs->warnings, "what is undone had printed:\n%.4000s", printed);
  free(printed);
  for (size_t i = 0; i < game->mods.list.count; i++)
    if (dependents >> i & 1)
      text_add(&outputs->warnings, "warning: so is the mod '%s', which needs it\n", list[i].id);
}

void culprits_add_events(EventList *events, const Mods *mods, uint64_t chosen, int64_t tick) {
  for (size_t i = 0; i < mods->list.count; i++)
    if (chosen >> i & 1)
      ARRAY_PUSH(events, (Event){tick, 1, EVENT_MOD_OFF, .subject = mods->list.items[i].id});
}

void culprits_free(Culprits *culprits) {
  FOR_EACH (culprit, culprits) free(culprit->failure);
  ARRAY_FREE(culprits);
}
