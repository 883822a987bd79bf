// A failure, worded for the person who has to fix it.
#pragma once

#include <stdbool.h>

#if defined(__GNUC__) && !defined(__clang__) // its plain `printf` would be Microsoft's on Windows
#define PRINTF_LIKE(index) __attribute__((format(gnu_printf, index, (index) + 1)))
#else
#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))
#endif

typedef struct {
  char text[1024];
} Error;

/// Always false, so that a function can `return error_set(...)`.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);

/// Puts the place before a cause that is already set. Always false.
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
