#include "render/film.h"

enum { SAMPLES = 4, FIRST_GLOW_SHRINK = 4 };

static void make_texture(GLuint *texture, GLenum storage, int width, int height) {
  bool is_depth = storage == GL_DEPTH24_STENCIL8;
  GLenum type = storage == GL_RGBA16F ? GL_HALF_FLOAT : GL_UNSIGNED_BYTE;
  if (!*texture) gl.GenTextures(1, texture);
  gpu_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, *texture);
  gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)storage, width, height, 0,
                is_depth ? GL_DEPTH_STENCIL : GL_RGBA, is_depth ? GL_UNSIGNED_INT_24_8 : type,
                NULL);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, is_depth ? GL_NEAREST : GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, is_depth ? GL_NEAREST : GL_LINEAR);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  gl.BindTexture(GL_TEXTURE_2D, 0);
}

void target_resize(Target *target, GLenum storage, int width, int height) {
  if (!target->framebuffer) gl.GenFramebuffers(1, &target->framebuffer);
  gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
  if (width == target->width && height == target->height) return;
  target->width = width;
  target->height = height;
  make_texture(&target->texture, storage, width, height);
  gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
}

static void attach_samples(GLuint samples, GLenum attachment, GLenum storage, int width,
                           int height) {
  gl.BindRenderbuffer(GL_RENDERBUFFER, samples);
  gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, SAMPLES, storage, width, height);
  gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, samples);
}

void film_resize(Film *film, int width, int height) {
  if (width == film->light.width && height == film->light.height) return;
  if (!film->sampled) {
    gl.GenFramebuffers(1, &film->sampled);
    gl.GenRenderbuffers(COUNT_OF(film->samples), film->samples);
    gl.GenVertexArrays(1, &film->no_attributes);
  }
  gl.BindFramebuffer(GL_FRAMEBUFFER, film->sampled);
  attach_samples(film->samples[0], GL_COLOR_ATTACHMENT0, GL_RGBA16F, width, height);
  attach_samples(film->samples[1], GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, width, height);
  target_resize(&film->light, GL_RGBA16F, width, height);
  make_texture(&film->depth, GL_DEPTH24_STENCIL8, width, height);
  gl.FramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_TEXTURE_2D, film->depth,
                          0);
  target_resize(&film->picture, GL_RGBA8, width, height);
  for (int level = 0; level < GLOW_LEVELS; level++) {
    int shrink = FIRST_GLOW_SHRINK << level;
    target_resize(&film->glow[level], GL_RGBA16F, (width + shrink - 1) / shrink,
                  (height + shrink - 1) / shrink);
  }
}

void film_bind(const Film *film) {
  gl.BindFramebuffer(GL_FRAMEBUFFER, film->sampled);
  gl.Viewport(0, 0, film->light.width, film->light.height);
}

void film_share_scene(const Film *film, bool with_depth) {
  const Target *light = &film->light;
  gl.BindFramebuffer(GL_READ_FRAMEBUFFER, film->sampled);
  gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, light->framebuffer);
  gl.BlitFramebuffer(0, 0, light->width, light->height, 0, 0, light->width, light->height,
                     GL_COLOR_BUFFER_BIT | (with_depth ? GL_DEPTH_BUFFER_BIT : 0), GL_NEAREST);
  gpu_bind_texture(UNIT_SCENE_COLOR, GL_TEXTURE_2D, light->texture);
  gpu_bind_texture(UNIT_SCENE_DEPTH, GL_TEXTURE_2D, film->depth);
  film_bind(film);
}

static void cover(Gpu *gpu, const Target *target) {
  gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
  gl.Viewport(0, 0, target->width, target->height);
  gl.DrawArrays(GL_TRIANGLES, 0, 3);
  gpu->draw_calls++;
}

static void blur(Gpu *gpu, const Target *from, const Target *to, float kept, float threshold) {
  const Program *program = shaders_use(&gpu->shaders, SHADER_FINISH, VARIANT_BLUR, NULL);
  if (!program) return;
  gl.Uniform4fv(program->rows, 1, (float[4]){kept, threshold});
  gpu_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, from->texture);
  cover(gpu, to);
}

/// Down through ever smaller pictures, and back up, adding each to the one above.
static void make_glow(const Film *film, Gpu *gpu, float threshold) {
  blur(gpu, &film->light, &film->glow[0], 1, threshold);
  for (int level = 1; level < GLOW_LEVELS; level++)
    blur(gpu, &film->glow[level - 1], &film->glow[level], 1, 0);
  gl.Enable(GL_BLEND);
  for (int level = GLOW_LEVELS - 1; level > 0; level--)
    blur(gpu, &film->glow[level], &film->glow[level - 1], 0.75f, 0);
  gl.Disable(GL_BLEND);
}

static void map_tones(const Film *film, Gpu *gpu, float glow_strength, const Target *to) {
  const float levels_in_all = 3; // about what the ways up add to
  const Program *program = shaders_use(&gpu->shaders, SHADER_FINISH, 0, NULL);
  if (!program) return;
  gl.Uniform4fv(program->rows, 1, (float[4]){0, 0, glow_strength / levels_in_all});
  gpu_bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, film->glow[0].texture);
  cover(gpu, to);
}

void film_finish(Film *film, Gpu *gpu, const Environment *environment) {
  const Material *own = environment->screen_material;
  if (own &&
      !(own->shader && shaders_use(&gpu->shaders, SHADER_FINISH, VARIANT_SCREEN, own->shader)))
    own = NULL;
  film_share_scene(film, own != NULL);
  gl.BindVertexArray(film->no_attributes);
  if (environment->glow_strength > 0) make_glow(film, gpu, environment->glow_threshold);
  if (own) target_resize(&film->mapped, GL_RGBA8, film->light.width, film->light.height);
  map_tones(film, gpu, environment->glow_strength, own ? &film->mapped : &film->picture);
  if (!own) return;
  materials_set_parameters(
      gpu, shaders_use(&gpu->shaders, SHADER_FINISH, VARIANT_SCREEN, own->shader), own);
  gpu_bind_texture(UNIT_SCENE_COLOR, GL_TEXTURE_2D, film->mapped.texture);
  cover(gpu, &film->picture);
}
