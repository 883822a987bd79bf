#include "assets/archive.h"

#include "core/sort.h"
#include "os/files.h"

#include <stdio.h>
#include <string.h>
#include <zip.h>

#define UNDATED ((time_t)631195200) // noon on 1 January 1990
#define ZIP_ALLOWANCE ((uint64_t)32 << 20)

enum { ZIP_RATIO = 100, OFFSET_DIGITS = 12, UNIX_KIND_BITS = 0170000, UNIX_LINK = 0120000 };

struct Archive {
  zip_t *zip;
  int holders;
  uint64_t size;
  Text bytes; ///< of one that is in memory
  ARRAY(ArchiveEntry) entries;
};

/// Fills `last` with the file's last bytes and a zero.
static bool read_end(const char *path, char *last, size_t size) {
  FILE *file = os_open_file(path, "rb");
  if (!file) return false;
  bool was_read = fseek(file, 1 - (long)size, SEEK_END) == 0 && fread(last, size - 1, 1, file) == 1;
  fclose(file);
  last[size - 1] = 0;
  return was_read;
}

/// `offset` is left as it is unless the digits are there.
static bool read_packed_mark(const char *path, int64_t *offset) {
  char last[OFFSET_DIGITS + sizeof PACKED_MARK];
  if (!read_end(path, last, sizeof last) || strcmp(last + OFFSET_DIGITS, PACKED_MARK) != 0)
    return false;
  if (strspn(last, "0123456789") == OFFSET_DIGITS) *offset = strtoll(last, NULL, 10);
  return true;
}

bool archive_is_packed_game(const char *path) { return read_packed_mark(path, &(int64_t){0}); }

bool archive_is_packed_page(const char *path) {
  char last[sizeof PAGE_MARK];
  return read_end(path, last, sizeof last) && strcmp(last, PAGE_MARK) == 0;
}

static bool is_link(zip_t *zip, uint64_t index) {
  uint8_t system;
  uint32_t attributes;
  return zip_file_get_external_attributes(zip, index, 0, &system, &attributes) == 0 &&
         system == ZIP_OPSYS_UNIX && (attributes >> 16 & UNIX_KIND_BITS) == UNIX_LINK;
}

/// One that would lead out of the zip is left out.
static void add_entry(Archive *archive, uint64_t index) {
  zip_stat_t status;
  char path[MAX_PATH];
  if (zip_stat_index(archive->zip, index, ZIP_FL_ENC_GUESS, &status) != 0) return;
  const char *name = status.name + strspn(status.name, "/\\");
  if (text_ends_with(name, "/") || text_ends_with(name, "\\")) return;
  if (!path_in_game(path, "", name, &(Error){0}) || !*path) return;
  path_normalize(path);
  ARRAY_PUSH(&archive->entries, (ArchiveEntry){memory_copy_string(path), index, status.size,
                                               is_link(archive->zip, index)});
}

/// Of two with one path the later comes first, as that is what unpacking would leave.
static int compare_entries(const void *first, const void *second) {
  const ArchiveEntry *a = first;
  const ArchiveEntry *b = second;
  int order = strcmp(a->path, b->path);
  return order ? order : (a->index < b->index) - (a->index > b->index);
}

static Archive *open_source(Archive *archive, zip_source_t *source, zip_error_t *cause,
                            Error *error) {
  archive->holders = 1;
  if (source) archive->zip = zip_open_from_source(source, ZIP_RDONLY, cause);
  if (!archive->zip) error_set(error, "%s", zip_error_strerror(cause));
  zip_error_fini(cause);
  if (!archive->zip) {
    zip_source_free(source);
    archive_release(archive);
    return NULL;
  }
  for (int64_t i = 0; i < zip_get_num_entries(archive->zip, 0); i++)
    add_entry(archive, (uint64_t)i);
  sort_stable(archive->entries.items, archive->entries.count, sizeof(ArchiveEntry),
              compare_entries);
  return archive;
}

Archive *archive_open_file(const char *path, Error *error) {
  Archive *archive = memory_new(1, sizeof *archive);
  int64_t offset = 0;
  OsFileInfo info = {0};
  zip_error_t cause;
  read_packed_mark(path, &offset);
  os_file_info(path, &info);
  archive->size = (uint64_t)info.size;
  zip_error_init(&cause);
  zip_source_t *source = zip_source_file_create(path, (uint64_t)offset, -1, &cause);
  return open_source(archive, source, &cause, error);
}

Archive *archive_open_bytes(Text *bytes, Error *error) {
  Archive *archive = memory_new(1, sizeof *archive);
  zip_error_t cause;
  archive->size = bytes->count;
  archive->bytes = *bytes;
  *bytes = (Text){0};
  zip_error_init(&cause);
  zip_source_t *source = zip_source_buffer_create(archive->bytes.items, archive->size, 0, &cause);
  return open_source(archive, source, &cause, error);
}

Archive *archive_share(Archive *archive) {
  if (archive) archive->holders++;
  return archive;
}

void archive_release(Archive *archive) {
  if (!archive) return;
  archive->holders--;
  if (archive->holders > 0) return;
  if (archive->zip) zip_discard(archive->zip);
  FOR_EACH (entry, &archive->entries) free(entry->path);
  ARRAY_FREE(&archive->entries);
  ARRAY_FREE(&archive->bytes);
  free(archive);
}

const ArchiveEntry *archive_entries(const Archive *archive, size_t *count) {
  *count = archive->entries.count;
  return archive->entries.items;
}

size_t archive_first_from(const Archive *archive, const char *path) {
  size_t low = 0;
  size_t high = archive->entries.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (strcmp(archive->entries.items[middle].path, path) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

const ArchiveEntry *archive_find(const Archive *archive, const char *path) {
  size_t place = archive_first_from(archive, path);
  if (place == archive->entries.count) return NULL;
  const ArchiveEntry *entry = &archive->entries.items[place];
  return strcmp(entry->path, path) == 0 ? entry : NULL;
}

/// Other methods would work on one system and not on the next.
static bool can_unpack(const Archive *archive, const ArchiveEntry *entry, Error *error) {
  zip_stat_t status;
  zip_stat_init(&status);
  zip_stat_index(archive->zip, entry->index, 0, &status);
  if (status.encryption_method != ZIP_EM_NONE)
    return error_set(error, "its zip has a password; zip it again without one");
  if (status.comp_method != ZIP_CM_STORE && status.comp_method != ZIP_CM_DEFLATE &&
      status.comp_method != ZIP_CM_BZIP2)
    return error_set(
        error, "its zip is packed with a rare method; zip it again with Deflate, the usual one");
  if (entry->size > ZIP_ALLOWANCE && entry->size / ZIP_RATIO > archive->size)
    return error_set(
        error,
        "it unpacks to %d MB, over the limit of %d times its zip's size; store it uncompressed",
        (int)(entry->size >> 20), ZIP_RATIO);
  return true;
}

bool archive_read(Archive *archive, const ArchiveEntry *entry, Text *bytes, Error *error) {
  if (!can_unpack(archive, entry, error)) return false;
  zip_file_t *file = zip_fopen_index(archive->zip, entry->index, 0);
  if (!file) return error_set(error, "its zip is damaged (%s)", zip_strerror(archive->zip));
  size_t size = (size_t)entry->size;
  ARRAY_RESERVE(bytes, size + 1);
  // Reading past the end is what checks the CRC.
  bool is_whole = zip_fread(file, bytes->items, size) == (int64_t)size &&
                  zip_fread(file, bytes->items + size, 1) == 0;
  bytes->count = size;
  bytes->items[size] = 0;
  if (!is_whole) {
    error_set(error, "its zip is damaged (%s)", zip_file_strerror(file));
    ARRAY_FREE(bytes);
  }
  zip_fclose(file);
  return is_whole;
}

void file_copies_free(FileCopies *copies) {
  FOR_EACH (copy, copies) {
    free(copy->path);
    ARRAY_FREE(&copy->bytes);
  }
  ARRAY_FREE(copies);
}

static bool add_copy(zip_t *zip, const FileCopy *copy) {
  enum { LEVEL = 6 }; // libzip's own 9 takes several times as long for a hundredth less
  zip_source_t *source = zip_source_buffer(zip, copy->bytes.items, copy->bytes.count, 0);
  int64_t index = source ? zip_file_add(zip, copy->path, source, ZIP_FL_ENC_GUESS) : -1;
  if (index < 0) zip_source_free(source);
  return index >= 0 && zip_file_set_mtime(zip, (uint64_t)index, UNDATED, 0) == 0 &&
         zip_set_file_compression(zip, (uint64_t)index, ZIP_CM_DEFLATE, LEVEL) == 0;
}

static bool take_bytes(zip_source_t *source, Text *out) {
  char chunk[1 << 16];
  if (zip_source_open(source) != 0) return false;
  int64_t size;
  while ((size = zip_source_read(source, chunk, sizeof chunk)) > 0)
    text_add_bytes(out, chunk, (size_t)size);
  zip_source_close(source);
  return size == 0;
}

bool archive_write(Text *out, const FileCopies *files, const char *comment, Error *error) {
  zip_source_t *target = zip_source_buffer_create(NULL, 0, 0, NULL);
  zip_t *zip = target ? zip_open_from_source(target, ZIP_TRUNCATE, NULL) : NULL;
  if (!zip) memory_exhausted();
  zip_source_keep(target);
  bool written = !comment || zip_set_archive_comment(zip, comment, (uint16_t)strlen(comment)) == 0;
  FOR_EACH (file, files) written = written && add_copy(zip, file);
  if (!written || zip_close(zip) != 0) {
    written = error_set(error, "the zip cannot be made: %s", zip_strerror(zip));
    zip_discard(zip);
  }
  written = written && (take_bytes(target, out) || error_set(error, "the zip cannot be read back"));
  zip_source_free(target);
  return written;
}

bool archive_append_to_program(Text *program, const FileCopies *files, Error *error) {
  char comment[64];
  snprintf(comment, sizeof comment, "%0*zu" PACKED_MARK, OFFSET_DIGITS, program->count);
  return archive_write(program, files, comment, error);
}
