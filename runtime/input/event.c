#include "input/event.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
  PRESS,
  RELEASE,
  TAP,
  KEY,
  MOUSE,
  PAD,
  TOUCH,
  TEXT,
  FOCUS,
  ASPECT,
  PLAYER,
  RELOAD,
  TUNE,
  CONSOLE,
  MOD,
  MESSAGE,
  JOIN,
  LEAVE
};
const char *const EVENT_VERBS[] = {
    "press",  "release", "tap",  "key",     "mouse", "pad",     "touch", "text",  "focus", "aspect",
    "player", "reload",  "tune", "console", "mod",   "message", "join",  "leave", NULL};

enum { WAY_UP, WAY_DOWN, WAY_TAP, WAY_OTHER };

typedef struct {
  char *rest;
  Event event;
  EventList *events;
  Error *error;
} Parser;

static bool at_end(Parser *parser) {
  parser->rest += strspn(parser->rest, TEXT_SPACES);
  return !*parser->rest || *parser->rest == '#';
}

static char *next_word(Parser *parser) {
  return at_end(parser) ? NULL : text_next_word(&parser->rest);
}

static int next_choice(Parser *parser, const char *const *choices, const char *usage) {
  const char *word = next_word(parser);
  int choice = text_find(word, choices);
  if (choice >= 0) return choice;
  Suggestion suggestion = {.wrong = word ? word : ""};
  if (word) suggestion_consider_all(&suggestion, choices);
  error_set(parser->error, "expected %s, not '%.40s'%s", usage, suggestion.wrong,
            suggestion_hint(&suggestion));
  return -1;
}

static bool next_number(Parser *parser, const char *what, double low, double high, float *number) {
  const char *word = next_word(parser);
  double value;
  if (!text_to_number(word, &value) || value < low || value > high)
    return error_set(parser->error, "%s must be a number from %g to %g, not '%.40s'", what, low,
                     high, word ? word : "");
  *number = (float)value;
  return true;
}

static bool add(Parser *parser, float value) {
  parser->event.value = value;
  ARRAY_PUSH(parser->events, parser->event);
  return true;
}

static bool add_way(Parser *parser, int way, float value) {
  if (way != WAY_UP) add(parser, value);
  if (way != WAY_DOWN) add(parser, 0);
  return true;
}

static bool parse_action(Parser *parser, int way) {
  const char *name = next_word(parser);
  if (!name || strlen(name) >= MAX_EVENT_TEXT)
    return error_set(parser->error, "expected the name of an action");
  parser->event.kind = EVENT_ACTION;
  snprintf(parser->event.text, MAX_EVENT_TEXT, "%s", name);
  float strength = 1;
  if (way != WAY_UP && !at_end(parser) && !next_number(parser, "the strength", 0, 1, &strength))
    return false;
  return add_way(parser, way, strength);
}

/// A name may be several words, as "Left Shift" is.
static bool parse_control(Parser *parser, EventKind kind, bool several_words) {
  Text name = {0};
  do {
    const char *word = next_word(parser);
    if (!word) break;
    text_add(&name, name.count ? " %s" : "%s", word);
  } while (several_words || !name.count);
  parser->event.kind = kind;
  bool found =
      control_find((ControlKind)kind, text_string(&name), &parser->event.code, parser->error);
  ARRAY_FREE(&name);
  return found;
}

static bool parse_key_label(Parser *parser) {
  if (!parse_control(parser, EVENT_KEY, false)) return false;
  const char *label = next_word(parser);
  if (!label || !*label || strlen(label) >= MAX_EVENT_TEXT)
    return error_set(parser->error, "expected a key and its label, as in: key label W \"Z\"");
  parser->event.kind = EVENT_KEY_LABEL;
  snprintf(parser->event.text, MAX_EVENT_TEXT, "%s", label);
  return add(parser, 0);
}

static bool parse_key(Parser *parser) {
  enum { REPEAT = WAY_OTHER, LABEL };
  int way = next_choice(parser, (const char *[]){"up", "down", "tap", "repeat", "label", NULL},
                        "down, up, tap, repeat or label after 'key'");
  if (way == LABEL) return parse_key_label(parser);
  parser->event.repeat = way == REPEAT;
  if (way < 0 || !parse_control(parser, EVENT_KEY, true)) return false;
  return add_way(parser, way == REPEAT ? WAY_DOWN : way, 1);
}

static bool parse_position(Parser *parser) {
  parser->event.has_position = true;
  return next_number(parser, "x", -1e6, 1e6, &parser->event.x) &&
         next_number(parser, "y", -1e6, 1e6, &parser->event.y);
}

static bool parse_mouse(Parser *parser) {
  enum { MOVE = WAY_OTHER, TO };
  int way = next_choice(parser, (const char *[]){"up", "down", "tap", "move", "to", NULL},
                        "move, to, down, up or tap after 'mouse'");
  Event *event = &parser->event;
  event->kind = EVENT_MOUSE_MOTION;
  if (way < 0) return false;
  if (way == MOVE) {
    if (!next_number(parser, "x", -1e6, 1e6, &event->dx)) return false;
    if (!next_number(parser, "y", -1e6, 1e6, &event->dy)) return false;
  } else if (way != TO) {
    if (!parse_control(parser, EVENT_MOUSE_BUTTON, false)) return false;
  }
  bool has_position = way == TO || !at_end(parser);
  if (has_position && !parse_position(parser)) return false;
  if (way == MOVE || way == TO) return add(parser, 0);
  return add_way(parser, way, 1);
}

static bool parse_pad(Parser *parser) {
  enum { AXIS = WAY_OTHER, ADDED, REMOVED };
  int way =
      next_choice(parser, (const char *[]){"up", "down", "tap", "axis", "added", "removed", NULL},
                  "down, up, tap, axis, added or removed after 'pad'");
  float value = 0;
  parser->event.kind = EVENT_PAD_CONNECTION;
  if (way == ADDED || way == REMOVED) return add(parser, way == ADDED ? 1.0f : 0.0f);
  if (way == AXIS) {
    if (!parse_control(parser, EVENT_PAD_AXIS, false)) return false;
    if (!next_number(parser, "the axis", -1, 1, &value)) return false;
    return add(parser, value);
  }
  if (way < 0 || !parse_control(parser, EVENT_PAD_BUTTON, false)) return false;
  return add_way(parser, way, 1);
}

static bool parse_touch(Parser *parser) {
  enum { MOVE = WAY_OTHER };
  int way = next_choice(parser, (const char *[]){"up", "down", "tap", "move", NULL},
                        "down, move, up or tap after 'touch'");
  if (way < 0 || !parse_control(parser, EVENT_TOUCH, false)) return false;
  if ((way != WAY_UP || !at_end(parser)) && !parse_position(parser)) return false;
  if (way != MOVE) return add_way(parser, way, 1);
  parser->event.kind = EVENT_TOUCH_DRAG;
  return add(parser, 0);
}

Event event_as_mouse(const Event *touch) {
  Event mouse = *touch;
  mouse.kind = touch->kind == EVENT_TOUCH ? EVENT_MOUSE_BUTTON : EVENT_MOUSE_MOTION;
  mouse.code = touch->kind == EVENT_TOUCH ? MOUSE_LEFT : 0;
  return mouse;
}

void event_add_text(EventList *events, Event event, const char *text) {
  event.kind = EVENT_TEXT;
  Text piece = {0};
  while (*text) {
    text_add_code_point(&piece, text_next_code_point(&text));
    if (*text && piece.count + 4 < MAX_EVENT_TEXT) continue;
    memcpy(event.text, piece.items, piece.count + 1);
    ARRAY_PUSH(events, event);
    piece.count = 0;
  }
  ARRAY_FREE(&piece);
}

static bool parse_tune(Parser *parser) {
  Event *event = &parser->event;
  event->kind = EVENT_TUNE;
  event->subject = next_word(parser);
  const char *field = next_word(parser);
  double number;
  event->body = next_word(parser);
  if (!event->body || strlen(field) >= MAX_EVENT_TEXT ||
      (!text_to_number(event->body, &number) &&
       text_find(event->body, (const char *[]){"true", "false", NULL}) < 0))
    return error_set(
        parser->error,
        "expected a name, an export, and a number, true or false, as in: tune Player speed 8");
  snprintf(event->text, MAX_EVENT_TEXT, "%s", field);
  return add(parser, 0);
}

static bool parse_command(Parser *parser, int verb) {
  Event *event = &parser->event;
  if (verb == MOD) {
    if (next_choice(parser, (const char *[]){"off", NULL}, "off after 'mod'") < 0) return false;
    event->kind = EVENT_MOD_OFF;
    event->subject = next_word(parser);
    if (!event->subject) return error_set(parser->error, "expected a mod's id");
    return add(parser, 0);
  }
  event->kind = verb == RELOAD ? EVENT_RELOAD : EVENT_CONSOLE;
  if (verb == RELOAD) event->subject = next_word(parser);
  event->body = next_word(parser);
  if (!event->body)
    return error_set(parser->error, "expected %s in double quotes",
                     verb == RELOAD ? "a file, and its text" : "Lua");
  return add(parser, 0);
}

static bool parse_verb(Parser *parser, int verb) {
  const char *text;
  int choice;
  float aspect = 0;
  switch (verb) {
  case PRESS: return parse_action(parser, WAY_DOWN);
  case RELEASE: return parse_action(parser, WAY_UP);
  case TAP: return parse_action(parser, WAY_TAP);
  case KEY: return parse_key(parser);
  case MOUSE: return parse_mouse(parser);
  case PAD: return parse_pad(parser);
  case TOUCH: return parse_touch(parser);
  case TEXT:
    text = next_word(parser);
    if (!text) return error_set(parser->error, "expected the text, in double quotes");
    event_add_text(parser->events, parser->event, text);
    return true;
  case FOCUS:
    parser->event.kind = EVENT_FOCUS;
    choice = next_choice(parser, (const char *[]){"lost", "gained", NULL},
                         "lost or gained after 'focus'");
    if (choice < 0) return false;
    return add(parser, (float)choice);
  case ASPECT:
    parser->event.kind = EVENT_ASPECT;
    if (!next_number(parser, "the aspect ratio", 0.0625, 16, &aspect)) return false;
    return add(parser, aspect);
  case PLAYER: return error_set(parser->error, "an event has one player");
  case MESSAGE:
    parser->event.kind = EVENT_MESSAGE;
    text = next_word(parser);
    if (!text || strlen(text) > MAX_MESSAGE)
      return error_set(parser->error, "expected up to %d bytes of text, in double quotes",
                       MAX_MESSAGE);
    parser->event.body = text;
    return add(parser, 0);
  case JOIN: parser->event.kind = EVENT_JOIN; return add(parser, 0);
  case LEAVE: parser->event.kind = EVENT_LEAVE; return add(parser, 0);
  case TUNE: return parse_tune(parser);
  default: return parse_command(parser, verb);
  }
}

bool event_parse(char *line, int64_t tick, EventList *events, Error *error) {
  Parser parser = {
      .rest = line, .event = {.tick = tick, .player = 1}, .events = events, .error = error};
  int verb = next_choice(&parser, EVENT_VERBS, "an event such as 'press jump'");
  if (verb == PLAYER) {
    int64_t player;
    if (!text_to_integer(next_word(&parser), 1, MAX_PLAYERS, &player))
      return error_set(error, "players are numbered from 1 to %d", MAX_PLAYERS);
    parser.event.player = (int)player;
    verb = next_choice(&parser, EVENT_VERBS, "an event after the player");
  }
  if (verb < 0 || !parse_verb(&parser, verb)) return false;
  if (!at_end(&parser))
    return error_set(error, "unexpected '%.40s' at the end of the line", parser.rest);
  return true;
}

static void add_number(Text *text, float number) {
  text_add(text, " ");
  text_add_float(text, number);
}

static void add_name(Text *text, const char *name) {
  if (strpbrk(name, "#\"")) text_add_quoted(text, name);
  else text_add(text, "%s", name);
}

static void add_word(Text *text, const char *word) {
  if (!*word || strpbrk(word, TEXT_SPACES)) text_add_quoted(text, word);
  else add_name(text, word);
}

static const char *button_word(const Event *event) {
  if (event->repeat) return "repeat";
  return event->value != 0 ? "down" : "up";
}

void event_format(const Event *event, Text *text) {
  bool on = event->value != 0;
  if (event->player != 1) text_add(text, "player %d ", event->player);
  switch (event->kind) {
  case EVENT_KEY:
  case EVENT_MOUSE_BUTTON:
  case EVENT_PAD_BUTTON:
  case EVENT_TOUCH:
    text_add(text, "%s %s ", EVENT_VERBS[KEY + event->kind], button_word(event));
    add_name(text, control_name((ControlKind)event->kind, event->code));
    break;
  case EVENT_PAD_AXIS:
    text_add(text, "pad axis %s", control_name(CONTROL_AXIS, event->code));
    add_number(text, event->value);
    break;
  case EVENT_ACTION:
    text_add(text, on ? "press " : "release ");
    add_word(text, event->text);
    if (on && event->value != 1) add_number(text, event->value);
    break;
  case EVENT_MOUSE_MOTION:
    text_add(text, "mouse move");
    add_number(text, event->dx);
    add_number(text, event->dy);
    break;
  case EVENT_TOUCH_DRAG: text_add(text, "touch move %d", event->code); break;
  case EVENT_TEXT:
    text_add(text, "text ");
    text_add_quoted(text, event->text);
    break;
  case EVENT_PAD_CONNECTION: text_add(text, on ? "pad added" : "pad removed"); break;
  case EVENT_FOCUS: text_add(text, on ? "focus gained" : "focus lost"); break;
  case EVENT_ASPECT:
    text_add(text, "aspect");
    add_number(text, event->value);
    break;
  case EVENT_KEY_LABEL:
    text_add(text, "key label ");
    add_word(text, control_name(CONTROL_KEY, event->code));
    text_add(text, " ");
    text_add_quoted(text, event->text);
    break;
  case EVENT_RELOAD:
    text_add(text, "reload ");
    add_word(text, event->subject);
    text_add(text, " ");
    text_add_quoted(text, event->body);
    break;
  case EVENT_TUNE:
    text_add(text, "tune ");
    add_word(text, event->subject);
    text_add(text, " ");
    add_word(text, event->text);
    text_add(text, " %s", event->body);
    break;
  case EVENT_CONSOLE:
    text_add(text, "console ");
    text_add_quoted(text, event->body);
    break;
  case EVENT_MOD_OFF:
    text_add(text, "mod off ");
    add_word(text, event->subject);
    break;
  case EVENT_MESSAGE:
    text_add(text, "message ");
    text_add_quoted(text, event->body);
    break;
  case EVENT_JOIN: text_add(text, "join"); break;
  case EVENT_LEAVE: text_add(text, "leave"); break;
  }
  if (event->has_position) {
    add_number(text, event->x);
    add_number(text, event->y);
  }
}

size_t events_first_from(const EventList *list, int64_t tick) {
  size_t low = 0;
  size_t high = list->count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (list->items[middle].tick < tick) low = middle + 1;
    else high = middle;
  }
  return low;
}
