// Draws particles and trails.
#pragma once

#include "render/materials.h"
#include "scene/draw_list.h"

/// With a vertex array bound that has no attributes.
void effect_view_draw(Gpu *gpu, const PassSetup *pass, const DrawEffect *effect);
