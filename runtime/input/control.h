// Keys, buttons and axes, and their names, which are SDL's. Keys are places on the keyboard
// (scancodes), so "W" is forward on every layout.
#pragma once

#include "core/text.h"

typedef enum {
  CONTROL_KEY,
  CONTROL_MOUSE,
  CONTROL_PAD,
  CONTROL_TOUCH,  ///< a finger, from 1; it cannot be bound
  CONTROL_AXIS,   ///< one half of an axis
  CONTROL_ACTION, ///< an action set directly, as by `press` in a replay
} ControlKind;

typedef struct {
  ControlKind kind;
  int code;
  bool negative; ///< which half of an axis
} Control;

enum { MOUSE_LEFT = 1, MOUSE_WHEEL_UP = 6, MOUSE_WHEEL_DOWN, MOUSE_WHEEL_LEFT, MOUSE_WHEEL_RIGHT };

enum { KEY_BESIDE_LEFT_SHIFT = 100, MAX_FINGERS = 10 };

static inline bool control_equal(Control a, Control b) {
  return a.kind == b.kind && a.code == b.code && a.negative == b.negative;
}

/// NULL for a code that has no name.
const char *control_name(ControlKind kind, int code);

/// In words, for a player; a key's is that of the US layout. The control must have a name.
const char *control_label(Control control);

/// In any case, and with or without the spaces.
bool control_find(ControlKind kind, const char *name, int *code, Error *error);

/// Reads "key:Space", "mouse:left", "pad:a" or "axis:leftx-".
bool control_parse(const char *text, Control *control, Error *error);

enum { MAX_CONTROL_TEXT = 40 };
void control_format(Control control, char text[MAX_CONTROL_TEXT]);
