// Volumes: places with a fluid, a gravity or a moving frame of their own.
#pragma once

#include "physics/world.h"

#define ONE_ATMOSPHERE 101325.0f // pascals

typedef enum { GRAVITY_UNIFORM, GRAVITY_SPHERICAL, GRAVITY_CYLINDRICAL } GravityMode;
typedef enum { GRAVITY_UNSET, GRAVITY_AS_VECTOR, GRAVITY_AS_STRENGTH } GravityForm;

/// Vectors are in the volume's own axes.
typedef struct {
  float density; ///< kilograms a cubic metre; negative if it has no fluid of its own
  vec3s flow;
  GravityForm gravity_form;
  GravityMode gravity_mode;
  vec3s gravity;        ///< a strength is kept as (0, -strength, 0)
  float gravity_radius; ///< where it has that strength; 0 for everywhere
  uint32_t gravity_adds;
  vec3s spin, acceleration; ///< of its frame; the first is an angular velocity
  float blend;              ///< metres inside its surface over which it takes over
  int32_t priority;
  uint32_t mask, enabled;
} VolumeSettings;

/// A plane that bounds a volume, as seen from some point.
typedef struct {
  vec3s normal; ///< outwards
  float depth;  ///< of the point; negative outside
} BoundaryPlane;

struct Volume {
  VolumeSettings settings;
  Handle owner;
  Transform pose; ///< without scale
  PlacedShape placed;
  bool is_boundless;
  ARRAY(BoundaryPlane) faces; ///< from `pose.origin`
};

Volume *volume_create(World *world, Handle owner);
void volume_destroy(World *world, Volume *volume);

/// Call after any change. With no shape, it is everywhere.
void volume_place(World *world, Volume *volume, const Shape *shape, const Transform *pose,
                  bool is_in_world);

/// Its boundary planes that a point is less than `reach` inside. Returns how many, or -1 if the
/// point is more than `reach` outside.
int volume_boundary_planes(const Volume *volume, vec3s point, float reach, BoundaryPlane *planes,
                           int capacity);

/// The accelerations at a point, blended over all the volumes that share a layer with it.
typedef struct {
  vec3s gravity;
  vec3s frame_acceleration;     ///< centrifugal, and from the frame's acceleration
  vec3s frame_angular_velocity; ///< of the frame, for the Coriolis force
  vec3s wind;                   ///< the flow of volumes that have no fluid of their own
  bool is_local;                ///< some volume adds gravity or a frame here
} ForceField;

ForceField volumes_field(const World *world, vec3s point, uint32_t layer);

static inline vec3s field_effective_gravity(ForceField field) {
  return v3_add(field.gravity, field.frame_acceleration);
}

typedef struct {
  float density;
  vec3s flow; ///< without gusts
} Fluid;

Fluid volumes_fluid(const World *world, vec3s point, uint32_t layer);

/// Pascals, from the weight of the fluids above a point. A boundless one adds nothing.
float volumes_pressure(const World *world, vec3s point, uint32_t layer);

/// Sets each character's up against the effective gravity of the volumes that it is in.
void volumes_orient_characters(World *world);
