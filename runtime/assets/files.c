#include "assets/files.h"

#include "assets/embedded.h"
#include "core/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <physfs.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void start_physfs(void) {
  if (!PHYSFS_isInit()) PHYSFS_init(NULL);
}

static const char *physfs_cause(void) { return PHYSFS_getErrorByCode(PHYSFS_getLastErrorCode()); }

/// Zipping a folder, rather than what is in it, puts the game one level down.
static void find_game_in_zip(Files *files) {
  if (files_exist(files, "main.lua")) return;
  char **names = PHYSFS_enumerateFiles(files->root);
  for (char **name = names; name && *name; name++) {
    Files inner;
    Error error;
    if (!path_format(inner.root, &error, "%s/%s", files->root, *name) ||
        !files_exist(&inner, "main.lua"))
      continue;
    *files = inner;
    break;
  }
  PHYSFS_freeList(names);
}

bool files_open(Files *files, const char *folder_or_zip, Error *error) {
  if (path_is_built_in(folder_or_zip)) return path_in_game(files->root, "", folder_or_zip, error);
  char real[PATH_MAX];
  struct stat status;
  if (!realpath(folder_or_zip, real) || stat(real, &status) != 0)
    return error_set(error, "%s: %s", folder_or_zip, strerror(errno));
  if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
    return error_set(error, "%s: this is neither a folder nor a file", folder_or_zip);
  // PhysicsFS has one tree for the whole process. Each game gets a branch named after its place,
  // so games never see each other's files and two runs of one game share a mount.
  static pthread_once_t physfs_started = PTHREAD_ONCE_INIT;
  pthread_once(&physfs_started, start_physfs);
  snprintf(files->root, MAX_PATH, "%016" PRIx64, hash_string(0, real));
  if (!PHYSFS_mount(real, files->root, 1))
    return error_set(error, "%s: cannot be opened as a folder or a zip (%s)", folder_or_zip,
                     physfs_cause());
  if (S_ISREG(status.st_mode)) find_game_in_zip(files);
  return true;
}

bool files_open_beside(Files *files, const char *file, char name[MAX_PATH], Error *error) {
  char real[PATH_MAX], folder[MAX_PATH];
  if (!path_is_built_in(file)) {
    if (!realpath(file, real)) return error_set(error, "%s: %s", file, strerror(errno));
    file = real;
  }
  path_folder(folder, file);
  return path_format(name, error, "%s", path_name(file)) && files_open(files, folder, error);
}

static bool locate(char place[MAX_PATH], const Files *files, const char *path, Error *error) {
  return path_is_built_in(path) ? path_format(place, error, "%s", path)
                                : path_format(place, error, "%s/%s", files->root, path);
}

static const EmbeddedFile *find_embedded(const char *place) {
  for (const EmbeddedFile *file = embedded_files; file->path; file++)
    if (strcmp(file->path, place + strlen(BUILT_IN)) == 0) return file;
  return NULL;
}

bool files_exist(const Files *files, const char *path) {
  char place[MAX_PATH];
  Error error;
  PHYSFS_Stat status;
  if (!locate(place, files, path, &error)) return false;
  if (path_is_built_in(place)) return find_embedded(place) != NULL;
  if (PHYSFS_stat(place, &status)) return status.filetype != PHYSFS_FILETYPE_DIRECTORY;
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

static bool too_large(const char *path, Error *error) {
  return error_set(error, "%s: larger than the limit of %zu MB", path, MAX_FILE_SIZE >> 20);
}

static bool read_mounted(const char *place, const char *path, Text *bytes, Error *error) {
  PHYSFS_Stat status;
  if (!PHYSFS_stat(place, &status)) return explain_failure(place, path, error);
  if (status.filetype != PHYSFS_FILETYPE_REGULAR)
    return error_set(error, "%s: this is not a file", path);
  size_t size = (size_t)status.filesize;
  if (size > MAX_FILE_SIZE) return too_large(path, error);
  PHYSFS_File *file = PHYSFS_openRead(place);
  if (!file) return explain_failure(place, path, error);
  ARRAY_RESERVE(bytes, size + 1);
  bool whole = PHYSFS_readBytes(file, bytes->items, size) == status.filesize;
  bytes->items[bytes->count = size] = 0;
  if (!whole) {
    error_set(error, "%s: cannot be read to its end (%s)", path, physfs_cause());
    ARRAY_FREE(bytes);
  }
  PHYSFS_close(file);
  return whole;
}

bool files_read(const Files *files, const char *path, Text *bytes, Error *error) {
  char place[MAX_PATH];
  if (!locate(place, files, path, error)) return false;
  if (!path_is_built_in(place)) return read_mounted(place, path, bytes, error);
  const EmbeddedFile *file = find_embedded(place);
  if (!file) return error_set(error, "%s: no such built-in file", path);
  text_add_bytes(bytes, file->bytes, file->size);
  return true;
}

bool files_read_system(const char *path, Text *bytes, Error *error) {
  if (path_is_built_in(path)) return files_read(&(Files){0}, path, bytes, error);
  FILE *file = fopen(path, "rb");
  if (!file) return error_set(error, "%s: %s", path, strerror(errno));
  char chunk[1 << 16];
  text_add_bytes(bytes, "", 0);
  for (size_t size; bytes->count <= MAX_FILE_SIZE && (size = fread(chunk, 1, sizeof chunk, file));)
    text_add_bytes(bytes, chunk, size);
  bool whole = ferror(file) ? error_set(error, "%s: %s", path, strerror(errno))
                            : bytes->count <= MAX_FILE_SIZE || too_large(path, error);
  fclose(file);
  if (!whole) ARRAY_FREE(bytes);
  return whole;
}

bool files_write_system(const char *path, const void *bytes, size_t size, Error *error) {
  struct stat status;
  bool replaces = lstat(path, &status) != 0 || S_ISREG(status.st_mode); // never a device or a link
  char partial[MAX_PATH];
  if (!path_format(partial, error, "%s.%ld.part", path, (long)getpid())) return false;
  FILE *file = fopen(replaces ? partial : path, "wb");
  bool written = file && fwrite(bytes, 1, size, file) == size;
  if (file && fclose(file) != 0) written = false;
  if (written && (!replaces || rename(partial, path) == 0)) return true;
  error_set(error, "%s: cannot be written: %s", path, strerror(errno));
  if (replaces) remove(partial);
  return false;
}
