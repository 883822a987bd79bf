// The files of a game's page. packaging/web has the page itself.
#include "cli/pack.h"

#include "assets/json.h"

#include <stdio.h>
#include <string.h>

enum { ICON_SIDE = 128 };

/// Takes the files over.
static bool add_zip(FileCopies *page, const char *name, FileCopies *files, bool is_whole,
                    Error *error) {
  Text zip = {0};
  is_whole = is_whole && archive_write(&zip, files, NULL, error);
  pack_add(page, name, &zip);
  file_copies_free(files);
  return is_whole;
}

/// The lines that name a game or a mod by its place on this machine.
static bool names_a_path(const char *line) {
  line += strspn(line, " \t");
  size_t length = strcspn(line, TEXT_SPACES);
  return (length == 4 && text_starts_with(line, "game")) ||
         (length == 3 && text_starts_with(line, "mod"));
}

/// Its mods go beside it, and it names them and the game there.
static bool add_replay(FileCopies *page, const Game *game, const Replay *replay, Error *error) {
  Text paths = {0};
  Text text = {0};
  bool is_whole = true;
  text_add(&paths, "game game.zip\n");
  FOR_EACH (mod, &game->mods.list) {
    char name[MAX_PATH];
    FileCopies files = {0};
    if (mod->is_bundled || !is_whole) continue;
    snprintf(name, sizeof name, "mod-%s.zip", mod->id);
    text_add(&paths, "mod %s\n", name);
    is_whole = add_zip(page, name, &files, pack_gather_mod(game, mod, &files, error), error);
  }
  char *copy = memory_copy_string(text_string(&replay->source));
  char *rest = copy;
  int number = 0;
  for (char *line = text_next_line(&rest); line; line = text_next_line(&rest)) {
    if (!names_a_path(line)) text_add(&text, "%s\n", line);
    if (++number == replay->format_line) text_add(&text, "%s", paths.items);
  }
  pack_add(page, "run.replay", &text);
  free(copy);
  ARRAY_FREE(&paths);
  return is_whole;
}

static bool add_icon(FileCopies *page, const Game *game, Error *error) {
  Text png = {0};
  uint8_t *pixels = game_icon(game, ICON_SIDE, error);
  if (!pixels) return false;
  image_encode_png(&png, pixels, ICON_SIDE, ICON_SIDE, 4);
  pack_add(page, "icon.png", &png);
  free(pixels);
  return true;
}

/// What page.js is told. It fetches the files that the page has so far.
static void describe(Text *json, const FileCopies *page, const Game *game, const char *id,
                     bool has_replay) {
  cJSON *settings = cJSON_CreateObject();
  cJSON *files = cJSON_AddObjectToObject(settings, "files");
  FOR_EACH (file, page) cJSON_AddNumberToObject(files, file->path, (double)file->bytes.count);
  cJSON_AddStringToObject(settings, "id", id);
  cJSON_AddStringToObject(settings, "version", game->config.version);
  cJSON_AddBoolToObject(settings, "fullscreen", game->config.window.mode == WINDOW_FULLSCREEN);
  if (has_replay) cJSON_AddStringToObject(settings, "replay", "run.replay");
  json_print(json, settings);
  cJSON_Delete(settings);
}

/// In one pass, so that a title cannot name another blank.
static void fill_blanks(Text *html, const char *pattern, const char *title, const char *settings) {
  while (*pattern) {
    bool is_title = text_starts_with(pattern, "{{title}}");
    bool is_blank = is_title || text_starts_with(pattern, "{{settings}}");
    if (is_blank) text_add_xml(html, is_title ? title : settings);
    else text_add_bytes(html, pattern, 1);
    pattern += is_blank ? strcspn(pattern, "}") + 2 : 1;
  }
}

static bool add_html(FileCopies *page, const Runtime *runtime, const Game *game, const char *id,
                     bool has_replay, Error *error) {
  Text pattern = {0};
  Text settings = {0};
  Text html = {0};
  if (!runtime_read(runtime, "index.html", &pattern, error)) return false;
  describe(&settings, page, game, id, has_replay);
  fill_blanks(&html, text_string(&pattern), game->title, settings.items);
  pack_add(page, "index.html", &html);
  ARRAY_FREE(&pattern);
  ARRAY_FREE(&settings);
  return true;
}

static bool add_script(FileCopies *page, const Runtime *runtime, const char *name, Error *error) {
  Text bytes = {0};
  if (!runtime_read(runtime, name, &bytes, error)) return false;
  pack_add(page, name, &bytes);
  return true;
}

bool pack_make_page(const Game *game, const PackOptions *options, FileCopies *page, Error *error) {
  Runtime runtime = {0};
  FileCopies files = {0};
  char id[MAX_PATH];
  bool is_made = runtime_open(&runtime, TARGET_WEB, error);
  pack_add(page, "player.wasm", &runtime.program);
  is_made = is_made &&
            add_zip(page, "game.zip", &files, pack_gather_game(game, options, &files, id, error),
                    error) &&
            (!options->replay || add_replay(page, game, options->replay, error)) &&
            add_html(page, &runtime, game, id, options->replay != NULL, error) &&
            add_script(page, &runtime, "player.js", error) &&
            add_script(page, &runtime, "page.js", error) && add_icon(page, game, error);
  pack_add(page, LICENSES_FILE, &runtime.licenses);
  runtime_free(&runtime);
  return is_made;
}
