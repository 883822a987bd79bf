#include "assets/system_files.h"

#include "assets/mount.h"
#include "os/files.h"
#include "os/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#define PARTIAL_ENDING ".part"

static bool refuse_size(Error *error) {
  return error_set(error, "larger than the limit of %zu MB", MAX_FILE_SIZE >> 20);
}

static bool read_whole(FILE *file, const char *path, Text *bytes, Error *error) {
  OsFileInfo info = {0};
  if (os_file_info(path, &info) && info.size > (int64_t)MAX_FILE_SIZE) return refuse_size(error);
  ARRAY_RESERVE(bytes, (size_t)info.size + 1);
  do {
    char chunk[1 << 16];
    size_t size = fread(chunk, 1, sizeof chunk, file);
    if (ferror(file)) return error_set(error, "%s", strerror(errno));
    text_add_bytes(bytes, chunk, size);
    if (bytes->count > MAX_FILE_SIZE) return refuse_size(error); // a pipe tells no size
  } while (!feof(file));
  return true;
}

bool system_read_bytes(const char *path, Text *bytes, Error *error) {
  FILE *file = os_open_file(path, "rb");
  if (!file) return error_set(error, "%s", strerror(errno));
  bool whole = read_whole(file, path, bytes, error);
  fclose(file);
  if (!whole) ARRAY_FREE(bytes);
  return whole;
}

bool files_read_system(const char *path, Text *bytes, Error *error) {
  bool was_read = path_is_built_in(path) ? mount_read(&(Mount){0}, path, bytes, error)
                                         : system_read_bytes(path, bytes, error);
  return was_read || error_prefix(error, "%s: ", path);
}

/// False for what can only be written in place: a device, or a link to nothing yet.
static bool find_target(const char *path, char target[OS_MAX_PATH]) {
  OsFileInfo info;
  snprintf(target, OS_MAX_PATH, "%s", path);
  if (!os_link_info(path, &info) || info.kind == OS_FILE) return true;
  return os_file_info(path, &info) && info.kind == OS_FILE && os_real_path(path, target);
}

bool files_write_system(const char *path, const void *bytes, size_t size, Error *error) {
  char target[OS_MAX_PATH];
  char partial[MAX_PATH];
  bool replaces = find_target(path, target);
  if (!path_format(partial, error, "%s.%ld" PARTIAL_ENDING, target, os_this_process()))
    return false;
  FILE *file = os_open_file(replaces ? partial : path, "wb");
  if (file && replaces) os_copy_permissions(target, file);
  bool written = file && fwrite(bytes, 1, size, file) == size;
  // On the disk before it takes the name, or a power cut could leave an empty file under that.
  if (written && replaces) written = os_sync_file(file);
  if (file && fclose(file) != 0) written = false;
  if (written && replaces) written = os_rename(partial, target);
  if (written) return true;
  error_set(error, "%s: cannot be written: %s", path, strerror(errno));
  if (replaces) os_remove_file(partial);
  return false;
}

static void remove_if_partial(void *context, const char *name) {
  const char *target = context;
  size_t length = strlen(path_name(target));
  char partial[MAX_PATH];
  if (strncmp(name, path_name(target), length) != 0 || name[length] != '.') return;
  size_t digits = strspn(name + length + 1, "0123456789");
  if (!digits || strcmp(name + length + 1 + digits, PARTIAL_ENDING) != 0) return;
  if (path_beside(partial, target, name, &(Error){0})) os_remove_file(partial);
}

void files_remove_partial_copies(const char *path) {
  char target[OS_MAX_PATH];
  char folder[MAX_PATH];
  if (!find_target(path, target)) return;
  path_folder(folder, target);
  os_list_folder(folder, remove_if_partial, target);
}

void files_make_folders(const char *path) {
  char folder[MAX_PATH];
  snprintf(folder, sizeof folder, "%s", path);
  for (char *at = folder; *at; at++) {
    if (*at != '/' || at == folder) continue;
    *at = 0;
    os_make_folder(folder);
    *at = '/';
  }
}

bool files_user_folder(char folder[MAX_PATH], OsUserFolder which, Error *error) {
  char users[OS_MAX_PATH];
  const char *complaint = os_user_folder(which, users);
  if (complaint) return error_set(error, "%s", complaint);
  return path_format(folder, error, "%s/lope/", users);
}
