// Windows takes UTF-16, and tells of failures in its own way.
#pragma once

#include "os/files.h"

#include <windows.h>

enum { WIDE_PATH = OS_MAX_PATH + 16 };

/// False, with `errno` set, if it does not fit. A long one becomes absolute, in the form that lifts
/// the limit of 260 characters.
bool wide_path(const char *path, wchar_t wide[WIDE_PATH]);

/// With forward slashes, and without that form.
bool narrow_path(const wchar_t *wide, char path[OS_MAX_PATH]);

// The caller frees these. NULL if there is no memory.
wchar_t *wide_copy(const char *text);
char *narrow_copy(const wchar_t *text);

/// Sets `errno` from the last error. It gives false, to be returned.
bool note_last_error(void);
