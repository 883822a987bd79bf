#include "tools/explore.h"

#include "cli/cli.h"
#include "os/signals.h"

static const char HELP[] =
    "lope explore GAME [OPTIONS] [-- ARGS...]\n"
    "\n"
    "Plays a game with invented input, and looks for script errors, broken invariants, falls out "
    "of\n"
    "the world, ending inside the level, and places that cannot be left. Each finding becomes a "
    "short\n"
    "replay that fails. The exit status is 1 if there is any.\n"
    "\n"
    "  -o FOLDER       for the replays and a map (default: findings)\n"
    "  --seconds N     how long to look (30)\n"
    "  --ticks N       or for how many ticks, which gives the same findings on any machine\n"
    "  --seed N        of the input and of the game (0)\n"
    "  --node NAME     the player, if that is not the node called Player or the one with the "
    "camera\n"
    "  --mod PATH      add a mod\n"
    "\n"
    "  lope explore my-game --seconds 120\n"
    "  lope run findings/fall-1.replay --paused\n";

int command_explore(int count, char **words) {
  ExploreOptions chosen = {.folder = "findings", .progress = stderr};
  int64_t seconds = 30;
  Repeats mods = {0};
  const Option options[] = {{"-o", .text = &chosen.folder},
                            {"--seconds", .number = &seconds, 1, 1000000},
                            {"--ticks", .number = &chosen.ticks, 1, INT64_MAX},
                            {"--seed", .number = &chosen.setup.seed, -INT64_MAX, INT64_MAX},
                            {"--node", .text = &chosen.player},
                            {"--mod", .repeats = &mods},
                            {0}};
  CommandLine line = {.name = "explore", .help = HELP, .options = options};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1)
    return complain("explore needs one game, as in: lope explore my-game");
  chosen.setup.path = line.operands[0];
  chosen.setup.args = (const char *const *)line.passed_on;
  chosen.setup.arg_count = (size_t)line.passed_on_count;
  chosen.setup.mods.paths = mods.values;
  chosen.setup.mods.path_count = mods.count;
  chosen.seed = (uint64_t)chosen.setup.seed;
  chosen.seconds = (double)seconds;
  os_catch_interruptions();
  Text report = {0};
  Error error;
  Status status = explore(&chosen, &report, &error);
  if (status == STATUS_UNUSABLE) complain("%s", error.text);
  else fputs(text_string(&report), stdout);
  ARRAY_FREE(&report);
  return status_after_interruption((int)status);
}
