// `--capture`: small frames at a steady rate of the game's own time.
#pragma once

#include "platform/hooks.h"
#include "tools/gif.h"

/// Set the first three.
typedef struct {
  int width, fps, seconds;
  Gif gif;
  int64_t frames_due;
} Capture;

/// Attaches it to a play loop.
RecorderHooks capture_hooks(Capture *capture);

/// Writes it if it has frames, and frees it.
bool capture_finish(Capture *capture, const char *path, Error *error);
