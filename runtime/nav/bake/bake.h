// Finds where an agent can walk in a level.
#pragma once

#include "core/error.h"
#include "geometry/triangle_mesh.h"
#include "nav/mesh/source.h"

/// Metres and degrees.
typedef struct {
  float agent_radius, agent_height, max_slope, max_climb, cell_size, cell_height;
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
  "up, or lower the agent's radius and the cell size"

/// The options must be in their ranges.
bool nav_bake(NavSource *source, TriangleMesh *level, const BakeOptions *options, Error *error);
