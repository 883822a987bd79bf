#include "os/process.h"

#include "os/places.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_WORDS = 16 };

long os_this_process(void) { return getpid(); }

OsChild os_start_child(const char *const *words, FILE *out) {
  char *all[MAX_WORDS + 2] = {"lope"};
  for (int i = 0; i < MAX_WORDS && words[i]; i++) all[i + 1] = (char *)words[i];
  posix_spawn_file_actions_t actions;
  if (posix_spawn_file_actions_init(&actions) != 0) return 0;
  pid_t child;
  bool has_started = posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO) == 0 &&
                     posix_spawn(&child, os_own_executable(), &actions, NULL, all, environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  return has_started ? child : 0;
}

/// Where the system keeps no word of children, one that is gone counts as having ended well.
OsChildState os_check_child(OsChild child) {
  int status = 0;
  if (waitpid((pid_t)child, &status, WNOHANG) == 0) return OS_CHILD_RUNS;
  return status == 0 ? OS_CHILD_HAS_ENDED : OS_CHILD_HAS_FAILED;
}
