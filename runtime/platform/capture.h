// `--capture`: small frames at a steady rate of the game's own time.
#pragma once

#include "platform/play.h"
#include "render/renderer.h"
#include "tools/gif.h"

/// All zeros to begin with.
typedef struct {
  Gif gif;
  int64_t frames_due;
} Capture;

/// Draws the frames that the ticks so far call for. Does nothing unless a capture was asked for.
void capture_update(Capture *capture, Renderer *renderer, const Game *game,
                    const PlayOptions *options);

/// Writes it, and frees it.
bool capture_finish(Capture *capture, const PlayOptions *options, Error *error);
