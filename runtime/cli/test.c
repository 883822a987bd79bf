#include "cli/cli.h"

#include "host/game.h"
#include "tools/tally.h"

#include <string.h>

static const char HELP[] =
    "lope test PATH... [OPTIONS]\n"
    "\n"
    "Runs the *.replay and *_test.lua files in these folders, or these files.\n"
    "\n"
    "  --jobs N      run that many files at once\n"
    "  --shard I/N   run only the Ith of N shares of the files, from 1\n"
    "  --junit FILE  write the results as JUnit XML\n"
    "  --update      write new hashes into the checks of replays whose expectations hold\n"
    "  --rewind      also play each replay with a snapshot restored on every tick\n"
    "\n"
    "  lope test my-game --jobs 4\n"
    "  lope test my-game/tests/jump.replay --update\n";

static bool read_shard(const char *text, int64_t *number, int64_t *count) {
  char first[32];
  const char *slash = strchr(text, '/');
  snprintf(first, sizeof first, "%.*s", (int)strcspn(text, "/"), text);
  return slash && text_to_integer(slash + 1, 1, INT32_MAX, count) &&
         text_to_integer(first, 1, *count, number);
}

static void keep_shard(TestPaths *paths, int64_t number, int64_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < paths->count; i++) {
    if ((int64_t)i % count == number - 1) paths->items[kept++] = paths->items[i];
    else free(paths->items[i]);
  }
  paths->count = kept;
}

int command_test(int count, char **words) {
  Tally tally = {.out = stdout};
  const char *shard = "1/1";
  const char *junit = NULL;
  const char *job = NULL;
  int64_t jobs = 1;
  int64_t shard_number;
  int64_t shard_count;
  const Option options[] = {{"--update", .flag = &tally.updates},
                            {"--rewind", .flag = &tally.rewinds},
                            {"--jobs", .number = &jobs, 1, 1024},
                            {"--shard", .text = &shard},
                            {"--junit", .text = &junit, .writes = OUTPUT_JUNIT},
                            {TEST_JOB_OPTION, .text = &job},
                            {0}};
  CommandLine line = {.name = "test", .help = HELP, .options = options};
  if (!command_line_read(&line, count, words)) return line.status;
  if (job) {
    test_as_job(&tally, job);
    ARRAY_FREE(&tally.cases);
    return STATUS_OK;
  }
  if (!line.operand_count) return complain("test needs a folder or a file, as in: lope test .");
  if (!read_shard(shard, &shard_number, &shard_count))
    return complain("--shard needs a share such as 2/4, counted from 1, not '%s'", shard);
  int status = STATUS_OK;
  Error error;
  TestPaths paths = {0};
  for (int i = 0; i < line.operand_count; i++)
    if (!test_find(&paths, line.operands[i], &error)) status = complain("%s", error.text);
  if (status == STATUS_OK && !paths.count)
    status = complain("found no *.replay or *_test.lua files there");
  keep_shard(&paths, shard_number, shard_count);
  if (jobs > 1) test_side_by_side(&tally, paths.items, paths.count, (int)jobs);
  FOR_EACH (path, &paths) {
    if (jobs == 1) test_file(&tally, *path);
    free(*path);
  }
  if (junit && !tally_write_junit(&tally, junit, &error)) status = complain("%s", error.text);
  printf("%d passed, %d failed\n", tally.passed, tally.failed);
  ARRAY_FREE(&paths);
  ARRAY_FREE(&tally.cases);
  return status == STATUS_OK && tally.failed ? STATUS_FAILED : status;
}
