// The two loops that drive a run: in a window, and headless.
#pragma once

#include "host/embed.h"
#include "net/session.h"
#include "render/screen.h"

#include <signal.h>

typedef struct {
  int fps;                ///< 0: the display's rate, or no frames at all when headless
  const char *screenshot; ///< optional
  const char *capture;    ///< optional
  int capture_width, capture_fps;
  bool paused;     ///< a window opens with the timeline showing
  bool unattended; ///< nobody is there to read an error and close the window
  int player;      ///< whose view to show; 0 for the usual
  lope_game *game; ///< whose run it is, unless that is a match's
  Session *session;
  const volatile sig_atomic_t *interruption;
} PlayOptions;

// Each plays until the run is over. False when the window or the screenshot cannot be made.
bool play_in_window(Run *run, const PlayOptions *options, Error *error);
bool play_headless(Run *run, const PlayOptions *options, Error *error);

Screen play_screen(const Game *game, const PlayOptions *options);

/// Updates a match and prints its news. It may be one whose game is not yet open.
void play_match(const PlayOptions *options);

/// Moves the game's prints to standard output, and its warnings and failures to standard error.
void play_print(Run *run);
