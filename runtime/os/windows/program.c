// The start of a program, and how it tells of an error when it has no console.
#include "os/system.h"

#include <winsock2.h>

#include "os/windows/wide.h"

#include <fcntl.h>
#include <io.h>
#include <mmsystem.h>
#include <shellapi.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHOWN = 1200 }; // bytes; a taller box would have its buttons off the screen

const OsTraits OS_TRAITS = {.name = "windows",
                            .graphics_advice = "update the driver of your graphics card",
                            .most_reserved = (size_t)1 << 30};

/// `lope pack` marks a game so.
static bool has_no_console_of_its_own(void) {
  const char *image = (const char *)GetModuleHandleW(NULL);
  const IMAGE_NT_HEADERS *headers =
      (const IMAGE_NT_HEADERS *)(image + ((const IMAGE_DOS_HEADER *)image)->e_lfanew);
  return headers->OptionalHeader.Subsystem == IMAGE_SUBSYSTEM_WINDOWS_GUI;
}

/// Such a game, started from a console, still writes there. With none, what it writes is dropped.
static void open_streams(void) {
  FILE *streams[] = {stdout, stderr};
  bool are_open[] = {_get_osfhandle(_fileno(stdout)) > 0, _get_osfhandle(_fileno(stderr)) > 0};
  bool has_console = are_open[0] && are_open[1] ? false : AttachConsole(ATTACH_PARENT_PROCESS);
  for (int i = 0; i < 2; i++) {
    if (!are_open[i]) freopen(has_console ? "CONOUT$" : "NUL", "w", streams[i]);
    _setmode(_fileno(streams[i]), _O_BINARY);
  }
  setvbuf(stderr, NULL, _IONBF, 0); // into a file it would be buffered
  SetConsoleOutputCP(CP_UTF8);
}

void os_start_program(int *count, char ***words) {
  WSADATA sockets;
  open_streams();
  WSAStartup(MAKEWORD(2, 2), &sockets);
  timeBeginPeriod(1); // or a sleep would take 16 ms
  wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
  *words = wide ? calloc((size_t)*count + 1, sizeof **words) : NULL;
  if (!*words) abort();
  for (int i = 0; i < *count; i++) {
    (*words)[i] = narrow_copy(wide[i]);
    if (!(*words)[i]) abort();
  }
  LocalFree(wide);
}

static void show_in_folder(const char *path) {
  wchar_t wide[WIDE_PATH];
  wchar_t choice[WIDE_PATH + 16] = L"/select,\"";
  if (!wide_path(path, wide)) return;
  wcscat(wcscat(choice, wide), L"\"");
  ShellExecuteW(NULL, L"open", L"explorer.exe", choice, NULL, SW_SHOWNORMAL);
}

void os_show_error(const char *title, const char *text, const char *replay) {
  char message[LONGEST_SHOWN + OS_MAX_PATH + 200];
  if (!has_no_console_of_its_own()) return;
  int length = snprintf(message, sizeof message, "%.*s", LONGEST_SHOWN, text);
  if (replay)
    snprintf(message + length, sizeof message - (size_t)length,
             "\n\nA replay of this has been saved. The game's makers can see what happened from "
             "it:\n%s\n\nShow that file?",
             replay);
  wchar_t *wide_title = wide_copy(title);
  wchar_t *wide_message = wide_copy(message);
  UINT style = MB_ICONERROR | MB_SETFOREGROUND | (replay ? MB_YESNO : MB_OK);
  if (MessageBoxW(GetActiveWindow(), wide_message, wide_title, style) == IDYES)
    show_in_folder(replay);
  free(wide_title);
  free(wide_message);
}

bool os_set_page_fullscreen(bool is_on) {
  (void)is_on;
  return false;
}
