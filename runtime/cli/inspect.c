#include "tools/inspect.h"

#include "cli/cli.h"

#include <stdio.h>

static const char HELP[] =
    "lope inspect FILE\n"
    "\n"
    "Shows what a .glb, .gltf or .obj level holds: its size, its nodes, what their name\n"
    "suffixes make of them, their extras, and its skins and clips.\n"
    "\n"
    "  lope inspect castle.glb\n";

int command_inspect(int count, char **words) {
  CommandLine line = {.name = "inspect", .help = HELP, .options = (Option[]){{0}}};
  if (!command_line_read(&line, count, words)) return line.status;
  if (line.operand_count != 1)
    return complain("inspect needs one level file, as in: lope inspect castle.glb");
  Mount files;
  char name[MAX_PATH];
  Error error;
  if (!files_open_beside(&files, line.operands[0], name, &error)) return complain("%s", error.text);
  Assets *assets = assets_create(&files);
  assets->progress.tell = show_progress;
  const Level *level = assets_level(assets, name, &error);
  int status = level ? 0 : complain("%s", error.text);
  if (level) {
    Text report = {0};
    inspect_level(level, line.operands[0], &report);
    fputs(text_string(&report), stdout);
    fputs(text_string(&level->warnings), stderr);
    ARRAY_FREE(&report);
  }
  assets_destroy(assets);
  return status;
}
