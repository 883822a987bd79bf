// Zip files, read and written through libzip.
#pragma once

#include "assets/path.h"
#include "core/text.h"

/// Ends a packed game, which is a program with a zip after it. Before it are the digits of that
/// zip's offset.
#define PACKED_MARK "a packed lope game"

/// The comment of a zip that holds a game for the web.
#define PAGE_MARK "a lope game for the web"

typedef struct Archive Archive;

typedef struct {
  char *path; ///< plain, as `path_in_game` and `path_normalize` give it
  uint64_t index, size;
  bool is_link;
} ArchiveEntry;

bool archive_is_packed_game(const char *path);
bool archive_is_packed_page(const char *path);

// Each gives NULL on failure, with only the cause in the error.
Archive *archive_open_file(const char *path, Error *error);

/// Takes the bytes over.
Archive *archive_open_bytes(Text *bytes, Error *error);

/// Each call needs an `archive_release`, as opening does. Both pass NULL over.
Archive *archive_share(Archive *archive);
void archive_release(Archive *archive);

/// Its files, without its folders, by path.
const ArchiveEntry *archive_entries(const Archive *archive, size_t *count);

/// The place among those of the first whose path is not before this one.
size_t archive_first_from(const Archive *archive, const char *path);

/// NULL if there is no such file.
const ArchiveEntry *archive_find(const Archive *archive, const char *path);

/// Fills an empty text. The error has only the cause.
bool archive_read(Archive *archive, const ArchiveEntry *entry, Text *bytes, Error *error);

typedef struct {
  char *path;
  Text bytes;
} FileCopy;

typedef ARRAY(FileCopy) FileCopies;

void file_copies_free(FileCopies *copies);

/// Adds a zip of these to `out`. The same files always give the same bytes. `comment` is optional.
bool archive_write(Text *out, const FileCopies *files, const char *comment, Error *error);

/// Makes a packed game of a program's bytes.
bool archive_append_to_program(Text *program, const FileCopies *files, Error *error);
