#include "tools/tally.h"

#include "assets/path.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

void tally_add(Tally *tally, bool passed, const char *file, const char *name, const char *details) {
  ++*(passed ? &tally->passed : &tally->failed);
  fprintf(tally->out, "%s %s%s%s\n", passed ? "ok  " : "FAIL", file, name ? ": " : "",
          name ? name : "");
  for (size_t length; *details; details += length + (details[length] != 0)) {
    length = strcspn(details, "\n");
    fprintf(tally->out, "     %.*s\n", (int)length, details);
  }
  fflush(tally->out);
}

static int is_shown(const struct dirent *entry) { return entry->d_name[0] != '.'; }
static int by_name(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

static bool test_folder(Tally *tally, const char *folder, Error *error) {
  struct dirent **entries;
  int count = scandir(folder, &entries, is_shown, by_name);
  if (count < 0) return error_set(error, "%s: %s", folder, strerror(errno));
  bool readable = true;
  for (int i = 0; i < count; i++) {
    char path[MAX_PATH];
    struct stat status;
    readable = readable && path_format(path, error, "%s%s%s", folder,
                                       text_ends_with(folder, "/") ? "" : "/", entries[i]->d_name);
    free(entries[i]);
    if (!readable || lstat(path, &status) != 0) continue;
    if (S_ISDIR(status.st_mode))
      readable = test_folder(tally, path, error); // not through links, which may loop
    else if (text_ends_with(path, ".replay")) test_replay(tally, path);
    else if (text_ends_with(path, "_test.lua")) test_lua(tally, path);
  }
  free(entries);
  return readable;
}

bool test_path(Tally *tally, const char *path, Error *error) {
  struct stat status = {0};
  if (!path_is_built_in(path) && stat(path, &status) != 0)
    return error_set(error, "%s: %s", path, strerror(errno));
  if (S_ISDIR(status.st_mode)) return test_folder(tally, path, error);
  if (text_ends_with(path, ".replay")) test_replay(tally, path);
  else if (text_ends_with(path, "_test.lua")) test_lua(tally, path);
  else return error_set(error, "%s: a test is a folder, a *.replay or a *_test.lua file", path);
  return true;
}
