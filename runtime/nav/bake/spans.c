// Rasterises a tile's triangles, finds the floors in each cell, and links those that join.
#include "nav/bake/tile.h"

#define ALLOWANCE 0.002f // metres; a step of exactly `max_climb` is climbed, as a character does

void shard_split(Shard *shard, int axis, float at, Shard *less) {
  Shard more;
  more.count = 0;
  less->count = 0;
  for (int i = 0, last = shard->count - 1; i < shard->count; last = i++) {
    vec3s from = shard->corners[last];
    vec3s to = shard->corners[i];
    float before = from.raw[axis] - at;
    float after = to.raw[axis] - at;
    bool has_room = more.count < 9 && less->count < 9; // rounding may bend it
    if ((before < 0) != (after < 0) && has_room) {
      vec3s crossing = v3_along(from, v3_sub(to, from), before / (before - after));
      crossing.raw[axis] = at;
      more.corners[more.count++] = crossing;
      less->corners[less->count++] = crossing;
    }
    Shard *side = after < 0 ? less : &more;
    if (has_room) side->corners[side->count++] = to;
  }
  shard->count = more.count;
  for (int i = 0; i < more.count; i++) shard->corners[i] = more.corners[i];
}

static void shard_range(const Shard *shard, int axis, float *low, float *high) {
  *low = INFINITY;
  *high = -INFINITY;
  for (int i = 0; i < shard->count; i++) {
    *low = min_f(*low, shard->corners[i].raw[axis]);
    *high = max_f(*high, shard->corners[i].raw[axis]);
  }
}

/// The cells that it is in along an axis. What is before the first is cut off.
static void find_cells(const Tile *tile, Shard *shard, int axis, int *first, int *last) {
  float low;
  float high;
  shard_range(shard, axis, &low, &high);
  *first = (int)clamp_f(low / tile->cell, 0, (float)tile->side);
  *last = high < 0 ? -1 : (int)min_f(high / tile->cell, (float)tile->side - 1);
  Shard outside;
  if (low < 0) shard_split(shard, axis, 0, &outside);
}

static void rasterise_row(Tile *tile, int triangle, Shard *row, int z) {
  int first;
  int last;
  find_cells(tile, row, 0, &first, &last);
  Fragment fragment = {.triangle = triangle};
  shard_range(row, 1, &fragment.low, &fragment.high);
  bool is_level = fragment.low == fragment.high;
  for (int x = first; x <= last && row->count; x++) {
    if (!is_level) {
      Shard piece;
      shard_split(row, 0, (float)(x + 1) * tile->cell, &piece);
      if (!piece.count) continue;
      shard_range(&piece, 1, &fragment.low, &fragment.high);
    }
    int *head = &tile->first_fragments.items[tile_cell(tile, x, z)];
    fragment.next = *head;
    *head = (int)tile->fragments.count;
    ARRAY_PUSH(&tile->fragments, fragment);
  }
}

static void rasterise(Tile *tile, int triangle) {
  const vec3s *corners = tile->triangles.items[triangle].placed.corners;
  Shard rest = {3, {corners[0], corners[1], corners[2]}};
  int first;
  int last;
  find_cells(tile, &rest, 2, &first, &last);
  for (int z = first; z <= last; z++) {
    Shard row;
    shard_split(&rest, 2, (float)(z + 1) * tile->cell, &row);
    if (row.count) rasterise_row(tile, triangle, &row, z);
  }
}

/// Puts a cell's fragments in `column`, from the lowest up.
static void sort_column(Tile *tile, int cell) {
  tile->column.count = 0;
  for (int i = tile->first_fragments.items[cell]; i != NAV_NONE;
       i = tile->fragments.items[i].next) {
    Fragment fragment = tile->fragments.items[i];
    if (tile->triangles.items[fragment.triangle].placed.kind == TRIANGLE_OF_NEIGHBOUR) continue;
    size_t place = tile->column.count;
    ARRAY_PUSH(&tile->column, fragment);
    for (; place > 0 && tile->column.items[place - 1].low > fragment.low; place--)
      tile->column.items[place] = tile->column.items[place - 1];
    tile->column.items[place] = fragment;
  }
}

/// By the winding number of the solids' faces above it.
static bool is_inside_solid(const Tile *tile, const Span *span, size_t first_above) {
  int winding = 0;
  for (size_t i = first_above; i < tile->column.count; i++) {
    const BakeTriangle *triangle = &tile->triangles.items[tile->column.items[i].triangle].placed;
    float x = ((float)span->x + 0.4871f) * tile->cell; // off the diagonals of round numbers
    float z = ((float)span->z + 0.5213f) * tile->cell;
    float y;
    if (triangle->kind == TRIANGLE_OF_SOLID && bake_triangle_height(triangle, x, z, &y))
      winding += bake_triangle_facing(triangle) > 0 ? 1 : -1;
  }
  return winding > 0;
}

static void add_spans(Tile *tile, int x, int z) {
  sort_column(tile, tile_cell(tile, x, z));
  Span span = {.floor = -INFINITY,
               .top = -INFINITY,
               .links = {NAV_NONE, NAV_NONE, NAV_NONE, NAV_NONE},
               .layer = NAV_NONE,
               .x = (int16_t)x,
               .z = (int16_t)z};
  for (size_t i = 0; i < tile->column.count; i++) {
    const Fragment *fragment = &tile->column.items[i];
    span.top = max_f(span.top, fragment->high);
    if (fragment->high > span.floor && tile->triangles.items[fragment->triangle].is_walkable) {
      span.floor = fragment->high;
      span.triangle = fragment->triangle;
    }
    span.ceiling = i + 1 < tile->column.count ? fragment[1].low : INFINITY;
    if (span.ceiling - span.top >= tile->options.agent_height + ALLOWANCE &&
        span.top - span.floor <= tile->options.max_climb + ALLOWANCE &&
        !is_inside_solid(tile, &span, i + 1))
      ARRAY_PUSH(&tile->spans, span);
  }
}

/// In cells a slope is stairs, so it may rise by more than a step.
static bool can_cross(const Tile *tile, const Span *from, const Span *to, int side) {
  const TileTriangle *first = &tile->triangles.items[from->triangle];
  const TileTriangle *second = &tile->triangles.items[to->triangle];
  float slope = side ? max_f(fabsf(first->rise_z), fabsf(second->rise_z))
                     : max_f(fabsf(first->rise_x), fabsf(second->rise_x));
  float climb = max_f(tile->options.max_climb, 1.2f * slope * tile->cell) + ALLOWANCE;
  float top = max_f(from->top, to->top);
  return top - min_f(from->floor, to->floor) <= climb &&
         min_f(from->ceiling, to->ceiling) - top >= tile->options.agent_height + ALLOWANCE;
}

static void link_span(Tile *tile, int number, int side) {
  Span *spans = tile->spans.items;
  int x = spans[number].x + SIDE_X[side];
  int z = spans[number].z + SIDE_Z[side];
  if (!tile_has_cell(tile, x, z)) return;
  const int *range = &tile->first_spans.items[tile_cell(tile, x, z)];
  for (int other = range[0]; other < range[1]; other++) {
    if (spans[other].links[side + 2] != NAV_NONE ||
        !can_cross(tile, &spans[number], &spans[other], side))
      continue;
    spans[number].links[side] = other;
    spans[other].links[side + 2] = number;
    return;
  }
}

void tile_find_spans(Tile *tile) {
  size_t cells = (size_t)tile->side * (size_t)tile->side;
  ARRAY_RESERVE(&tile->first_fragments, cells);
  ARRAY_RESERVE(&tile->first_spans, cells + 1);
  for (size_t i = 0; i < cells; i++) tile->first_fragments.items[i] = NAV_NONE;
  tile->fragments.count = 0;
  tile->spans.count = 0;
  for (int i = 0; i < (int)tile->triangles.count; i++) rasterise(tile, i);
  for (int z = 0; z < tile->side; z++) {
    for (int x = 0; x < tile->side; x++) {
      tile->first_spans.items[tile_cell(tile, x, z)] = (int)tile->spans.count;
      add_spans(tile, x, z);
    }
  }
  tile->first_spans.items[cells] = (int)tile->spans.count;
  for (int i = 0; i < (int)tile->spans.count; i++) {
    link_span(tile, i, 0);
    link_span(tile, i, 1);
  }
}

bool tile_find_floor(const Tile *tile, Point at, float reach, bool of_neighbours, float *y) {
  int x = (int)(at.x / tile->cell + 1) - 1;
  int z = (int)(at.z / tile->cell + 1) - 1;
  if (!tile_has_cell(tile, x, z)) return false;
  float wanted = *y;
  bool is_found = false;
  for (int i = tile->first_fragments.items[tile_cell(tile, x, z)]; i != NAV_NONE;
       i = tile->fragments.items[i].next) {
    const Fragment *fragment = &tile->fragments.items[i];
    const TileTriangle *triangle = &tile->triangles.items[fragment->triangle];
    float height;
    if (!triangle->is_walkable || fragment->low > wanted + reach ||
        fragment->high < wanted - reach ||
        (triangle->placed.kind == TRIANGLE_OF_NEIGHBOUR) != of_neighbours ||
        !bake_triangle_height(&triangle->placed, (float)at.x, (float)at.z, &height) ||
        fabsf(height - wanted) > reach)
      continue;
    reach = fabsf(height - wanted);
    *y = height;
    is_found = true;
  }
  return is_found;
}
