// lope.exe is built with icons and version strings of fixed sizes (packaging/ports/resources.py),
// so a game's own can be written over them, and nothing in the file moves.
#include "cli/pack.h"

#include "os/system.h"

#include <string.h>

// Places in a PE file's headers, and their sizes.
enum {
  AT_HEADERS_OFFSET = 0x3c,
  AT_SECTION_COUNT = 6,
  AT_OPTIONAL_SIZE = 20,
  AT_OPTIONAL = 24,
  AT_CHECKSUM = AT_OPTIONAL + 64,
  AT_SUBSYSTEM = AT_OPTIONAL + 68,
  SECTION_SIZE = 40,
  AT_RAW_SIZE = 16,
  AT_RAW_OFFSET = 20,
  BITMAP_HEADER_SIZE = 40,
};

enum { SUBSYSTEM_GUI = 2, STRING_UNITS = 128 };

static const int ICON_SIDES[] = {16, 32, 48, 256};

typedef struct {
  char *bytes;
  size_t size;
} Span;

/// Little-endian; 0 past the end.
static size_t get(Span span, size_t at, size_t size) {
  size_t number = 0;
  for (size_t i = size; at + size <= span.size && i-- > 0;)
    number = number << 8 | (uint8_t)span.bytes[at + i];
  return number;
}

static void put(char *at, uint32_t number, size_t size) {
  for (size_t i = 0; i < size; i++) at[i] = (char)(number >> 8 * i);
}

/// Where the mark starts, if `room` bytes from there are in the span; or NULL.
static char *find(Span span, const char *mark, size_t mark_size, size_t room) {
  char *found = (char *)os_find_bytes(span.bytes, span.size, mark, mark_size);
  return found && room <= span.size - (size_t)(found - span.bytes) ? found : NULL;
}

static Span find_resources(Span file, size_t headers) {
  size_t section = headers + AT_OPTIONAL + get(file, headers + AT_OPTIONAL_SIZE, 2);
  for (size_t left = get(file, headers + AT_SECTION_COUNT, 2);
       left && section + SECTION_SIZE <= file.size; left--, section += SECTION_SIZE) {
    size_t offset = get(file, section + AT_RAW_OFFSET, 4);
    size_t size = get(file, section + AT_RAW_SIZE, 4);
    if (memcmp(file.bytes + section, ".rsrc", 6) == 0 && offset + size <= file.size)
      return (Span){file.bytes + offset, size};
  }
  return (Span){0};
}

/// A bitmap is BGRA, with its lowest row first. Its header counts the rows of a mask too.
static bool put_icon(Span resources, const uint8_t *pixels, size_t side) {
  char mark[16];
  put(mark, BITMAP_HEADER_SIZE, 4);
  put(mark + 4, (uint32_t)side, 4);
  put(mark + 8, 2 * (uint32_t)side, 4);
  put(mark + 12, 32 << 16 | 1, 4);
  char *bitmap = find(resources, mark, sizeof mark, BITMAP_HEADER_SIZE + 4 * side * side);
  for (size_t i = 0; bitmap && i < side * side; i++) {
    const uint8_t *pixel = pixels + 4 * ((side - 1 - i / side) * side + i % side);
    put(bitmap + BITMAP_HEADER_SIZE + 4 * i,
        (uint32_t)pixel[3] << 24 | pixel[0] << 16 | pixel[1] << 8 | pixel[2], 4);
  }
  return bitmap != NULL;
}

/// Into STRING_UNITS of UTF-16, filled up with zeros.
static void put_utf16(char *at, const char *text) {
  memset(at, 0, (size_t)2 * STRING_UNITS);
  for (size_t count = 0; *text && count + 2 < STRING_UNITS; count++) {
    uint32_t point = text_next_code_point(&text);
    if (point > 0xffff) put(at + 2 * count++, 0xd800 | (point - 0x10000) >> 10, 2);
    put(at + 2 * count, point > 0xffff ? 0xdc00 | (point & 0x3ff) : point, 2);
  }
}

/// A value follows its key, at the next multiple of four.
static bool put_string(Span resources, const char *key, const char *value) {
  char mark[2 * STRING_UNITS];
  size_t size = 2 * (strlen(key) + 1);
  put_utf16(mark, key);
  char *found = find(resources, mark, size, size + 2 + sizeof mark);
  if (found) put_utf16(found + size + (size_t)(found + size - resources.bytes) % 4, value);
  return found != NULL;
}

/// Its first four numbers, as the file's version and the product's.
static bool put_version_numbers(Span resources, const char *version) {
  char *fixed = find(resources, "\xbd\x04\xef\xfe\0\0\1\0", 8, 24);
  char *rest = (char *)version + strcspn(version, "0123456789");
  for (size_t i = 0; fixed && i < 4; i++) {
    uint32_t number = (uint32_t)strtoul(rest, &rest, 10);
    rest += *rest == '.' ? 1 : strlen(rest);
    put(fixed + 8 + 2 * (i ^ 1), number, 2);
    put(fixed + 16 + 2 * (i ^ 1), number, 2);
  }
  return fixed != NULL;
}

bool pack_dress_executable(Text *program, const Game *game, Error *error) {
  Span file = {program->items, program->count};
  size_t headers = get(file, AT_HEADERS_OFFSET, 4);
  Span resources = find_resources(file, headers);
  const char *version = game->config.version;
  bool is_dressed = resources.size && put_version_numbers(resources, version) &&
                    put_string(resources, "FileDescription", game->title) &&
                    put_string(resources, "ProductName", game->title) &&
                    put_string(resources, "FileVersion", version) &&
                    put_string(resources, "ProductVersion", version);
  for (size_t i = 0; is_dressed && i < COUNT_OF(ICON_SIDES); i++) {
    uint8_t *pixels = game_icon(game, ICON_SIDES[i], error);
    if (!pixels) return false;
    is_dressed = put_icon(resources, pixels, (size_t)ICON_SIDES[i]);
    free(pixels);
  }
  if (!is_dressed)
    return error_set(error, "lope.exe has been changed since it was built; build it again");
  put(file.bytes + headers + AT_SUBSYSTEM, SUBSYSTEM_GUI, 2);
  put(file.bytes + headers + AT_CHECKSUM, 0, 4);
  return true;
}
