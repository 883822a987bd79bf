#include "render/view_block.h"

#define CLOCK_WRAPS 3600.0 // seconds; a float would get too coarse

static vec3s linear(Color color) {
  float channels[4];
  color_to_linear(color, channels);
  return v3(channels[0], channels[1], channels[2]);
}

static float far_of(const Lens *lens) { return max_f(lens->far, 2 * lens->near); }

ViewBlock view_block_of(const DrawList *list, int width, int height) {
  const Environment *environment = &list->environment;
  const Image *sky = environment->sky.image;
  vec3s corner = lens_unproject(&list->lens, list->viewpoint->aspect, 1, 1);
  return (ViewBlock){.sky_top = linear(environment->sky_top),
                     .ambient_energy = environment->ambient_energy,
                     .sky_horizon = linear(environment->sky_horizon),
                     .fog_density = environment->fog_density,
                     .ground = linear(environment->ground),
                     .exposure = environment->exposure,
                     .sun_light = v3_scale(linear(environment->sun_color), environment->sun_energy),
                     .has_sun_shadows =
                         environment->sun_shadows && environment->sun_energy > 0 ? 1.0f : 0.0f,
                     .sun_direction = environment->sun_direction,
                     .seconds = (float)fmod(list->seconds, CLOCK_WRAPS),
                     .ambient_color = linear(environment->ambient_color),
                     .tonemap = (float)environment->tonemap,
                     .fog_color = linear(environment->fog_color.color),
                     .has_fog_color = (float)environment->fog_color.is_given,
                     .eye = list->eye.origin,
                     .sky_levels = sky ? 1 + log2f((float)sky->width) : 0,
                     .right = list->eye.basis.x,
                     .near = list->lens.near,
                     .up = list->eye.basis.y,
                     .far = far_of(&list->lens),
                     .size = {(float)width, (float)height},
                     .corner = {corner.x, corner.y}};
}

mat4s view_matrix(const Basis *basis) {
  mat4s matrix = glms_mat4_identity();
  for (int i = 0; i < 3; i++) {
    matrix.raw[i][0] = basis->x.raw[i];
    matrix.raw[i][1] = basis->y.raw[i];
    matrix.raw[i][2] = basis->z.raw[i];
  }
  return matrix;
}

mat4s view_projection_of(const DrawList *list, const Basis *eye) {
  const Lens *lens = &list->lens;
  mat4s projection = glms_perspective(lens->fov, list->viewpoint->aspect, lens->near, far_of(lens));
  return glms_mat4_mul(projection, view_matrix(eye));
}
