// This process, and others of the same program.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef intptr_t OsChild; ///< never 0

typedef enum { OS_CHILD_RUNS, OS_CHILD_HAS_ENDED, OS_CHILD_HAS_FAILED } OsChildState;

long os_this_process(void);

/// Runs this program again with these arguments, which end with NULL. Its standard output goes to
/// the file. 0 if there can be no such process.
OsChild os_start_child(const char *const *words, FILE *out);

/// It does not wait. Once a child is not running, ask about it no more.
OsChildState os_check_child(OsChild child);
