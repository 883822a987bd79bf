// A packed game is this program with a zip after it.
#include "cli/cli.h"

#include "host/game.h"
#include "os/files.h"
#include "os/places.h"
#include "os/process.h"

#include <errno.h>
#include <minizip/zip.h>
#include <stdio.h>
#include <string.h>

#define MARK "a packed lope game" // the zip's comment, and so the file's last bytes

enum { MAX_DEPTH = 64 };

static const char HELP[] =
    "lope pack GAME -o FILE\n"
    "\n"
    "Makes one executable of a game's folder or zip, with its mods folder and without its tests,\n"
    "replays and hidden files. It takes the options of lope run.\n"
    "\n"
    "  lope pack my-game -o my-game.bin && ./my-game.bin\n";

static bool is_packed(const char *path) {
  char last[sizeof MARK] = "";
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  bool was_read =
      fseek(file, -(long)strlen(MARK), SEEK_END) == 0 && fread(last, strlen(MARK), 1, file) == 1;
  fclose(file);
  return was_read && strcmp(last, MARK) == 0;
}

const char *packed_game(void) {
  return is_packed(os_own_executable()) ? os_own_executable() : NULL;
}

static bool is_left_out(const char *path) {
  return text_ends_with(path, ".replay") || text_ends_with(path, "_test.lua");
}

static bool needs_no_test(const Game *game, Error *error) {
  FOR_EACH (source, &game->assets->sources)
    if (is_left_out(source->name))
      return error_set(error,
                       "%s: the game loads this, but its name makes it a test, and tests are not "
                       "packed; rename it",
                       source->name);
  return true;
}

static bool add_file(zipFile zip, const Files *files, const char *path, Error *error) {
  char real[MAX_PATH];
  if (is_left_out(path) || (files_system_path(files, path, real) && is_packed(real))) return true;
  Text bytes = {0};
  if (!files_read(files, path, &bytes, error)) return false;
  zip_fileinfo undated = {
      .tmz_date = {.tm_mday = 1, .tm_year = 1980}}; // so one game always packs to the same bytes
  bool added = zipOpenNewFileInZip(zip, path, &undated, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                   Z_DEFAULT_COMPRESSION) == ZIP_OK &&
               zipWriteInFileInZip(zip, text_string(&bytes), (unsigned)bytes.count) == ZIP_OK &&
               zipCloseFileInZip(zip) == ZIP_OK;
  ARRAY_FREE(&bytes);
  return added || error_set(error, "%s could not be packed: %s", path, strerror(errno));
}

static bool add_folder(zipFile zip, const Files *files, const char *folder, int depth,
                       Error *error) {
  FileList found = {0};
  files_list(files, folder, &found);
  bool added =
      depth < MAX_DEPTH || error_set(error, "%s: folders may be nested %d deep", folder, MAX_DEPTH);
  FOR_EACH (entry, &found)
    added = added && (entry->is_folder ? add_folder(zip, files, entry->path, depth + 1, error)
                                       : add_file(zip, files, entry->path, error));
  ARRAY_FREE(&found);
  return added;
}

/// Under a hidden name until it is whole, which also keeps it out of itself.
static bool write_program(const Game *game, const char *out, Error *error) {
  char folder[MAX_PATH];
  char draft[MAX_PATH];
  Text program = {0};
  Files files = game->assets->files;
  files.layer_count = 0;
  path_folder(folder, out);
  bool written = path_format(draft, error, "%s/.%s.%ld", *folder ? folder : ".", path_name(out),
                             os_this_process()) &&
                 files_read_system(os_own_executable(), &program, error) &&
                 files_write_system(draft, program.items, program.count, error);
  ARRAY_FREE(&program);
  if (!written) return error_prefix(error, "%s: ", out);
  zipFile zip = zipOpen(draft, APPEND_STATUS_CREATEAFTER);
  written = zip && add_folder(zip, &files, "", 0, error);
  bool is_closed = zip && zipClose(zip, MARK) == ZIP_OK;
  if (!zip || (written && (!is_closed || !os_make_executable(draft) || !os_rename(draft, out))))
    written = error_set(error, "%s: cannot be written: %s", out, strerror(errno));
  if (!written) remove(draft);
  return written;
}

int command_pack(int count, char **words) {
  const char *out = NULL;
  CommandLine line = {
      .name = "pack", .help = HELP, .options = (Option[]){{"-o", .text = &out}, {0}}};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1 || !out)
    return complain(
        "pack needs a game and a file to write, as in: lope pack my-game -o my-game.bin");
  OsFileInfo info;
  if (os_file_info(out, &info) && (info.kind != OS_FILE || (info.size && !is_packed(out))))
    return complain("%s: something other than a packed game is there; name another file", out);
  Error error;
  Game *game = game_open(&(GameSetup){.path = line.operands[0]}, &error);
  if (!game) return complain("%s", error.text);
  int result = (int)game->status;
  if (result) complain("the game fails as it starts: %s", text_string(&game->failure));
  else if (!game->owns_folder || path_is_built_in(line.operands[0]))
    result = complain("%s: pack needs a folder or zip with a main.lua", line.operands[0]);
  else if (!needs_no_test(game, &error) || !write_program(game, out, &error))
    result = complain("%s", error.text);
  else printf("Made %s\n", out);
  game_close(game);
  return result;
}
