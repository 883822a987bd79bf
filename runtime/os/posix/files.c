#include "os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert(OS_MAX_PATH >= PATH_MAX, "realpath may write that much");

void os_use_forward_slashes(char *path) { (void)path; } // NOLINT(readability-non-const-parameter)

FILE *os_open_file(const char *path, const char *mode) { return fopen(path, mode); }

FILE *os_temporary_file(void) { return tmpfile(); }

bool os_remove_file(const char *path) { return remove(path) == 0; }

static OsFileInfo info_from(const struct stat *status) {
  OsFileInfo info = {.kind = OS_OTHER,
                     .size = status->st_size,
                     .modified_seconds = status->st_mtim.tv_sec,
                     .modified_nanoseconds = status->st_mtim.tv_nsec};
  if (S_ISREG(status->st_mode)) info.kind = OS_FILE;
  if (S_ISDIR(status->st_mode)) info.kind = OS_FOLDER;
  if (S_ISLNK(status->st_mode)) info.kind = OS_LINK;
  return info;
}

bool os_file_info(const char *path, OsFileInfo *info) {
  struct stat status;
  if (stat(path, &status) != 0) return false;
  *info = info_from(&status);
  return true;
}

bool os_link_info(const char *path, OsFileInfo *info) {
  struct stat status;
  if (lstat(path, &status) != 0) return false;
  *info = info_from(&status);
  return true;
}

bool os_entry_info(const char *path, OsFileInfo *info) { return os_link_info(path, info); }

bool os_is_folder(const char *path) {
  OsFileInfo info;
  return os_file_info(path, &info) && info.kind == OS_FOLDER;
}

bool os_is_missing(const char *path) {
  return access(path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

bool os_is_same_file(const char *a, const char *b) {
  struct stat first;
  struct stat second;
  if (!a || !b || stat(a, &first) != 0 || stat(b, &second) != 0) return false;
  return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

bool os_real_path(const char *path, char real[OS_MAX_PATH]) { return realpath(path, real) != NULL; }

bool os_list_folder(const char *path, void (*visit)(void *context, const char *name),
                    void *context) {
  DIR *folder = opendir(path);
  if (!folder) return false;
  for (const struct dirent *entry = readdir(folder); entry; entry = readdir(folder))
    if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
      visit(context, entry->d_name);
  closedir(folder);
  return true;
}

bool os_make_folder(const char *path) { return mkdir(path, 0777) == 0; }

bool os_make_executable(const char *path) { return chmod(path, 0755) == 0; }

void os_copy_permissions(const char *from, FILE *to) {
  struct stat status;
  if (stat(from, &status) == 0) fchmod(fileno(to), status.st_mode & 0777);
}

OsLock os_lock_folder(const char *path) {
  int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  while (folder >= 0 && flock(folder, LOCK_EX) != 0 && errno == EINTR) {}
  return folder;
}

void os_unlock_folder(OsLock lock) {
  if (lock >= 0) close((int)lock);
}

bool os_rename(const char *from, const char *to) { return rename(from, to) == 0; }

bool os_sync_file(FILE *file) { return fflush(file) == 0 && fsync(fileno(file)) == 0; }

bool os_truncate_file(FILE *file) {
  return fseek(file, 0, SEEK_SET) == 0 && ftruncate(fileno(file), 0) == 0;
}
