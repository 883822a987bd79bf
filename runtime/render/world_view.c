#include "render/world_view.h"

#include <stddef.h>

enum { SHADOW_SIZE = 2048 };
static const float SHADOW_REACH[SHADOW_CASCADES] = {10, 32, 110}; // metres from the eye

bool world_view_init(WorldView *view, Error *error) {
  *view = (WorldView){0};
  GLuint *programs[] = {&view->surface, &view->shadow, &view->sky, &view->lines};
  const char *names[] = {"surface", "shadow", "sky", "lines"};
  for (size_t i = 0; i < COUNT_OF(programs); i++) {
    *programs[i] = gpu_program(names[i], error);
    if (!*programs[i]) return false;
  }
  glGenTextures(1, &view->shadow_maps);
  glActiveTexture(GL_TEXTURE0 + UNIT_SHADOWS);
  glBindTexture(GL_TEXTURE_2D_ARRAY, view->shadow_maps);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE,
               SHADOW_CASCADES, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  glActiveTexture(GL_TEXTURE0);
  glGenFramebuffers(1, &view->shadow_target);
  glGenVertexArrays(1, &view->line_array);
  glGenVertexArrays(1, &view->empty_array);
  glGenBuffers(1, &view->line_buffer);
  return true;
}

void world_view_free(WorldView *view) { ARRAY_FREE(&view->batches.instances); }

/// From the world's axes to those of something that is turned by `basis`.
static mat4s view_matrix(const Basis *basis) {
  mat4s matrix = glms_mat4_identity();
  for (int i = 0; i < 3; i++) {
    matrix.raw[i][0] = basis->x.raw[i];
    matrix.raw[i][1] = basis->y.raw[i];
    matrix.raw[i][2] = basis->z.raw[i];
  }
  return matrix;
}

/// A square around the view out to `reach`. It moves in whole texels, so that shadows do not crawl.
static mat4s fit_cascade(const DrawList *list, float aspect, float reach, float *texel) {
  Basis sun =
      basis_from_quat(quat_looking(v3_negate(list->environment.sun_direction), v3(0, 1, 0)));
  vec3s corner = v3_scale(v3_normalize(lens_unproject(&list->lens, aspect, 1, 1)), reach);
  float radius =
      ceilf(max_f(v3_length(v3(corner.x, corner.y, corner.z + reach / 2)), reach / 2) * 1.05f);
  *texel = 2 * radius / SHADOW_SIZE;
  vec3s centre = basis_apply_transposed(&sun, v3_scale(list->eye.basis.z, -reach / 2));
  for (int axis = 0; axis < 2; axis++) {
    double eye = d3_dot(d3(axis ? sun.y : sun.x), d3(list->eye.origin));
    centre.raw[axis] = (float)(round((eye + centre.raw[axis]) / *texel) * *texel - eye);
  }
  return glms_mat4_mul(glms_ortho(centre.x - radius, centre.x + radius, centre.y - radius,
                                  centre.y + radius, -centre.z - radius, -centre.z + radius),
                       view_matrix(&sun));
}

static void draw_pass(WorldView *view, Gpu *gpu, const DrawList *list, GLuint program, mat4s matrix,
                      Pass pass) {
  glUseProgram(program);
  glUniformMatrix4fv(gpu_uniform(program, "view_projection"), 1, GL_FALSE, matrix.raw[0]);
  batches_cull(&view->batches, list, matrix, pass);
  batches_draw(&view->batches, gpu, program, pass);
}

void world_view_draw_shadows(WorldView *view, Gpu *gpu, const DrawList *list, float aspect) {
  glBindFramebuffer(GL_FRAMEBUFFER, view->shadow_target);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  glViewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_DEPTH_CLAMP);
  for (int i = 0; i < SHADOW_CASCADES; i++) {
    view->to_shadow[i] = fit_cascade(list, aspect, SHADOW_REACH[i], &view->shadow_texels[i]);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, view->shadow_maps, 0, i);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_pass(view, gpu, list, view->shadow, view->to_shadow[i], PASS_SHADOW);
  }
  glDisable(GL_DEPTH_CLAMP);
}

static float to_linear(uint8_t channel) { return powf((float)channel / 255, 2.2f); }

static void set_color(GLuint program, const char *name, Color color, float energy) {
  vec3s light = v3_scale(v3(to_linear(color.r), to_linear(color.g), to_linear(color.b)), energy);
  glUniform3fv(gpu_uniform(program, name), 1, light.raw);
}

static void use_environment(GLuint program, const Environment *environment) {
  glUseProgram(program);
  set_color(program, "sky_top", environment->sky_top, 1);
  set_color(program, "sky_horizon", environment->sky_horizon, 1);
  set_color(program, "ground", environment->ground, 1);
  set_color(program, "sun_light", environment->sun_color, environment->sun_energy);
  glUniform3fv(gpu_uniform(program, "sun_direction"), 1, environment->sun_direction.raw);
  glUniform1f(gpu_uniform(program, "ambient_energy"), environment->ambient_energy);
  glUniform1f(gpu_uniform(program, "fog_density"), environment->fog_density);
}

static void draw_sky(const WorldView *view, const DrawList *list, float aspect) {
  vec3s corner = lens_unproject(&list->lens, aspect, 1, 1);
  Basis rays = basis_scale(&list->eye.basis, corner);
  use_environment(view->sky, &list->environment);
  glUniformMatrix3fv(gpu_uniform(view->sky, "rays"), 1, GL_FALSE, (const float *)&rays);
  glBindVertexArray(view->empty_array);
  glDrawArrays(GL_TRIANGLES, 0, 3);
}

/// What is hidden shows through faintly.
static void draw_lines(const WorldView *view, const DrawList *list, const Overlay *overlay,
                       mat4s matrix) {
  if (!overlay->lines.count) return;
  glUseProgram(view->lines);
  glUniformMatrix4fv(gpu_uniform(view->lines, "view_projection"), 1, GL_FALSE, matrix.raw[0]);
  glUniform3fv(gpu_uniform(view->lines, "eye"), 1, list->eye.origin.raw);
  glBindVertexArray(view->line_array);
  glBindBuffer(GL_ARRAY_BUFFER, view->line_buffer);
  glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(overlay->lines.count * sizeof(DebugLine)),
               overlay->lines.items, GL_STREAM_DRAW);
  gpu_attribute(0, 3, GL_FLOAT, sizeof(DebugLine), offsetof(DebugLine, from));
  gpu_attribute(1, 3, GL_FLOAT, sizeof(DebugLine), offsetof(DebugLine, to));
  gpu_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(DebugLine), offsetof(DebugLine, color));
  for (GLuint attribute = 0; attribute < 3; attribute++) glVertexAttribDivisor(attribute, 1);
  for (int hidden = 1; hidden >= 0; hidden--) {
    glDepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
    glUniform1f(gpu_uniform(view->lines, "opacity"), hidden ? 0.25f : 1);
    glDrawArraysInstanced(GL_LINES, 0, 2, (GLsizei)overlay->lines.count);
  }
}

static void draw_surfaces(WorldView *view, Gpu *gpu, const DrawList *list, mat4s matrix,
                          Pass pass) {
  if (glms_vec4_norm2(view->clip) > 0) glEnable(GL_CLIP_DISTANCE0);
  draw_pass(view, gpu, list, view->surface, matrix, pass);
  glDisable(GL_CLIP_DISTANCE0);
}

mat4s world_view_matrix(const DrawList *list, float aspect) {
  const Lens *lens = &list->lens;
  mat4s projection =
      glms_perspective(lens->fov, aspect, lens->near, max_f(lens->far, 2 * lens->near));
  return glms_mat4_mul(projection, view_matrix(&list->eye.basis));
}

void world_view_draw_depth(WorldView *view, Gpu *gpu, const DrawList *list, float aspect) {
  glEnable(GL_DEPTH_TEST);
  draw_pass(view, gpu, list, view->shadow, world_view_matrix(list, aspect), PASS_SHADOW);
}

void world_view_draw(WorldView *view, Gpu *gpu, const DrawList *list, const Overlay *overlay,
                     float aspect) {
  mat4s matrix = world_view_matrix(list, aspect);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  use_environment(view->surface, &list->environment);
  glUniform1i(gpu_uniform(view->surface, "shadow_maps"), UNIT_SHADOWS);
  glUniformMatrix4fv(gpu_uniform(view->surface, "to_shadow"), SHADOW_CASCADES, GL_FALSE,
                     (const float *)view->to_shadow);
  glUniform3fv(gpu_uniform(view->surface, "shadow_texels"), 1, view->shadow_texels);
  glUniform3fv(gpu_uniform(view->surface, "shadow_reach"), 1, SHADOW_REACH);
  glUniform4fv(gpu_uniform(view->surface, "clip"), 1, view->clip.raw);
  draw_surfaces(view, gpu, list, matrix, PASS_OPAQUE);
  draw_sky(view, list, aspect);
  glEnable(GL_BLEND);
  glDepthMask(GL_FALSE);
  draw_surfaces(view, gpu, list, matrix, PASS_TRANSPARENT);
  draw_lines(view, list, overlay, matrix);
  glDepthMask(GL_TRUE);
  glDisable(GL_BLEND);
  glDisable(GL_DEPTH_TEST);
}
