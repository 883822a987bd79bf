// A packed game is a build of lope with a zip after it; or for the web, a zip of a page.
#include "cli/cli.h"

#include "assets/system_files.h"
#include "cli/pack.h"
#include "os/files.h"
#include "os/system.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char HELP[] =
    "lope pack GAME -o FILE [OPTIONS]\n"
    "\n"
    "Makes one file to give away, of a game's folder or zip, with its mods folder and without its\n"
    "tests, replays and hidden files. The file's name decides what it is for:\n"
    "\n"
    "  lope pack my-game -o my-game.bin   Linux; it takes the options of lope run\n"
    "  lope pack my-game -o my-game.exe   Windows; the same\n"
    "  lope pack my-game -o my-game.zip   the web, as for itch.io; lope serve shows it\n"
    "  lope pack bug.replay -o bug.zip    a page that plays that replay, with the timeline\n"
    "\n"
    "  --target linux|windows|web   whatever the name\n"
    "  --tools         keep F1 to F5: the console, rewind, the sliders and starting over\n"
    "  --replay FILE   a page that plays it on GAME, whichever game it names\n";

const char *packed_game(void) {
  return archive_is_packed_game(os_own_executable()) ? os_own_executable() : NULL;
}

void pack_add(FileCopies *files, const char *path, Text *bytes) {
  ARRAY_PUSH(files, (FileCopy){memory_copy_string(path), *bytes});
  *bytes = (Text){0};
}

static bool can_be_packed(Game *game, const PackOptions *options, Error *error) {
  const char *path = game->setup.path;
  fputs(text_string(&game->outputs.warnings), stderr);
  if (game->status != STATUS_OK && !options->replay)
    return error_set(error, "the game fails as it starts: %s", text_string(&game->failure));
  if (!game->owns_folder || path_is_built_in(path))
    return error_set(error, "%s: pack needs a folder or zip with a main.lua", path);
  uint8_t *icon = game_icon(game, 1, error);
  bool has_icon = icon != NULL;
  free(icon);
  return has_icon;
}

Game *pack_open_game(const GameSetup *setup, const PackOptions *options, int *status,
                     Error *error) {
  Game *game = game_open(setup, error);
  *status =
      game && game->status != STATUS_OK && !options->replay ? (int)game->status : STATUS_UNUSABLE;
  if (!game || can_be_packed(game, options, error)) return game;
  game_close(game);
  return NULL;
}

/// With no portable build, this one will do for the developer's own machine, unless Linux was asked
/// for outright.
static bool find_runtime(Runtime *runtime, Target target, bool is_outright, Error *error) {
  if (runtime_open(runtime, target, error)) return true;
  runtime_free(runtime);
  if (is_outright || target != TARGET_LINUX || strcmp(OS_TRAITS.name, "linux") != 0) return false;
  fprintf(stderr, "warning: this game will run only where lope's libraries are installed, as %s\n",
          error->text);
  return runtime_open_own(runtime, error);
}

static bool make_program(const Game *game, const PackOptions *options, bool is_outright,
                         Text *program, Error *error) {
  Runtime runtime = {0};
  FileCopies files = {0};
  char id[MAX_PATH];
  bool is_made =
      find_runtime(&runtime, options->target, is_outright, error) &&
      (options->target != TARGET_WINDOWS || pack_dress_executable(&runtime.program, game, error)) &&
      pack_gather_game(game, options, &files, id, error);
  pack_add(&files, LICENSES_FILE, &runtime.licenses);
  is_made = is_made && archive_append_to_program(&runtime.program, &files, error);
  *program = runtime.program;
  file_copies_free(&files);
  return is_made;
}

static bool make_page(const Game *game, const PackOptions *options, Text *zip, Error *error) {
  FileCopies page = {0};
  bool is_made =
      pack_make_page(game, options, &page, error) && archive_write(zip, &page, PAGE_MARK, error);
  file_copies_free(&page);
  return is_made;
}

static int pack(const GameSetup *setup, const PackOptions *options, bool is_outright,
                const char *out) {
  static const char *const SYSTEMS[] = {"Linux", "Windows", "the web"};
  Error error;
  Text bytes = {0};
  int failure;
  Game *game = pack_open_game(setup, options, &failure, &error);
  bool is_made = game && (options->target == TARGET_WEB
                              ? make_page(game, options, &bytes, &error)
                              : make_program(game, options, is_outright, &bytes, &error));
  is_made = is_made && files_write_system(out, bytes.items, bytes.count, &error);
  if (is_made && options->target != TARGET_WEB && !os_make_executable(out))
    is_made = error_set(&error, "%s: cannot be made executable: %s", out, strerror(errno));
  if (is_made)
    printf("Made %s, for %s (%.1f MB)\n", out, SYSTEMS[options->target], (double)bytes.count / 1e6);
  ARRAY_FREE(&bytes);
  game_close(game);
  if (!is_made) complain("%s", error.text);
  return is_made ? STATUS_OK : failure;
}

/// `game` is optional.
static int pack_replay(const char *path, const char *game, PackOptions options, const char *out) {
  if (options.target != TARGET_WEB)
    return complain("a replay is packed into a page: write -o NAME.zip");
  Replay replay = {0};
  Error error;
  bool is_loaded = replay_load(&replay, path, &error);
  GameSetup setup = replay_setup(&replay);
  options.replay = &replay;
  if (game) setup.path = game;
  if (is_loaded &&
      (!*setup.path || (os_is_missing(setup.path) && !game && !path_is_built_in(setup.path))))
    is_loaded = error_set(
        &error,
        "%s: its game is not here; name your own, as in: lope pack my-game --replay %s -o %s", path,
        path, out);
  int status = is_loaded ? pack(&setup, &options, true, out) : complain("%s", error.text);
  replay_free(&replay);
  return status;
}

static Target target_of_name(const char *out) {
  if (text_ends_with(out, ".exe")) return TARGET_WINDOWS;
  return text_ends_with(out, ".zip") ? TARGET_WEB : TARGET_LINUX;
}

static bool may_replace(const char *out) {
  OsFileInfo info;
  if (!os_file_info(out, &info)) return true;
  return info.kind == OS_FILE &&
         (!info.size || archive_is_packed_game(out) || archive_is_packed_page(out));
}

int command_pack(int count, char **words) {
  const char *out = NULL;
  const char *target = NULL;
  const char *replay = NULL;
  PackOptions options = {0};
  CommandLine line = {.name = "pack",
                      .help = HELP,
                      .options = (Option[]){{"-o", .text = &out},
                                            {"--target", .text = &target},
                                            {"--replay", .text = &replay},
                                            {"--tools", .flag = &options.keeps_tools},
                                            {0}}};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1 || !out)
    return complain(
        "pack needs a game and a file to write, as in: lope pack my-game -o my-game.bin");
  int chosen = target ? text_find(target, (const char *[]){"linux", "windows", "web", NULL})
                      : (int)target_of_name(out);
  if (chosen < 0) return complain("--target is linux, windows or web, not '%s'", target);
  if (!target &&
      (text_ends_with(out, ".html") || text_ends_with(out, ".app") || text_ends_with(out, ".apk")))
    return complain(
        "%s: pack makes no such file; write NAME.zip for the web, NAME.exe for Windows, or "
        "NAME.bin for Linux",
        out);
  if (chosen != TARGET_WEB && text_ends_with(out, ".zip"))
    fprintf(stderr, "warning: %s will be a program, and no zip\n", out);
  options.target = (Target)chosen;
  if (!may_replace(out))
    return complain("%s: something other than a packed game is there; name another file", out);
  const char *game = line.operands[0];
  if (replay) return pack_replay(replay, game, options, out);
  if (text_ends_with(game, ".replay")) return pack_replay(game, NULL, options, out);
  return pack(&(GameSetup){.path = game}, &options, target != NULL, out);
}
