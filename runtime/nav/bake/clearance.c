// Wherever a floor ends in the grid, finds the wall or the drop that ends it, as exact segments,
// and erases all that is within the body's radius of those.
#include "nav/bake/tile.h"

#include "core/simd.h"
#include "core/sort.h"

#define SPARE 0.012     // metres beyond the radius, for what simplifying an outline takes back
#define BEVEL 0.4142136 // the tangent of a sixteenth of a turn: a segment's ends are half octagons
#define SLOPE_FOOT 0.4f // of the radius: about where a capsule touches a steep slope

enum { MAX_ROWS = 1024 };

static const Point OCTAGON[] = {{BEVEL, -1}, {1, -BEVEL}, {1, BEVEL}, {BEVEL, 1}};

/// What is to be kept clear of, by the spans whose floors are between two heights.
typedef struct {
  Point from, to;
  float low, high;
} Blocker;

static Mask *own_mask(Tile *tile, Span *span) {
  if (!span->mask) {
    Mask full = tile->masks.items[0];
    span->mask = (int)tile->masks.count;
    ARRAY_PUSH(&tile->masks, full);
  }
  return &tile->masks.items[span->mask];
}

/// For each row of pixels, the first that is covered and the first after those.
typedef struct {
  int first_row, end_row, first_column, end_column;
  int starts[MAX_ROWS], ends[MAX_ROWS];
} Coverage;

static int pixel_after(double at) { return (int)(at + 0x1p16 + 0.5) - 0x10000; }

/// For a convex polygon with its inside on the left, in pixels.
static void cover(Coverage *coverage, const Point *corners, int count) {
  Point low = corners[0];
  Point high = corners[0];
  for (int i = 1; i < count; i++) {
    low = (Point){min_d(low.x, corners[i].x), min_d(low.z, corners[i].z)};
    high = (Point){max_d(high.x, corners[i].x), max_d(high.z, corners[i].z)};
  }
  coverage->first_row = pixel_after(low.z);
  coverage->end_row = pixel_after(high.z);
  coverage->first_column = pixel_after(low.x);
  coverage->end_column = pixel_after(high.x);
  for (int i = 0; i < count; i++) {
    bool rises = corners[(i + 1) % count].z > corners[i].z;
    Point from = corners[rises ? i : (i + 1) % count];
    Point to = corners[rises ? (i + 1) % count : i];
    int *limits = rises ? coverage->ends : coverage->starts;
    int end = pixel_after(to.z);
    double slope = (to.x - from.x) / max_d(to.z - from.z, 1e-9);
    for (int row = pixel_after(from.z); row < end; row++)
      limits[row - coverage->first_row] = pixel_after(from.x + slope * (row + 0.5 - from.z));
  }
}

static unsigned bits_before(int pixel) {
  if (pixel <= 0) return 0;
  return pixel >= CELL_PIXELS ? FULL_ROW : (1u << pixel) - 1;
}

static void erase_in_span(Tile *tile, Span *span, const Coverage *coverage) {
  int left = span->x * CELL_PIXELS;
  int skipped = span->z * CELL_PIXELS - coverage->first_row;
  int rows = coverage->end_row - coverage->first_row;
  Mask *mask = own_mask(tile, span);
  for (int row = skipped < 0 ? -skipped : 0; row < CELL_PIXELS && row + skipped < rows; row++)
    if (mask->rows[row])
      mask->rows[row] &= (uint16_t)(bits_before(coverage->starts[row + skipped] - left) |
                                    ~bits_before(coverage->ends[row + skipped] - left));
}

/// Only the tile's own cells and those beside them need masks.
static int clamp_to_masked(const Tile *tile, int pixel) {
  return min_i(max_i(pixel / CELL_PIXELS, tile->border - 1), tile->side - tile->border);
}

static void erase_around(Tile *tile, const Blocker *blocker) {
  if (tile->options.agent_radius == 0) return;
  double scale = CELL_PIXELS / (double)tile->cell;
  double reach = (tile->options.agent_radius + SPARE) * scale;
  Point ends[] = {p2_scale(blocker->to, scale), p2_scale(blocker->from, scale)};
  Point along = p2_equal(ends[0], ends[1]) ? (Point){1, 0} : p2_unit(p2_sub(ends[0], ends[1]));
  Point corners[8];
  for (int i = 0; i < 8; i++) {
    Point octagon = OCTAGON[i % 4];
    Point offset = p2_along(p2_scale(along, octagon.x), p2_left(along), octagon.z);
    corners[i] = p2_along(ends[i / 4], offset, i < 4 ? reach : -reach);
  }
  Coverage coverage;
  cover(&coverage, corners, 8);
  int first_x = clamp_to_masked(tile, coverage.first_column);
  int last_x = clamp_to_masked(tile, coverage.end_column - 1);
  int last_z = clamp_to_masked(tile, coverage.end_row - 1);
  for (int z = clamp_to_masked(tile, coverage.first_row); z <= last_z; z++) {
    const int *firsts = &tile->first_spans.items[tile_cell(tile, 0, z)];
    for (Span *span = tile->spans.items + firsts[first_x];
         span < tile->spans.items + firsts[last_x + 1]; span++)
      if (span->floor > blocker->low && span->floor < blocker->high)
        erase_in_span(tile, span, &coverage);
  }
}

/// With a small radius, what is past a drop in its own cell would be left over.
static void erase_beyond(Tile *tile, Span *span, Point on_edge, Point outward) {
  Mask *mask = own_mask(tile, span);
  for (int pixel = 0; pixel < CELL_PIXELS * CELL_PIXELS; pixel++) {
    int row = pixel / CELL_PIXELS;
    Point at = {span->x + (pixel % CELL_PIXELS + 0.5) / CELL_PIXELS,
                span->z + (row + 0.5) / CELL_PIXELS};
    if (p2_dot(p2_sub(p2_scale(at, tile->cell), on_edge), outward) > 0)
      mask->rows[row] &= (uint16_t) ~(1u << pixel % CELL_PIXELS);
  }
}

static bool has_floor(const Tile *tile, Point at, float y, bool of_neighbours) {
  return tile_find_floor(tile, at, tile->options.max_climb + 0.01f, of_neighbours, &y);
}

static bool is_out_of_bounds(const Tile *tile, Point at) {
  at = p2_add(at, tile->origin);
  return at.x < tile->low.x || at.z < tile->low.z || at.x > tile->high.x || at.z > tile->high.z;
}

/// True if the floor ends at this edge of a triangle, in the span's cell.
static bool keep_from_edge(Tile *tile, Span *span, vec3s from, vec3s to, Point outward) {
  Point corner = {span->x * (double)tile->cell, span->z * (double)tile->cell};
  Point start = p2_sub(p2(from), corner);
  Point end = p2_sub(p2(to), corner);
  double first = 0;
  double last = 1;
  if (!clip_to_positive(start.x, end.x, &first, &last) ||
      !clip_to_positive(start.z, end.z, &first, &last) ||
      !clip_to_positive(tile->cell - start.x, tile->cell - end.x, &first, &last) ||
      !clip_to_positive(tile->cell - start.z, tile->cell - end.z, &first, &last))
    return false;
  Vec3d middle = d3_along(d3(from), d3(v3_sub(to, from)), (first + last) / 2);
  float y = (float)middle.y;
  Point just_past = p2_along(p2_under(middle), outward, 0.002);
  bool is_on_bounds = is_out_of_bounds(tile, just_past);
  if (has_floor(tile, just_past, y, false) ||
      has_floor(tile, p2_along(just_past, outward, tile->cell / 2), y, false)) // only a crack
    return false;
  if (is_on_bounds && (tile->options.agent_radius == 0 || has_floor(tile, just_past, y, true)))
    return true; // the faces are cut off there exactly, and so join those of the next region
  float reach = tile->options.max_climb + tile->options.agent_radius + tile->cell;
  erase_around(tile, &(Blocker){p2_lerp(p2(from), p2(to), first), p2_lerp(p2(from), p2(to), last),
                                y - reach, y + reach});
  if (tile->options.agent_radius < 1.5f * tile->cell)
    erase_beyond(tile, span, p2_under(middle), outward);
  return true;
}

static bool keep_from_drops(Tile *tile, Span *span) {
  bool is_found = false;
  for (int i = tile->first_fragments.items[tile_cell(tile, span->x, span->z)]; i != NAV_NONE;
       i = tile->fragments.items[i].next) {
    const Fragment *fragment = &tile->fragments.items[i];
    const TileTriangle *triangle = &tile->triangles.items[fragment->triangle];
    if (!triangle->is_walkable || triangle->placed.kind == TRIANGLE_OF_NEIGHBOUR ||
        fragment->high > span->top ||
        fragment->high < span->floor - tile->options.max_climb - 0.01f)
      continue;
    double side = bake_triangle_facing(&triangle->placed) > 0 ? 1 : -1;
    for (int edge = 0; edge < 3; edge++) {
      vec3s from = triangle->placed.corners[edge];
      vec3s to = triangle->placed.corners[(edge + 1) % 3];
      Point outward = p2_scale(p2_left(p2_unit(p2(v3_sub(to, from)))), side);
      is_found |= keep_from_edge(tile, span, from, to, outward);
    }
  }
  return is_found;
}

static void keep_between(Shard *shard, int axis, float low, float high) {
  Shard less;
  shard_split(shard, axis, low, &less);
  shard_split(shard, axis, high, &less);
  *shard = less;
}

/// Leaves in `points` the corners of what a body on the span would meet in another cell.
static Blocker gather_walls(Tile *tile, const Span *span, int x, int z) {
  const BakeOptions *options = &tile->options;
  Blocker blocker = {.low = INFINITY, .high = -INFINITY};
  tile->points.count = 0;
  for (int i = tile->first_fragments.items[tile_cell(tile, x, z)]; i != NAV_NONE;
       i = tile->fragments.items[i].next) {
    const Fragment *fragment = &tile->fragments.items[i];
    const TileTriangle *triangle = &tile->triangles.items[fragment->triangle];
    bool is_steep = !triangle->is_walkable && !triangle->is_upright;
    float climb = is_steep ? min_f(SLOPE_FOOT * options->agent_radius, options->max_climb)
                           : options->max_climb;
    float low = span->floor + climb + 0.002f;
    float high = span->top + options->agent_height + 0.002f;
    if (triangle->placed.kind == TRIANGLE_OF_NEIGHBOUR || fragment->high <= low ||
        fragment->low >= high)
      continue;
    const vec3s *corners = triangle->placed.corners;
    Shard shard = {3, {corners[0], corners[1], corners[2]}};
    keep_between(&shard, 0, (float)x * tile->cell, (float)(x + 1) * tile->cell);
    keep_between(&shard, 2, (float)z * tile->cell, (float)(z + 1) * tile->cell);
    keep_between(&shard, 1, low, high);
    for (int corner = 0; corner < shard.count; corner++)
      ARRAY_PUSH(&tile->points, p2(shard.corners[corner]));
    blocker.low = min_f(blocker.low, max_f(fragment->low, low) - options->agent_height);
    blocker.high = max_f(blocker.high, min_f(fragment->high, high) - climb);
  }
  blocker.low = min_f(blocker.low, span->floor - options->max_climb);
  return blocker;
}

static int compare_points(const void *a, const void *b) {
  const Point *left = a;
  const Point *right = b;
  if (left->x != right->x) return left->x < right->x ? -1 : 1;
  return (left->z > right->z) - (left->z < right->z);
}

/// Andrew's monotone chain. The first point is repeated at the end.
static void find_hull(Tile *tile) {
  size_t count = tile->points.count;
  sort_stable(tile->points.items, count, sizeof(Point), compare_points);
  ARRAY_RESERVE(&tile->hull, 2 * count);
  Point *hull = tile->hull.items;
  size_t size = 0;
  size_t fixed = 1;
  for (size_t i = 0; i < 2 * count - 1; i++) {
    Point point = tile->points.items[i < count ? i : 2 * count - 2 - i];
    if (i == count) fixed = size;
    while (size > fixed && p2_turn(hull[size - 2], hull[size - 1], point) <= 1e-7) size--;
    hull[size++] = point;
  }
  tile->hull.count = size;
}

/// Only the near side of what is there counts: the rest may be a stair that others stand on.
static bool keep_from_walls(Tile *tile, const Span *span, int step_x, int step_z) {
  Blocker blocker = gather_walls(tile, span, span->x + step_x, span->z + step_z);
  if (!tile->points.count) return false;
  find_hull(tile);
  Point way = p2_unit((Point){step_x, step_z});
  Point nearest = tile->hull.items[0];
  bool has_side = false;
  for (size_t i = 1; i < tile->hull.count; i++) {
    blocker.from = tile->hull.items[i - 1];
    blocker.to = tile->hull.items[i];
    if (p2_dot(blocker.to, way) < p2_dot(nearest, way)) nearest = blocker.to;
    Point edge = p2_sub(blocker.to, blocker.from);
    double length = p2_length(edge);
    if (length < 1e-3 || p2_dot(p2_left(edge), way) < (step_x && step_z ? 0.5 : 0.2) * length)
      continue;
    erase_around(tile, &blocker);
    has_side = true;
  }
  blocker.from = nearest;
  blocker.to = nearest;
  if (!has_side && !(step_x && step_z)) erase_around(tile, &blocker);
  return true;
}

/// For an end that only the grid sees.
static void keep_from_side(Tile *tile, const Span *span, int side) {
  Point way = {SIDE_X[side] / 2.0, SIDE_Z[side] / 2.0};
  Point middle = p2_add((Point){span->x + 0.5, span->z + 0.5}, way);
  float reach = tile->options.max_climb + tile->options.agent_radius;
  erase_around(tile, &(Blocker){p2_scale(p2_add(middle, p2_left(way)), tile->cell),
                                p2_scale(p2_sub(middle, p2_left(way)), tile->cell),
                                span->floor - reach, span->floor + reach});
}

static bool ends_at(const Tile *tile, const Span *span, int side) {
  return span->links[side] == NAV_NONE &&
         tile_has_cell(tile, span->x + SIDE_X[side], span->z + SIDE_Z[side]);
}

static void keep_span_clear(Tile *tile, Span *span) {
  unsigned ends = 0;
  for (int side = 0; side < 4; side++) ends |= (unsigned)ends_at(tile, span, side) << side;
  if (!ends) return;
  bool has_drop = keep_from_drops(tile, span);
  FOR_EACH_LANE (side, ends) {
    unsigned next = (side + 1) % 4;
    if (!keep_from_walls(tile, span, SIDE_X[side], SIDE_Z[side]) && !has_drop)
      keep_from_side(tile, span, (int)side);
    if (ends >> next & 1)
      keep_from_walls(tile, span, SIDE_X[side] + SIDE_X[next], SIDE_Z[side] + SIDE_Z[next]);
  }
}

void tile_keep_clear(Tile *tile) {
  Mask full;
  for (int row = 0; row < CELL_PIXELS; row++) full.rows[row] = FULL_ROW;
  tile->masks.count = 0;
  ARRAY_PUSH(&tile->masks, full);
  FOR_EACH (span, &tile->spans) keep_span_clear(tile, span);
}
