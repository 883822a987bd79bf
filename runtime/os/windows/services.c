// The small services: the clock, chance, places, Ctrl-C and the terminal.
#include "os/clock.h"
#include "os/locale.h"
#include "os/places.h"
#include "os/random.h"
#include "os/signals.h"
#include "os/system.h"
#include "os/terminal.h"
#include "os/windows/wide.h"

#include <bcrypt.h>
#include <io.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

double os_seconds(void) {
  LARGE_INTEGER count;
  LARGE_INTEGER rate;
  QueryPerformanceCounter(&count);
  QueryPerformanceFrequency(&rate);
  return (double)count.QuadPart / (double)rate.QuadPart;
}

void os_sleep(double seconds) {
  if (seconds > 0) Sleep((DWORD)(seconds * 1000));
}

bool os_random_bytes(void *bytes, size_t size) {
  return BCryptGenRandom(NULL, bytes, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) == 0;
}

/// Nothing embeds lope here, so nothing has set another.
OsLocale os_use_plain_locale(void) { return (OsLocale){0}; }

void os_restore_locale(OsLocale locale) { (void)locale; }

const char *os_user_folder(OsUserFolder which, char folder[OS_MAX_PATH]) {
  wchar_t wide[OS_MAX_PATH];
  DWORD length = GetEnvironmentVariableW(which == OS_USER_DATA ? L"APPDATA" : L"LOCALAPPDATA", wide,
                                         OS_MAX_PATH);
  if (!length) return which == OS_USER_DATA ? "APPDATA is not set" : "LOCALAPPDATA is not set";
  return length < OS_MAX_PATH && narrow_path(wide, folder)
             ? NULL
             : "the path of the user's folder is too long";
}

const char *os_own_executable(void) {
  static char path[OS_MAX_PATH];
  wchar_t wide[OS_MAX_PATH];
  if (!*path && GetModuleFileNameW(NULL, wide, OS_MAX_PATH)) narrow_path(wide, path);
  return path;
}

static atomic_int interruption;

static BOOL WINAPI note_interruption(DWORD event) {
  bool is_first = !interruption;
  interruption = SIGINT;
  return is_first && (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT);
}

void os_catch_interruptions(void) { SetConsoleCtrlHandler(note_interruption, TRUE); }

int os_interruption(void) { return interruption; }

void os_survive_file_size_limit(void) {} // there is none

bool os_is_terminal(FILE *stream) {
  DWORD mode;
  return GetConsoleMode((HANDLE)_get_osfhandle(_fileno(stream)), &mode);
}

/// By a rolling hash, modulo a prime. Its base is left to chance, so no script can make it slow.
const char *os_find_bytes(const char *bytes, size_t size, const char *wanted, size_t wanted_size) {
  const uint64_t PRIME = 2147483647;
  if (wanted_size == 1) return memchr(bytes, *wanted, size);
  if (wanted_size > size) return NULL;
  uint64_t base = 257 + __builtin_ia32_rdtsc() % (PRIME - 257);
  uint64_t goal = 0;
  uint64_t hash = 0;
  uint64_t leaving = 1; // what the byte before the window is worth
  for (size_t i = 0; i < wanted_size; i++) {
    goal = (goal * base + (uint8_t)wanted[i]) % PRIME;
    hash = (hash * base + (uint8_t)bytes[i]) % PRIME;
    leaving = leaving * base % PRIME;
  }
  for (const char *at = bytes;; at++) {
    if (hash == goal && memcmp(at, wanted, wanted_size) == 0) return at;
    if (at + wanted_size == bytes + size) return NULL;
    hash = (hash * base + (uint8_t)at[wanted_size] + (PRIME - leaving) * (uint8_t)*at) % PRIME;
  }
}
