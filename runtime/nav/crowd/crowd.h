// Local avoidance between agents, as discs.
//
// Each looks ahead with optimal reciprocal collision avoidance (ORCA, by van den Berg and others).
// In a crush its half-planes contradict each other, so they are soft constraints. The hard
// constraints can always be met: on one tick, nobody takes more than their half of the gap to a
// neighbour. That is why discs never overlap.

#pragma once

#include "core/memory.h"
#include "nav/point.h"

#include <stdint.h>

typedef struct {
  Point at, velocity;
  Point heading; ///< unit: where it wants to go; zero unless it yields
  float y, radius, height;
  uint32_t layers;
  bool yields;                 ///< it does its half of the avoiding
  const vec3s *settled_target; ///< the target of an agent that has finished
  int rank;                    ///< the lower has the right of way
  float max_speed;             ///< metres a second
  bool claims_way;
  struct NavAgent *idler; ///< its agent, if that stands idle and may be asked to step aside
} Disc;

/// A disc in the grid, with only what the first look at it needs.
typedef struct {
  float x, z, radius;
  int disc;
} GridEntry;

/// All zeros is an empty one.
typedef struct {
  ARRAY(Disc) discs;

  // A spatial hash: a grid that repeats, so that it needs no bounds.
  ARRAY(GridEntry) entries, large;
  ARRAY(uint32_t) starts; ///< of each cell's entries
  int side;               ///< in cells: a power of two
  float cell_size, max_radius;
} Crowd;

/// Call after adding the discs and before asking for neighbours.
void crowd_index(Crowd *crowd);
void crowd_free(Crowd *crowd);

enum { MAX_NEIGHBOURS = 10 };

#define MAX_NEIGHBOUR_GAP 15.0f // metres

/// The discs on the same storey with the smallest gaps to one, up to `range`. Gives their count.
int crowd_neighbours(const Crowd *crowd, int disc, uint32_t mask, float range,
                     int neighbours[MAX_NEIGHBOURS]);

// avoidance.c

/// The velocities whose part along `normal` is at least `offset`: an ORCA line.
typedef struct {
  Point normal;
  double offset;
} HalfPlane;

/// From the centre of the disc that looks at it, and grown by that one's radius.
typedef struct {
  Point centre;
  double radius;
} Circle;

/// The constraints on one disc's velocity on this tick. Standing still always meets the hard ones.
typedef struct {
  HalfPlane hard[MAX_NEIGHBOURS + 1], soft[MAX_NEIGHBOURS];
  Circle stationary[MAX_NEIGHBOURS];
  bool is_hemmed_in;                     ///< a steering agent nearly touches it
  const Disc *claimants[MAX_NEIGHBOURS]; ///< those of them with its rank, or a better claim
  const Disc *neighbours[MAX_NEIGHBOURS];
  int neighbour_count, hard_count, soft_count, stationary_count, claimant_count;
  double max_speed;
  const vec3s *settled_target; ///< of a neighbour that has settled, if it is within a step or so
  Point push;                  ///< out of those that it already overlaps
} Avoidance;

void avoidance_begin(Avoidance *rules, const Crowd *crowd, int disc, uint32_t mask,
                     double max_speed, double horizon, double seconds);

/// The allowed velocity that is nearest to the wanted one.
Point avoidance_choose(const Avoidance *rules, Point wanted);

/// How much of a velocity, from 0 to 1, the hard constraints allow.
double avoidance_allowed_fraction(const Avoidance *rules, Point velocity);

// bypass.c

/// Whether something stands within `reach` in a unit direction. If so, gives the points at which
/// to pass it on the right and on the left.
bool avoidance_find_bypasses(const Avoidance *rules, Point direction, double reach, Point ways[2]);
