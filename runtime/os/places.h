// Where the system keeps things.
#pragma once

#include "os/files.h"

typedef enum {
  OS_USER_DATA, ///< what the user would miss: saved games
  OS_USER_STATE ///< what a program leaves for later: replays of errors
} OsUserFolder;

/// With no slash at its end; it may not exist yet. Gives NULL, or in words why there is none.
const char *os_user_folder(OsUserFolder which, char folder[OS_MAX_PATH]);

/// A path by which the running program can be read. It is empty where there is none.
const char *os_own_executable(void);
