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

/// A checksum of lope's sources, in words that can be searched for in a program. Builds that share
/// it give the same hashes.
extern const char embedded_stamp[];

/// "portable", "windows" or "web"; empty for a build that uses the system's libraries.
extern const char embedded_port[];
