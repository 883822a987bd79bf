// A game in a window, a frame at a time, for a system that owns the loop. Where lope may block,
// `play_in_window` is that loop.
#pragma once

#include "platform/play.h"

typedef struct Window Window;

/// NULL on failure. The run and the options must outlast it.
Window *window_open(Run *run, const PlayOptions *options, Error *error);

/// Reads input, plays the ticks that `seconds` make due, draws and plays sound. It never sleeps,
/// but for the display's refresh. False when that was the last frame.
bool window_frame(Window *window, double seconds);

/// False if the screenshot cannot be saved.
bool window_close(Window *window, Error *error);
