// Sets OpenGL up to draw with a material.
#pragma once

#include "render/gpu.h"

#include <cglm/struct.h>

/// What all surfaces of one pass share.
typedef struct {
  mat4s view_projection;
  unsigned variant;
  vec4s cut; ///< a plane, from the eye, behind which nothing is drawn; zeros for none
} PassSetup;

/// One whose shader has a mistake shows as magenta. False if nothing can be drawn.
bool materials_use(Gpu *gpu, const PassSetup *pass, const Material *material, const Mesh *mesh);

/// Gives the uniforms of a game's shader their values. Those that have none are zero, or white.
void materials_set_parameters(Gpu *gpu, const Program *program, const Material *material);
