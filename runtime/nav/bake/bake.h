// Finds where a body can walk in a level.
#pragma once

#include "core/error.h"
#include "core/workers.h"
#include "nav/bake/solids.h"
#include "nav/mesh/source.h"

/// Metres and degrees.
typedef struct {
  float agent_radius, agent_height, max_slope, max_climb;
  float cell_size;   ///< of the grid that finds the floors; 0 suits the radius
  float cell_height; ///< how closely the mesh follows the floor's height
} BakeOptions;

enum { BAKE_OPTION_COUNT = 6 };

typedef struct {
  const char *name;
  double low, high;
  float usual;
} BakeOption;

/// In the order of the fields.
extern const BakeOption BAKE_OPTIONS[BAKE_OPTION_COUNT];

BakeOptions bake_options_from(const float values[BAKE_OPTION_COUNT]);

/// What to say when a bake finds no faces.
#define BAKE_FOUND_NOTHING                                                                         \
  "nothing is wide, high and flat enough to walk on; check that the level is in metres with +Y "   \
  "up, or lower the agent's radius"

typedef struct {
  Hash key;
  NavSource faces;
} BakedTile;

/// The tiles of earlier bakes, known by their content. All zeros is an empty one.
typedef struct {
  ARRAY(BakedTile) tiles; ///< in the order of their keys
  size_t bytes;
} TileCache;

void tile_cache_free(TileCache *cache);

/// Metres beyond its bounds within which the level counts.
float bake_margin(const BakeOptions *options);

/// The options must be in their ranges. The mesh is cut off at the level's `bounds`, as seen from
/// above.
bool nav_bake(NavSource *source, const BakeLevel *level, const BakeOptions *options,
              TileCache *cache, Workers *workers, Error *error);
