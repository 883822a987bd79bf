#include "assets/image.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

Image *image_create(Text *file, Error *error) {
  Image *image = memory_new(1, sizeof *image);
  image->file = *file;
  *file = (Text){0};
  int channels;
  if (!stbi_info_from_memory((const stbi_uc *)text_string(&image->file), (int)image->file.count,
                             &image->width, &image->height, &channels))
    error_set(error, "this is not a PNG, JPEG, BMP or TGA picture");
  else if (image->width < 1 || image->height < 1 || image->width > MAX_IMAGE_SIDE ||
           image->height > MAX_IMAGE_SIDE)
    error_set(error, "a picture may be %d pixels on a side; this is %d by %d", MAX_IMAGE_SIDE,
              image->width, image->height);
  else return image;
  image_destroy(image);
  return NULL;
}

void image_destroy(Image *image) {
  ARRAY_FREE(&image->file);
  free(image);
}

uint8_t *image_decode(const Image *image) {
  int width;
  int height;
  int channels;
  uint8_t *pixels = stbi_load_from_memory((const stbi_uc *)image->file.items,
                                          (int)image->file.count, &width, &height, &channels, 4);
  if (pixels && width == image->width && height == image->height) return pixels;
  free(pixels);
  return NULL;
}

/// Along a row or a column, from whichever end of each gap is nearer.
static void fill_line(uint8_t *first, size_t count, size_t stride, uint8_t *is_filled) {
  size_t start = 0;
  for (size_t end = 0; end <= count; end++) {
    if (end < count && !is_filled[end * stride]) continue;
    for (size_t i = start; i < end && end - start < count; i++) {
      bool takes_earlier = end == count || (start > 0 && i - start < end - i);
      memcpy(first + 4 * i * stride, first + 4 * (takes_earlier ? start - 1 : end) * stride, 3);
      is_filled[i * stride] = true;
    }
    start = end + 1;
  }
}

void image_fill_clear_pixels(const Image *image, uint8_t *pixels) {
  size_t width = (size_t)image->width;
  size_t height = (size_t)image->height;
  uint8_t *is_filled = memory_new(width, height);
  for (size_t i = 0; i < width * height; i++) is_filled[i] = pixels[4 * i + 3] > 0;
  for (size_t y = 0; y < height; y++)
    fill_line(pixels + 4 * y * width, width, 1, is_filled + y * width);
  for (size_t x = 0; x < width; x++) fill_line(pixels + 4 * x, height, width, is_filled + x);
  free(is_filled);
}

static void append(void *text, void *bytes, int size) { text_add_bytes(text, bytes, (size_t)size); }

void image_encode_png(Text *png, const uint8_t *pixels, int width, int height, int channels) {
  if (!stbi_write_png_to_func(append, png, width, height, channels, pixels, width * channels))
    memory_exhausted();
}

bool image_write_png(const char *path, OutputKind kind, const uint8_t *pixels, int width,
                     int height, Error *error) {
  Text png = {0};
  image_encode_png(&png, pixels, width, height, 3);
  bool written = output_write(path, kind, &png, error);
  ARRAY_FREE(&png);
  return written;
}
