#include "cli/cli.h"

#include "assets/embedded.h"
#include "assets/json.h"
#include "assets/system_files.h"
#include "os/files.h"
#include "os/random.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char HELP[] =
    "lope new FOLDER [--template NAME]\n"
    "\n"
    "Makes a game to start from, with a replay test, and completion for editors that use\n"
    "lua-language-server. The folder must be new or empty.\n"
    "\n"
    "  platformer    third person: run, jump and collect coins (the default)\n"
    "  first-person  shoot at targets, which fall as ragdolls\n"
    "  top-down      click to walk and talk to someone, on a navmesh with no physics\n"
    "  arena         shove other players off a ring, on one screen or over a network\n"
    "\n"
    "  lope new my-game && lope run my-game\n"
    "  lope new my-match --template arena\n";

static const char *const TEMPLATES[] = {"platformer", "first-person", "top-down", "arena", NULL};

static const char EDITOR_SETTINGS[] = "{\n"
                                      "  \"runtime.version\": \"Lua 5.4\",\n"
                                      "  \"workspace.library\": [\".lope\"],\n"
                                      "  \"workspace.ignoreDir\": [\".lope\"],\n"
                                      "  \"diagnostics.libraryFiles\": \"Disable\"\n"
                                      "}\n";

static void note_entry(void *is_empty, const char *name) {
  if (!text_same(name, ".git")) *(bool *)is_empty = false;
}

static bool is_free(const char *folder, Error *error) {
  bool is_empty = true;
  if (!os_list_folder(folder, note_entry, &is_empty))
    return errno == ENOENT || error_set(error, "%s: %s", folder, strerror(errno));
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
  char real[OS_MAX_PATH];
  if (!os_real_path(folder, real)) snprintf(real, sizeof real, "%s", folder);
  char id[24];
  uint32_t number = 0;
  if (!os_random_bytes(&number, sizeof number)) number = 0;
  snprintf(id, sizeof id, "game-%08x", number);
  cJSON *config = cJSON_CreateObject();
  cJSON_AddStringToObject(config, "title", path_name(real));
  cJSON_AddStringToObject(config, "id", id);
  char *text = cJSON_Print(config);
  bool written = text && put(folder, "", "game.json", text, strlen(text), error);
  cJSON_free(text);
  cJSON_Delete(config);
  return written;
}

int command_new(int count, char **words) {
  const char *template = TEMPLATES[0];
  const Option options[] = {{"--template", .text = &template}, {0}};
  CommandLine line = {.name = "new", .help = HELP, .options = options};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1 || !*line.operands[0])
    return complain("new needs one folder, as in: lope new my-game");
  if (text_find(template, TEMPLATES) < 0)
    return complain(
        "there is no template '%s'; there are platformer, first-person, top-down and arena",
        template);
  const char *folder = line.operands[0];
  char source[64];
  snprintf(source, sizeof source, "templates/%s/", template);
  Error error;
  bool made = is_free(folder, &error);
  for (const EmbeddedFile *file = embedded_files; made && file->path; file++) {
    if (text_starts_with(file->path, source))
      made = put(folder, "", path_name(file->path), file->bytes, file->size, &error);
    else if (text_starts_with(file->path, "lope/") || text_starts_with(file->path, "types/"))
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
