// Finds how far a camera can back away from a pivot without seeing through anything.
#pragma once

#include "physics/gates.h"

/// What stops an arm. Each part is optional, so a game with no physics can use one too.
typedef struct {
  World *world;
  QueryFilter filter;
  bool is_read_only;     ///< leave the world exactly as it is: this is for drawing
  const vec3s *boundary; ///< a polygon in XZ whose edges are walls of any height
  size_t boundary_count;
  const PlacedShape *ground;
  const Gate *opening; ///< what is behind it is not in the way
} ArmObstacles;

typedef struct {
  vec3s pivot, direction; ///< the direction is unit
  float length;
  float radius;     ///< of the sphere that is swept
  float min_radius; ///< where that does not fit, it may shrink to this
  float margin;     ///< taken off the length after a hit
} Arm;

typedef struct {
  vec3s shift;  ///< how far the pivot had to move to get out of an overlap
  float length; ///< from the shifted pivot
} ArmResult;

ArmResult spring_arm_cast(const Arm *arm, const ArmObstacles *obstacles, Nearby *scratch);

/// An arm pulls in at once, since a late one sees through the wall, and eases out at `rate` a
/// second.
float spring_arm_ease(float length, float free_length, float rate, float seconds);
