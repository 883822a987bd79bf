#include "assets/files.h"

#include "assets/embedded.h"
#include "core/assert.h"
#include "core/hash.h"
#include "os/files.h"
#include "os/threads.h"

#include <errno.h>
#include <inttypes.h>
#include <physfs.h>
#include <stdio.h>
#include <string.h>

#define ZIP_ALLOWANCE ((size_t)32 << 20)
#define MAX_SCRIPT_SIZE ((size_t)64 << 20)

enum { ZIP_RATIO = 100 };

static void start_physfs(void) {
  if (!PHYSFS_isInit()) PHYSFS_init(NULL);
}

static const char *physfs_cause(void) { return PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode()); }

void files_enter_lone_folder(Files *files, const char *marker) {
  if (files_exist(files, marker) || files_exist(files, "mod.json")) return;
  char **names = PHYSFS_enumerateFiles(files->root);
  for (char **name = names; name && *name; name++) {
    Files inner = {.zip_size = files->zip_size};
    Error error;
    if (!path_format(inner.root, &error, "%s/%s", files->root, *name) ||
        !files_exist(&inner, marker))
      continue;
    *files = inner;
    break;
  }
  PHYSFS_freeList(names);
}

/// PhysicsFS turns them into slashes only if the zip says that it was made on Windows.
static bool has_no_backslashes(const Files *files, const char *zip, Error *error) {
  char **names = PHYSFS_enumerateFiles(files->root);
  bool is_fine = true;
  for (char **name = names; name && *name && is_fine; name++)
    if (strchr(*name, '\\') && !strstr(*name, "..") && text_ends_with(*name, ".lua"))
      is_fine = error_set(
          error, "%s: its entry '%s' has a backslash for a slash; zip it again with another tool",
          zip, *name);
  PHYSFS_freeList(names);
  return is_fine;
}

bool files_open(Files *files, const char *folder_or_zip, Error *error) {
  *files = (Files){0};
  if (path_is_built_in(folder_or_zip)) return path_in_game(files->root, "", folder_or_zip, error);
  char real[OS_MAX_PATH];
  OsFileInfo info;
  if (!os_real_path(folder_or_zip, real) || !os_file_info(real, &info))
    return error_set(error, "%s: %s", folder_or_zip, strerror(errno));
  if (info.kind == OS_OTHER)
    return error_set(error, "%s: this is neither a folder nor a file", folder_or_zip);
  // PhysicsFS has one tree for the whole process. Each game gets a branch named after its place,
  // so games never see each other's files and two runs of one game share a mount.
  static bool physfs_started;
  os_once(&physfs_started, start_physfs);
  snprintf(files->root, MAX_PATH, "%016" PRIx64, hash_string(0, real));
  if (!PHYSFS_mount(real, files->root, 1))
    return error_set(error, "%s: cannot be opened as a folder or a zip (%s)", folder_or_zip,
                     physfs_cause());
  if (info.kind == OS_FOLDER) return true;
  files->zip_size = (size_t)info.size;
  if (!has_no_backslashes(files, folder_or_zip, error)) return false;
  files_enter_lone_folder(files, "main.lua");
  return true;
}

bool files_open_beside(Files *files, const char *file, char name[MAX_PATH], Error *error) {
  char real[OS_MAX_PATH];
  char folder[MAX_PATH];
  if (!path_is_built_in(file)) {
    if (!os_real_path(file, real)) return error_set(error, "%s: %s", file, strerror(errno));
    file = real;
  }
  path_folder(folder, file);
  return path_format(name, error, "%s", path_name(file)) && files_open(files, folder, error);
}

bool files_open_inside(Files *files, const Files *outer, const char *path, Error *error) {
  PHYSFS_Stat status;
  *files = (Files){.zip_size = outer->zip_size};
  if (!path_format(files->root, error, "%s/%s", outer->root, path)) return false;
  if (path_is_built_in(files->root) || !PHYSFS_stat(files->root, &status))
    return error_set(error, "%s: no such folder or zip in the game's folder", path);
  if (status.filetype == PHYSFS_FILETYPE_DIRECTORY) return true;
  PHYSFS_File *zip = PHYSFS_openRead(files->root);
  snprintf(files->root, MAX_PATH, "%016" PRIx64, hash_string(0, files->root));
  files->zip_size = (size_t)status.filesize;
  bool is_known = PHYSFS_getMountPoint(files->root) != NULL;
  if (zip && !is_known && PHYSFS_mountHandle(zip, files->root, files->root, 1)) return true;
  if (!is_known) error_set(error, "%s: cannot be opened as a zip (%s)", path, physfs_cause());
  if (zip) PHYSFS_close(zip);
  return is_known;
}

bool files_is_never_replaced(const char *path) {
  return text_find(path, (const char *[]){"main.lua", "game.json", "mod.json", "tunables.json",
                                          NULL}) >= 0;
}

static bool is_of_mod(const char *path) {
  return strncmp(path, MOD_PREFIX, strlen(MOD_PREFIX)) == 0;
}

void files_resolve(const Files *files, const char *path, char name[MAX_PATH]) {
  Error error;
  ASSERT(files->layer_count <= MAX_MODS); // each has a bit
  bool is_fixed = !files->layer_count || path_is_built_in(path) || is_of_mod(path) ||
                  files_is_never_replaced(path);
  for (size_t i = is_fixed ? 0 : files->layer_count; i-- > 0;)
    if (!(*files->layers_off >> i & 1) &&
        path_format(name, &error, MOD_PREFIX "%s/%s", files->layers[i].id, path) &&
        files_exist(files, name))
      return;
  snprintf(name, MAX_PATH, "%s", path);
}

typedef struct {
  char path[MAX_PATH]; ///< in PhysicsFS's tree, or a built-in path
  size_t zip_size;     ///< of the zip that it is in, or 0
} Place;

static bool locate(Place *place, const Files *files, const char *path, Error *error) {
  char name[MAX_PATH];
  files_resolve(files, path, name);
  place->zip_size = 0;
  if (path_is_built_in(name)) return path_format(place->path, error, "%s", name);
  for (size_t i = 0; i < files->layer_count && is_of_mod(name); i++) {
    const Layer *layer = &files->layers[i];
    const char *id = name + strlen(MOD_PREFIX);
    size_t length = strlen(layer->id);
    if (strncmp(id, layer->id, length) != 0 || id[length] != '/') continue;
    place->zip_size = layer->zip_size;
    return path_format(place->path, error, "%s%s", layer->root, id + length);
  }
  place->zip_size = files->zip_size;
  return path_format(place->path, error, "%s/%s", files->root, name);
}

bool files_system_path(const Files *files, const char *path, char real[MAX_PATH]) {
  Place place;
  Error error;
  if (!locate(&place, files, path, &error) || path_is_built_in(place.path) || place.zip_size)
    return false;
  size_t mount_length = strcspn(place.path, "/");
  char **sources = PHYSFS_getSearchPath();
  bool found = false;
  for (char **source = sources; source && *source && !found; source++)
    if (strncmp(PHYSFS_getMountPoint(*source), place.path, mount_length) == 0)
      found = path_format(real, &error, "%s%s", *source, place.path + mount_length);
  PHYSFS_freeList(sources);
  return found;
}

bool files_are_same(const Files *a, const Files *b) {
  char first[MAX_PATH];
  char second[MAX_PATH];
  return strcmp(a->root, b->root) == 0 ||
         (files_system_path(a, "", first) && files_system_path(b, "", second) &&
          strcmp(first, second) == 0);
}

static int by_path(const void *a, const void *b) {
  return strcmp(((const FileEntry *)a)->path, ((const FileEntry *)b)->path);
}

void files_list(const Files *files, const char *folder, FileList *list) {
  char place[MAX_PATH];
  Error error;
  if (path_is_built_in(files->root) || !path_format(place, &error, "%s/%s", files->root, folder))
    return;
  char **names = PHYSFS_enumerateFiles(place);
  for (char **name = names; name && *name; name++) {
    FileEntry entry;
    PHYSFS_Stat status;
    if (**name == '.' ||
        !path_format(entry.path, &error, "%s%s%s", folder, *folder ? "/" : "", *name) ||
        !path_format(place, &error, "%s/%s", files->root, entry.path) ||
        !PHYSFS_stat(place, &status))
      continue;
    entry.is_folder = status.filetype == PHYSFS_FILETYPE_DIRECTORY;
    ARRAY_PUSH(list, entry);
  }
  PHYSFS_freeList(names);
  if (list->count) qsort(list->items, list->count, sizeof(FileEntry), by_path);
}

static const EmbeddedFile *find_embedded(const char *place) {
  for (const EmbeddedFile *file = embedded_files; file->path; file++)
    if (strcmp(file->path, place + strlen(BUILT_IN)) == 0) return file;
  return NULL;
}

bool files_exist(const Files *files, const char *path) {
  Place place;
  Error error;
  PHYSFS_Stat status;
  if (!locate(&place, files, path, &error)) return false;
  if (path_is_built_in(place.path)) return find_embedded(place.path) != NULL;
  if (PHYSFS_stat(place.path, &status)) return status.filetype != PHYSFS_FILETYPE_DIRECTORY;
  return PHYSFS_getLastErrorCode() == PHYSFS_ERR_SYMLINK_FORBIDDEN; // so that reading it says why
}

static bool explain_failure(const char *place, const char *path, Error *error) {
  PHYSFS_ErrorCode code = PHYSFS_getLastErrorCode();
  if (code == PHYSFS_ERR_SYMLINK_FORBIDDEN)
    return error_set(error, "%s: a game may not follow links; copy the file into its folder", path);
  if (code != PHYSFS_ERR_NOT_FOUND)
    return error_set(error, "%s: %s", path, PHYSFS_getErrorByCode(code));
  char folder[MAX_PATH];
  path_folder(folder, place);
  char **names = PHYSFS_enumerateFiles(folder);
  Suggestion suggestion = {.wrong = path_name(path)};
  if (names) suggestion_consider_all(&suggestion, (const char *const *)names);
  error_set(error, "%s: no such file in the game's folder%s", path, suggestion_hint(&suggestion));
  PHYSFS_freeList(names);
  return false;
}

static bool is_small_enough(const Place *place, const char *path, size_t size, Error *error) {
  size_t most = text_ends_with(path, ".lua") ? MAX_SCRIPT_SIZE : MAX_FILE_SIZE;
  if (size > most) return error_set(error, "%s: larger than the limit of %zu MB", path, most >> 20);
  if (!place->zip_size || size <= ZIP_ALLOWANCE || size / ZIP_RATIO <= place->zip_size) return true;
  return error_set(
      error,
      "%s: it unpacks to %zu MB, over the limit of %d times its zip's size; store it uncompressed",
      path, size >> 20, ZIP_RATIO);
}

static bool read_mounted(const Place *place, const char *path, Text *bytes, Error *error) {
  PHYSFS_Stat status;
  if (!PHYSFS_stat(place->path, &status)) return explain_failure(place->path, path, error);
  if (status.filetype != PHYSFS_FILETYPE_REGULAR)
    return error_set(error, "%s: this is not a file", path);
  size_t size = (size_t)status.filesize;
  if (!is_small_enough(place, path, size, error)) return false;
  PHYSFS_File *file = PHYSFS_openRead(place->path);
  if (!file) return explain_failure(place->path, path, error);
  ARRAY_RESERVE(bytes, size + 1);
  bool whole = PHYSFS_readBytes(file, bytes->items, size) == status.filesize;
  bytes->count = size;
  bytes->items[size] = 0;
  if (!whole) {
    error_set(error, "%s: cannot be read to its end (%s)", path, physfs_cause());
    ARRAY_FREE(bytes);
  }
  PHYSFS_close(file);
  return whole;
}

bool files_read(const Files *files, const char *path, Text *bytes, Error *error) {
  ASSERT(!bytes->count);
  Place place;
  if (!locate(&place, files, path, error)) return false;
  if (!path_is_built_in(place.path)) return read_mounted(&place, path, bytes, error);
  const EmbeddedFile *file = find_embedded(place.path);
  if (!file) return error_set(error, "%s: no such built-in file", path);
  text_add_bytes(bytes, file->bytes, file->size);
  return true;
}

bool files_decode_script(Text *bytes, const char *file, Error *error) {
  bool is_compiled = strncmp(text_string(bytes), "\033Lua", 4) == 0;
  return is_compiled || text_decode(bytes, file, error);
}
