#include "os/process.h"

#include <errno.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

OsProcess os_this_process(void) { return getpid(); }

OsProcess os_start_child(void (*work)(void *context), void *context) {
  fflush(NULL); // or both would write what is buffered
  pid_t child = fork();
  if (child < 0) return 0;
  if (child > 0) return child;
  work(context);
  _exit(fflush(NULL) != 0);
}

OsProcess os_wait_for_child(bool *has_succeeded) {
  int status = 0;
  pid_t child;
  do child = waitpid(-1, &status, 0);
  while (child < 0 && errno == EINTR);
  *has_succeeded = child > 0 && status == 0;
  return child > 0 ? child : 0;
}
