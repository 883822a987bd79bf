#include "cli/cli.h"

#include "assets/system_files.h"
#include "cli/pack.h"
#include "os/signals.h"
#include "os/system.h"

#include <errno.h>
#include <string.h>

static const char HELP[] =
    "lope: a host for 3D movement, scripted in Lua\n"
    "\n"
    "  lope                 open the demos\n"
    "  lope new FOLDER      make a game to start from\n"
    "  lope run GAME        play a game, a level file or a replay\n"
    "  lope test PATH...    run *.replay and *_test.lua files\n"
    "  lope explore GAME    look for bugs with invented input\n"
    "  lope reach LEVEL     find where the player can get to\n"
    "  lope plot REPLAY     draw the player's track, speed and height\n"
    "  lope inspect FILE    show what a level file holds\n"
    "  lope bake LEVEL      make a navmesh from a level file\n"
    "  lope pack GAME       make one file of a game, for Linux, Windows or the web\n"
    "  lope serve GAME      show a game in a browser on this machine\n"
    "  lope --version, lope --licenses\n"
    "\n"
    "Each command takes --help.\n";

static const struct {
  const char *name;
  int (*run)(int count, char **words);
} COMMANDS[] = {{"run", command_run},    {"test", command_test}, {"inspect", command_inspect},
                {"bake", command_bake},  {"plot", command_plot}, {"explore", command_explore},
                {"new", command_new},    {"pack", command_pack}, {"serve", command_serve},
                {"reach", command_reach}};

static int print_version(void) {
  Config config = config_default();
  Mount game = {0};
  Text text = {0};
  Error error;
  if (packed_game() && mount_open(&game, packed_game(), &error) &&
      mount_read(&game, "game.json", &text, &error) &&
      config_parse(&config, &text, "game.json", &error) && *config.version)
    printf("%s %s, on ", *config.title ? config.title : "version", config.version);
  mount_close(&game);
  config_free(&config);
  ARRAY_FREE(&text);
  return printf("lope " LOPE_VERSION " (simulation %d)\n", SIM_VERSION) < 0;
}

static int print_licenses(void) {
  Text text = {0};
  Error error;
  if (!files_read_system(BUILT_IN LICENSES_FILE, &text, &error)) return complain("%s", error.text);
  fputs(text.items, stdout);
  ARRAY_FREE(&text);
  return STATUS_OK;
}

static int dispatch(int count, char **words) {
  if (count == 1 && packed_game() && strcmp(words[0], "--version") == 0) return print_version();
  if (count == 1 && strcmp(words[0], "--licenses") == 0) return print_licenses();
  if (count <= 0 && !packed_game()) return command_run(1, (char *[]){BUILT_IN "demos", NULL});
  if (packed_game()) return command_run(count, words);
  if (text_find(words[0], (const char *[]){"--help", "-h", "help", NULL}) >= 0)
    return fputs(HELP, stdout) < 0;
  if (strcmp(words[0], "--version") == 0) return print_version();
  if (text_find(words[0], (const char *[]){"host", "join", NULL}) >= 0)
    return complain("write lope run GAME --host PORT, or lope run GAME --join ADDRESS:PORT");
  Suggestion suggestion = {.wrong = words[0]};
  for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
    if (strcmp(words[0], COMMANDS[i].name) == 0) return COMMANDS[i].run(count - 1, words + 1);
    suggestion_consider(&suggestion, COMMANDS[i].name);
  }
  return complain(
      "there is no command '%s'%s\nTo play a game, write lope run GAME. See lope --help.", words[0],
      suggestion_hint(&suggestion));
}

int main(int argc, char **argv) {
  os_start_program(&argc, &argv);
  os_survive_file_size_limit();
  jmp_buf rescue;
  if (setjmp(rescue)) {
    fflush(stdout);
    _Exit(complain("the system is out of memory"));
  }
  memory_rescue(&rescue);
  int status = dispatch(argc - 1, argv + 1);
  return fflush(stdout) == 0 && !ferror(stdout)
             ? status
             : complain("standard output could not be written: %s", strerror(errno));
}
