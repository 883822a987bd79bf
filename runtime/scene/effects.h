// The settings of particles and trails, which their nodes keep and the renderer reads.
#pragma once

#include "scene/node_type.h"

typedef struct {
  float lifetime;       ///< seconds
  float size, end_size; ///< metres; the second is negative for the same as the first
  Color color;
  OptionalColor end_color; ///< otherwise the first, faded out
  float energy;
  bool is_additive, is_shaded;
  ImageField texture;
} EffectLook;

/// A particle's place is a closed form of these, its seed and its age.
typedef struct {
  vec3s direction, extents; ///< in the emitter's space
  vec3s gravity;
  float spread; ///< radians from the direction
  float speed, damping, spin;
  float stretch;    ///< seconds of its way that it is drawn along
  float randomness; ///< the share by which its speed, size and lifetime may be less
} ParticleMotion;

enum { ROWS_OF_AN_EMISSION = 4, ROWS_OF_A_TRAIL_POINT = 2 };
