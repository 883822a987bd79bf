#include "os/files.h"

#include "os/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

enum { TICKS_IN_A_SECOND = 10000000, RENAME_TRIES = 20, RENAME_PAUSE_MS = 10 };

void os_use_forward_slashes(char *path) {
  for (; *path; path++)
    if (*path == '\\') *path = '/';
}

FILE *os_open_file(const char *path, const char *mode) {
  wchar_t wide[WIDE_PATH];
  wchar_t wide_mode[] = {(wchar_t)mode[0], L'b', L'N', 0}; // which no child inherits
  return wide_path(path, wide) ? _wfopen(wide, wide_mode) : NULL;
}

FILE *os_temporary_file(void) {
  wchar_t folder[MAX_PATH + 1];
  wchar_t path[MAX_PATH + 1];
  if (!GetTempPathW(MAX_PATH, folder) || !GetTempFileNameW(folder, L"lop", 0, path)) return NULL;
  return _wfopen(path, L"w+bD"); // which is deleted as it closes
}

bool os_remove_file(const char *path) {
  wchar_t wide[WIDE_PATH];
  return wide_path(path, wide) && (DeleteFileW(wide) || note_last_error());
}

/// For asking about it alone, so a folder will do too.
static HANDLE open_handle(const char *path) {
  wchar_t wide[WIDE_PATH];
  if (!wide_path(path, wide)) return INVALID_HANDLE_VALUE;
  HANDLE file =
      CreateFileW(wide, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (file == INVALID_HANDLE_VALUE) note_last_error();
  return file;
}

static OsFileInfo info_from(DWORD attributes, DWORD high_size, DWORD low_size, FILETIME time) {
  int64_t ticks = (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
  return (OsFileInfo){attributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER : OS_FILE,
                      (int64_t)((uint64_t)high_size << 32 | low_size), ticks / TICKS_IN_A_SECOND,
                      ticks % TICKS_IN_A_SECOND * 100};
}

/// `details` is left as zeros for a device or a pipe.
static bool ask_about(const char *path, BY_HANDLE_FILE_INFORMATION *details, bool *is_on_disk) {
  HANDLE file = open_handle(path);
  if (file == INVALID_HANDLE_VALUE) return false;
  *details = (BY_HANDLE_FILE_INFORMATION){0};
  *is_on_disk = GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, details);
  CloseHandle(file);
  return true;
}

bool os_file_info(const char *path, OsFileInfo *info) {
  BY_HANDLE_FILE_INFORMATION details;
  bool is_on_disk;
  if (!ask_about(path, &details, &is_on_disk)) return false;
  *info = info_from(details.dwFileAttributes, details.nFileSizeHigh, details.nFileSizeLow,
                    details.ftLastWriteTime);
  if (!is_on_disk) info->kind = OS_OTHER;
  return true;
}

static bool find_entry(const char *path, WIN32_FIND_DATAW *entry) {
  wchar_t wide[WIDE_PATH];
  if (!wide_path(path, wide)) return false;
  HANDLE search = FindFirstFileW(wide, entry);
  if (search == INVALID_HANDLE_VALUE) return note_last_error();
  FindClose(search);
  return true;
}

/// A symbolic link or a junction, but not a file that OneDrive keeps.
static bool is_link(const WIN32_FIND_DATAW *entry) {
  return entry->dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
         IsReparseTagNameSurrogate(entry->dwReserved0);
}

bool os_link_info(const char *path, OsFileInfo *info) {
  WIN32_FIND_DATAW entry;
  if (!find_entry(path, &entry) || !is_link(&entry)) return os_file_info(path, info);
  *info = (OsFileInfo){.kind = OS_LINK};
  return true;
}

bool os_entry_info(const char *path, OsFileInfo *info) {
  WIN32_FIND_DATAW entry;
  char name[OS_MAX_PATH];
  const char *slash = strrchr(path, '/');
  if (!find_entry(path, &entry) || !narrow_path(entry.cFileName, name)) return false;
  errno = ENOENT;
  if (strcmp(name, slash ? slash + 1 : path) != 0) return false;
  return os_link_info(path, info) && info->kind != OS_OTHER;
}

bool os_is_folder(const char *path) {
  OsFileInfo info;
  return os_file_info(path, &info) && info.kind == OS_FOLDER;
}

bool os_is_missing(const char *path) {
  OsFileInfo info;
  return !os_file_info(path, &info) && (errno == ENOENT || errno == ENOTDIR);
}

bool os_is_same_file(const char *a, const char *b) {
  BY_HANDLE_FILE_INFORMATION first;
  BY_HANDLE_FILE_INFORMATION second;
  bool are_on_disk[2];
  if (!a || !b || !ask_about(a, &first, &are_on_disk[0]) || !ask_about(b, &second, &are_on_disk[1]))
    return false;
  return are_on_disk[0] && are_on_disk[1] &&
         first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
         first.nFileIndexHigh == second.nFileIndexHigh &&
         first.nFileIndexLow == second.nFileIndexLow;
}

bool os_real_path(const char *path, char real[OS_MAX_PATH]) {
  wchar_t wide[WIDE_PATH];
  wchar_t given[WIDE_PATH];
  HANDLE file = open_handle(path);
  if (file == INVALID_HANDLE_VALUE) return false;
  DWORD length = GetFinalPathNameByHandleW(file, wide, WIDE_PATH, 0);
  CloseHandle(file);
  // The drivers of some RAM disks and shares cannot say.
  if (!length && wide_path(path, given)) length = GetFullPathNameW(given, WIDE_PATH, wide, NULL);
  if (!length || length >= WIDE_PATH) return note_last_error();
  return narrow_path(wide, real);
}

bool os_list_folder(const char *path, void (*visit)(void *context, const char *name),
                    void *context) {
  wchar_t wide[WIDE_PATH];
  WIN32_FIND_DATAW entry;
  OsFileInfo info;
  if (!os_file_info(path, &info) || !wide_path(path, wide)) return false;
  errno = ENOTDIR;
  if (info.kind != OS_FOLDER) return false;
  wcscat(wide, wide[wcslen(wide) - 1] == L'\\' ? L"*" : L"\\*");
  HANDLE search = FindFirstFileW(wide, &entry);
  if (search == INVALID_HANDLE_VALUE)
    return GetLastError() == ERROR_FILE_NOT_FOUND || note_last_error();
  do {
    char name[OS_MAX_PATH];
    if (narrow_path(entry.cFileName, name) && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
      visit(context, name);
  } while (FindNextFileW(search, &entry));
  FindClose(search);
  return true;
}

bool os_make_folder(const char *path) {
  wchar_t wide[WIDE_PATH];
  return wide_path(path, wide) && (CreateDirectoryW(wide, NULL) || note_last_error());
}

bool os_make_executable(const char *path) { return !os_is_missing(path); } // its name decides that

/// A file takes those of its folder.
void os_copy_permissions(const char *from, FILE *to) {
  (void)from;
  (void)to;
}

/// A mutex that is named for the folder. The system lets go of it when its holder dies.
OsLock os_lock_folder(const char *path) {
  BY_HANDLE_FILE_INFORMATION details;
  bool is_on_disk;
  char name[64];
  if (!ask_about(path, &details, &is_on_disk)) return 0;
  snprintf(name, sizeof name, "lope-%lx-%lx-%lx", details.dwVolumeSerialNumber,
           details.nFileIndexHigh, details.nFileIndexLow);
  HANDLE mutex = CreateMutexA(NULL, FALSE, name);
  if (mutex) WaitForSingleObject(mutex, INFINITE);
  return (OsLock)mutex;
}

void os_unlock_folder(OsLock lock) {
  if (!lock) return;
  ReleaseMutex((HANDLE)lock);
  CloseHandle((HANDLE)lock);
}

/// A virus scanner or an indexer may have either file open for a moment.
bool os_rename(const char *from, const char *to) {
  wchar_t wide_from[WIDE_PATH];
  wchar_t wide_to[WIDE_PATH];
  if (!wide_path(from, wide_from) || !wide_path(to, wide_to)) return false;
  for (int tries = 0; tries < RENAME_TRIES; tries++) {
    if (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
      return true;
    note_last_error();
    if (errno != EACCES) break;
    Sleep(RENAME_PAUSE_MS);
  }
  return false;
}

bool os_sync_file(FILE *file) { return fflush(file) == 0 && _commit(_fileno(file)) == 0; }

bool os_truncate_file(FILE *file) {
  return fseek(file, 0, SEEK_SET) == 0 && _chsize(_fileno(file), 0) == 0;
}
