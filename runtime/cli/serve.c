#include "cli/cli.h"

#include "cli/http.h"
#include "cli/pack.h"
#include "os/files.h"
#include "os/signals.h"
#include "os/system.h"

#include <errno.h>
#include <string.h>

static const char HELP[] =
    "lope serve GAME [--port N] [--tools]\n"
    "\n"
    "Shows a game in a browser on this machine. GAME is a zip that lope pack has made, or a "
    "game's\n"
    "folder. Reloading the page shows it as it is then. The port is 8060, or any free one with 0.\n"
    "\n"
    "Add ?replay=FILE to the address to watch a replay that is in the folder, or beside the zip.\n"
    "\n"
    "  lope serve my-game\n"
    "  lope pack my-game -o my-game.zip && lope serve my-game.zip\n";

typedef struct {
  const char *game;
  PackOptions options;
  FileCopies page;
} Site;

static bool read_zip(const char *path, FileCopies *page, Error *error) {
  Archive *archive = archive_open_file(path, error);
  size_t count = 0;
  const ArchiveEntry *entries = archive ? archive_entries(archive, &count) : NULL;
  bool is_whole = archive != NULL;
  for (size_t i = 0; is_whole && i < count; i++) {
    Text bytes = {0};
    is_whole = archive_read(archive, &entries[i], &bytes, error);
    pack_add(page, entries[i].path, &bytes);
  }
  archive_release(archive);
  return is_whole || error_prefix(error, "%s: ", path);
}

static bool is_page(const char *path) {
  Archive *archive = archive_open_file(path, &(Error){0});
  bool has_index =
      archive && archive_find(archive, "index.html") && archive_find(archive, "player.wasm");
  archive_release(archive);
  return has_index;
}

static bool refresh(Site *site, Error *error) {
  file_copies_free(&site->page);
  if (is_page(site->game)) return read_zip(site->game, &site->page, error);
  Game *game = pack_open_game(&(GameSetup){.path = site->game}, &site->options, &(int){0}, error);
  bool is_made = game && pack_make_page(game, &site->options, &site->page, error);
  game_close(game);
  return is_made;
}

/// Nothing else is served from the disk.
static bool read_replay(const Site *site, const char *path, Text *body) {
  char inside[MAX_PATH];
  char name[MAX_PATH];
  Mount folder = {0};
  Error error;
  if (!text_ends_with(path, ".replay") || path_is_built_in(path) ||
      !path_in_game(inside, "", path, &error))
    return false;
  bool is_open = os_is_folder(site->game) ? mount_open(&folder, site->game, &error)
                                          : files_open_beside(&folder, site->game, name, &error);
  bool was_read = is_open && mount_read(&folder, inside, body, &error);
  mount_close(&folder);
  return was_read;
}

static int find_file(void *context, const char *path, Text *body) {
  Site *site = context;
  Error error;
  if (strcmp(path, "index.html") == 0 && !refresh(site, &error)) {
    text_add(body, "%s\n", error.text);
    return 500;
  }
  FOR_EACH (file, &site->page) {
    if (strcmp(file->path, path) != 0) continue;
    text_add_bytes(body, text_string(&file->bytes), file->bytes.count);
    return 200;
  }
  if (read_replay(site, path, body)) return 200;
  text_add(body, "There is no such file.\n");
  return 404;
}

static int serve(Site *site, uint16_t port) {
  Error error;
  if (OS_TRAITS.why_no_sockets) return complain("this build of lope cannot serve");
  if (!refresh(site, &error)) return complain("%s", error.text);
  OsAddress address = {{127, 0, 0, 1}, .port = port, .family = OS_IPV4};
  OsSocket listener = os_listen(&address);
  if (listener == OS_NO_SOCKET && os_port_was_in_use())
    return complain("port %d is in use; choose another with --port", port);
  if (listener == OS_NO_SOCKET)
    return complain("port %d cannot be opened: %s", port, strerror(errno));
  os_catch_interruptions();
  printf("Serving %s at http://127.0.0.1:%d/ until Ctrl-C\n", site->game, address.port);
  fflush(stdout);
  http_serve(listener, find_file, site);
  os_close_socket(listener);
  return STATUS_OK;
}

int command_serve(int count, char **words) {
  Site site = {.options = {TARGET_WEB, .is_for_trial = true}};
  int64_t port = 8060;
  CommandLine line = {.name = "serve",
                      .help = HELP,
                      .options = (Option[]){{"--port", .number = &port, 0, 65535},
                                            {"--tools", .flag = &site.options.keeps_tools},
                                            {0}}};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1)
    return complain("serve needs one game, as in: lope serve my-game.zip");
  site.game = line.operands[0];
  int status = serve(&site, (uint16_t)port);
  file_copies_free(&site.page);
  return status;
}
