#include "assets/sound.h"

#include "core/maths.h"

#include <stdio.h>
#include <string.h>

#define LONGEST 86400.0 // seconds

/// Little-endian. 0 past the end.
static uint64_t number_at(const Text *file, size_t offset, size_t size) {
  uint64_t number = 0;
  if (offset + size <= file->count) memcpy(&number, file->items + offset, size);
  return number;
}

static double seconds_of_wav(const Text *file) {
  enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, BYTE_RATE = 8 };
  double byte_rate = 0;
  for (size_t at = RIFF_HEADER; at + CHUNK_HEADER <= file->count;) {
    size_t start = at + CHUNK_HEADER;
    double size = min_d((double)number_at(file, at + 4, 4), (double)(file->count - start));
    if (memcmp(file->items + at, "fmt ", 4) == 0)
      byte_rate = (double)number_at(file, start + BYTE_RATE, 4);
    if (memcmp(file->items + at, "data", 4) == 0) return byte_rate > 0 ? size / byte_rate : 0;
    at = start + (size_t)size + (size_t)size % 2;
  }
  return 0;
}

/// The first page has the rate, and the last says how many samples there have been.
static double seconds_of_ogg(const Text *file) {
  enum { GRANULE = 6, SEGMENT_COUNT = 26, PAGE_HEADER = 27, RATE = 12 };
  size_t packet = PAGE_HEADER + (size_t)number_at(file, SEGMENT_COUNT, 1);
  double rate = (double)number_at(file, packet + RATE, 4);
  for (size_t at = file->count - 5; rate > 0 && at > 0; at--) {
    int64_t samples = (int64_t)number_at(file, at + GRANULE, 8);
    if (samples > 0 && memcmp(file->items + at, "OggS", 5) == 0) return (double)samples / rate;
  }
  return 0;
}

static void destroy(Asset *asset) {
  ARRAY_FREE(&((Sound *)asset)->file);
  free(asset);
}

Sound *sound_create(Text *file, const char *path, Error *error) {
  bool is_ogg = file->count >= 12 && memcmp(file->items, "OggS", 4) == 0;
  bool is_wav = file->count >= 12 && memcmp(file->items, "RIFF", 4) == 0 &&
                memcmp(file->items + 8, "WAVE", 4) == 0;
  if (!is_ogg && !is_wav) {
    ARRAY_FREE(file);
    error_set(error, "%s: this is not a WAV or OGG sound; convert it to one", path);
    return NULL;
  }
  Sound *sound = memory_new(1, sizeof *sound);
  sound->asset =
      (Asset){destroy, .bytes = 2 * file->count, .is_slow_to_get = true}; // the mixer too
  sound->file = *file;
  sound->is_ogg = is_ogg;
  sound->seconds = min_d(is_ogg ? seconds_of_ogg(file) : seconds_of_wav(file), LONGEST);
  snprintf(sound->path, MAX_PATH, "%s", path);
  return sound;
}
