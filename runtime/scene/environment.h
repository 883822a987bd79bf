// The sky, the sun and the fog, and what is done to the whole picture.
#pragma once

#include "scene/node_type.h"

typedef enum { TONEMAP_SOFT, TONEMAP_FILMIC, TONEMAP_LINEAR } Tonemap;

typedef struct {
  Color sky_top, sky_horizon, ground, sun_color, ambient_color;
  OptionalColor fog_color; ///< otherwise the sky's
  vec3s sun_direction;     ///< unit, toward the sun
  float sun_energy, ambient_energy;
  float fog_density; ///< per metre
  float exposure, glow_strength, glow_threshold;
  Tonemap tonemap;
  int32_t gate_depth; ///< how many gates deep the eye sees
  uint32_t sun_shadows;

  ImageField sky;
  const Material *screen_material; ///< optional
} Environment;

static inline Environment environment_default(void) {
  return (Environment){.sky_top = {70, 126, 204, 255},
                       .sky_horizon = {200, 218, 234, 255},
                       .ground = {142, 134, 124, 255},
                       .sun_color = {255, 243, 222, 255},
                       .ambient_color = COLOR_WHITE,
                       .sun_direction = v3_normalize(v3(0.6f, 0.74f, 0.27f)),
                       .sun_energy = 1,
                       .ambient_energy = 1,
                       .fog_density = 0.004f,
                       .exposure = 1,
                       .glow_strength = 0.5f,
                       .glow_threshold = 1,
                       .gate_depth = 2,
                       .sun_shadows = true};
}

static inline Hash environment_hash(Hash hash, const Environment *environment) {
  hash = hash_bytes(hash, environment, offsetof(Environment, sun_shadows) + sizeof(uint32_t));
  hash = hash_string(hash, environment->sky.image ? environment->sky.path : "");
  return material_hash(hash, environment->screen_material);
}
