#include "os/process.h"

#include "os/places.h"
#include "os/windows/wide.h"

#include <io.h>
#include <stdlib.h>
#include <string.h>

long os_this_process(void) { return (long)GetCurrentProcessId(); }

/// In quotes. Backslashes are doubled where a quote follows them. It needs twice the room, and 4
/// more.
static char *add_word(char *end, const char *word) {
  *end++ = '"';
  for (size_t backslashes = 0;; word++) {
    if (*word == '"' || !*word)
      for (size_t i = 0; i < backslashes + (*word == '"'); i++) *end++ = '\\';
    if (!*word) break;
    backslashes = *word == '\\' ? backslashes + 1 : 0;
    *end++ = *word;
  }
  memcpy(end, "\" ", 3);
  return end + 2;
}

static wchar_t *make_command_line(const char *const *words) {
  size_t size = sizeof "\"lope\" ";
  for (const char *const *word = words; *word; word++) size += 2 * strlen(*word) + 4;
  char *line = malloc(size);
  if (!line) return NULL;
  char *end = add_word(line, "lope");
  for (; *words; words++) end = add_word(end, *words);
  wchar_t *wide = wide_copy(line);
  free(line);
  return wide;
}

OsChild os_start_child(const char *const *words, FILE *out) {
  wchar_t program[WIDE_PATH];
  wchar_t *line = make_command_line(words);
  STARTUPINFOW start = {.cb = sizeof start,
                        .dwFlags = STARTF_USESTDHANDLES,
                        .hStdOutput = (HANDLE)_get_osfhandle(_fileno(out)),
                        .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION child;
  bool has_started = line && wide_path(os_own_executable(), program) &&
                     CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child);
  free(line);
  if (!has_started) return 0;
  CloseHandle(child.hThread);
  return (OsChild)child.hProcess;
}

OsChildState os_check_child(OsChild child) {
  DWORD status = 1;
  if (WaitForSingleObject((HANDLE)child, 0) == WAIT_TIMEOUT) return OS_CHILD_RUNS;
  GetExitCodeProcess((HANDLE)child, &status);
  CloseHandle((HANDLE)child);
  return status == 0 ? OS_CHILD_HAS_ENDED : OS_CHILD_HAS_FAILED;
}
