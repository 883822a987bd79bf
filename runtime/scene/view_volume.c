#include "scene/view_volume.h"

#include "core/assert.h"

static void add_plane(ViewVolume *volume, vec3s normal, float offset) {
  ASSERT(volume->count < MAX_VOLUME_PLANES);
  volume->planes[volume->count].normal = normal;
  volume->planes[volume->count].offset = offset;
  volume->count++;
}

ViewVolume view_volume_of_lens(const Transform *eye, const Lens *lens, float aspect, float depth) {
  ViewVolume volume = {.origin = eye->origin};
  vec3s corner = lens_unproject(lens, aspect, 1, 1);
  for (int side = -1; side <= 1; side += 2) {
    add_plane(&volume, basis_apply(&eye->basis, v3((float)side, 0, -corner.x)), 0);
    add_plane(&volume, basis_apply(&eye->basis, v3(0, (float)side, -corner.y)), 0);
  }
  add_plane(&volume, eye->basis.z, depth);
  return volume;
}

/// Fourier-Motzkin elimination: a plane that the sweep would cross goes, and is joined with each
/// that the sweep leaves behind into one that runs along it.
ViewVolume view_volume_swept(const ViewVolume *volume, vec3s direction) {
  ViewVolume swept = {.origin = volume->origin};
  for (int kept = 0; kept < volume->count; kept++) {
    vec3s normal = volume->planes[kept].normal;
    float offset = volume->planes[kept].offset;
    float rise = v3_dot(normal, direction);
    if (rise < 0) continue;
    add_plane(&swept, normal, offset);
    for (int crossed = 0; crossed < volume->count; crossed++) {
      float fall = -v3_dot(volume->planes[crossed].normal, direction);
      if (fall <= 0) continue;
      add_plane(&swept, v3_along(v3_scale(normal, fall), volume->planes[crossed].normal, rise),
                offset * fall + volume->planes[crossed].offset * rise);
    }
  }
  return swept;
}

ViewVolume view_volume_of_box(vec3s centre, float half) {
  ViewVolume volume = {.origin = centre};
  for (int i = 0; i < 6; i++) {
    vec3s normal = v3_all(0);
    normal.raw[i / 2] = i % 2 ? -1 : 1;
    add_plane(&volume, normal, half);
  }
  return volume;
}
