// Files outside any game, which only the command line and the host may name.
#pragma once

#include "assets/path.h"
#include "core/text.h"
#include "os/places.h"

/// Fills an empty text. On failure it is left empty, and the error has only the cause.
bool system_read_bytes(const char *path, Text *bytes, Error *error);

/// The same with the path in the error. The path may be built in.
bool files_read_system(const char *path, Text *bytes, Error *error);

/// Replaces a file, or the one that a link leads to, in one step, so that a failure leaves the old
/// one whole.
bool files_write_system(const char *path, const void *bytes, size_t size, Error *error);

/// Deletes what a process that was killed in that function has left. No other may be in it.
void files_remove_partial_copies(const char *path);

/// Makes those above the last slash. A failure shows when the file is written.
void files_make_folders(const char *path);

/// lope's own in there, with a slash at its end.
bool files_user_folder(char folder[MAX_PATH], OsUserFolder which, Error *error);
