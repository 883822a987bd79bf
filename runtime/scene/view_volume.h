// Convex parts of the world that a pass draws: what a camera sees, and what may cast a shadow on
// that.
#pragma once

#include "camera/lens.h"

enum { MAX_VOLUME_PLANES = 16 };

/// Its planes are measured from `origin`, so that they stay exact far out in the world.
typedef struct {
  vec3s origin;
  int count;
  struct {
    vec3s normal; ///< inward; not unit
    float offset;
  } planes[MAX_VOLUME_PLANES];
} ViewVolume;

/// From the eye itself out to a depth in metres.
ViewVolume view_volume_of_lens(const Transform *eye, const Lens *lens, float aspect, float depth);

/// A lens's volume, and all that lies from it in one direction.
ViewVolume view_volume_swept(const ViewVolume *volume, vec3s direction);
ViewVolume view_volume_of_box(vec3s centre, float half);

/// It may be true of a box that lies just outside a corner.
static inline bool view_volume_meets(const ViewVolume *volume, Box box) {
  vec3s centre = v3_sub(box_centre(box), volume->origin);
  vec3s half = box_half(box);
  for (int i = 0; i < volume->count; i++) {
    vec3s normal = volume->planes[i].normal;
    if (!(v3_dot(normal, centre) + v3_dot(v3_abs(normal), half) + volume->planes[i].offset >= 0))
      return false;
  }
  return true;
}
