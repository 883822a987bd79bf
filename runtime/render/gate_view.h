// Draws what is seen through gates, before the rest of a frame.
#pragma once

#include "render/world_view.h"

/// Leaves each view in the framebuffer, with the depth of its gate, so that the rest is drawn over
/// it only where it is nearer. A gate that is seen through another is not drawn.
void gate_view_draw(WorldView *view, Gpu *gpu, const DrawList *list, const Overlay *overlay,
                    float aspect, GLuint framebuffer, int width, int height);
