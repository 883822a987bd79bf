// Files and folders. Paths are UTF-8, with `/` between their names. A call that fails leaves its
// cause in `errno`.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { OS_MAX_PATH = 4096 };

typedef enum { OS_FILE, OS_FOLDER, OS_LINK, OS_OTHER /* a device or a pipe */ } OsFileKind;

typedef struct {
  OsFileKind kind;
  int64_t size;                                   ///< in bytes; 0 for a pipe
  int64_t modified_seconds, modified_nanoseconds; ///< to compare with others
} OsFileInfo;

/// Rewrites a path as the user typed it, in place.
void os_use_forward_slashes(char *path);

/// As `fopen`. Line ends are never translated.
FILE *os_open_file(const char *path, const char *mode);

/// As `tmpfile`.
FILE *os_temporary_file(void);
bool os_remove_file(const char *path);

/// Of what a link leads to.
bool os_file_info(const char *path, OsFileInfo *info);

/// Of a link itself.
bool os_link_info(const char *path, OsFileInfo *info);

/// The same, but false unless its folder lists the last name just so. Some systems also take
/// another case, a short name or a device's, and a game must find the same files on all.
bool os_entry_info(const char *path, OsFileInfo *info);

bool os_is_folder(const char *path);

/// True only when it is sure that nothing is there, and not when the place is out of reach.
bool os_is_missing(const char *path);

/// By any names or links. False if either is NULL or missing.
bool os_is_same_file(const char *a, const char *b);

/// Absolute, with no links, `.` or `..`. It must exist.
bool os_real_path(const char *path, char real[OS_MAX_PATH]);

/// Calls `visit` with each name but `.` and `..`, in no order.
bool os_list_folder(const char *path, void (*visit)(void *context, const char *name),
                    void *context);

/// Its parent must exist.
bool os_make_folder(const char *path);
bool os_make_executable(const char *path);

/// Gives an open file the permissions of another, if that is there.
void os_copy_permissions(const char *from, FILE *to);

typedef intptr_t OsLock;

/// Waits until no other process or game has this folder locked. Where the system cannot lock, it
/// goes on without.
OsLock os_lock_folder(const char *path);
void os_unlock_folder(OsLock lock);

/// In one step, replacing any file that has the new name.
bool os_rename(const char *from, const char *to);

/// Returns once what was written is on the disk.
bool os_sync_file(FILE *file);

/// Cuts it to nothing, and goes to its start.
bool os_truncate_file(FILE *file);
