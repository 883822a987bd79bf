// The commands of the `lope` program. Each takes the words after its name and gives the exit
// status.
#pragma once

#include "assets/output_files.h"

int command_run(int count, char **words);
int command_test(int count, char **words);
int command_inspect(int count, char **words);
int command_plot(int count, char **words);
int command_explore(int count, char **words);
int command_reach(int count, char **words);
int command_bake(int count, char **words);
int command_new(int count, char **words);
int command_pack(int count, char **words);
int command_serve(int count, char **words);

/// The game that is inside this program, or NULL.
const char *packed_game(void);

// options.c

enum { MAX_REPEATS = 64 };

/// Of an option that may be given many times.
typedef struct {
  const char *values[MAX_REPEATS + 1]; ///< ends with NULL
  size_t count;
} Repeats;

/// Set one of `flag`, `text`, `repeats` and `number`.
typedef struct {
  const char *name;
  bool *flag;
  const char **text;
  Repeats *repeats;
  int64_t *number;
  int64_t low, high;
  bool is_no_path;   ///< a `text` whose backslashes must stay
  OutputKind writes; ///< for a `text` that names a file to write
} Option;

typedef struct {
  const char *name, *help;
  const Option *options; ///< ends with one that has no name

  // What was found.
  char **operands, **passed_on; ///< before and after "--"
  int operand_count, passed_on_count;
  int status; ///< to exit with, when there is nothing to do
} CommandLine;

/// False after a wrong call or `--help`, which it has answered. Reorders `words`.
bool command_line_read(CommandLine *line, int count, char **words);

/// The status that a shell expects of a command that was interrupted and had nothing else to
/// report.
int status_after_interruption(int status);

/// A `Progress` on standard error.
void show_progress(void *unused, const char *path, double share);

/// From now on no complaint waits in a message box.
void expect_nobody(void);

/// Prints the message to standard error, and gives the status of a wrong call or unreadable file.
int complain(const char *format, ...) PRINTF_LIKE(1);
