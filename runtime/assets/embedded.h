// Files compiled into the program. premake5.lua writes the table.
#pragma once

#include <stddef.h>

typedef struct {
  const char *path;
  const char *bytes;
  size_t size;
} EmbeddedFile;

/// Ends with an entry that has no path.
extern const EmbeddedFile embedded_files[];
