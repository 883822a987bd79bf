// Which of a game's files go into a pack.
#include "cli/pack.h"

#include "os/files.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

typedef struct {
  const Game *game;
  FileCopies files;
  bool uses_saves, uses_net;
  char *id;
  Error *error;
} Packer;

static bool is_loaded(const Game *game, const char *path) {
  FOR_EACH (source, &game->assets->sources)
    if (strcmp(source->name, path) == 0) return true;
  return false;
}

/// What an editor keeps, which lope cannot read.
static bool is_working_file(const char *path) {
  static const char *const ENDINGS[] = {".blend", ".blend1",   ".blend2", ".psd", ".xcf",
                                        ".kra",   ".aseprite", ".aup3",   "~"};
  for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
    if (text_ends_with(path, ENDINGS[i])) return true;
  return false;
}

/// Starting the game has tried only the scripts that it needs at first.
static void warn_of_syntax(const char *name, const Text *bytes) {
  Text text = {0};
  Error error;
  lua_State *L = luaL_newstate();
  text_add_bytes(&text, text_string(bytes), bytes->count);
  if (!files_decode_script(&text, name, &error)) fprintf(stderr, "warning: %s\n", error.text);
  else if (L && *text_string(&text) != '#' && // a first line for the shell is passed over
           luaL_loadbufferx(L, text_string(&text), text.count, "=", "t") == LUA_ERRSYNTAX)
    fprintf(stderr, "warning: %s%s\n", name, lua_tostring(L, -1));
  ARRAY_FREE(&text);
  if (L) lua_close(L);
}

/// `prefix` is the mount's place in the packed game.
static bool add_file(Packer *packer, const Mount *mount, const char *prefix, const char *path) {
  char name[MAX_PATH];
  if (is_working_file(path)) return true;
  if (mount_system_path(mount, path, name) &&
      (archive_is_packed_game(name) || archive_is_packed_page(name)))
    return true;
  FileCopy copy = {0};
  if (!path_format(name, packer->error, "%s%s", prefix, path)) return false;
  if (!mount_read(mount, path, &copy.bytes, packer->error))
    return error_prefix(packer->error, "%s: ", name);
  if (files_is_test(path, &copy.bytes) && !is_loaded(packer->game, name)) {
    ARRAY_FREE(&copy.bytes);
    return true;
  }
  if (text_ends_with(path, ".lua")) warn_of_syntax(name, &copy.bytes);
  packer->uses_saves |=
      text_ends_with(path, ".lua") && strstr(text_string(&copy.bytes), "lope.saves");
  packer->uses_net |= text_ends_with(path, ".lua") && strstr(text_string(&copy.bytes), "lope.net");
  copy.path = memory_copy_string(name);
  ARRAY_PUSH(&packer->files, copy);
  return true;
}

/// The mods that are links, or behind one, are packed from where they lead.
static bool is_way_to_mods(const char *path) {
  char folder[MAX_PATH];
  path_folder(folder, path);
  return strcmp(path, "mods") == 0 || strcmp(folder, "mods") == 0;
}

static bool add_folder(Packer *packer, const Mount *mount, const char *prefix, const char *folder,
                       int depth);

static bool add_link(Packer *packer, const Mount *mount, const char *prefix, const char *path,
                     int depth) {
  char name[MAX_PATH];
  char inside[MAX_PATH];
  if (!path_format(name, packer->error, "%s%s", prefix, path)) return false;
  Mount target;
  if (!is_way_to_mods(name) || !mount_open_inside(&target, mount, path, &(Error){0})) {
    fprintf(stderr, "warning: %s is left out, as a game may not follow links\n", name);
    return true;
  }
  bool is_mod = strcmp(name, "mods") == 0 || target.archive || mount_has(&target, "mod.json");
  bool added = !is_mod || (path_format(inside, packer->error, "%s/", name) &&
                           add_folder(packer, &target, inside, "", depth + 1));
  mount_close(&target);
  return added;
}

static bool add_folder(Packer *packer, const Mount *mount, const char *prefix, const char *folder,
                       int depth) {
  if (depth == MAX_DEPTH)
    return error_set(packer->error, "%s: folders may be nested %d deep", folder, MAX_DEPTH);
  FileList found = {0};
  bool added = true;
  mount_list(mount, folder, &found);
  FOR_EACH (entry, &found) {
    if (entry->kind == ENTRY_FOLDER)
      added = add_folder(packer, mount, prefix, entry->path, depth + 1);
    else if (entry->kind == ENTRY_LINK) added = add_link(packer, mount, prefix, entry->path, depth);
    else added = add_file(packer, mount, prefix, entry->path);
    if (!added) break;
  }
  ARRAY_FREE(&found);
  return added;
}

static bool needs_nothing_hidden(const Game *game, Error *error) {
  FOR_EACH (source, &game->assets->sources)
    if (*source->name == '.' || strstr(source->name, "/."))
      return error_set(error, "%s: the game loads this, but hidden files are not packed; rename it",
                       source->name);
  return true;
}

/// A game with no id gets one from where it is packed from, so that its program can be renamed.
static void add_packing(Packer *packer, const PackOptions *options) {
  const Game *game = packer->game;
  Packing packing = game->packing;
  char real[OS_MAX_PATH];
  packing.keeps_tools = options->keeps_tools;
  if (!*game->config.id && !*packing.id && os_real_path(game->setup.path, real))
    snprintf(packing.id, sizeof packing.id, "game-%08" PRIx32, (uint32_t)hash_string(0, real));
  if (!*game->config.id && packer->uses_saves && !options->is_for_trial)
    fprintf(stderr,
            "warning: game.json has no id, so a version that is packed from another folder will "
            "not find "
            "this one's saved data; add \"id\": \"%s\" to it\n",
            packing.id);
  if (options->target == TARGET_WEB && packer->uses_net && !options->is_for_trial)
    fputs(
        "note: a match cannot be played in a browser, so this page is for one machine's players\n",
        stderr);
  snprintf(packer->id, MAX_PATH, "%s", *game->config.id ? game->config.id : packing.id);
  ARRAY_PUSH(&packer->files, packing_write(&packing));
}

bool pack_gather_game(const Game *game, const PackOptions *options, FileCopies *files,
                      char id[MAX_PATH], Error *error) {
  Packer packer = {.game = game, .id = id, .error = error};
  bool is_whole =
      needs_nothing_hidden(game, error) && add_folder(&packer, &game->assets->files.own, "", "", 0);
  if (is_whole) add_packing(&packer, options);
  *files = packer.files;
  return is_whole;
}

bool pack_gather_mod(const Game *game, const Mod *mod, FileCopies *files, Error *error) {
  Packer packer = {.game = game, .error = error};
  bool is_whole = add_folder(&packer, &mod->mount, "", "", 0);
  *files = packer.files;
  return is_whole;
}
