// Files outside any game, which only the command line and the host may name.
#include "assets/files.h"

#include "os/files.h"
#include "os/process.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool refuse_size(const char *path, Error *error) {
  return error_set(error, "%s: larger than the limit of %zu MB", path, MAX_FILE_SIZE >> 20);
}

static bool read_whole(FILE *file, const char *path, Text *bytes, Error *error) {
  OsFileInfo info;
  if (os_file_info(path, &info) && info.size > (int64_t)MAX_FILE_SIZE)
    return refuse_size(path, error);
  do {
    char chunk[1 << 16];
    size_t size = fread(chunk, 1, sizeof chunk, file);
    if (ferror(file)) return error_set(error, "%s: %s", path, strerror(errno));
    text_add_bytes(bytes, chunk, size);
    if (bytes->count > MAX_FILE_SIZE) return refuse_size(path, error); // a pipe tells no size
  } while (!feof(file));
  return true;
}

bool files_read_system(const char *path, Text *bytes, Error *error) {
  if (path_is_built_in(path)) return files_read(&(Files){0}, path, bytes, error);
  FILE *file = fopen(path, "rb");
  if (!file) return error_set(error, "%s: %s", path, strerror(errno));
  bool whole = read_whole(file, path, bytes, error);
  fclose(file);
  if (!whole) ARRAY_FREE(bytes);
  return whole;
}

bool files_write_system(const char *path, const void *bytes, size_t size, Error *error) {
  OsFileInfo info;
  bool replaces = !os_link_info(path, &info) || info.kind == OS_FILE; // never a device or a link
  char partial[MAX_PATH];
  if (!path_format(partial, error, "%s.%ld.part", path, os_this_process())) return false;
  FILE *file = fopen(replaces ? partial : path, "wb");
  bool written = file && fwrite(bytes, 1, size, file) == size;
  // On the disk before it takes the name, or a power cut could leave an empty file under that.
  if (written && replaces) written = os_sync_file(file);
  if (file && fclose(file) != 0) written = false;
  if (written && replaces) written = os_rename(partial, path);
  if (written) return true;
  error_set(error, "%s: cannot be written: %s", path, strerror(errno));
  if (replaces) remove(partial);
  return false;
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
