#include "assets/files.h"

#include "core/assert.h"
#include "os/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool files_open_beside(Mount *mount, const char *file, char name[MAX_PATH], Error *error) {
  char real[OS_MAX_PATH];
  char folder[MAX_PATH];
  if (!path_is_built_in(file)) {
    if (!os_real_path(file, real)) return error_set(error, "%s: %s", file, strerror(errno));
    file = real;
  }
  path_folder(folder, file);
  return path_format(name, error, "%s", path_name(file)) && mount_open(mount, folder, error);
}

bool files_is_never_replaced(const char *path) {
  return text_find(path, (const char *[]){"main.lua", "game.json", "mod.json", "tunables.json",
                                          NULL}) >= 0;
}

/// In quotes, and not after the start of a comment on its line.
static bool names_the_test_module(const char *source) {
  for (const char *at = source; (at = strstr(at, "lope.test")); at++) {
    const char *line = at;
    while (line > source && line[-1] != '\n') line--;
    const char *comment = strstr(line, "--");
    if (at > line && strchr("\"'[", at[-1]) && (!comment || comment > at)) return true;
  }
  return false;
}

bool files_is_test(const char *path, const Text *bytes) {
  if (text_ends_with(path, ".replay")) return true;
  return text_ends_with(path, "_test.lua") && names_the_test_module(text_string(bytes));
}

static bool is_of_mod(const char *path) {
  return strncmp(path, MOD_PREFIX, strlen(MOD_PREFIX)) == 0;
}

void files_resolve(const Files *files, const char *path, char name[MAX_PATH]) {
  ASSERT(files->layer_count <= MAX_MODS); // each has a bit
  bool is_fixed = path_is_built_in(path) || is_of_mod(path) || files_is_never_replaced(path);
  for (size_t i = is_fixed ? 0 : files->layer_count; i-- > 0;) {
    if (*files->layers_off >> i & 1 || !mount_has(files->layers[i].mount, path)) continue;
    if (path_format(name, &(Error){0}, MOD_PREFIX "%s/%s", files->layers[i].id, path)) return;
  }
  snprintf(name, MAX_PATH, "%s", path);
}

/// The mount that has a path, and that path in there.
static const Mount *locate(const Files *files, const char *path, char inside[MAX_PATH]) {
  char name[MAX_PATH];
  files_resolve(files, path, name);
  for (size_t i = 0; i < files->layer_count && is_of_mod(name); i++) {
    const Layer *layer = &files->layers[i];
    const char *id = name + strlen(MOD_PREFIX);
    size_t length = strlen(layer->id);
    if (strncmp(id, layer->id, length) != 0 || id[length] != '/') continue;
    snprintf(inside, MAX_PATH, "%s", id + length + 1);
    return layer->mount;
  }
  if (*files->character.root && strncmp(name, CHARACTER_PREFIX, strlen(CHARACTER_PREFIX)) == 0) {
    snprintf(inside, MAX_PATH, "%s", name + strlen(CHARACTER_PREFIX));
    return &files->character;
  }
  memcpy(inside, name, MAX_PATH);
  return &files->own;
}

bool files_system_path(const Files *files, const char *path, char real[MAX_PATH]) {
  char inside[MAX_PATH];
  const Mount *mount = locate(files, path, inside);
  return mount_system_path(mount, inside, real);
}

bool files_exist(const Files *files, const char *path) {
  char inside[MAX_PATH];
  const Mount *mount = locate(files, path, inside);
  return mount_has(mount, inside);
}

bool files_read(const Files *files, const char *path, Text *bytes, Error *error) {
  char inside[MAX_PATH];
  const Mount *mount = locate(files, path, inside);
  Mount stand_ins = {.archive = files->stand_ins};
  bool was_read = files->stand_ins && mount_has(&stand_ins, path)
                      ? mount_read(&stand_ins, path, bytes, error)
                      : mount_read(mount, inside, bytes, error);
  return was_read || error_prefix(error, "%s: ", path);
}

bool files_decode_script(Text *bytes, const char *file, Error *error) {
  bool is_compiled = strncmp(text_string(bytes), "\033Lua", 4) == 0;
  return is_compiled || text_decode(bytes, file, error);
}
