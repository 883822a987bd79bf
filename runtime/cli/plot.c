#include "tools/plot.h"

#include "cli/cli.h"
#include "host/run.h"

static const char HELP[] =
    "lope plot REPLAY... -o FILE [--node NAME]\n"
    "\n"
    "Plays up to four replays, and draws the player's track from above, and its speed, height and\n"
    "state over time.\n"
    "\n"
    "  -o FILE       an .svg picture, or a .csv table with a row for each tick\n"
    "  --node NAME   the player, if that is not the node called Player or the one with the camera\n"
    "\n"
    "  lope plot before.replay after.replay -o jump.svg\n";

/// A replay that fails is plotted as far as it gets: it is likely the one to look at.
static bool play(const char *path, const char *node, Plotted *plotted, int *status, Error *error) {
  Replay replay = {0};
  Run run;
  bool played =
      replay_load(&replay, path, error) &&
      (*replay.game ||
       error_set(error, "%s: it names no game; add a line such as 'game ..'", path)) &&
      run_open(&run, &(RunOptions){replay_setup(&replay), &replay, .last_tick = replay.end}, error);
  if (played) {
    *plotted = (Plotted){path_name(path), .tick_rate = run.game->sim->tick_rate};
    for (track_note(&plotted->track, run.game, node); !run_is_over(&run);
         track_note(&plotted->track, run.game, node)) {
      run_tick(&run);
      outputs_take_back(&run.game->outputs, (OutputsMark){0});
    }
    fputs(text_string(&run.report), stderr);
    played = false;
    *status = run.game->status != STATUS_OK ? STATUS_FAILED : *status;
    FOR_EACH (sample, &plotted->track) played |= sample->is_known;
    if (!played && node) error_set(error, "%s: its game has no 3D node called '%s'", path, node);
    else if (!played)
      error_set(error, "%s: its game has no player to follow; name a node with --node", path);
    run_close(&run);
  }
  replay_free(&replay);
  return played;
}

int command_plot(int count, char **words) {
  const char *out = NULL;
  const char *node = NULL;
  CommandLine line = {
      .name = "plot",
      .help = HELP,
      .options =
          (Option[]){{"-o", .text = &out, .writes = OUTPUT_PLOT}, {"--node", .text = &node}, {0}}};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count < 1 || line.operand_count > MAX_PLOTTED || !out)
    return complain("plot needs one to four replays and a file to write, as in: lope plot "
                    "jump.replay -o jump.svg");
  if (!text_ends_with(out, ".svg") && !text_ends_with(out, ".csv"))
    return complain("%s: plot writes .svg or .csv files", out);
  Plotted runs[MAX_PLOTTED] = {0};
  Text file = {0};
  Error error;
  bool done = true;
  int status = STATUS_OK;
  for (int i = 0; done && i < line.operand_count; i++)
    done = play(line.operands[i], node, &runs[i], &status, &error);
  if (done) {
    if (text_ends_with(out, ".csv")) plot_csv(runs, line.operand_count, &file);
    else plot_svg(runs, line.operand_count, &file);
    done = output_write(out, OUTPUT_PLOT, &file, &error);
  }
  for (int i = 0; i < line.operand_count; i++) ARRAY_FREE(&runs[i].track);
  ARRAY_FREE(&file);
  return done ? status : complain("%s", error.text);
}
