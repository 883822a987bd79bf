// Draws the 3D part of a frame: sun shadows, meshes, sky and debug lines.
#pragma once

#include "render/batches.h"
#include "scene/overlay.h"

enum { SHADOW_CASCADES = 3 };

typedef struct {
  GLuint surface, shadow, pane, sky, lines; ///< programs
  GLuint shadow_maps, shadow_target, line_array, line_buffer, empty_array;
  mat4s to_shadow[SHADOW_CASCADES];
  float shadow_texels[SHADOW_CASCADES]; ///< metres
  vec4s clip; ///< a plane, from the eye, behind which no surface is drawn; or zero
  Batches batches;
} WorldView;

bool world_view_init(WorldView *view, Error *error);
void world_view_free(WorldView *view);

/// Changes the framebuffer and the viewport.
void world_view_draw_shadows(WorldView *view, Gpu *gpu, const DrawList *list, float aspect);
/// From the eye's place, in the world's axes, to the screen.
mat4s world_view_matrix(const DrawList *list, float aspect);

/// Only the depth of the list's one item.
void world_view_draw_pane(WorldView *view, Gpu *gpu, const DrawList *list, float aspect);
void world_view_draw(WorldView *view, Gpu *gpu, const DrawList *list, const Overlay *overlay,
                     float aspect);
