// What the host itself writes on the screen, over a game.
#pragma once

#include "assets/font.h"
#include "scene/overlay.h"

#define NOTICE_BACK ((Color){20, 22, 30, 225})

/// The page over a game that has failed. `width` is the screen's, in its units.
void notice_add_error(Overlay *overlay, const Font *font, float width, const char *report,
                      const char *hint);

/// Some lines in a box, centred across the screen, with its top at `y`.
void notice_add_banner(Overlay *overlay, const Font *font, float width, const char *text, float y,
                       Color back);
