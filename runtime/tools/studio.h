// The tools over a game in a window: live editing, rewind, the tuning panel, overlays and the
// console. They are no part of the game. They read it, and change it only by events.
#pragma once

#include "platform/hooks.h"
#include "platform/notices.h"
#include "tools/timeline.h"
#include "tools/watcher.h"

typedef enum {
  SHOW_TRAIL,
  SHOW_COLLIDERS,
  SHOW_CONTACTS,
  SHOW_NAVMESH,
  SHOW_STATE,
  SHOW_INPUTS,
  SHOW_TIMES,
  SHOW_BONES,
  SHOW_JOINTS,
  SHOW_COUNT
} Showing;

/// An export on the panel.
typedef struct {
  char node[96], field[MAX_EVENT_TEXT];
  double value, low, high, step;
  bool is_switch;
} Dial;

typedef struct {
  bool is_open;
  ARRAY(Dial) dials;
  float x, y;    ///< of the pointer, from its top left
  int first_row; ///< scrolled to
  int held;      ///< the dial that is being dragged, plus one
  bool is_due;   ///< that one has moved since the game was told
} Panel;

typedef struct {
  bool is_open;
  Text line;
  ARRAY(char *) past;
  size_t recalled; ///< how far back in those
  Text said;       ///< the last lines of it
} Console;

typedef enum { STUDIO_PLAYS, STUDIO_IS_PAUSED, STUDIO_PLAYS_WITH_BAR } StudioOpening;

typedef struct {
  Run *run;
  const Match *match; ///< optional. In one there is no editing, and the console is a chat
  StudioOpening opening;
  bool keeps_bar; ///< the timeline shows while it plays, too
  bool shows_net_stats;
  Timeline timeline;
  Watcher watcher;
  Panel panel;
  Console console;
  bool shows[SHOW_COUNT];
  bool is_paused, was_paused, wants_restart;
  bool is_scrubbing, is_orbiting, has_shift;
  int64_t wanted_tick;    ///< negative unless the next update is to go there
  float yaw, pitch, zoom; ///< of the view around the player, while paused
  float width;            ///< of the screen, in its units
  Text notice, problem;   ///< a problem stays until the next good save
  double notice_seconds, since_look;
  double stage_seconds[STAGE_COUNT]; ///< smoothed
  Overlay overlay;
} Studio;

/// Attaches it to a window, which opens and closes it. It must outlast the window.
ToolHooks studio_hooks(Studio *studio, StudioOpening opening);

// For the studio's own files.

const Overlay *studio_draw(void *context, const Overlay *under, Viewpoint *viewpoint);

#define STUDIO_ROW 24.0f
#define STUDIO_BAR_TOP (SCREEN_HEIGHT - 56)
#define STUDIO_BAR_MARGIN 20.0f
#define STUDIO_BACK NOTICE_BACK
#define STUDIO_FAINT ((Color){150, 158, 176, 255})
#define STUDIO_ACCENT ((Color){255, 138, 61, 255})

/// On the next tick, or while paused on this one.
void studio_command(Studio *studio, Event command);
void studio_say(Studio *studio, const char *format, ...) PRINTF_LIKE(2);

/// The ticks that the bar spans.
void studio_span(const Studio *studio, int64_t *first, int64_t *last);

void studio_rect(Studio *studio, float x, float y, float width, float height, Color color);
void studio_text(Studio *studio, float x, float y, Color color, const char *format, ...)
    PRINTF_LIKE(5);

void panel_read(Studio *studio);
bool panel_take(Studio *studio, const Event *event);
void panel_update(Studio *studio);
void panel_draw(Studio *studio);

bool console_take(Studio *studio, const Event *event);
void console_add(Console *console, const char *text);
/// How far down the screen it reaches; 0 when closed.
float console_height(const Console *console);
void console_draw(Studio *studio);

/// Those of `shows` that are drawn in the world, but for the trail.
void overlays_draw_world(Studio *studio, vec3s around);
void overlays_draw_readings(Studio *studio, const Node *player);
