// game.json.
#pragma once

#include "input/input.h"
#include "script/watch.h"

enum { CONFIG_FORMAT = 1, MAX_TICK_RATE = 1000 };

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720 };

typedef enum { WINDOW_WINDOWED, WINDOW_MAXIMIZED, WINDOW_FULLSCREEN } WindowMode;

typedef struct {
  int width, height;
  WindowMode mode;
} WindowConfig;

typedef struct {
  char title[256];     ///< empty if it has none
  char id[64];         ///< the same
  char version[64];    ///< the same
  char icon[MAX_PATH]; ///< the same: a path in the game
  WindowConfig window;
  int tick_rate;
  TimeLimits time_limits; ///< 0 for one that it does not set
  ARRAY(Action) actions;
  ARRAY(Binding) bindings;
  Error warning; ///< empty if it has earned none
} Config;

static inline Config config_default(void) {
  return (Config){.window = {.width = DEFAULT_WIDTH, .height = DEFAULT_HEIGHT}, .tick_rate = 60};
}

/// Fills in what the text sets. Free the result even after a failure.
bool config_parse(Config *config, Text *text, const char *file, Error *error);

/// `tick_limit` is the user's, in seconds, and goes before the file's; or 0.
TimeLimits config_time_limits(const Config *config, double tick_limit);

/// Adds its actions by name, as the order of a JSON object's keys means nothing.
bool config_apply(const Config *config, Input *input, Error *error);
void config_free(Config *config);
