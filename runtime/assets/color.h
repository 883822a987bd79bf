// Colours, as scripts write them and as light adds up.
#pragma once

#include <stdbool.h>
#include <stdint.h>

/// sRGB, as in "#rrggbbaa".
typedef struct {
  uint8_t r, g, b, a;
} Color;

#define COLOR_WHITE ((Color){255, 255, 255, 255})

/// "#rgb", "#rrggbb" or "#rrggbbaa".
bool color_from_hex(const char *text, Color *color);
void color_to_linear(Color color, float linear[4]);

// From 0 to 1 to the same.
float srgb_to_linear(float value);
float linear_to_srgb(float value);
