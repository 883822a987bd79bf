// A perspective camera's view, which looks along its -Z. Points on the screen run from -1 to 1,
// right and up.
#pragma once

#include "core/transform.h"

typedef struct {
  float fov;       ///< radians, from the bottom of the screen to the top
  float near, far; ///< metres
} Lens;

static inline Lens lens_default(void) {
  return (Lens){.fov = (float)(70 * PI / 180), .near = 0.05f, .far = 1000};
}

/// The point of the view, one metre deep, that is seen at a point on the screen.
vec3s lens_unproject(const Lens *lens, float aspect, float x, float y);

/// Where a point of the view is seen, with its depth in z. Meaningless unless that is positive.
vec3s lens_project(const Lens *lens, float aspect, vec3s point);

/// The radius of the sphere about the eye that holds the near plane.
float lens_near_radius(const Lens *lens, float aspect);
