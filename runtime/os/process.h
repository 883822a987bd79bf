// This process, and copies of it.
#pragma once

#include <stdbool.h>

typedef long OsProcess; ///< never 0

OsProcess os_this_process(void);

/// Runs `work` in a copy of this process, which shares its open files and then ends. 0 if there
/// can be none.
OsProcess os_start_child(void (*work)(void *context), void *context);

/// Waits until any child ends; 0 when none is left. A child has succeeded if its work returned and
/// all that it wrote was written.
OsProcess os_wait_for_child(bool *has_succeeded);
