// Finds a game's mods: in its mods folder, beside it if it is packed, and where the user has said.
#include "host/mods.h"

#include "os/files.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST_LOOK = 3 }; // for a mod that was unpacked too deep

typedef enum { FROM_GAME, FROM_BESIDE, FROM_USER } Whence;

typedef struct {
  Mods *mods;
  const Mount *game;
  Outputs *outputs;
  Error *error;
} Search;

void mod_free(Mod *mod) {
  ARRAY_FREE(&mod->dependencies);
  mount_close(&mod->mount);
}

void warn_of_unloaded_mod(Outputs *outputs, const char *place, const Error *why) {
  text_add(&outputs->warnings, "warning: %s is not loaded: %s\n", place, why->text);
  text_add(&outputs->notes, "The mod %s could not be loaded.\n", path_name(place));
}

static bool is_meant_for(const char *name, const char *right) {
  size_t length = strlen(right);
  return strcmp(name, right) != 0 && text_starts_with(name, right) &&
         (strlen(name) == length || text_same(name + length, ".txt"));
}

void warn_of_misnamed_files(const Mount *mount, const char *place, const char *const *names,
                            Text *warnings) {
  FileList found = {0};
  mount_list(mount, "", &found);
  FOR_EACH (entry, &found)
    for (const char *const *name = names; *name; name++)
      if (is_meant_for(entry->path, *name) && !mount_has(mount, *name))
        text_add(warnings, "warning: %s%s%s is ignored; rename it to %s\n", place,
                 *place ? "/" : "", entry->path, *name);
  ARRAY_FREE(&found);
}

static bool is_same_place(const Search *search, const Mod *a, const Mod *b) {
  char paths[2][MAX_PATH];
  const Mod *both[] = {a, b};
  for (int i = 0; i < 2; i++) {
    char inside[MAX_PATH];
    memcpy(paths[i], both[i]->place, MAX_PATH);
    if (both[i]->is_bundled && path_in_game(inside, "mods", both[i]->place, search->error))
      mount_system_path(search->game, inside, paths[i]);
  }
  return os_is_same_file(paths[0], paths[1]) ||
         (a->is_bundled == b->is_bundled && strcmp(a->place, b->place) == 0);
}

static bool open_mod(const Search *search, Mod *mod) {
  char inside[MAX_PATH] = "";
  Error *error = search->error;
  bool opened = mod->is_bundled ? path_in_game(inside, "mods", mod->place, error) &&
                                      mount_open_inside(&mod->mount, search->game, inside, error)
                                : mount_open(&mod->mount, mod->place, error);
  if (!opened) return false;
  mount_enter_lone_folder(&mod->mount, "mod.json");
  warn_of_misnamed_files(&mod->mount, mod->is_bundled ? inside : mod->place,
                         (const char *[]){"main.lua", "tunables.json", NULL},
                         &search->outputs->warnings);
  return mod_read_manifest(mod, error);
}

/// A packed game's own copy of a mod gives way to one outside it, which the player has put there.
static bool add_mod(const Search *search, const char *place, Whence whence) {
  bool is_bundled = whence == FROM_GAME;
  Mods *mods = search->mods;
  Mod mod = {.is_bundled = is_bundled, .is_beside = whence == FROM_BESIDE};
  bool added = path_format(mod.place, search->error, "%s", place) && open_mod(search, &mod);
  int twin = added ? mods_find(mods, mod.id) : -1;
  Mod *first = twin >= 0 ? &mods->list.items[twin] : NULL;
  if (added && !first && mods->list.count < MAX_MODS) {
    ARRAY_PUSH(&mods->list, mod);
    return true;
  }
  if (first && first->is_bundled && !is_bundled && search->game->archive) {
    mod_free(first);
    *first = mod;
    return true;
  }
  if (added && !first)
    added = error_set(search->error, "%s: a game may have %d mods", place, MAX_MODS);
  if (first && !is_same_place(search, first, &mod))
    added =
        error_set(search->error, "the mods %s and %s both have the id '%s'; take one of them out",
                  first->place, place, mod.id);
  mod_free(&mod);
  return added;
}

/// The path of a mod.json by any spelling, in a folder or below it.
static bool find_manifest(const Mount *mount, const char *folder, int depth, char path[MAX_PATH]) {
  FileList found = {0};
  bool is_found = false;
  mount_list(mount, folder, &found);
  FOR_EACH (entry, &found) {
    if (is_found) break;
    if (entry->kind == ENTRY_FOLDER) {
      is_found = depth > 0 && find_manifest(mount, entry->path, depth - 1, path);
    } else if (text_starts_with(path_name(entry->path), "mod.json")) {
      memcpy(path, entry->path, MAX_PATH);
      is_found = true;
    }
  }
  ARRAY_FREE(&found);
  return is_found;
}

/// False, with why not in the error, for a folder that is no mod. The error is empty if it is too.
static bool is_mod_folder(const Mount *folder, Error *why) {
  char path[MAX_PATH];
  if (mount_has(folder, "mod.json")) return true;
  if (!find_manifest(folder, "", DEEPEST_LOOK, path)) {
    FileList found = {0};
    mount_list(folder, "", &found);
    error_set(why, "%s", found.count ? "it has no mod.json" : "");
    ARRAY_FREE(&found);
    return false;
  }
  if (!strchr(path, '/')) return error_set(why, "rename its %s to mod.json", path);
  char inner[MAX_PATH];
  path_folder(inner, path);
  return error_set(why, "the mod is in its folder %s; move that right into the mods folder", inner);
}

static bool is_mod(const Mount *mods_folder, const FileEntry *entry, Error *why) {
  static const char *const OTHERS[] = {".7z", ".rar", ".tar", ".gz",
                                       ".xz", ".tgz", ".lua", ".json"};
  why->text[0] = 0;
  if (entry->kind == ENTRY_FILE) {
    for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
      if (text_ends_with(entry->path, OTHERS[i]))
        return error_set(why, "a mod is a folder or a zip, with a mod.json in it");
    return text_ends_with(entry->path, ".zip");
  }
  Mount folder;
  if (!mount_open_inside(&folder, mods_folder, entry->path, why)) return false;
  bool is_one = (entry->kind == ENTRY_LINK && folder.archive) || is_mod_folder(&folder, why);
  mount_close(&folder);
  return is_one;
}

/// `outer` has a folder called mods. `place` is that folder on the system, or NULL for the game's.
static bool add_folder_of_mods(const Search *search, const Mount *outer, const char *place) {
  Mount folder;
  Error why;
  if (!mount_open_inside(&folder, outer, "mods", &why)) return true;
  FileList found = {0};
  bool added = true;
  mount_list(&folder, "", &found);
  FOR_EACH (entry, &found) {
    char path[MAX_PATH];
    added = added && path_format(path, search->error, "%s/%s", place ? place : "mods", entry->path);
    if (!added) break;
    if (!is_mod(&folder, entry, &why)) {
      if (*why.text) warn_of_unloaded_mod(search->outputs, path, &why);
    } else if (!place) {
      added = add_mod(search, entry->path, FROM_GAME);
    } else if (!add_mod(search, path, FROM_BESIDE)) {
      warn_of_unloaded_mod(search->outputs, path, search->error);
    }
  }
  ARRAY_FREE(&found);
  mount_close(&folder);
  return added;
}

static bool add_mods_beside(const Search *search, const char *game_path) {
  Mount beside;
  char name[MAX_PATH];
  char place[MAX_PATH];
  if (!files_open_beside(&beside, game_path, name, search->error)) return true;
  if (!mount_system_path(&beside, "mods", place) || !os_is_folder(place)) return true;
  if (archive_is_packed_game(game_path)) return add_folder_of_mods(search, &beside, place);
  text_add(&search->outputs->warnings,
           "warning: %s is not loaded: put it in the game's zip, or name its mods with --mod\n",
           place);
  return true;
}

bool mods_gather(Mods *mods, const Mount *game, const char *game_path, const ModChoice *choice,
                 Outputs *outputs, Error *error) {
  Search search = {mods, game, outputs, error};
  for (size_t i = 0; i < choice->bundled_count; i++)
    if (!add_mod(&search, choice->bundled[i], FROM_GAME)) return false;
  if (!choice->picks_bundled) {
    if (!add_folder_of_mods(&search, game, NULL)) return false;
    bool looks_beside = game->archive && (!choice->path_count || archive_is_packed_game(game_path));
    if (looks_beside && !add_mods_beside(&search, game_path)) return false;
  }
  for (size_t i = 0; i < choice->path_count; i++)
    if (!add_mod(&search, choice->paths[i], FROM_USER)) return false;
  return true;
}
