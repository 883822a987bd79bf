#include "cli/cli.h"

#include "assets/embedded.h"
#include "assets/files.h"
#include "assets/json.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>

static const char HELP[] =
    "lope new FOLDER\n"
    "\n"
    "Makes a game to start from: a player, a level, a replay test, and completion for\n"
    "editors that use lua-language-server. The folder must be new or empty.\n"
    "\n"
    "  lope new my-game && lope run my-game\n";

static const char EDITOR_SETTINGS[] = "{\n"
                                      "  \"runtime.version\": \"Lua 5.4\",\n"
                                      "  \"workspace.library\": [\".lope\"],\n"
                                      "  \"workspace.ignoreDir\": [\".lope\"],\n"
                                      "  \"diagnostics.libraryFiles\": \"Disable\"\n"
                                      "}\n";

static bool is_free(const char *folder, Error *error) {
  DIR *listing = opendir(folder);
  if (!listing) return errno == ENOENT || error_set(error, "%s: %s", folder, strerror(errno));
  bool is_empty = true;
  for (const struct dirent *entry; (entry = readdir(listing));)
    is_empty &= text_find(entry->d_name, (const char *[]){".", "..", ".git", NULL}) >= 0;
  closedir(listing);
  return is_empty ||
         error_set(error, "%s: there are files in it already; name a new folder", folder);
}

static bool put(const char *folder, const char *inside, const char *name, const char *bytes,
                size_t size, Error *error) {
  char path[MAX_PATH];
  if (!path_format(path, error, "%s/%s%s", folder, inside, name)) return false;
  files_make_folders(path);
  return files_write_system(path, bytes, size, error);
}

/// The id is random, so that no other game shares its saved data.
static bool put_config(const char *folder, Error *error) {
  char *real = realpath(folder, NULL);
  char id[24];
  uint32_t number = 0;
  if (getrandom(&number, sizeof number, 0) < 0) number = 0;
  snprintf(id, sizeof id, "game-%08x", number);
  cJSON *config = cJSON_CreateObject();
  cJSON_AddStringToObject(config, "title", path_name(real ? real : folder));
  cJSON_AddStringToObject(config, "id", id);
  char *text = cJSON_Print(config);
  bool written = text && put(folder, "", "game.json", text, strlen(text), error);
  cJSON_free(text);
  cJSON_Delete(config);
  free(real);
  return written;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

int command_new(int count, char **words) {
  CommandLine line = {.name = "new", .help = HELP, .options = (Option[]){{0}}};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1 || !*line.operands[0])
    return complain("new needs one folder, as in: lope new my-game");
  const char *folder = line.operands[0];
  Error error;
  bool made = is_free(folder, &error);
  for (const EmbeddedFile *file = embedded_files; made && file->path; file++) {
    if (starts_with(file->path, "template/"))
      made = put(folder, "", path_name(file->path), file->bytes, file->size, &error);
    else if (starts_with(file->path, "lope/") || starts_with(file->path, "types/"))
      made = put(folder, ".lope/", file->path, file->bytes, file->size, &error);
  }
  if (!made || !put(folder, "", ".luarc.json", EDITOR_SETTINGS, strlen(EDITOR_SETTINGS), &error) ||
      !put_config(folder, &error))
    return complain("%s", error.text);
  printf("Made %s. Play it with `lope run`, edit its player.lua as it runs, and test it with `lope "
         "test`.\n",
         folder);
  return 0;
}
