#include "net/terms.h"

#include "assets/embedded.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_TERMS = 16 << 20, MAX_ARGS = 4096, MAX_DEPTH = 16 };

/// What is in a picture or a sound cannot change a game.
static bool matters(const char *path, bool *is_text) {
  *is_text = text_ends_with(path, ".lua") || text_ends_with(path, ".json") ||
             text_ends_with(path, ".obj") || text_ends_with(path, ".gltf");
  bool is_binary = text_ends_with(path, ".glb") || text_ends_with(path, ".bin") ||
                   text_ends_with(path, ".navmesh");
  return *is_text || is_binary;
}

// The list has a line for each thing: its name, a tab, and what must be alike.
static void list_file(Text *list, const Mount *files, const char *owner, const char *path) {
  if (text_ends_with(path, ".wav") || text_ends_with(path, ".ogg"))
    text_add(list, "%s%s\t\n", owner, path); // it must be there
  Text bytes = {0};
  Error error;
  bool is_text;
  if (!matters(path, &is_text) || strpbrk(path, "\t\n") || !mount_read(files, path, &bytes, &error))
    return;
  if (is_text) text_decode(&bytes, path, &error); // what is no text is compared as it is
  if (!files_is_test(path, &bytes))
    text_add(list, "%s%s\t%016" PRIx64 "\n", owner, path,
             hash_bytes(0, text_string(&bytes), bytes.count));
  ARRAY_FREE(&bytes);
}

static void list_folder(Text *list, const Mount *files, const char *owner, const char *folder,
                        int depth) {
  FileList found = {0};
  mount_list(files, folder, &found);
  FOR_EACH (entry, &found) {
    if (entry->kind == ENTRY_LINK) continue;
    if (entry->kind == ENTRY_FILE) list_file(list, files, owner, entry->path);
    else if (depth < MAX_DEPTH && strcmp(entry->path, "mods") != 0)
      list_folder(list, files, owner, entry->path, depth + 1);
  }
  ARRAY_FREE(&found);
}

static void list_game(Text *list, const Game *game) {
  Hash library = 0;
  for (const EmbeddedFile *file = embedded_files; file->path; file++)
    if (strncmp(file->path, "lope/", 5) == 0 || text_ends_with(file->path, ".glb"))
      library = hash_bytes(library, file->bytes, file->size);
  text_add(list, "lope's own library\t%016" PRIx64 "\n", library);
  FOR_EACH (mod, &game->mods.list) {
    char owner[MAX_MOD_ID + 32];
    text_add(list, "the mod '%s'\t%s\n", mod->id, mod->has_failed ? "failed" : "");
    snprintf(owner, sizeof owner, MOD_PREFIX "%s/", mod->id);
    list_folder(list, &mod->mount, owner, "", 0);
  }
  const Mount *own = &game->assets->files.own;
  if (game->owns_folder && !path_is_built_in(own->root)) list_folder(list, own, "", "", 0);
  else
    FOR_EACH (source, &game->assets->sources)
      if (!path_is_built_in(source->name)) list_file(list, own, "", source->name);
  if (*game->character)
    list_file(list, &game->assets->files.character, "the --character ", path_name(game->character));
  text_add(list, "the tick rate\t%d\n", game->sim->tick_rate);
}

/// Scripts are kept as they are first read, so one that is saved during the match changes nothing.
static void read_scripts(Assets *assets, const char *list) {
  char *copy = memory_copy_string(list);
  char *cursor = copy;
  for (char *line = text_next_line(&cursor); line; line = text_next_line(&cursor)) {
    line[strcspn(line, "\t")] = 0;
    if (text_ends_with(line, ".lua")) assets_script(assets, line, &(Error){""});
  }
  free(copy);
}

void terms_write(Text *stream, const GameSetup *setup, const Game *game) {
  Text terms = {0};
  Text list = {0};
  wire_put_signed(&terms, setup->seed);
  wire_put_number(&terms, setup->arg_count);
  for (size_t i = 0; i < setup->arg_count; i++) wire_put_string(&terms, setup->args[i]);
  wire_put_string(&terms, text_string(&game->saved));
  list_game(&list, game);
  read_scripts(game->assets, list.items);
  wire_put_string(&terms, list.items);
  wire_put_number(stream, terms.count);
  text_add_bytes(stream, terms.items, terms.count);
  ARRAY_FREE(&terms);
  ARRAY_FREE(&list);
}

bool terms_read(Terms *terms, Reader *outer) {
  size_t size = wire_get_number(outer, MAX_TERMS);
  outer->is_short |= !outer->is_bad && (size_t)(outer->end - outer->at) < size;
  if (!wire_is_whole(outer)) return false;
  text_add_bytes(&terms->bytes, outer->at, size);
  outer->at += size;
  Reader in = wire_read(terms->bytes.items, size);
  terms->seed = wire_get_signed(&in);
  for (uint64_t count = wire_get_number(&in, MAX_ARGS); count; count--)
    ARRAY_PUSH(&terms->args, wire_get_string(&in, size));
  terms->saved = wire_get_string(&in, size);
  terms->files = wire_get_string(&in, size);
  outer->is_bad = !wire_is_whole(&in);
  return !outer->is_bad;
}

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line != 0);
}

/// One that starts with these bytes. It looks first where the last was found, as lists are in one
/// order.
static const char *find_line(const char *list, const char *guess, const char *start,
                             size_t length) {
  if (strncmp(guess, start, length) == 0) return guess;
  while (*list && strncmp(list, start, length) != 0) list = next_line(list);
  return *list ? list : NULL;
}

static bool has_all(const char *list, const char *other, const char *lack, Error *error) {
  const char *found = other;
  for (const char *line = list; *line; line = next_line(line), found = next_line(found)) {
    int name = (int)strcspn(line, "\t\n");
    found = find_line(other, found, line, (size_t)name + 1);
    if (!found) return error_set(error, "%.*s is %s", name, line, lack);
    if (strncmp(found, line, (size_t)(next_line(line) - line)) != 0)
      return error_set(error, "%.*s is not the same as the host's", name, line);
  }
  return true;
}

bool terms_are_met(const Terms *terms, const Game *game, Error *error) {
  Text own = {0};
  list_game(&own, game);
  read_scripts(game->assets, own.items);
  bool met =
      has_all(terms->files, own.items, "in the host's game and not in the joiner's", error) &&
      has_all(own.items, terms->files, "in the joiner's game and not in the host's", error);
  ARRAY_FREE(&own);
  return met;
}

void terms_free(Terms *terms) {
  ARRAY_FREE(&terms->args);
  ARRAY_FREE(&terms->bytes);
}
