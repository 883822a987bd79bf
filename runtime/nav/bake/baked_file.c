#include "nav/bake/baked_file.h"

#include <string.h>

static const char MAGIC[] = {'L', 'O', 'P', 'E', 'N', 'A', 'V', '\n'};

enum { MAX_FACE_CORNERS = 64, MAX_FACE_TRIANGLES = 1024 };

/// Its own hash, so that the format does not hang on the one that the simulation uses.
static uint64_t checksum(const char *bytes, size_t size) {
  uint64_t hash = 0xcbf29ce484222325u;
  for (size_t i = 0; i < size; i++) hash = (hash ^ (uint8_t)bytes[i]) * 0x100000001b3u;
  return hash;
}

bool baked_file_is(const Text *bytes) {
  return bytes->count >= sizeof MAGIC - 1 && memcmp(bytes->items, MAGIC, sizeof MAGIC - 1) == 0;
}

static void write_word(Text *bytes, uint32_t word) {
  text_add_bytes(bytes, (uint8_t[]){word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24}, 4);
}

static void write_points(Text *bytes, const Outline *points, uint32_t first, uint32_t count) {
  for (uint32_t i = first; i < first + count; i++) {
    uint32_t words[3];
    vec3s point = d3_round(points->items[i]);
    memcpy(words, point.raw, sizeof words);
    for (int axis = 0; axis < 3; axis++) write_word(bytes, words[axis]);
  }
}

void baked_file_write(Text *bytes, const NavSource *source) {
  text_add_bytes(bytes, MAGIC, sizeof MAGIC);
  write_word(bytes, BAKED_FILE_VERSION);
  write_word(bytes, (uint32_t)source->faces.count);
  FOR_EACH (face, &source->faces) {
    write_word(bytes, face->corner_count);
    write_word(bytes, face->detail_count / 3);
    write_points(bytes, &source->corners, face->first_corner, face->corner_count);
    write_points(bytes, &source->detail, face->first_detail, face->detail_count);
  }
  uint64_t sum = checksum(bytes->items, bytes->count);
  write_word(bytes, (uint32_t)sum);
  write_word(bytes, (uint32_t)(sum >> 32));
}

typedef struct {
  const Text *bytes;
  size_t offset;
  bool damaged;
} Reader;

static uint32_t read_word(Reader *reader) {
  reader->damaged |= reader->offset + 4 > reader->bytes->count;
  if (reader->damaged) return 0;
  const uint8_t *at = (const uint8_t *)reader->bytes->items + reader->offset;
  reader->offset += 4;
  return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static void read_points(Reader *reader, Outline *points, size_t count) {
  for (points->count = 0; points->count < count && !reader->damaged;) {
    uint32_t words[3];
    for (int axis = 0; axis < 3; axis++) words[axis] = read_word(reader);
    vec3s point;
    memcpy(point.raw, words, sizeof words);
    reader->damaged |= !v3_within(point, 2 * MAX_COORDINATE);
    ARRAY_PUSH(points, d3(point));
  }
}

bool baked_file_read(NavSource *source, const Text *bytes, const char *path, Error *error) {
  Reader reader = {.bytes = bytes,
                   .offset = sizeof MAGIC,
                   .damaged = bytes->count < sizeof MAGIC || bytes->items[7] != MAGIC[7]};
  uint32_t version = read_word(&reader);
  uint32_t faces = read_word(&reader);
  if (version > BAKED_FILE_VERSION)
    return error_set(error,
                     "%s: this navmesh has format %u, and this lope reads up to %d; update lope",
                     path, version, BAKED_FILE_VERSION);
  Outline corners = {0};
  Outline detail = {0};
  for (uint32_t i = 0; i < faces && !reader.damaged; i++) {
    uint32_t count = read_word(&reader);
    uint32_t triangles = read_word(&reader);
    reader.damaged |= count < 3 || count > MAX_FACE_CORNERS || triangles > MAX_FACE_TRIANGLES ||
                      (count > 3 && !triangles);
    read_points(&reader, &corners, count);
    read_points(&reader, &detail, 3 * (size_t)triangles);
    if (!reader.damaged)
      nav_source_add_face(source, corners.items, count, detail.items, detail.count);
  }
  ARRAY_FREE(&corners);
  ARRAY_FREE(&detail);
  uint64_t sum = reader.damaged ? 0 : checksum(bytes->items, reader.offset);
  uint32_t low = read_word(&reader);
  uint32_t high = read_word(&reader);
  bool matches = low == (uint32_t)sum && high == sum >> 32;
  if (matches && !reader.damaged && reader.offset == bytes->count) return true;
  return error_set(
      error,
      "%s: this navmesh is damaged or cut short; bake it again, and keep it as a binary "
      "file in version control",
      path);
}
