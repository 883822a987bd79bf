#include "host/mods.h"

#include "core/assert.h"

#include <string.h>

int mods_find(const Mods *mods, const char *id) {
  FOR_EACH (mod, &mods->list)
    if (strcmp(mod->id, id) == 0) return (int)(mod - mods->list.items);
  return -1;
}

/// Number by number, so 1.10 is after 1.9.
static bool is_at_least(const char *version, const char *least) {
  while (*version || *least) {
    unsigned long long own = strtoull(version, NULL, 10);
    unsigned long long wanted = strtoull(least, NULL, 10);
    if (own != wanted) return own > wanted;
    version += strcspn(version, ".");
    least += strcspn(least, ".");
    version += *version != 0;
    least += *least != 0;
  }
  return true;
}

static bool has_dependencies(const Mods *mods, const Mod *mod, Error *error) {
  FOR_EACH (needed, &mod->dependencies) {
    int found = mods_find(mods, needed->id);
    if (found < 0)
      return error_set(error,
                       "the mod '%s' needs the mod '%s', which is not there; put it in the game's "
                       "mods folder, or name it with --mod",
                       mod->id, needed->id);
    const char *version = mods->list.items[found].version;
    if (!is_at_least(version, needed->least))
      return error_set(error, "the mod '%s' needs version %s of the mod '%s', and this is %s",
                       mod->id, needed->least, needed->id, version);
  }
  return true;
}

/// The first that it needs and that is not among the first `placed`, or -1.
static int first_missing(const Mods *mods, int index, int placed) {
  FOR_EACH (needed, &mods->list.items[index].dependencies)
    if (mods_find(mods, needed->id) >= placed) return mods_find(mods, needed->id);
  return -1;
}

static bool explain_cycle(const Mods *mods, int placed, Error *error) {
  int first = placed;
  for (size_t i = 0; i < mods->list.count; i++)
    first = first_missing(mods, first, placed); // by now it is on the cycle
  Text chain = {0};
  text_add(&chain, "'%s'", mods->list.items[first].id);
  for (int at = first, count = 0; !count || at != first; count++) {
    at = first_missing(mods, at, placed);
    text_add(&chain, "%s needs '%s'", count ? ", which" : "", mods->list.items[at].id);
  }
  error_set(error, "the mods' dependencies make a cycle, so none can load first: %s", chain.items);
  ARRAY_FREE(&chain);
  return false;
}

static bool goes_before(const Mod *a, const Mod *b) {
  return a->order != b->order ? a->order < b->order : strcmp(a->id, b->id) < 0;
}

/// After what it needs, then by order, then by id: never by how they were found.
static bool put_in_order(Mods *mods, Error *error) {
  Mod *list = mods->list.items;
  for (int placed = 0, count = (int)mods->list.count; placed < count; placed++) {
    int best = -1;
    for (int i = placed; i < count; i++)
      if (first_missing(mods, i, placed) < 0 && (best < 0 || goes_before(&list[i], &list[best])))
        best = i;
    if (best < 0) return explain_cycle(mods, placed, error);
    Mod chosen = list[best];
    list[best] = list[placed];
    list[placed] = chosen;
  }
  return true;
}

/// A mod's own scripts are found before another's, and nothing reads its notes.
static bool matters(const Mount *game, const char *path) {
  if (files_is_never_replaced(path)) return false;
  bool is_own = text_ends_with(path, ".lua") || text_ends_with(path, ".md") ||
                text_ends_with(path, ".replay") || !strchr(path_name(path), '.');
  return !is_own || mount_has(game, path);
}

static void warn_of_clashes(const Mods *mods, const Mount *game, const Mod *mod, const char *folder,
                            Text *warnings) {
  FileList found = {0};
  mount_list(&mod->mount, folder, &found);
  FOR_EACH (entry, &found) {
    if (entry->kind == ENTRY_FOLDER) warn_of_clashes(mods, game, mod, entry->path, warnings);
    for (const Mod *earlier = mods->list.items; earlier < mod && entry->kind == ENTRY_FILE;
         earlier++)
      if (mount_has(&earlier->mount, entry->path) && matters(game, entry->path))
        text_add(warnings,
                 "warning: the mods '%s' and '%s' both replace %s; that of '%s' is used, as it "
                 "loads later\n",
                 earlier->id, mod->id, entry->path, mod->id);
  }
  ARRAY_FREE(&found);
}

static bool check_dependencies(Mods *mods, Outputs *outputs, Error *error) {
  for (size_t i = 0; i < mods->list.count;) {
    Mod *mod = &mods->list.items[i++];
    if (has_dependencies(mods, mod, error)) continue;
    if (!mod->is_beside) return false;
    warn_of_unloaded_mod(outputs, mod->place, error);
    mod_free(mod);
    *mod = mods->list.items[--mods->list.count];
    i = 0; // others may have needed it
  }
  return true;
}

bool mods_open(Mods *mods, const Mount *game, const char *game_path, const ModChoice *choice,
               Outputs *outputs, Error *error) {
  if (!mods_gather(mods, game, game_path, choice, outputs, error)) return false;
  if (!check_dependencies(mods, outputs, error) || !put_in_order(mods, error)) return false;
  FOR_EACH (mod, &mods->list) {
    ARRAY_PUSH(&mods->layers, (Layer){mod->id, &mod->mount});
    if (mod != mods->list.items) warn_of_clashes(mods, game, mod, "", &outputs->warnings);
  }
  return true;
}

uint64_t mods_left_out(const Mods *mods) {
  uint64_t left_out = 0;
  for (size_t i = 0; i < mods->list.count; i++)
    if (mods->list.items[i].has_failed) left_out |= (uint64_t)1 << i;
  return left_out;
}

void mods_leave_out(Mods *mods, uint64_t left_out) {
  for (size_t i = 0; i < mods->list.count; i++) mods->list.items[i].has_failed = left_out >> i & 1;
}

uint64_t mods_with_dependents(const Mods *mods, int index) {
  ASSERT(index >= 0 && (size_t)index < mods->list.count && mods->list.count <= MAX_MODS);
  uint64_t chosen = (uint64_t)1 << index;
  for (size_t later = (size_t)index + 1; later < mods->list.count; later++)
    FOR_EACH (needed, &mods->list.items[later].dependencies) {
      int earlier = mods_find(mods, needed->id);
      ASSERT(earlier >= 0);
      chosen |= (chosen >> earlier & 1) << later;
    }
  return chosen;
}

uint64_t mods_bits_of(const Mods *mods, const char *id) {
  int index = mods_find(mods, id);
  return index < 0 ? 0 : mods_with_dependents(mods, index);
}

void mods_free(Mods *mods) {
  FOR_EACH (mod, &mods->list) mod_free(mod);
  ARRAY_FREE(&mods->list);
  ARRAY_FREE(&mods->layers);
}
