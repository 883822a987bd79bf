// Parts a tile's spans into layers that lie flat as seen from above, and traces each one's
// outlines.
#include "nav/bake/tile.h"

#include <string.h>

static bool is_own_cell(const Tile *tile, int x, int z) {
  int end = tile->side - tile->border;
  return x >= tile->border && z >= tile->border && x < end && z < end;
}

static bool is_empty(const Mask *mask) {
  unsigned bits = 0;
  for (int row = 0; row < CELL_PIXELS; row++) bits |= mask->rows[row];
  return !bits;
}

/// The pixels along one side of a cell.
static unsigned side_bits(const Mask *mask, int side) {
  if (side % 2) return mask->rows[side == 1 ? CELL_PIXELS - 1 : 0];
  unsigned bits = 0;
  for (int row = 0; row < CELL_PIXELS; row++)
    bits |= (mask->rows[row] >> (side ? 0 : CELL_PIXELS - 1) & 1u) << row;
  return bits;
}

static bool touch(const Tile *tile, int span, int other, int side) {
  if (!tile->spans.items[span].mask && !tile->spans.items[other].mask) return true;
  return side_bits(span_mask(tile, span), side) & side_bits(span_mask(tile, other), (side + 2) % 4);
}

/// Not if the layer has a span in its cell, or one beside it that it would seem to join.
static bool fits_layer(const Tile *tile, int number) {
  const Span *span = &tile->spans.items[number];
  if (span->layer != NAV_NONE || !is_own_cell(tile, span->x, span->z) ||
      tile->layer_grid.items[tile_cell(tile, span->x, span->z)] != NAV_NONE)
    return false;
  for (int side = 0; side < 4; side++) {
    int other =
        tile->layer_grid.items[tile_cell(tile, span->x + SIDE_X[side], span->z + SIDE_Z[side])];
    if (other != NAV_NONE && other != span->links[side] && touch(tile, number, other, side))
      return false;
  }
  return true;
}

static void add_to_layer(Tile *tile, int number, int layer) {
  Span *span = &tile->spans.items[number];
  int cell = tile_cell(tile, span->x, span->z);
  span->layer = layer;
  tile->layer_grid.items[cell] = number;
  memset(&tile->traced.items[cell], 0, sizeof(Mask));
  ARRAY_PUSH(&tile->layer_spans, number);
}

static void flood_layer(Tile *tile, int seed) {
  add_to_layer(tile, seed, seed);
  for (size_t i = 0; i < tile->layer_spans.count; i++) {
    int number = tile->layer_spans.items[i];
    for (int side = 0; side < 4; side++) {
      int other = tile->spans.items[number].links[side];
      if (other != NAV_NONE && fits_layer(tile, other) && touch(tile, number, other, side))
        add_to_layer(tile, other, seed);
    }
  }
}

static int span_at(const Tile *tile, int x, int z) {
  return tile->layer_grid.items[tile_cell(tile, x / CELL_PIXELS, z / CELL_PIXELS)];
}

static bool has_pixel(const Tile *tile, int span, int x, int z) {
  return span != NAV_NONE &&
         (span_mask(tile, span)->rows[(unsigned)z % CELL_PIXELS] >> (unsigned)x % CELL_PIXELS & 1);
}

static bool is_set(const Tile *tile, int x, int z) {
  return has_pixel(tile, span_at(tile, x, z), x, z);
}

/// Whether the mesh goes on past a side of a pixel that is on the layer's outline.
static bool is_seam(const Tile *tile, int x, int z, int side) {
  int next_x = x + SIDE_X[side];
  int next_z = z + SIDE_Z[side];
  if (next_x / CELL_PIXELS == x / CELL_PIXELS && next_z / CELL_PIXELS == z / CELL_PIXELS)
    return false;
  return has_pixel(tile, tile->spans.items[span_at(tile, x, z)].links[side], next_x, next_z);
}

/// Follows the outline from a pixel's side that faces -Z, and notes each turn.
static void trace_loop(Tile *tile, int start_x, int start_z) {
  static const int START_X[] = {1, 1, 0, 0}; // of each side of a pixel
  static const int START_Z[] = {0, 1, 1, 0};
  Loop loop = {(int)tile->pixels.count, 0};
  int x = start_x;
  int z = start_z;
  int side = 3;
  int last_side = NAV_NONE;
  do {
    Pixel pixel = {x + START_X[side], z + START_Z[side], is_seam(tile, x, z, side), false};
    if (side != last_side ||
        pixel.starts_seam != tile->pixels.items[tile->pixels.count - 1].starts_seam)
      ARRAY_PUSH(&tile->pixels, pixel);
    last_side = side;
    if (side == 3)
      tile->traced.items[tile_cell(tile, x / CELL_PIXELS, z / CELL_PIXELS)].rows[z % CELL_PIXELS] |=
          (uint16_t)(1u << x % CELL_PIXELS);
    int ahead = (side + 1) % 4;
    if (!is_set(tile, x + SIDE_X[ahead], z + SIDE_Z[ahead])) {
      side = ahead;
      continue;
    }
    x += SIDE_X[ahead];
    z += SIDE_Z[ahead];
    if (!is_set(tile, x + SIDE_X[side], z + SIDE_Z[side])) continue;
    x += SIDE_X[side];
    z += SIDE_Z[side];
    side = (side + 3) % 4;
  } while (x != start_x || z != start_z || side != 3);
  loop.count = (int)tile->pixels.count - loop.first;
  ARRAY_PUSH(&tile->loops, loop);
}

static void trace_from_span(Tile *tile, int number) {
  const Span *span = &tile->spans.items[number];
  int before = tile->layer_grid.items[tile_cell(tile, span->x, span->z - 1)];
  unsigned last_row = before == NAV_NONE ? 0 : span_mask(tile, before)->rows[CELL_PIXELS - 1];
  const Mask *traced = &tile->traced.items[tile_cell(tile, span->x, span->z)];
  for (int row = 0; row < (span->mask ? CELL_PIXELS : 1); row++) {
    unsigned bits = span_mask(tile, number)->rows[row];
    while (bits & ~last_row & ~traced->rows[row])
      trace_loop(tile, span->x * CELL_PIXELS + __builtin_ctz(bits & ~last_row & ~traced->rows[row]),
                 span->z * CELL_PIXELS + row);
    last_row = bits;
  }
}

bool tile_trace_layer(Tile *tile, int *seed) {
  size_t cells = (size_t)tile->side * (size_t)tile->side;
  ARRAY_RESERVE(&tile->traced, cells);
  while (tile->layer_grid.count < cells) ARRAY_PUSH(&tile->layer_grid, NAV_NONE);
  FOR_EACH (number, &tile->layer_spans) {
    const Span *span = &tile->spans.items[*number];
    tile->layer_grid.items[tile_cell(tile, span->x, span->z)] = NAV_NONE;
  }
  tile->layer_spans.count = 0;
  tile->pixels.count = 0;
  tile->loops.count = 0;
  while (*seed < (int)tile->spans.count &&
         (!fits_layer(tile, *seed) || is_empty(span_mask(tile, *seed))))
    *seed += 1;
  if (*seed == (int)tile->spans.count) return false;
  flood_layer(tile, *seed);
  FOR_EACH (number, &tile->layer_spans) trace_from_span(tile, *number);
  return true;
}
