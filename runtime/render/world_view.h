// Draws the 3D part of a frame from one eye: shadows, meshes, the sky, effects and debug lines.
#pragma once

#include "render/film.h"
#include "render/shadows.h"
#include "scene/overlay.h"

/// A transparent item, or an effect.
typedef struct {
  int priority;
  float distance;
  const DrawEffect *effect;
  SortedItem item;
} Transparent;

/// All zeros to begin with.
typedef struct {
  Film film;
  Shadows shadows;
  Batches batches;
  ARRAY(Transparent) transparents;
  GLuint blocks[2], line_array, line_buffer;
} WorldView;

void world_view_free(WorldView *view);

/// Gathers the list for an eye, and draws its shadows. Nothing behind `clip` will be drawn: that is
/// a plane, from the eye, or zero. It leaves the film bound.
void world_view_prepare(WorldView *view, Gpu *gpu, DrawList *list, const Transform *eye,
                        vec4s clip);
void world_view_draw(WorldView *view, Gpu *gpu, const DrawList *list, const Overlay *overlay);

/// For what is drawn before any view has been prepared. WebGL refuses a shader that has a uniform
/// block with no buffer, even one that it does not read.
void world_view_bind_block(WorldView *view, const DrawList *list);
