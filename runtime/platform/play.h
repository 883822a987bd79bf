// The two loops that drive a run: in a window, and headless.
#pragma once

#include "host/embed.h"
#include "net/session.h"
#include "platform/hooks.h"

typedef struct {
  int fps;                ///< 0: the display's rate, or no frames at all when headless
  const char *screenshot; ///< optional
  bool unattended;        ///< nobody is there to read an error and close the window
  int player;             ///< whose view to show; 0 for the usual
  lope_game *game;        ///< whose run it is, unless that is a match's
  Session *session;
  ToolHooks tools; ///< only a window has them
  RecorderHooks recorder;
} PlayOptions;

// Each plays until the run is over, or the program is interrupted. False when the window or the
// screenshot cannot be made.
bool play_in_window(Run *run, const PlayOptions *options, Error *error);
bool play_headless(Run *run, const PlayOptions *options, Error *error);

Screen play_screen(const Game *game, const PlayOptions *options);

/// Updates a match and prints its news. It may be one whose game is not yet open.
void play_match(const PlayOptions *options);

/// Shows the game to the recorder, if there is one and something to draw with.
void play_record(Renderer *renderer, const Game *game, const PlayOptions *options);

/// Moves the game's prints to standard output, and its warnings and failures to standard error.
void play_print(Run *run);
