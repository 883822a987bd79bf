// Whatever reaches a game from outside, and its form as a line of a replay.
#pragma once

#include "input/control.h"

enum { MAX_PLAYERS = 8, MAX_EVENT_TEXT = 64, MAX_MESSAGE = 4096 };

/// A bit for each player.
typedef unsigned PlayerSet;

static inline PlayerSet player_bit(int player) { return player > 0 ? 1u << (player - 1) : 0; }

/// The screen is this many units high, whatever the window's size. Its width follows the aspect.
#define SCREEN_HEIGHT 720.0f

typedef enum {
  EVENT_KEY = CONTROL_KEY,
  EVENT_MOUSE_BUTTON = CONTROL_MOUSE,
  EVENT_PAD_BUTTON = CONTROL_PAD,
  EVENT_TOUCH = CONTROL_TOUCH,
  EVENT_PAD_AXIS = CONTROL_AXIS,
  EVENT_ACTION = CONTROL_ACTION,
  EVENT_MOUSE_MOTION,
  EVENT_TOUCH_DRAG,
  EVENT_TEXT,
  EVENT_PAD_CONNECTION,
  EVENT_FOCUS,
  EVENT_ASPECT,
  EVENT_KEY_LABEL, ///< what the player's layout has on a key
  EVENT_RELOAD,    ///< and every kind after it: a command, which the input chain does not see
  EVENT_TUNE,
  EVENT_CONSOLE,
  EVENT_MOD_OFF,
  EVENT_MESSAGE, ///< and these, which `lope.net` hears
  EVENT_JOIN,
  EVENT_LEAVE,
} EventKind;

typedef struct {
  int64_t tick;
  int player; ///< from 1
  EventKind kind;
  int code;    ///< of a key, button, finger or axis
  float value; ///< 1 or 0 for down, plugged in or focused; an axis, a strength or an aspect ratio
  bool repeat; ///< a key that the keyboard repeats
  bool has_position;
  float x, y;                ///< the pointer, in screen units from the top left
  float dx, dy;              ///< the mouse's own counts
  char text[MAX_EVENT_TEXT]; ///< UTF-8, a key's label, an action's name, or a tuned field's

  // Of a command. They point into the line that it was read from.
  const char *subject; ///< a file, a node's or class's name, or a mod's id
  const char *body;    ///< a script's text, a level's version, a value, Lua, or a message
  const char *place;   ///< optional: "file:line: " of the test that sent it
} Event;

typedef ARRAY(Event) EventList;

/// In a list that is in order of ticks, the place of the first event on or after this one.
size_t events_first_from(const EventList *list, int64_t tick);

static inline bool event_is_command(const Event *event) { return event->kind >= EVENT_RELOAD; }

static inline bool event_is_touch(const Event *event) {
  return event->kind == EVENT_TOUCH || event->kind == EVENT_TOUCH_DRAG;
}

/// What a finger's event is when that finger stands in for the mouse.
Event event_as_mouse(const Event *touch);

/// It tells of the player's window or keyboard, so it stays true after a rewind.
static inline bool event_is_setting(const Event *event) {
  return event->kind == EVENT_ASPECT || event->kind == EVENT_KEY_LABEL;
}

/// The verbs that `event_parse` knows. Ends with NULL.
extern const char *const EVENT_VERBS[];

/// Reads a replay line from its verb on, cutting it up. One line may hold several events.
bool event_parse(char *line, int64_t tick, EventList *events, Error *error);

/// Writes from the verb on. Reading that gives the same event, bit for bit.
void event_format(const Event *event, Text *text);

/// Adds typed text, in as many events as it needs.
void event_add_text(EventList *events, Event event, const char *text);
