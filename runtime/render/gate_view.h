// Draws what is seen through gates, before the rest of a frame.
#pragma once

#include "render/world_view.h"

/// Leaves each view in the framebuffer, with the depth of its gate, so that the rest is drawn over
/// it only where it is nearer. A gate that is seen through another is not drawn.
/// It changes the list's eye.
void gate_view_draw(WorldView *view, Gpu *gpu, DrawList *list, const Overlay *overlay);
