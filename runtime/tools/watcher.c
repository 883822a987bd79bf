#include "tools/watcher.h"

#include "assets/level_version.h"
#include "os/files.h"

#include <string.h>

static Hash hash_of(const Text *text) { return hash_bytes(1, text_string(text), text->count); }

static bool find_on_disk(const Files *files, const char *path, OsFileInfo *info) {
  char real[MAX_PATH];
  return files_system_path(files, path, real) && os_file_info(real, info);
}

/// Of the times and sizes of its files. False while the level's own is away.
static bool stamp_level(const Files *files, const Source *source, Hash *stamp) {
  *stamp = 0;
  FOR_EACH (part, &source->parts) {
    OsFileInfo info = {0};
    if (!find_on_disk(files, part->path, &info) && part == source->parts.items) return false;
    int64_t fields[] = {info.modified_seconds, info.modified_nanoseconds, info.size};
    *stamp = HASH_FIELD(*stamp, fields);
  }
  return source->parts.count > 0;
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

/// Whether this look and the last agree on something new.
static bool is_saved(WatchedFile *file, bool is_there, Hash found) {
  bool is_new = is_there && found == file->latest && found != file->known;
  file->latest = found;
  if (is_new) file->known = found;
  return is_new;
}

static void report(const Watcher *watcher, const char *name, const Error *refusal,
                   const WatcherCalls *calls) {
  Event event = {
      .player = 1, .kind = EVENT_RELOAD, .subject = name, .body = text_string(&watcher->body)};
  if (refusal) calls->refuse(calls->context, refusal->text);
  else calls->reload(calls->context, &event);
}

static void look_at_script(Watcher *watcher, Assets *assets, size_t index,
                           const WatcherCalls *calls) {
  const Source *source = &assets->sources.items[index];
  Error error;
  bool is_there = find_on_disk(&assets->files, source->name, &(OsFileInfo){0}) &&
                  files_read(&assets->files, source->name, &watcher->body, &error);
  bool is_text = files_decode_script(&watcher->body, source->name, &error);
  Hash found = hash_of(&watcher->body);
  if (index == watcher->files.count) {
    Hash known = source->was_edited ? found : hash_of(&source->text);
    ARRAY_PUSH(&watcher->files, (WatchedFile){.known = known, .latest = known});
  }
  if (!is_saved(&watcher->files.items[index], is_there, found)) return;
  bool is_shader = text_ends_with(source->name, ".glsl"); // only a driver can judge one
  bool is_valid = is_text && (is_shader || compiles(source->name, &watcher->body, &error));
  report(watcher, source->name, is_valid ? NULL : &error, calls);
}

static FileCopies copy_parts(const Files *files, const Source *source) {
  FileCopies copies = {0};
  FOR_EACH (part, &source->parts) {
    FileCopy copy = {0};
    if (!files_read(files, part->path, &copy.bytes, &(Error){0})) continue;
    copy.path = memory_copy_string(part->path);
    ARRAY_PUSH(&copies, copy);
  }
  return copies;
}

/// One that was saved between its loading and this first look is new too.
static void keep_first_version(WatchedFile *file, const Files *files, const Source *source) {
  Hash found = 0;
  file->first = copy_parts(files, source);
  FOR_EACH (copy, &file->first)
    found = hash_bytes(found, text_string(&copy->bytes), copy->bytes.count);
  if (found != source->parts_hash) file->known = 0;
}

static void look_at_level(Watcher *watcher, Assets *assets, size_t index,
                          const WatcherCalls *calls) {
  Source *source = &assets->sources.items[index];
  Hash stamp;
  bool is_there = stamp_level(&assets->files, source, &stamp);
  if (index == watcher->files.count)
    ARRAY_PUSH(&watcher->files, (WatchedFile){.known = stamp, .latest = stamp});
  WatchedFile *file = &watcher->files.items[index];
  if (is_there && !file->first.count && !source->text.count)
    keep_first_version(file, &assets->files, source);
  if (!is_saved(file, is_there, stamp)) return;
  Error error;
  const char *name = source->name;
  bool is_valid =
      (source->text.count || level_version_write(&source->text, &file->first, &error)) &&
      assets_read_level_again(assets, name, &watcher->body, &error);
  if (assets->sources.items[index].text.count) file_copies_free(&file->first);
  report(watcher, name, is_valid ? NULL : &error, calls);
}

void watcher_look(Watcher *watcher, Game *game, const WatcherCalls *calls) {
  for (size_t i = 0; i < game->assets->sources.count; i++) {
    ARRAY_FREE(&watcher->body);
    if (game->assets->sources.items[i].is_level) look_at_level(watcher, game->assets, i, calls);
    else look_at_script(watcher, game->assets, i, calls);
  }
}

void watcher_free(Watcher *watcher) {
  FOR_EACH (file, &watcher->files) file_copies_free(&file->first);
  ARRAY_FREE(&watcher->files);
  ARRAY_FREE(&watcher->body);
}
