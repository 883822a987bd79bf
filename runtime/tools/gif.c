#include "tools/gif.h"

#include "assets/output_files.h"

#include <gif_lib.h>
#include <math.h>
#include <string.h>

enum { SHADES = 1 << 15, COLORS = 255, UNCHANGED = COLORS };

#define MAX_BYTES ((size_t)400 << 20)

static size_t size_of(const Gif *gif) { return (size_t)gif->width * (size_t)gif->height; }

void gif_add(Gif *gif, const uint8_t *pixels) {
  if (gif->frames.count >= (size_t)gif->seconds * (size_t)gif->fps ||
      2 * size_of(gif) * gif->frames.count > MAX_BYTES) {
    free(gif->frames.items[0]);
    memmove(gif->frames.items, gif->frames.items + 1,
            --gif->frames.count * sizeof *gif->frames.items);
  }
  uint16_t *frame = memory_new(size_of(gif), sizeof *frame);
  for (size_t i = 0; i < size_of(gif); i++, pixels += 3)
    frame[i] = (uint16_t)(pixels[0] >> 3 | pixels[1] >> 3 << 5 | pixels[2] >> 3 << 10);
  ARRAY_PUSH(&gif->frames, frame);
}

static int part_of(int shade, int channel) { return shade >> 5 * channel & 31; }

typedef struct {
  double weight, sums[3], squares[3];
} Spread;

static double error_along(const Spread *spread, int channel) {
  return spread->weight > 0 ? spread->squares[channel] -
                                  spread->sums[channel] * spread->sums[channel] / spread->weight
                            : 0;
}

static void measure(Spread *spreads, const double *weights, const uint8_t *colors) {
  memset(spreads, 0, COLORS * sizeof *spreads);
  for (int shade = 0; shade < SHADES; shade++) {
    Spread *own = &spreads[colors[shade]];
    own->weight += weights[shade];
    for (int channel = 0; channel < 3; channel++) {
      double part = part_of(shade, channel);
      own->sums[channel] += weights[shade] * part;
      own->squares[channel] += weights[shade] * part * part;
    }
  }
}

/// Splits the colour with the largest error at its mean, until there are enough.
static void choose_palette(const double *weights, uint8_t *colors, uint8_t *palette) {
  Spread spreads[COLORS];
  int count = 1;
  for (measure(spreads, weights, colors); count < COLORS;
       count++, measure(spreads, weights, colors)) {
    int worst = 0;
    for (int i = 1; i < 3 * count; i++)
      if (error_along(&spreads[i / 3], i % 3) > error_along(&spreads[worst / 3], worst % 3))
        worst = i;
    const Spread *split = &spreads[worst / 3];
    if (error_along(split, worst % 3) < 0.01) break;
    for (int shade = 0; shade < SHADES; shade++)
      if (colors[shade] == worst / 3 &&
          part_of(shade, worst % 3) > split->sums[worst % 3] / split->weight)
        colors[shade] = (uint8_t)count;
  }
  for (int i = 0; i < 3 * count; i++)
    palette[i] = (uint8_t)(spreads[i / 3].weight > 0
                               ? spreads[i / 3].sums[i % 3] / spreads[i / 3].weight * 255 / 31 + 0.5
                               : 0);
}

static int add_bytes(GifFileType *encoder, const GifByteType *bytes, int size) {
  text_add_bytes(encoder->UserData, bytes, (size_t)size);
  return size;
}

static bool put_header(GifFileType *encoder, const Gif *gif, uint8_t *palette) {
  ColorMapObject map = {
      .ColorCount = COLORS + 1, .BitsPerPixel = 8, .Colors = (GifColorType *)palette};
  EGifSetGifVersion(encoder, true);
  return EGifPutScreenDesc(encoder, gif->width, gif->height, 8, 0, &map) &&
         EGifPutExtensionLeader(encoder, APPLICATION_EXT_FUNC_CODE) &&
         EGifPutExtensionBlock(encoder, 11, "NETSCAPE2.0") && // which makes it loop
         EGifPutExtensionBlock(encoder, 3, "\1\0\0") && EGifPutExtensionTrailer(encoder);
}

/// What is as in the frame before is left clear, which packs far smaller.
static bool put_frame(GifFileType *encoder, const Gif *gif, size_t number, const uint8_t *colors,
                      uint8_t *indices) {
  size_t fps = (size_t)gif->fps;
  GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                  .DelayTime = (int)((number + 1) * 100 / fps - number * 100 / fps),
                                  .TransparentColor = UNCHANGED};
  GifByteType extension[4];
  EGifGCBToExtension(&control, extension);
  for (size_t i = 0; i < size_of(gif); i++) {
    indices[i] = colors[gif->frames.items[number][i]];
    if (number && indices[i] == colors[gif->frames.items[number - 1][i]]) indices[i] = UNCHANGED;
  }
  return EGifPutExtension(encoder, GRAPHICS_EXT_FUNC_CODE, sizeof extension, extension) &&
         EGifPutImageDesc(encoder, 0, 0, gif->width, gif->height, false, NULL) &&
         EGifPutLine(encoder, indices, (int)size_of(gif));
}

bool gif_write(const Gif *gif, const char *path, Error *error) {
  double *weights = memory_new(SHADES, sizeof *weights);
  uint8_t *colors = memory_new(SHADES, 1);
  uint8_t *indices = memory_new(size_of(gif), 1);
  uint8_t palette[3 * (COLORS + 1)] = {0};
  FOR_EACH (frame, &gif->frames)
    for (size_t i = 0; i < size_of(gif); i++) weights[(*frame)[i]]++;
  for (int shade = 0; shade < SHADES; shade++)
    weights[shade] = sqrt(weights[shade]); // or the sky would take them all
  choose_palette(weights, colors, palette);
  Text file = {0};
  GifFileType *encoder = EGifOpen(&file, add_bytes, NULL);
  bool is_made = encoder && gif->frames.count && put_header(encoder, gif, palette);
  for (size_t number = 0; is_made && number < gif->frames.count; number++)
    is_made = put_frame(encoder, gif, number, colors, indices);
  if (encoder && !EGifCloseFile(encoder, NULL)) is_made = false;
  bool written = is_made ? output_write(path, OUTPUT_CAPTURE, &file, error)
                         : error_set(error, "%s: the GIF could not be made", path);
  ARRAY_FREE(&file);
  free(weights);
  free(colors);
  free(indices);
  return written;
}

void gif_free(Gif *gif) {
  FOR_EACH (frame, &gif->frames) free(*frame);
  ARRAY_FREE(&gif->frames);
}
