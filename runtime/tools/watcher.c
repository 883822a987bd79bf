#include "tools/watcher.h"

#include "os/files.h"

#include <inttypes.h>
#include <string.h>

static Hash hash_of(const Text *text) { return hash_bytes(1, text_string(text), text->count); }

/// Leaves a script's bytes, or a level's version, in `body`. False while the file is away.
static bool read_body(Watcher *watcher, const Files *files, const Source *source) {
  char real[MAX_PATH];
  OsFileInfo info;
  Error error;
  ARRAY_FREE(&watcher->body);
  if (!files_system_path(files, source->name, real) || !os_file_info(real, &info)) return false;
  if (source->is_level) {
    int64_t stamp[] = {info.modified_seconds, info.modified_nanoseconds, info.size};
    text_add(&watcher->body, "%016" PRIx64, HASH_FIELD(0, stamp));
    return true;
  }
  return files_read(files, source->name, &watcher->body, &error);
}

static bool compiles(const char *name, const Text *text, Error *error) {
  lua_State *compiler = luaL_newstate();
  if (!compiler) memory_exhausted();
  const char *source = text_string(text);
  source += strncmp(source, "#!", 2) == 0 ? strcspn(source, "\n") : 0;
  bool valid = luaL_loadbufferx(compiler, source, strlen(source),
                                lua_pushfstring(compiler, "@%s", name), "t") == LUA_OK ||
               error_set(error, "%s", lua_tostring(compiler, -1));
  lua_close(compiler);
  return valid;
}

static bool can_load(Assets *assets, const Source *source, const Text *body, Error *error) {
  if (!source->is_level) return compiles(source->name, body, error);
  return assets_level_version(assets, source->name, text_string(body), error) != NULL;
}

void watcher_look(Watcher *watcher, Game *game, const WatcherCalls *calls) {
  Assets *assets = game->assets;
  for (size_t i = 0; i < assets->sources.count; i++) {
    Source source = assets->sources.items[i];
    bool is_there = read_body(watcher, &assets->files, &source);
    Error error;
    bool is_text = source.is_level || files_decode_script(&watcher->body, source.name, &error);
    Hash found = hash_of(&watcher->body);
    if (i == watcher->files.count) {
      Hash known = source.is_level || source.was_edited ? found : hash_of(&source.text);
      ARRAY_PUSH(&watcher->files, (WatchedFile){known, known});
    }
    WatchedFile *file = &watcher->files.items[i];
    bool is_saved = is_there && found == file->latest && found != file->known;
    file->latest = found;
    if (!is_saved) continue;
    file->known = found;
    Event event = {.player = 1,
                   .kind = EVENT_RELOAD,
                   .subject = source.name,
                   .body = text_string(&watcher->body)};
    if (is_text && can_load(assets, &source, &watcher->body, &error))
      calls->reload(calls->context, &event);
    else calls->refuse(calls->context, error.text);
  }
}

void watcher_free(Watcher *watcher) {
  ARRAY_FREE(&watcher->files);
  ARRAY_FREE(&watcher->body);
}
