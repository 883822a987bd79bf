#include "camera/lens.h"

static float half_height(const Lens *lens) { return (float)maths_tan(lens->fov / 2); }

vec3s lens_unproject(const Lens *lens, float aspect, float x, float y) {
  float half = half_height(lens);
  return v3(x * half * aspect, y * half, -1);
}

vec3s lens_project(const Lens *lens, float aspect, vec3s point) {
  float half = half_height(lens) * (point.z == 0 ? 1e-6f : -point.z);
  return v3(point.x / (half * aspect), point.y / half, -point.z);
}

float lens_near_radius(const Lens *lens, float aspect) {
  return lens->near * v3_length(lens_unproject(lens, aspect, 1, 1));
}
