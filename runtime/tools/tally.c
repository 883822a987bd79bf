#include "tools/tally.h"

#include "assets/files.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void add_case(Text *cases, bool passed, const char *file, const char *name,
                     const char *details) {
  text_add(cases, "    <testcase classname=\"");
  text_add_xml(cases, file);
  text_add(cases, "\" name=\"");
  text_add_xml(cases, name ? name : path_name(file));
  text_add(cases, "\">");
  if (!passed) {
    char *first_line = memory_copy(details, strcspn(details, "\n"));
    text_add(cases, "<failure message=\"");
    text_add_xml(cases, first_line);
    text_add(cases, "\">");
    text_add_xml(cases, details);
    text_add(cases, "</failure>");
    free(first_line);
  }
  text_add(cases, "</testcase>\n");
}

bool tally_write_junit(const Tally *tally, const char *path, Error *error) {
  Text xml = {0};
  int count = tally->passed + tally->failed;
  text_add(
      &xml,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites tests=\"%d\" failures=\"%d\">\n"
      "  <testsuite name=\"lope\" tests=\"%d\" failures=\"%d\">\n%s  </testsuite>\n</testsuites>\n",
      count, tally->failed, count, tally->failed, text_string(&tally->cases));
  bool written = files_write_system(path, xml.items, xml.count, error);
  ARRAY_FREE(&xml);
  return written;
}

void test_file(Tally *tally, const char *path) {
  (text_ends_with(path, ".replay") ? test_replay : test_lua)(tally, path);
}

static bool is_test(const char *path) {
  return text_ends_with(path, ".replay") || text_ends_with(path, "_test.lua");
}

void tally_add(Tally *tally, bool passed, const char *file, const char *name, const char *details) {
  add_case(&tally->cases, passed, file, name, details);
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

static bool test_folder(TestPaths *paths, const char *folder, Error *error) {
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
      readable = test_folder(paths, path, error); // not through links, which may loop
    else if (is_test(path)) ARRAY_PUSH(paths, memory_copy_string(path));
  }
  free(entries);
  return readable;
}

bool test_find(TestPaths *paths, const char *path, Error *error) {
  struct stat status = {0};
  if (!path_is_built_in(path) && stat(path, &status) != 0)
    return error_set(error, "%s: %s", path, strerror(errno));
  if (S_ISDIR(status.st_mode)) return test_folder(paths, path, error);
  if (!is_test(path))
    return error_set(error, "%s: a test is a folder, a *.replay or a *_test.lua file", path);
  ARRAY_PUSH(paths, memory_copy_string(path));
  return true;
}
