// A picture file. It stays compressed until something draws it, so a headless run never decodes.
#pragma once

#include "assets/asset_store.h"
#include "assets/output_files.h"
#include "core/text.h"

enum { MAX_IMAGE_SIDE = 8192 };

typedef struct {
  Asset asset;
  Text file;
  int width, height;
} Image;

/// Takes the bytes, even when it fails. PNG, JPEG, BMP and TGA are understood.
Image *image_create(Text *file, Error *error);
void image_destroy(Image *image);

/// RGBA, top row first, to be given to `free`; NULL when the file is damaged.
uint8_t *image_decode(const Image *image);

/// Gives each clear pixel the colour of a seen one in its row, or else of a row nearby. Filtering
/// then leaves no dark fringe.
void image_fill_clear_pixels(const Image *image, uint8_t *pixels);

/// `pixels` is RGB, top row first.
bool image_write_png(const char *path, OutputKind kind, const uint8_t *pixels, int width,
                     int height, Error *error);

/// Adds the file's bytes to the text. `channels` is 3 or 4.
void image_encode_png(Text *png, const uint8_t *pixels, int width, int height, int channels);
