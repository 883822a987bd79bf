#include "assets/image.h"

#include <stb_image.h>
#include <stb_image_write.h>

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
