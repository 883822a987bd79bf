// What the stages of baking one tile share. Private to this folder.
//
// A coarse grid of cells finds the floors and which of them join, as Recast does. The clearance
// from walls and drops does not come from that grid: it is cut from the level's own triangles, into
// a mask of 16 by 16 pixels for each cell. So a door needs only a few centimetres to spare.
//
// Positions are metres from the corner of the tile's border, but for heights, which are the
// world's.
#pragma once

#include "nav/bake/bake.h"
#include "nav/mesh/draft.h"

enum { MAX_BAKED_CORNERS = 64, TILE_CELLS = 64, CELL_PIXELS = 16, FULL_ROW = 0xffff };

/// The four sides of a cell, each to the left of the one before.
static const int SIDE_X[] = {1, 0, -1, 0};
static const int SIDE_Z[] = {0, 1, 0, -1};

typedef struct {
  BakeTriangle placed;
  float rise_x, rise_z; ///< metres for each metre, if it is walkable
  bool is_walkable, is_upright;
} TileTriangle;

/// The part of a triangle that is in one cell.
typedef struct {
  float low, high;
  int triangle;
  int next; ///< in its cell
} Fragment;

typedef struct {
  uint16_t rows[CELL_PIXELS]; ///< a bit for each pixel along X
} Mask;

/// A floor in one cell, with headroom.
typedef struct {
  float floor; ///< the highest that can be walked on
  float top;   ///< the same, or the top of a bump on it
  float ceiling;
  int triangle; ///< of its floor
  int links[4]; ///< the span that can be walked to at each side, if any
  int mask;     ///< where a body's middle may be: an index of `masks`, of which the first is full
  int layer;
  int16_t x, z;
} Span;

/// A point of an outline, in pixels. The mesh is on the left of the way to the next.
typedef struct {
  int x, z;
  bool starts_seam; ///< the mesh goes on beyond that edge, in another layer or tile
  bool is_kept;     ///< by simplification
} Pixel;

typedef struct {
  int first, count;
} Loop;

/// A vertex of the rings that outlines are cut into.
typedef struct {
  int x, z;
  int next, previous;
  bool is_used;
} RingVertex;

typedef struct {
  Vec3d corners[3];
  double error; ///< metres to the floor, at most; negative until it is measured
  Vec3d worst;  ///< that point of the floor
} DetailTriangle;

typedef struct {
  BakeOptions options;
  float cell;      ///< metres
  int border;      ///< cells round the tile that are looked at too
  int side;        ///< cells across, with those
  Point origin;    ///< in the world
  Point low, high; ///< the level's bounds, in the world

  ARRAY(TileTriangle) triangles;
  ARRAY(Fragment) fragments, column;
  ARRAY(int) first_fragments; ///< for each cell, as is the next
  ARRAY(int) first_spans;     ///< with one more, so that each ends where the next starts
  ARRAY(Span) spans;
  ARRAY(Mask) masks;
  ARRAY(Point) points, hull;

  // The layer in hand: spans that join, and of which none is over another.
  ARRAY(int) layer_spans;
  ARRAY(int) layer_grid; ///< its span in each cell, if any
  ARRAY(Mask) traced;    ///< for each cell, the pixels whose first edge is on an outline already
  ARRAY(float) centre_heights; ///< for each cell of the layer
  bool is_layer_level;
  ARRAY(Pixel) pixels;
  ARRAY(Loop) loops;
  ARRAY(RingVertex) vertices;
  ARRAY(DetailTriangle) detail_triangles;
  Outline corners, detail;
} Tile;

static inline int tile_cell(const Tile *tile, int x, int z) { return z * tile->side + x; }

static inline bool tile_has_cell(const Tile *tile, int x, int z) {
  return x >= 0 && z >= 0 && x < tile->side && z < tile->side;
}

static inline const Mask *span_mask(const Tile *tile, int span) {
  return &tile->masks.items[tile->spans.items[span].mask];
}

/// A convex polygon, with room for a triangle that six planes have cut.
typedef struct {
  int count;
  vec3s corners[10];
} Shard;

// spans.c

/// Cuts off what has less than `at` along an axis, and leaves it in `less`.
void shard_split(Shard *shard, int axis, float at, Shard *less);
void tile_find_spans(Tile *tile);

/// The walkable height at a point that is nearest to `*y`, within `reach` of it.
bool tile_find_floor(const Tile *tile, Point at, float reach, bool of_neighbours, float *y);

// clearance.c

void tile_keep_clear(Tile *tile);

// layers.c

/// Takes the next layer in hand, and traces its outlines. False if there are no more.
bool tile_trace_layer(Tile *tile, int *seed);

// simplify.c

/// Marks the pixels that are kept, and drops the loops that come to nothing.
void tile_simplify(Tile *tile);

// faces.c and detail.c

/// Cuts the layer's outlines into convex faces.
void tile_add_faces(Tile *tile, NavSource *source);

/// Call for each layer, before its faces.
void tile_measure_heights(Tile *tile);

/// The point of the layer's floor there.
Vec3d tile_drape(const Tile *tile, Point at);

/// Whether a line strays from the floor, and if so where it does most.
bool tile_line_strays(const Tile *tile, Vec3d from, Vec3d to, Vec3d *worst);

/// Gives `corners` the triangles that follow the floor, and adds that face.
void tile_add_face(Tile *tile, NavSource *source);
