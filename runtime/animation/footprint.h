// The ground, as feet find it with rays. All of it is in the world's space.
#pragma once

#include "animation/legs.h"
#include "physics/query.h"

/// What a model stands on, and how it stands in the world.
typedef struct {
  World *world;
  QueryFilter filter;
  vec3s up;
  float scale; ///< metres in one of the model's units
  float range; ///< metres above and below a point in which ground is looked for
} Terrain;

typedef struct {
  vec3s position, normal;
  const Body *body;
} GroundHit;

/// False if there is none in range, or it is too steep.
bool terrain_probe(const Terrain *terrain, vec3s point, GroundHit *hit);

/// A place on the ground, which moves with the body that it is on. It has no padding.
typedef struct {
  vec3s position;       ///< under the ankle
  versors turn;         ///< of a foot that stands there, from its rest in the model's space
  vec3s shift;          ///< from the place that was asked for
  Handle floor;         ///< none if it is in the air
  Transform floor_pose; ///< when it was last carried
} Footprint;

/// A footprint that is exactly there, on a body or on none.
Footprint footprint_at(vec3s position, versors turn, const Body *floor);

/// The nearest place, a little ahead or behind, where the whole sole lies on one tread. `turn` is
/// that of a level foot.
Footprint footprint_find(const Terrain *terrain, const Leg *leg, vec3s position, versors turn);

/// Brings it to where its floor has gone. False if that is no longer there.
bool footprint_carry(Footprint *print, const World *world);
