// Gathers frames, and writes them as one looping GIF with one palette.
#pragma once

#include "core/text.h"

enum { MAX_GIF_SECONDS = 30 };

/// Set the first four. It keeps the last `seconds`, or as much of them as fits in its memory.
typedef struct {
  int width, height, fps, seconds;
  ARRAY(uint16_t *) frames; ///< five bits for each of red, green and blue
} Gif;

/// `pixels` is RGB, top row first.
void gif_add(Gif *gif, const uint8_t *pixels);
bool gif_write(const Gif *gif, const char *path, Error *error);
void gif_free(Gif *gif);
