#include "os/signals.h"

#include <signal.h>
#include <stddef.h>

static volatile sig_atomic_t interruption;

static void note_interruption(int number) { interruption = number; }

void os_catch_interruptions(void) {
  struct sigaction action = {.sa_handler = note_interruption,
                             .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

int os_interruption(void) { return interruption; }

void os_survive_file_size_limit(void) { signal(SIGXFSZ, SIG_IGN); }
