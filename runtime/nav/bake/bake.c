// Divides a level into tiles, on a grid that is the same for every bake, and bakes those that no
// earlier bake has.
#include "nav/bake/tile.h"

#include "core/sort.h"

enum { MAX_TILES = 1 << 15, MAX_RADIUS_CELLS = 24, TILES_FOR_THREADS = 32 };

#define CACHE_BYTES ((size_t)32 << 20)
#define GRID_SHIFT 0.0271 // cells: no cell ends at a round number, where walls are

const BakeOption BAKE_OPTIONS[BAKE_OPTION_COUNT] = {
    {.name = "agent_radius", .low = 0, .high = 100, .usual = 0.4f},
    {.name = "agent_height", .low = 0.01, .high = 100, .usual = 1.8f},
    {.name = "max_slope", .low = 0, .high = 85, .usual = 45},
    {.name = "max_climb", .low = 0, .high = 100, .usual = 0.35f},
    {.name = "cell_size", .low = 0.005, .high = 100, .usual = 0},
    {.name = "cell_height", .low = 0.005, .high = 100, .usual = 0.1f}};

BakeOptions bake_options_from(const float values[BAKE_OPTION_COUNT]) {
  return (BakeOptions){.agent_radius = values[0],
                       .agent_height = values[1],
                       .max_slope = values[2],
                       .max_climb = values[3],
                       .cell_size = values[4],
                       .cell_height = values[5]};
}

/// A cell's diagonal must be under the radius, and its side under a stair's tread.
static float choose_cell(const BakeOptions *options) {
  float radius = options->agent_radius;
  float suited = radius == 0 ? 0.2f : clamp_f(radius / 2, 0.02f, max_f(0.2f, radius / 8));
  return max_f(options->cell_size > 0 ? options->cell_size : suited, radius / MAX_RADIUS_CELLS);
}

static int choose_border(const BakeOptions *options) {
  return (int)(1.1f * options->agent_radius / choose_cell(options)) + 3;
}

float bake_margin(const BakeOptions *options) {
  return (float)(choose_border(options) + 1) * choose_cell(options);
}

/// A square of tiles, with the triangles that reach into it or its border.
typedef struct {
  int64_t x, z, size;
  size_t first, end; ///< in `listed`
} Block;

/// A tile, or a plain block.
typedef struct {
  enum { PIECE_PLAIN, PIECE_CACHED, PIECE_TO_BAKE } kind;
  BakedTile baked;
  Point origin;
  size_t first, end; ///< in `triangles`
} Piece;

typedef struct {
  const BakeLevel *level;
  TileCache *cache;
  bool only_counts;
  size_t tile_count, unbaked_count;
  ARRAY(uint32_t) listed; ///< a stack of the blocks' lists
  ARRAY(Piece) pieces;
  ARRAY(uint32_t) triangles; ///< of those that are to be baked
  Tile tile;                 ///< only its settings
  Tile *workbenches;         ///< by thread
} Baking;

static Point corner_of(const Baking *baking, int64_t x, int64_t z, int border) {
  Point cells = {(double)(x * TILE_CELLS + border) + GRID_SHIFT,
                 (double)(z * TILE_CELLS + border) + GRID_SHIFT};
  return p2_scale(cells, baking->tile.cell);
}

/// How many of a rectangle's corners are outside the triangle's edge that has the most outside.
static int count_outside(const BakeTriangle *triangle, Point low, Point high) {
  const vec3s *corners = triangle->corners;
  double side = bake_triangle_facing(triangle) > 0 ? -1 : 1;
  int most = 0;
  for (int edge = 0; edge < 3; edge++) {
    int count = 0;
    for (int i = 0; i < 4; i++) {
      Point corner = {i % 2 ? high.x : low.x, i / 2 ? high.z : low.z};
      count += side * p2_turn(p2(corners[edge]), p2(corners[(edge + 1) % 3]), corner) < -1e-3;
    }
    most = count > most ? count : most;
  }
  return most;
}

static void list_triangles(Baking *baking, const Block *parent, Block *block) {
  int border = baking->tile.border;
  Point low = corner_of(baking, block->x, block->z, -border);
  Point high = corner_of(baking, block->x + block->size, block->z + block->size, border);
  block->first = baking->listed.count;
  for (size_t i = parent->first; i < parent->end; i++) {
    uint32_t number = baking->listed.items[i];
    const BakeTriangle *triangle = &baking->level->triangles.items[number];
    Box bounds = bake_triangle_bounds(triangle);
    if (bounds.max.x < low.x || bounds.max.z < low.z || bounds.min.x > high.x ||
        bounds.min.z > high.z)
      continue;
    bool is_large = v3_largest(box_half(bounds)) > TILE_CELLS * baking->tile.cell;
    if (!is_large || count_outside(triangle, low, high) < 4) ARRAY_PUSH(&baking->listed, number);
  }
  block->end = baking->listed.count;
}

static TileTriangle describe(const Tile *tile, BakeTriangle triangle, float least_cosine) {
  const vec3s *corners = triangle.corners;
  vec3s normal =
      v3_normalize(v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0])));
  bool is_underside = triangle.kind == TRIANGLE_OF_SOLID && normal.y < 0;
  TileTriangle own = {.placed = triangle,
                      .is_walkable = fabsf(normal.y) >= least_cosine && !is_underside,
                      .is_upright = fabsf(normal.y) < 0.1f};
  for (int i = 0; i < 3; i++)
    own.placed.corners[i] = d3_round(d3_sub(d3(corners[i]), p2_lift(tile->origin, 0)));
  if (!own.is_walkable) return own;
  own.rise_x = -normal.x / normal.y;
  own.rise_z = -normal.z / normal.y;
  return own;
}

/// The allowance is a character's.
static float least_floor_cosine(const Tile *tile) {
  return (float)maths_cos((tile->options.max_slope + 0.05) * PI / 180);
}

static void bake_tile(const Baking *baking, Tile *tile, Piece *piece) {
  tile->origin = piece->origin;
  float least_cosine = least_floor_cosine(tile);
  tile->triangles.count = 0;
  for (size_t i = piece->first; i < piece->end; i++)
    ARRAY_PUSH(
        &tile->triangles,
        describe(tile, baking->level->triangles.items[baking->triangles.items[i]], least_cosine));
  tile_find_spans(tile);
  tile_keep_clear(tile);
  for (int seed = 0; tile_trace_layer(tile, &seed);) {
    tile_simplify(tile);
    tile_measure_heights(tile);
    tile_add_faces(tile, &piece->baked.faces);
  }
}

static void bake_tiles(void *context, WorkPart part) {
  const Baking *baking = context;
  for (size_t i = part.first; i < part.end; i++)
    if (baking->pieces.items[i].kind == PIECE_TO_BAKE)
      bake_tile(baking, &baking->workbenches[part.thread], &baking->pieces.items[i]);
}

static int compare_tiles(const void *a, const void *b) {
  Hash left = ((const BakedTile *)a)->key;
  Hash right = ((const BakedTile *)b)->key;
  return (left > right) - (left < right);
}

static void add_tile(Baking *baking, const Block *block) {
  Tile *tile = &baking->tile;
  TileCache *cache = baking->cache;
  tile->origin = corner_of(baking, block->x, block->z, -tile->border);
  Point end = corner_of(baking, block->x + 1, block->z + 1, tile->border);
  double bounds[] = {max_d(tile->low.x, tile->origin.x), max_d(tile->low.z, tile->origin.z),
                     min_d(tile->high.x, end.x), min_d(tile->high.z, end.z)};
  BakedTile baked = {
      .key = HASH_FIELD(HASH_FIELD(HASH_FIELD(0, tile->options), tile->origin), bounds)};
  for (size_t i = block->first; i < block->end; i++)
    baked.key = HASH_FIELD(baked.key, baking->level->triangles.items[baking->listed.items[i]]);
  const BakedTile *known =
      cache->tiles.count
          ? bsearch(&baked, cache->tiles.items, cache->tiles.count, sizeof baked, compare_tiles)
          : NULL;
  if (known) {
    ARRAY_PUSH(&baking->pieces, (Piece){.kind = PIECE_CACHED, .baked = *known});
    return;
  }
  size_t first = baking->triangles.count;
  for (size_t i = block->first; i < block->end; i++)
    ARRAY_PUSH(&baking->triangles, baking->listed.items[i]);
  ARRAY_PUSH(&baking->pieces,
             (Piece){PIECE_TO_BAKE, baked, tile->origin, first, baking->triangles.count});
  baking->unbaked_count++;
}

/// A block that lies within one floor's triangle, with nothing else but its underside, is one face.
static bool add_plain_block(Baking *baking, const Block *block) {
  const Tile *tile = &baking->tile;
  Point low = corner_of(baking, block->x, block->z, -tile->border);
  Point high = corner_of(baking, block->x + block->size, block->z + block->size, tile->border);
  const BakeTriangle *floor = NULL;
  if (block->end - block->first > 2) return false;
  for (size_t i = block->first; i < block->end; i++) {
    const BakeTriangle *triangle = &baking->level->triangles.items[baking->listed.items[i]];
    if (triangle->kind == TRIANGLE_OF_NEIGHBOUR || count_outside(triangle, low, high)) return false;
    if (triangle->kind == TRIANGLE_OF_SOLID && bake_triangle_facing(triangle) < 0) continue;
    if (floor) return false;
    floor = triangle;
  }
  if (!floor || (floor->kind != TRIANGLE_OF_SOLID && block->end - block->first > 1)) return false;
  if (baking->only_counts || !describe(tile, *floor, least_floor_cosine(tile)).is_walkable)
    return true;
  low = corner_of(baking, block->x, block->z, 0);
  high = corner_of(baking, block->x + block->size, block->z + block->size, 0);
  Vec3d corners[4];
  for (int i = 0; i < 4; i++) {
    vec3s at = v3((float)clamp_d(i == 1 || i == 2 ? high.x : low.x, tile->low.x, tile->high.x), 0,
                  (float)clamp_d(i < 2 ? low.z : high.z, tile->low.z, tile->high.z));
    bake_triangle_height(floor, at.x, at.z, &at.y);
    corners[i] = d3(at);
  }
  Piece piece = {.kind = PIECE_PLAIN};
  nav_source_add_face(
      &piece.baked.faces, corners, 4,
      (Vec3d[]){corners[0], corners[1], corners[2], corners[0], corners[2], corners[3]}, 6);
  ARRAY_PUSH(&baking->pieces, piece);
  return true;
}

static void add_block(Baking *baking, const Block *parent, Block block) {
  const Tile *tile = &baking->tile;
  Point low = corner_of(baking, block.x, block.z, 0);
  Point high = corner_of(baking, block.x + block.size, block.z + block.size, 0);
  if (high.x <= tile->low.x || high.z <= tile->low.z || low.x >= tile->high.x ||
      low.z >= tile->high.z || baking->tile_count > MAX_TILES)
    return;
  list_triangles(baking, parent, &block);
  bool is_done = block.first == block.end || add_plain_block(baking, &block);
  if (!is_done && block.size == 1) baking->tile_count++;
  if (!is_done && block.size == 1 && !baking->only_counts) add_tile(baking, &block);
  int64_t half = block.size / 2;
  for (int i = 0; i < 4 && !is_done && half; i++)
    add_block(baking, &block,
              (Block){.x = block.x + i % 2 * half, .z = block.z + i / 2 * half, .size = half});
  baking->listed.count = block.first;
}

static void add_level(Baking *baking) {
  const Tile *tile = &baking->tile;
  double width = TILE_CELLS * (double)tile->cell;
  Block whole = {.x = (int64_t)floor(tile->low.x / width) - 1,
                 .z = (int64_t)floor(tile->low.z / width) - 1,
                 .size = 1};
  while ((double)(whole.size - 2) * width <
         max_d(tile->high.x - tile->low.x, tile->high.z - tile->low.z))
    whole.size *= 2;
  baking->tile_count = 0;
  add_block(baking, &(Block){.end = baking->level->triangles.count}, whole);
}

static void free_tile(Tile *tile) {
  void *arrays[] = {tile->triangles.items,       tile->fragments.items,   tile->column.items,
                    tile->first_fragments.items, tile->first_spans.items, tile->spans.items,
                    tile->masks.items,           tile->points.items,      tile->hull.items,
                    tile->layer_spans.items,     tile->layer_grid.items,  tile->traced.items,
                    tile->centre_heights.items,  tile->pixels.items,      tile->loops.items,
                    tile->vertices.items,        tile->corners.items,     tile->detail.items,
                    tile->detail_triangles.items};
  for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}

static void bake_pieces(Baking *baking, Workers *workers) {
  size_t threads = (size_t)workers_count(workers);
  baking->workbenches = memory_new(threads, sizeof(Tile));
  for (size_t i = 0; i < threads; i++) baking->workbenches[i] = baking->tile;
  workers_run(workers, baking->pieces.count, 1, bake_tiles, baking);
  for (size_t i = 0; i < threads; i++) free_tile(&baking->workbenches[i]);
  free(baking->workbenches);
}

static void join_pieces(const Baking *baking, NavSource *source) {
  TileCache *cache = baking->cache;
  Transform in_place = transform_at(v3_all(0));
  FOR_EACH (piece, &baking->pieces) {
    NavSource *faces = &piece->baked.faces;
    nav_source_append(source, faces, &in_place, 0);
    if (piece->kind == PIECE_PLAIN) nav_source_free(faces);
    if (piece->kind != PIECE_TO_BAKE) continue;
    cache->bytes +=
        sizeof(BakedTile) + (faces->corners.capacity + faces->detail.capacity) * sizeof(Vec3d);
    ARRAY_PUSH(&cache->tiles, piece->baked);
  }
  sort_stable(cache->tiles.items, cache->tiles.count, sizeof(BakedTile), compare_tiles);
}

void tile_cache_free(TileCache *cache) {
  FOR_EACH (tile, &cache->tiles) nav_source_free(&tile->faces);
  ARRAY_FREE(&cache->tiles);
  cache->bytes = 0;
}

bool nav_bake(NavSource *source, const BakeLevel *level, const BakeOptions *options,
              TileCache *cache, Workers *workers, Error *error) {
  if (!level->triangles.count) return error_set(error, "there are no triangles to bake");
  if (!v3_within(level->bounds.min, 2 * MAX_COORDINATE) ||
      !v3_within(level->bounds.max, 2 * MAX_COORDINATE))
    return error_set(error, "the level reaches further than %g m from the origin",
                     2 * MAX_COORDINATE);
  if (cache->bytes > CACHE_BYTES) tile_cache_free(cache);
  Baking baking = {.level = level,
                   .cache = cache,
                   .only_counts = true,
                   .tile = {.options = *options,
                            .cell = choose_cell(options),
                            .border = choose_border(options),
                            .side = TILE_CELLS + 2 * choose_border(options),
                            .low = p2(level->bounds.min),
                            .high = p2(level->bounds.max)}};
  for (uint32_t i = 0; i < level->triangles.count; i++) ARRAY_PUSH(&baking.listed, i);
  add_level(&baking);
  bool fits = baking.tile_count <= MAX_TILES;
  baking.only_counts = false;
  if (fits) add_level(&baking);
  bake_pieces(&baking, workers_if(workers, baking.unbaked_count, TILES_FOR_THREADS));
  join_pieces(&baking, source);
  ARRAY_FREE(&baking.listed);
  ARRAY_FREE(&baking.pieces);
  ARRAY_FREE(&baking.triangles);
  vec3s size = v3_sub(level->bounds.max, level->bounds.min);
  return fits || error_set(error,
                           "the level is %g by %g m, which is too many cells of %g m; raise "
                           "cell_size, or bake it in parts",
                           size.x, size.z, baking.tile.cell);
}
