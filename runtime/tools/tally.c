#include "tools/tally.h"

#include "assets/output_files.h"
#include "core/sort.h"
#include "os/files.h"

#include <errno.h>
#include <string.h>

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
  bool written = output_write(path, OUTPUT_JUNIT, &xml, error);
  ARRAY_FREE(&xml);
  return written;
}

bool tally_judge_mods(const Game *game, uint64_t expected, const char *advice, Text *details) {
  uint64_t unexpected = game->failed_mods & ~expected;
  for (size_t i = 0; i < game->mods.list.count; i++)
    if (unexpected >> i & 1)
      text_add(details, "the mod '%s' was switched off; if that is meant, %s\n",
               game->mods.list.items[i].id, advice);
  return !unexpected;
}

void test_file(Tally *tally, const char *path) {
  if (text_ends_with(path, ".replay")) test_replay(tally, path);
  else test_lua(tally, path);
}

static bool is_test(const char *path) {
  return text_ends_with(path, ".replay") || text_ends_with(path, "_test.lua");
}

void tally_add(Tally *tally, bool passed, const char *file, const char *name, const char *details) {
  add_case(&tally->cases, passed, file, name, details);
  if (passed) tally->passed++;
  else tally->failed++;
  fprintf(tally->out, "%s %s%s%s\n", passed ? "ok  " : "FAIL", file, name ? ": " : "",
          name ? name : "");
  for (size_t length; *details; details += length + (details[length] != 0)) {
    length = strcspn(details, "\n");
    fprintf(tally->out, "     %.*s\n", (int)length, details);
  }
  fflush(tally->out);
}

static void add_unless_hidden(void *names, const char *name) {
  if (*name != '.') ARRAY_PUSH((TestPaths *)names, memory_copy_string(name));
}

static int by_name(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool test_folder(TestPaths *paths, const char *folder, Error *error);

static bool test_entry(TestPaths *paths, const char *folder, const char *name, Error *error) {
  char path[MAX_PATH];
  OsFileInfo info;
  if (!path_format(path, error, "%s%s%s", folder, text_ends_with(folder, "/") ? "" : "/", name))
    return false;
  if (!os_link_info(path, &info)) return true; // not through links to folders, which may loop
  if (info.kind == OS_FOLDER) return test_folder(paths, path, error);
  if (is_test(path)) ARRAY_PUSH(paths, memory_copy_string(path));
  return true;
}

static bool test_folder(TestPaths *paths, const char *folder, Error *error) {
  TestPaths names = {0};
  if (!os_list_folder(folder, add_unless_hidden, &names))
    return error_set(error, "%s: %s", folder, strerror(errno));
  sort_stable(names.items, names.count, sizeof *names.items, by_name);
  bool readable = true;
  FOR_EACH (name, &names) {
    if (readable) readable = test_entry(paths, folder, *name, error);
    free(*name);
  }
  ARRAY_FREE(&names);
  return readable;
}

bool test_find(TestPaths *paths, const char *path, Error *error) {
  OsFileInfo info = {.kind = OS_FILE};
  if (!path_is_built_in(path) && !os_file_info(path, &info))
    return error_set(error, "%s: %s", path, strerror(errno));
  if (info.kind == OS_FOLDER) return test_folder(paths, path, error);
  if (!is_test(path))
    return error_set(error, "%s: a test is a folder, a *.replay or a *_test.lua file", path);
  ARRAY_PUSH(paths, memory_copy_string(path));
  return true;
}
