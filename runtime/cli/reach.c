#include "tools/reach.h"

#include "cli/cli.h"

static const char HELP[] =
    "lope reach LEVEL [OPTIONS] [-- ARGS...]\n"
    "\n"
    "Finds where the player can get to, by running its own moves. LEVEL is a level file, which "
    "the\n"
    "stock player walks, or a game. It writes map.png, links.json, and a replay to each node that "
    "is\n"
    "tagged \"goal\". The exit status is 1 if a goal cannot be reached.\n"
    "\n"
    "  -o FOLDER     for those files (default: reach)\n"
    "  --seed N      of the game (0)\n"
    "  --node NAME   the player, if that is not the node called Player or the one with the camera\n"
    "\n"
    "  lope reach castle.glb -o reach\n"
    "  lope run reach/Flag.replay\n";

int command_reach(int count, char **words) {
  ReachOptions chosen = {.setup.progress = {show_progress, NULL}, .folder = "reach"};
  const Option options[] = {{"-o", .text = &chosen.folder},
                            {"--seed", .number = &chosen.setup.seed, -INT64_MAX, INT64_MAX},
                            {"--node", .text = &chosen.player},
                            {0}};
  CommandLine line = {.name = "reach", .help = HELP, .options = options};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1)
    return complain("reach needs one level or game, as in: lope reach castle.glb");
  chosen.setup.path = line.operands[0];
  chosen.setup.args = (const char *const *)line.passed_on;
  chosen.setup.arg_count = (size_t)line.passed_on_count;
  Text report = {0};
  Error error;
  Status status = reach(&chosen, &report, &error);
  if (status == STATUS_UNUSABLE) complain("%s", error.text);
  else fputs(text_string(&report), stdout);
  ARRAY_FREE(&report);
  return (int)status;
}
