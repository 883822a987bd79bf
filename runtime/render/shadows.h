// Draws the shadow maps of a view: three cascades for the sun, and a cube for each of the nearest
// lights.
#pragma once

#include "render/batches.h"
#include "render/view_block.h"

/// All zeros to begin with.
typedef struct {
  GLuint target, sun_maps, light_maps;
  int light_map_size;
  SortedItems casters; ///< of one light
} Shadows;

/// Fills in the block's cascades.
void shadows_fit_sun(ViewBlock *block, const DrawList *list);

/// Leaves the maps bound, and changes the framebuffer and the viewport.
void shadows_draw(Shadows *shadows, Gpu *gpu, Batches *batches, const DrawList *list,
                  const ViewBlock *block);
