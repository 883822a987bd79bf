// What every shader knows of a view: the uniform block `View` of common.glsl.
#pragma once

#include "scene/draw_list.h"

#include <cglm/struct.h>

enum { SHADOW_CASCADES = 3 };

typedef struct {
  mat4s to_shadow[SHADOW_CASCADES];
  float shadow_texels[4], shadow_reach[4]; ///< metres, for each cascade
  vec4s clip; ///< a plane, from the eye, behind which nothing is drawn; or zero
  vec3s sky_top;
  float ambient_energy;
  vec3s sky_horizon;
  float fog_density;
  vec3s ground;
  float exposure;
  vec3s sun_light;
  float has_sun_shadows;
  vec3s sun_direction;
  float seconds;
  vec3s ambient_color;
  float tonemap;
  vec3s fog_color;
  float has_fog_color;
  vec3s eye;
  float sky_levels;
  vec3s right;
  float near;
  vec3s up;
  float far;
  float size[2], corner[2];
} ViewBlock;

/// All but the shadows and the clip, for a view of this many pixels.
ViewBlock view_block_of(const DrawList *list, int width, int height);

/// From the world's axes to those of something that is turned by `basis`.
mat4s view_matrix(const Basis *basis);

/// From the eye's place, in the world's axes, to the screen.
mat4s view_projection_of(const DrawList *list, const Basis *eye);
