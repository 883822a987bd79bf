#include "assets/output_files.h"

#include "assets/system_files.h"
#include "core/hash.h"
#include "os/files.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

enum { PNG_END_SIZE = 12, GIF_END_SIZE = 1, LONGEST_MARK = 64 };

static const char *const NOUNS[] = {
    [OUTPUT_RECORDING] = "recording",
    [OUTPUT_FINDING] = "finding",
    [OUTPUT_KEPT_REPLAY] = "replay of a Lua test",
    [OUTPUT_SCREENSHOT] = "screenshot",
    [OUTPUT_MAP] = "map",
    [OUTPUT_NAVMESH_PICTURE] = "navmesh picture",
    [OUTPUT_CAPTURE] = "capture",
    [OUTPUT_NAVMESH] = "navmesh",
    [OUTPUT_LINKS] = "file of links",
    [OUTPUT_PLOT] = "plot",
    [OUTPUT_JUNIT] = "test report",
};

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static void add_big_endian(Text *out, uint32_t number) {
  for (int shift = 24; shift >= 0; shift -= 8)
    text_add_bytes(out, &(uint8_t){(uint8_t)(number >> shift)}, 1);
}

static void add_png_text(Text *out, const char *words) {
  Text chunk = {0};
  text_add_bytes(&chunk, "tEXtSoftware", sizeof "tEXtSoftware");
  text_add(&chunk, "%s", words);
  add_big_endian(out, (uint32_t)chunk.count - 4);
  text_add_bytes(out, chunk.items, chunk.count);
  add_big_endian(out, (uint32_t)crc32(0, (const Bytef *)chunk.items, (uInt)chunk.count));
  ARRAY_FREE(&chunk);
}

/// How many of a file's last bytes come after its mark; or -1 for a kind that has none.
static int size_after_mark(OutputKind kind) {
  switch (kind) {
  case OUTPUT_SCREENSHOT:
  case OUTPUT_MAP:
  case OUTPUT_NAVMESH_PICTURE: return PNG_END_SIZE;
  case OUTPUT_CAPTURE: return GIF_END_SIZE;
  case OUTPUT_FINDING:
  case OUTPUT_PLOT: return 0;
  default: return -1;
  }
}

/// A comment, with a hash of what is before it, so that a file that has been edited has lost it.
static void add_mark(Text *mark, OutputKind kind, const char *before, size_t size) {
  char words[LONGEST_MARK];
  int length = snprintf(words, sizeof words, "lope %s %08" PRIx32, NOUNS[kind],
                        (uint32_t)hash_bytes(0, before, size));
  if (kind == OUTPUT_FINDING) text_add(mark, "# %s\n", words);
  else if (kind == OUTPUT_PLOT) text_add(mark, "<!-- %s -->\n", words);
  else if (kind == OUTPUT_CAPTURE) text_add(mark, "\x21\xfe%c%s%c", length, words, 0);
  else add_png_text(mark, words);
}

static bool has_mark(const Text *file, OutputKind kind) {
  Text mark = {0};
  add_mark(&mark, kind, "", 0);
  size_t tail = mark.count + (size_t)size_after_mark(kind);
  bool has = file->count >= tail;
  if (has) {
    mark.count = 0;
    add_mark(&mark, kind, file->items, file->count - tail);
    has = memcmp(file->items + file->count - tail, mark.items, mark.count) == 0;
  }
  ARRAY_FREE(&mark);
  return has;
}

static const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return line + (*line != 0);
}

/// It has the header that the recorder writes, and nobody has added an `expect` or a comment.
static bool is_recording(const char *text) {
  static const char *const HEADER[] = {"lope-replay ", "game ", "seed ", "sim "};
  const char *line = text;
  for (size_t i = 0; i < COUNT_OF(HEADER); i++, line = next_line(line))
    if (!starts_with(line, HEADER[i])) return false;
  bool lists_mods = false;
  for (bool has_ticks = false; *line; line = next_line(line)) {
    const char *verb = line + strspn(line, "0123456789 \t");
    has_ticks |= verb > line;
    lists_mods |= starts_with(line, "mods");
    if (text_starts_with(verb, "expect") || (*verb == '#' && (has_ticks || !lists_mods)))
      return false;
  }
  return lists_mods;
}

static bool is_of_kind(const Text *file, OutputKind kind) {
  const char *text = text_string(file);
  switch (kind) {
  case OUTPUT_RECORDING: return is_recording(text);
  case OUTPUT_KEPT_REPLAY: return strstr(text, KEPT_REPLAY_MARK) != NULL;
  case OUTPUT_NAVMESH: return starts_with(text, "LOPENAV\n");
  case OUTPUT_LINKS: return starts_with(text, "{\"format\": 1, \"fingerprint\": ");
  case OUTPUT_PLOT: return starts_with(text, PLOT_CSV_START) || has_mark(file, kind);
  case OUTPUT_JUNIT:
    return starts_with(text, "<?xml") && strstr(text, "\n  <testsuite name=\"lope\" ");
  default: return has_mark(file, kind);
  }
}

bool output_may_write(const char *path, OutputKind kind, Error *error) {
  OsFileInfo info;
  if (!os_file_info(path, &info) || info.kind != OS_FILE || !info.size) return true;
  Text file = {0};
  bool may_write = system_read_bytes(path, &file, error) && is_of_kind(&file, kind);
  ARRAY_FREE(&file);
  return may_write || error_set(error,
                                "%s: lope will not write over this, as it is not a %s just as lope "
                                "wrote it; name another file, or delete that one",
                                path, NOUNS[kind]);
}

bool output_write(const char *path, OutputKind kind, Text *bytes, Error *error) {
  if (!output_may_write(path, kind, error)) return false;
  bool is_table =
      kind == OUTPUT_PLOT && starts_with(text_string(bytes), PLOT_CSV_START); // CSV has no comments
  if (size_after_mark(kind) >= 0 && !is_table) {
    size_t size = bytes->count - (size_t)size_after_mark(kind);
    Text tail = {0};
    add_mark(&tail, kind, bytes->items, size);
    text_add_bytes(&tail, bytes->items + size, bytes->count - size);
    text_truncate(bytes, size);
    text_add_bytes(bytes, tail.items, tail.count);
    ARRAY_FREE(&tail);
  }
  return files_write_system(path, bytes->items, bytes->count, error);
}
