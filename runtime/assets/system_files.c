// Files outside any game, which only the command line and the host may name.
#include "assets/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool files_read_system(const char *path, Text *bytes, Error *error) {
  if (path_is_built_in(path)) return files_read(&(Files){0}, path, bytes, error);
  FILE *file = fopen(path, "rb");
  if (!file) return error_set(error, "%s: %s", path, strerror(errno));
  char chunk[1 << 16];
  text_add_bytes(bytes, "", 0);
  struct stat status;
  bool may_fit = fstat(fileno(file), &status) != 0 ||
                 (size_t)status.st_size <= MAX_FILE_SIZE; // a pipe has no size
  for (size_t size;
       may_fit && bytes->count <= MAX_FILE_SIZE && (size = fread(chunk, 1, sizeof chunk, file));)
    text_add_bytes(bytes, chunk, size);
  bool whole = ferror(file) ? error_set(error, "%s: %s", path, strerror(errno))
                            : (may_fit && bytes->count <= MAX_FILE_SIZE) ||
                                  error_set(error, "%s: larger than the limit of %zu MB", path,
                                            MAX_FILE_SIZE >> 20);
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
  // On the disk before it takes the name, or a power cut could leave an empty file under that.
  if (written && replaces && (fflush(file) != 0 || fsync(fileno(file)) != 0)) written = false;
  if (file && fclose(file) != 0) written = false;
  if (written && (!replaces || rename(partial, path) == 0)) return true;
  error_set(error, "%s: cannot be written: %s", path, strerror(errno));
  if (replaces) remove(partial);
  return false;
}

void files_make_folders(const char *path) {
  char folder[MAX_PATH];
  snprintf(folder, sizeof folder, "%s", path);
  for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/'));) {
    *slash = 0;
    mkdir(folder, 0777);
    *slash = '/';
  }
}

bool files_user_folder(char folder[MAX_PATH], const char *variable, const char *usual,
                       Error *error) {
  const char *given = getenv(variable);
  const char *home = getenv("HOME");
  if (given && *given) return path_format(folder, error, "%s/lope/", given);
  return home && *home ? path_format(folder, error, "%s/%s/lope/", home, usual)
                       : error_set(error, "neither %s nor HOME is set", variable);
}
