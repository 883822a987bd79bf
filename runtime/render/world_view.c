#include "render/world_view.h"

#include <stddef.h>

enum { SHADOW_SIZE = 2048 };
static const float SHADOW_REACH[SHADOW_CASCADES] = {10, 32, 110}; // metres from the eye

#define CASTER_REACH 1500.0f // metres toward the sun from which a shadow still falls

bool world_view_init(WorldView *view, Error *error) {
  *view = (WorldView){0};
  GLuint *programs[] = {&view->surface, &view->shadow, &view->pane, &view->sky, &view->lines};
  const char *names[] = {"surface", "shadow", "pane", "sky", "lines"};
  for (size_t i = 0; i < COUNT_OF(programs); i++) {
    *programs[i] = gpu_program(names[i], error);
    if (!*programs[i]) return false;
  }
  gl.GenTextures(1, &view->shadow_maps);
  gl.ActiveTexture(GL_TEXTURE0 + UNIT_SHADOWS);
  gl.BindTexture(GL_TEXTURE_2D_ARRAY, view->shadow_maps);
  gl.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, SHADOW_SIZE, SHADOW_SIZE,
                SHADOW_CASCADES, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
  gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
  gl.ActiveTexture(GL_TEXTURE0);
  gl.GenFramebuffers(1, &view->shadow_target);
  gl.GenVertexArrays(1, &view->line_array);
  gl.GenVertexArrays(1, &view->empty_array);
  gl.GenBuffers(1, &view->line_buffer);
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
                                  centre.y + radius, -centre.z - radius - CASTER_REACH,
                                  -centre.z + radius),
                       view_matrix(&sun));
}

static void draw_pass(WorldView *view, Gpu *gpu, const DrawList *list, GLuint program, mat4s matrix,
                      Pass pass) {
  gl.UseProgram(program);
  gl.UniformMatrix4fv(gpu_uniform(program, "view_projection"), 1, GL_FALSE, matrix.raw[0]);
  batches_cull(&view->batches, list, matrix, pass);
  batches_draw(&view->batches, gpu, program, pass);
}

void world_view_draw_shadows(WorldView *view, Gpu *gpu, const DrawList *list, float aspect) {
  gl.BindFramebuffer(GL_FRAMEBUFFER, view->shadow_target);
  gl.DrawBuffers(1, &(GLenum){GL_NONE});
  gl.ReadBuffer(GL_NONE);
  gl.Viewport(0, 0, SHADOW_SIZE, SHADOW_SIZE);
  gl.Enable(GL_DEPTH_TEST);
  for (int i = 0; i < SHADOW_CASCADES; i++) {
    view->to_shadow[i] = fit_cascade(list, aspect, SHADOW_REACH[i], &view->shadow_texels[i]);
    gl.FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, view->shadow_maps, 0, i);
    gl.Clear(GL_DEPTH_BUFFER_BIT);
    draw_pass(view, gpu, list, view->shadow, view->to_shadow[i], PASS_SHADOW);
  }
}

static float to_linear(uint8_t channel) { return powf((float)channel / 255, 2.2f); }

static void set_color(GLuint program, const char *name, Color color, float energy) {
  vec3s light = v3_scale(v3(to_linear(color.r), to_linear(color.g), to_linear(color.b)), energy);
  gl.Uniform3fv(gpu_uniform(program, name), 1, light.raw);
}

static void use_environment(GLuint program, const Environment *environment) {
  gl.UseProgram(program);
  set_color(program, "sky_top", environment->sky_top, 1);
  set_color(program, "sky_horizon", environment->sky_horizon, 1);
  set_color(program, "ground", environment->ground, 1);
  set_color(program, "sun_light", environment->sun_color, environment->sun_energy);
  gl.Uniform3fv(gpu_uniform(program, "sun_direction"), 1, environment->sun_direction.raw);
  gl.Uniform1f(gpu_uniform(program, "ambient_energy"), environment->ambient_energy);
  gl.Uniform1f(gpu_uniform(program, "fog_density"), environment->fog_density);
}

static void draw_sky(const WorldView *view, const DrawList *list, float aspect) {
  vec3s corner = lens_unproject(&list->lens, aspect, 1, 1);
  Basis rays = basis_scale(&list->eye.basis, corner);
  use_environment(view->sky, &list->environment);
  gl.UniformMatrix3fv(gpu_uniform(view->sky, "rays"), 1, GL_FALSE, (const float *)&rays);
  gl.BindVertexArray(view->empty_array);
  gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

/// What is hidden shows through faintly.
static void draw_lines(const WorldView *view, const DrawList *list, const Overlay *overlay,
                       mat4s matrix) {
  if (!overlay->lines.count) return;
  gl.UseProgram(view->lines);
  gl.UniformMatrix4fv(gpu_uniform(view->lines, "view_projection"), 1, GL_FALSE, matrix.raw[0]);
  gl.Uniform3fv(gpu_uniform(view->lines, "eye"), 1, list->eye.origin.raw);
  gl.BindVertexArray(view->line_array);
  gl.BindBuffer(GL_ARRAY_BUFFER, view->line_buffer);
  gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(overlay->lines.count * sizeof(DebugLine)),
                overlay->lines.items, GL_STREAM_DRAW);
  gpu_attribute(0, 3, GL_FLOAT, sizeof(DebugLine), offsetof(DebugLine, from));
  gpu_attribute(1, 3, GL_FLOAT, sizeof(DebugLine), offsetof(DebugLine, to));
  gpu_attribute(2, 4, GL_UNSIGNED_BYTE, sizeof(DebugLine), offsetof(DebugLine, color));
  for (GLuint attribute = 0; attribute < 3; attribute++) gl.VertexAttribDivisor(attribute, 1);
  for (int hidden = 1; hidden >= 0; hidden--) {
    gl.DepthFunc(hidden ? GL_GREATER : GL_LEQUAL);
    gl.Uniform1f(gpu_uniform(view->lines, "opacity"), hidden ? 0.25f : 1);
    gl.DrawArraysInstanced(GL_LINES, 0, 2, (GLsizei)overlay->lines.count);
  }
}

mat4s world_view_matrix(const DrawList *list, float aspect) {
  const Lens *lens = &list->lens;
  mat4s projection =
      glms_perspective(lens->fov, aspect, lens->near, max_f(lens->far, 2 * lens->near));
  return glms_mat4_mul(projection, view_matrix(&list->eye.basis));
}

void world_view_draw_pane(WorldView *view, Gpu *gpu, const DrawList *list, float aspect) {
  gl.Enable(GL_DEPTH_TEST);
  draw_pass(view, gpu, list, view->pane, world_view_matrix(list, aspect), PASS_SHADOW);
}

void world_view_draw(WorldView *view, Gpu *gpu, const DrawList *list, const Overlay *overlay,
                     float aspect) {
  mat4s matrix = world_view_matrix(list, aspect);
  gl.Enable(GL_DEPTH_TEST);
  gl.DepthFunc(GL_LEQUAL);
  use_environment(view->surface, &list->environment);
  gl.Uniform1i(gpu_uniform(view->surface, "shadow_maps"), UNIT_SHADOWS);
  gl.UniformMatrix4fv(gpu_uniform(view->surface, "to_shadow"), SHADOW_CASCADES, GL_FALSE,
                      (const float *)view->to_shadow);
  gl.Uniform3fv(gpu_uniform(view->surface, "shadow_texels"), 1, view->shadow_texels);
  gl.Uniform3fv(gpu_uniform(view->surface, "shadow_reach"), 1, SHADOW_REACH);
  gl.Uniform4fv(gpu_uniform(view->surface, "clip"), 1, view->clip.raw);
  draw_pass(view, gpu, list, view->surface, matrix, PASS_OPAQUE);
  draw_sky(view, list, aspect);
  gl.Enable(GL_BLEND);
  gl.DepthMask(GL_FALSE);
  draw_pass(view, gpu, list, view->surface, matrix, PASS_TRANSPARENT);
  draw_lines(view, list, overlay, matrix);
  gl.DepthMask(GL_TRUE);
  gl.Disable(GL_BLEND);
  gl.Disable(GL_DEPTH_TEST);
}
