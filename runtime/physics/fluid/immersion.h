// A rigid body's size for buoyancy and drag, and how much of it is submerged in which fluid.
#pragma once

#include "physics/fluid/volumes.h"
#include "physics/rigid/rigid.h"

/// A body's `FluidProperties`, with what was left unset taken from its shape.
Box rigid_fluid_box(const Rigid *rigid); ///< from its centre of mass, in its own axes
float rigid_displaced_volume(const Rigid *rigid);
vec3s rigid_drag_coverage(const Rigid *rigid);

/// Cubic metres, at the pressure where it is.
float rigid_compressed_volume(const World *world, const Rigid *rigid);

/// A surface between two fluids, along which the buoyancy changes as the body moves.
typedef struct {
  vec3s normal;
  float depth;          ///< of the body's lowest point, along `normal`
  float span;           ///< the depth at which it is all under
  float density_change; ///< of density, on going under; 0 if there is no such surface
} Waterline;

typedef struct {
  Fluid fluid;  ///< the mean over the body's volume
  vec3s offset; ///< of the centre of buoyancy from the centre of mass
  Waterline waterline;
} Immersion;

/// A waterline is looked for up to `travel` metres from the body, and lies across `pull`.
Immersion immersion_of(const World *world, const Rigid *rigid, vec3s pull, float travel);
