#include "host/game.h"

#include <stb_image_resize.h>

/// One that is not square gets clear margins.
static uint8_t *fit(const Image *image, const uint8_t *pixels, int side) {
  int longest = image->width > image->height ? image->width : image->height;
  int width = (image->width * side + longest - 1) / longest;
  int height = (image->height * side + longest - 1) / longest;
  uint8_t *square = memory_new((size_t)side * (size_t)side, 4);
  uint8_t *corner = square + (size_t)4 * (size_t)((side - height) / 2 * side + (side - width) / 2);
  stbir_resize_uint8_srgb(pixels, image->width, image->height, 0, corner, width, height, 4 * side,
                          4, 3, 0);
  return square;
}

uint8_t *game_icon(const Game *game, int side, Error *error) {
  const char *path = *game->config.icon ? game->config.icon : BUILT_IN "assets/icon.png";
  Text file = {0};
  bool was_read = mount_read(&game->assets->files.own, path, &file, error);
  Image *image = was_read ? image_create(&file, error) : NULL;
  uint8_t *pixels = image ? image_decode(image) : NULL;
  uint8_t *icon = pixels ? fit(image, pixels, side) : NULL;
  if (image && !pixels) error_set(error, "the picture is damaged");
  if (!icon) error_prefix(error, "game.json's icon, %s: ", path);
  if (image) image_destroy(image);
  free(pixels);
  return icon;
}
