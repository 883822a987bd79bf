// What scripts drew on one tick: the 2D canvas, and debug lines and text in the world.
#pragma once

#include "assets/font.h"
#include "assets/mesh.h"

typedef enum { MARK_RECT, MARK_LINE, MARK_TEXT, MARK_IMAGE, MARK_WORLD_TEXT } MarkKind;

/// All zeros leaves everything.
typedef struct {
  float x, y, width, height;
} ClipBox;

/// In screen units.
typedef struct {
  MarkKind kind;
  int player; ///< whose screen; 0 for everyone's
  Color color;
  float x, y, width, height; ///< a line runs from (x, y) by (width, height)
  float size;       ///< a rectangle's corner radius, a line's width, the height of a line of text
  float outline;    ///< a rectangle's border, or how much text is grown by; 0 fills it
  float align;      ///< text: 0 starts at x, 0.5 is centred on it, 1 ends at it
  size_t text;      ///< where its string starts in the overlay's text
  const Font *font; ///< NULL for the built-in one
  const Image *image;
  float crop[4]; ///< shares of the image to leave out: left, top, right and bottom
  bool is_nearest;
  ClipBox clip;
  vec3s position; ///< of text in the world
} Mark;

typedef struct {
  vec3s from, to;
  Color color;
} DebugLine;

typedef struct {
  ARRAY(Mark) marks;
  ARRAY(DebugLine) lines;
  Text text;    ///< strings, each ended by a zero byte
  ClipBox clip; ///< for the marks that the running `_draw` adds
} Overlay;

static inline void overlay_clear(Overlay *overlay) {
  overlay->marks.count = overlay->lines.count = overlay->text.count = 0;
}

static inline void overlay_add_text(Overlay *overlay, Mark mark, const char *text, size_t length) {
  mark.text = overlay->text.count;
  text_add_bytes(&overlay->text, text, length);
  text_add_bytes(&overlay->text, "", 1);
  ARRAY_PUSH(&overlay->marks, mark);
}

static inline void overlay_copy(Overlay *to, const Overlay *from) {
  overlay_clear(to);
  FOR_EACH (mark, &from->marks) ARRAY_PUSH(&to->marks, *mark);
  FOR_EACH (line, &from->lines) ARRAY_PUSH(&to->lines, *line);
  text_add_bytes(&to->text, text_string(&from->text), from->text.count);
}

static inline void overlay_free(Overlay *overlay) {
  ARRAY_FREE(&overlay->marks);
  ARRAY_FREE(&overlay->lines);
  ARRAY_FREE(&overlay->text);
}
