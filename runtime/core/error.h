// A failure, worded for the person who has to fix it.
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
  char text[1024];
} Error;

/// Always false, so that a function can `return error_set(...)`.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);

/// Puts the place before a cause that is already set. Always false.
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
