// The page that a window shows over a game that has failed.
#pragma once

#include "assets/font.h"
#include "scene/overlay.h"

/// Replaces the overlay's contents.
void error_screen_draw(Overlay *overlay, const Font *font, const char *report, float aspect);
