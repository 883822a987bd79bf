#include "cli/cli.h"

#include "game/game.h"
#include "tools/tally.h"

static const char HELP[] =
    "lope test PATH... [--update] [--rewind]\n"
    "\n"
    "Runs the *.replay and *_test.lua files in these folders, or these files.\n"
    "\n"
    "  --update    write new hashes into the checks of replays whose expectations hold\n"
    "  --rewind    also play each replay with a snapshot restored on every tick\n"
    "\n"
    "  lope test my-game\n"
    "  lope test my-game/tests/jump.replay --update\n";

int command_test(int count, char **words) {
  Tally tally = {.out = stdout};
  const Option options[] = {
      {"--update", .flag = &tally.updates}, {"--rewind", .flag = &tally.rewinds}, {0}};
  CommandLine line = {.name = "test", .help = HELP, .options = options};
  if (!command_line_read(&line, count, words)) return line.status;
  if (!line.operand_count) return complain("test needs a folder or a file, as in: lope test .");
  int status = STATUS_OK;
  Error error;
  for (int i = 0; i < line.operand_count; i++)
    if (!test_path(&tally, line.operands[i], &error)) status = complain("%s", error.text);
  if (status == STATUS_OK && !tally.passed && !tally.failed)
    status = complain("found no *.replay or *_test.lua files there");
  printf("%d passed, %d failed\n", tally.passed, tally.failed);
  return status == STATUS_OK && tally.failed ? STATUS_FAILED : status;
}
