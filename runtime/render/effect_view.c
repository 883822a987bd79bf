#include "render/effect_view.h"

/// As `u_effect` in effect.glsl.
typedef struct {
  float start_color[4], end_color[4];
  float lifetime, size, end_size, energy;
  float is_additive, is_shaded, has_texture, unused;
  float first_row, row_count, more_unused[2];
  vec3s direction;
  float spread;
  vec3s extents;
  float speed;
  vec3s gravity;
  float damping;
  float spin, stretch, randomness, last_unused;
} EffectRows;

static EffectRows rows_of(const DrawEffect *effect) {
  const EffectLook *look = effect->look;
  ParticleMotion motion = effect->motion ? *effect->motion : (ParticleMotion){0};
  EffectRows rows = {.lifetime = look->lifetime,
                     .size = look->size,
                     .end_size = look->end_size < 0 ? look->size : look->end_size,
                     .energy = look->energy,
                     .is_additive = look->is_additive,
                     .is_shaded = look->is_shaded,
                     .has_texture = look->texture.image ? 1.0f : 0.0f,
                     .first_row = (float)effect->first_row,
                     .row_count = (float)effect->row_count,
                     .direction = motion.direction,
                     .spread = motion.spread,
                     .extents = motion.extents,
                     .speed = motion.speed,
                     .gravity = motion.gravity,
                     .damping = motion.damping,
                     .spin = motion.spin,
                     .stretch = motion.stretch,
                     .randomness = motion.randomness};
  if (effect->motion) {
    rows.size *= effect->scale;
    rows.end_size *= effect->scale;
    rows.speed *= effect->scale;
    rows.extents = v3_scale(rows.extents, effect->scale);
    rows.gravity = v3_scale(rows.gravity, effect->scale);
  }
  Color faded = {look->color.r, look->color.g, look->color.b, 0};
  color_to_linear(look->color, rows.start_color);
  color_to_linear(look->end_color.is_given ? look->end_color.color : faded, rows.end_color);
  return rows;
}

void effect_view_draw(Gpu *gpu, const PassSetup *pass, const DrawEffect *effect) {
  unsigned variant = (pass->variant & VARIANT_SKY_PICTURE) | (effect->motion ? 0 : VARIANT_TRAIL);
  const Program *program = shaders_use(&gpu->shaders, SHADER_EFFECT, variant, NULL);
  if (!program) return;
  EffectRows rows = rows_of(effect);
  gl.UniformMatrix4fv(program->view_projection, 1, GL_FALSE, pass->view_projection.raw[0]);
  gl.Uniform4fv(program->rows, sizeof rows / sizeof(float[4]), (const float *)&rows);
  gpu_bind_image(gpu, UNIT_IMAGE, effect->look->texture.image, IMAGE_SPRITE,
                 (Sampler){.wrap = {WRAP_CLAMP, WRAP_CLAMP}});
  gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, effect->quad_count);
  gpu->draw_calls++;
}
