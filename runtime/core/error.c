#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

bool error_set(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text, sizeof error->text, format, arguments);
  va_end(arguments);
  return false;
}

bool error_prefix(Error *error, const char *format, ...) {
  Error cause = *error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->text, sizeof error->text, format, arguments);
  va_end(arguments);
  size_t used = strlen(error->text);
  size_t rest = strnlen(cause.text, sizeof error->text - used - 1);
  memcpy(error->text + used, cause.text, rest);
  error->text[used + rest] = 0;
  return false;
}
