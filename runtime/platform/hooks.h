// How tools attach to the play loop. The loop plays a game without any, and then pays for none.
#pragma once

#include "net/match.h"
#include "render/renderer.h"

/// What the tools have taken from the game, for now.
typedef struct {
  bool time;     ///< the game is paused under them
  bool pointer;  ///< so the mouse is free, and the screen is not split
  bool keyboard; ///< so they get text, and Escape does not close the window
} ToolClaims;

/// Tools over a game in a window. Set all of it, or leave it all zeros for none.
typedef struct {
  void *context;

  /// Before the first frame, and again when the game has started over. `match` is optional.
  void (*open)(void *context, Run *run, const Match *match);
  void (*close)(void *context);

  /// False if the event is the game's.
  bool (*take_event)(void *context, const Event *event);

  /// Once a frame. It plays the ticks that are due, or holds them back; a match plays its own.
  /// True to have the game started over.
  bool (*update)(void *context, int ticks, double seconds);

  ToolClaims (*claims)(const void *context);

  /// The overlay to draw in place of `under`. It may move the viewpoint's eye.
  const Overlay *(*draw)(void *context, const Overlay *under, Viewpoint *viewpoint);

  const char *error_hint; ///< the last line of the error screen
} ToolHooks;

/// Records pictures of a game, in a window or headless. All zeros for none.
typedef struct {
  void *context;

  /// After the game has moved on. It draws what it needs with the loop's renderer.
  void (*record)(void *context, Renderer *renderer, const Game *game, const Screen *screen);

  int seconds_kept; ///< so a headless run whose end is known need not draw what comes before
} RecorderHooks;
