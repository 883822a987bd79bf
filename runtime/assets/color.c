#include "assets/color.h"

#include "core/maths.h"

#include <stdlib.h>
#include <string.h>

bool color_from_hex(const char *text, Color *color) {
  uint8_t channels[4] = {255, 255, 255, 255};
  size_t digits = strlen(text) - 1;
  if (*text != '#' || (digits != 3 && digits != 6 && digits != 8)) return false;
  if (strspn(text + 1, "0123456789abcdefABCDEF") != digits) return false;
  unsigned long bits = strtoul(text + 1, NULL, 16);
  size_t count = digits == 8 ? 4 : 3;
  for (size_t i = 0; i < count; i++)
    channels[count - 1 - i] = (uint8_t)(digits == 3 ? (bits >> 4 * i & 15) * 17 : bits >> 8 * i);
  *color = (Color){channels[0], channels[1], channels[2], channels[3]};
  return true;
}

void color_to_linear(Color color, float linear[4]) {
  linear[0] = srgb_to_linear((float)color.r / 255);
  linear[1] = srgb_to_linear((float)color.g / 255);
  linear[2] = srgb_to_linear((float)color.b / 255);
  linear[3] = (float)color.a / 255;
}

float srgb_to_linear(float value) {
  return value <= 0.04045f ? value / 12.92f : (float)maths_pow((value + 0.055) / 1.055, 2.4);
}

float linear_to_srgb(float value) {
  return value <= 0.0031308f ? value * 12.92f : (float)(1.055 * maths_pow(value, 1 / 2.4) - 0.055);
}
