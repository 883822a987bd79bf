// What canvas.c and text.c share.
#pragma once

#include "scene/class.h"

/// Raises an error when the tick has drawn too much.
Overlay *overlay_with_room(lua_State *L);

/// Checks `self`, and reads a position from `first` and the argument after it.
Mark canvas_begin_mark(lua_State *L, MarkKind kind, int first);

int canvas_text(lua_State *L);
