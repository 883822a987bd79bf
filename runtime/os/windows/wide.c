#include "os/windows/wide.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { LONGEST_PLAIN = 240 }; // which leaves room for a name in a folder of that length

static bool fail_with(int cause) {
  errno = cause;
  return false;
}

bool note_last_error(void) {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_NAME:
  case ERROR_INVALID_DRIVE: return fail_with(ENOENT);
  case ERROR_DIRECTORY: return fail_with(ENOTDIR);
  case ERROR_ALREADY_EXISTS:
  case ERROR_FILE_EXISTS: return fail_with(EEXIST);
  case ERROR_ACCESS_DENIED:
  case ERROR_SHARING_VIOLATION:
  case ERROR_WRITE_PROTECT: return fail_with(EACCES);
  case ERROR_DISK_FULL: return fail_with(ENOSPC);
  case ERROR_FILENAME_EXCED_RANGE: return fail_with(ENAMETOOLONG);
  default: return fail_with(EIO);
  }
}

bool wide_path(const char *path, wchar_t wide[WIDE_PATH]) {
  if (!MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, OS_MAX_PATH)) return fail_with(ENAMETOOLONG);
  for (wchar_t *at = wide; *at; at++)
    if (*at == L'/') *at = L'\\';
  if (wcslen(wide) == 2 && wide[1] == L':')
    wcscat(wide, L"\\"); // the drive's top, as the folder of "C:/game"
  wchar_t whole[OS_MAX_PATH];
  DWORD length = GetFullPathNameW(wide, OS_MAX_PATH, whole, NULL);
  if (length >= OS_MAX_PATH) return fail_with(ENAMETOOLONG);
  if (length <= LONGEST_PLAIN) return true;
  bool is_share = whole[0] == L'\\';
  wcscpy(wide, is_share ? L"\\\\?\\UNC" : L"\\\\?\\");
  wcscat(wide, whole + is_share);
  return true;
}

bool narrow_path(const wchar_t *wide, char path[OS_MAX_PATH]) {
  bool is_share = wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0;
  if (wcsncmp(wide, L"\\\\?\\", 4) == 0) wide += is_share ? 7 : 4;
  path[0] = '/';
  if (!WideCharToMultiByte(CP_UTF8, 0, wide, -1, path + is_share, OS_MAX_PATH - 1, NULL, NULL))
    return fail_with(ENAMETOOLONG);
  os_use_forward_slashes(path);
  return true;
}

wchar_t *wide_copy(const char *text) {
  int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
  wchar_t *copy = calloc((size_t)count + 1, sizeof *copy);
  if (copy) MultiByteToWideChar(CP_UTF8, 0, text, -1, copy, count);
  return copy;
}

char *narrow_copy(const wchar_t *text) {
  int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
  char *copy = calloc((size_t)size + 1, 1);
  if (copy) WideCharToMultiByte(CP_UTF8, 0, text, -1, copy, size, NULL, NULL);
  return copy;
}
