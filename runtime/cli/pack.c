// A packed game is this program with a zip after it.
#include "cli/cli.h"

#include "assets/system_files.h"
#include "host/game.h"
#include "os/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 64 };

static const char HELP[] =
    "lope pack GAME -o FILE [--tools]\n"
    "\n"
    "Makes one executable of a game's folder or zip, with its mods folder and without its tests,\n"
    "replays and hidden files. It takes the options of lope run.\n"
    "\n"
    "  --tools   keep F1 to F5: the console, rewind, the sliders and starting over\n"
    "\n"
    "  lope pack my-game -o my-game.bin && ./my-game.bin\n";

const char *packed_game(void) {
  return archive_is_packed_game(os_own_executable()) ? os_own_executable() : NULL;
}

typedef struct {
  const Game *game;
  FileCopies files;
  bool uses_saves;
  Error *error;
} Packer;

static bool is_loaded(const Game *game, const char *path) {
  FOR_EACH (source, &game->assets->sources)
    if (strcmp(source->name, path) == 0) return true;
  return false;
}

/// `prefix` is the mount's place in the packed game.
static bool add_file(Packer *packer, const Mount *mount, const char *prefix, const char *path) {
  char name[MAX_PATH];
  if (mount_system_path(mount, path, name) && archive_is_packed_game(name)) return true;
  FileCopy copy = {0};
  if (!path_format(name, packer->error, "%s%s", prefix, path)) return false;
  if (!mount_read(mount, path, &copy.bytes, packer->error))
    return error_prefix(packer->error, "%s: ", name);
  if (files_is_test(path, &copy.bytes) && !is_loaded(packer->game, name)) {
    ARRAY_FREE(&copy.bytes);
    return true;
  }
  packer->uses_saves |=
      text_ends_with(path, ".lua") && strstr(text_string(&copy.bytes), "lope.saves");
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
static void add_packing(Packer *packer, bool keeps_tools) {
  const Game *game = packer->game;
  Packing packing = game->packing;
  char real[OS_MAX_PATH];
  packing.keeps_tools = keeps_tools;
  if (!*game->config.id && !*packing.id && os_real_path(game->setup.path, real))
    snprintf(packing.id, sizeof packing.id, "game-%08" PRIx32, (uint32_t)hash_string(0, real));
  if (!*game->config.id && packer->uses_saves)
    fprintf(stderr,
            "warning: game.json has no id, so a version that is packed from another folder will "
            "not find "
            "this one's saved data; add \"id\": \"%s\" to it\n",
            packing.id);
  ARRAY_PUSH(&packer->files, packing_write(&packing));
}

static bool write_program(const Game *game, const char *out, bool keeps_tools, Error *error) {
  Packer packer = {.game = game, .error = error};
  Text program = {0};
  bool written =
      needs_nothing_hidden(game, error) && add_folder(&packer, &game->assets->files.own, "", "", 0);
  if (written) add_packing(&packer, keeps_tools);
  written = written && files_read_system(os_own_executable(), &program, error) &&
            archive_append_to_program(&program, &packer.files, error) &&
            files_write_system(out, program.items, program.count, error);
  if (written && !os_make_executable(out))
    written = error_set(error, "%s: cannot be made executable: %s", out, strerror(errno));
  file_copies_free(&packer.files);
  ARRAY_FREE(&program);
  return written;
}

int command_pack(int count, char **words) {
  const char *out = NULL;
  bool keeps_tools = false;
  CommandLine line = {.name = "pack",
                      .help = HELP,
                      .options =
                          (Option[]){{"-o", .text = &out}, {"--tools", .flag = &keeps_tools}, {0}}};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1 || !out)
    return complain(
        "pack needs a game and a file to write, as in: lope pack my-game -o my-game.bin");
  OsFileInfo info;
  if (os_file_info(out, &info) &&
      (info.kind != OS_FILE || (info.size && !archive_is_packed_game(out))))
    return complain("%s: something other than a packed game is there; name another file", out);
  Error error;
  Game *game = game_open(&(GameSetup){.path = line.operands[0]}, &error);
  if (!game) return complain("%s", error.text);
  int result = (int)game->status;
  fputs(text_string(&game->outputs.warnings), stderr);
  if (result) complain("the game fails as it starts: %s", text_string(&game->failure));
  else if (!game->owns_folder || path_is_built_in(line.operands[0]))
    result = complain("%s: pack needs a folder or zip with a main.lua", line.operands[0]);
  else if (!write_program(game, out, keeps_tools, &error)) result = complain("%s", error.text);
  else printf("Made %s\n", out);
  game_close(game);
  return result;
}
