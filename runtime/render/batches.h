// Culls a draw list for one view and draws what is left, each mesh's copies in one call.
// Positions reach the GPU relative to the eye, so a level far from the origin does not shimmer.
#pragma once

#include "render/gpu.h"
#include "scene/draw_list.h"

#include <cglm/struct.h>

typedef enum { PASS_SHADOW, PASS_OPAQUE, PASS_TRANSPARENT } Pass;

typedef struct {
  Transform place;
  Color tint;
  float deformation[4]; ///< see deform.glsl
  double order;
  const Mesh *mesh;
} Instance;

/// All zeros to begin with.
typedef struct {
  GLuint buffer;
  ARRAY(Instance) instances;
} Batches;

/// Fills `instances` in the order of drawing. Needs no OpenGL.
void batches_cull(Batches *batches, const DrawList *list, mat4s view_projection, Pass pass);

/// With the program in use.
void batches_draw(Batches *batches, Gpu *gpu, GLuint program, Pass pass);
