#include "input/control.h"

#include <stdio.h>
#include <string.h>

// By SDL's codes; a test compares the two. SDL has no name for the ISO key beside Left Shift.
// clang-format off
static const char *const KEYS[] = {
    [4] = "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P", "Q", "R",
    "S", "T", "U", "V", "W", "X", "Y", "Z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    "Return", "Escape", "Backspace", "Tab", "Space", "-", "=", "[", "]", "\\", "#", ";", "'", "`",
    ",", ".", "/", "CapsLock", "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11",
    "F12", "PrintScreen", "ScrollLock", "Pause", "Insert", "Home", "PageUp", "Delete", "End",
    "PageDown", "Right", "Left", "Down", "Up", "Numlock", "Keypad /", "Keypad *", "Keypad -",
    "Keypad +", "Keypad Enter", "Keypad 1", "Keypad 2", "Keypad 3", "Keypad 4", "Keypad 5",
    "Keypad 6", "Keypad 7", "Keypad 8", "Keypad 9", "Keypad 0", "Keypad .", "NonUSBackslash",
    "Application", "Power", "Keypad =", "F13", "F14", "F15", "F16", "F17", "F18", "F19", "F20",
    "F21", "F22", "F23", "F24", "Execute", "Help", "Menu", "Select", "Stop", "Again", "Undo", "Cut",
    "Copy", "Paste", "Find", "Mute", "VolumeUp", "VolumeDown", [133] = "Keypad ,",
    "Keypad = (AS400)", [153] = "AltErase", "SysReq", "Cancel", "Clear", "Prior",
    [159] = "Separator", "Out", "Oper", "Clear / Again", "CrSel", "ExSel", [176] = "Keypad 00",
    "Keypad 000", "ThousandsSeparator", "DecimalSeparator", "CurrencyUnit", "CurrencySubUnit",
    "Keypad (", "Keypad )", "Keypad {", "Keypad }", "Keypad Tab", "Keypad Backspace", "Keypad A",
    "Keypad B", "Keypad C", "Keypad D", "Keypad E", "Keypad F", "Keypad XOR", "Keypad ^",
    "Keypad %", "Keypad <", "Keypad >", "Keypad &", "Keypad &&", "Keypad |", "Keypad ||",
    "Keypad :", "Keypad #", "Keypad Space", "Keypad @", "Keypad !", "Keypad MemStore",
    "Keypad MemRecall", "Keypad MemClear", "Keypad MemAdd", "Keypad MemSubtract",
    "Keypad MemMultiply", "Keypad MemDivide", "Keypad +/-", "Keypad Clear", "Keypad ClearEntry",
    "Keypad Binary", "Keypad Octal", "Keypad Decimal", "Keypad Hexadecimal", [224] = "Left Ctrl",
    "Left Shift", "Left Alt", "Left GUI", "Right Ctrl", "Right Shift", "Right Alt", "Right GUI",
    [257] = "ModeSwitch", "AudioNext", "AudioPrev", "AudioStop", "AudioPlay", "AudioMute",
    "MediaSelect", "WWW", "Mail", "Calculator", "Computer", "AC Search", "AC Home", "AC Back",
    "AC Forward", "AC Stop", "AC Refresh", "AC Bookmarks", "BrightnessDown", "BrightnessUp",
    "DisplaySwitch", "KBDIllumToggle", "KBDIllumDown", "KBDIllumUp", "Eject", "Sleep", "App1",
    "App2", "AudioRewind", "AudioFastForward", "SoftLeft", "SoftRight", "Call",
};
static const char *const MOUSE_BUTTONS[] = {
    [1] = "left", "middle", "right", "x1", "x2", "wheelup", "wheeldown", "wheelleft", "wheelright",
};
static const char *const PAD_BUTTONS[] = {
    "a", "b", "x", "y", "back", "guide", "start", "leftstick", "rightstick", "leftshoulder",
    "rightshoulder", "dpup", "dpdown", "dpleft", "dpright", "misc1", "paddle1", "paddle2",
    "paddle3", "paddle4", "touchpad",
};
static const char *const FINGERS[MAX_FINGERS + 1] = {[1] = "1", "2", "3", "4", "5", "6", "7", "8", "9", "10"};
static const char *const AXES[] = {
    "leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger",
};

// For players to read, in the same orders. An axis has its positive half first.
static const char *const MOUSE_LABELS[] = {
    [1] = "Left click", "Middle click", "Right click", "Mouse back", "Mouse forward", "Wheel up",
    "Wheel down", "Wheel left", "Wheel right",
};
static const char *const PAD_LABELS[] = {
    "A", "B", "X", "Y", "Back", "Guide", "Start", "Left stick press", "Right stick press",
    "Left shoulder", "Right shoulder", "D-pad up", "D-pad down", "D-pad left", "D-pad right",
    "Share", "Paddle 1", "Paddle 2", "Paddle 3", "Paddle 4", "Touchpad",
};
static const char *const AXIS_LABELS[][2] = {
    {"Left stick right", "Left stick left"}, {"Left stick down", "Left stick up"},
    {"Right stick right", "Right stick left"}, {"Right stick down", "Right stick up"},
    {"Left trigger", "Left trigger"}, {"Right trigger", "Right trigger"},
};
// clang-format on

_Static_assert(COUNT_OF(MOUSE_LABELS) == COUNT_OF(MOUSE_BUTTONS) &&
                   COUNT_OF(PAD_LABELS) == COUNT_OF(PAD_BUTTONS) &&
                   COUNT_OF(AXIS_LABELS) == COUNT_OF(AXES),
               "each control has a label");

static const char *const PREFIXES[] = {"key", "mouse", "pad", "touch", "axis", NULL};

static const struct {
  const char *const *names;
  size_t count;
  const char *noun;
} KINDS[] = {
    {KEYS, COUNT_OF(KEYS), "key"},
    {MOUSE_BUTTONS, COUNT_OF(MOUSE_BUTTONS), "mouse button"},
    {PAD_BUTTONS, COUNT_OF(PAD_BUTTONS), "pad button"},
    {FINGERS, COUNT_OF(FINGERS), "finger, of 1 to 10,"},
    {AXES, COUNT_OF(AXES), "pad axis"},
};

const char *control_name(ControlKind kind, int code) {
  return kind < CONTROL_ACTION && code >= 0 && (size_t)code < KINDS[kind].count
             ? KINDS[kind].names[code]
             : NULL;
}

const char *control_label(Control control) {
  switch (control.kind) {
  case CONTROL_MOUSE: return MOUSE_LABELS[control.code];
  case CONTROL_PAD: return PAD_LABELS[control.code];
  case CONTROL_TOUCH: return "Touch";
  case CONTROL_AXIS: return AXIS_LABELS[control.code][control.negative];
  default: return control.code == KEY_BESIDE_LEFT_SHIFT ? "<" : KEYS[control.code];
  }
}

static bool same_name(const char *a, const char *b) {
  for (;; a++, b++) {
    a += strspn(a, " _");
    b += strspn(b, " _");
    if (!text_same_letter(*a, *b)) return false;
    if (!*a) return true;
  }
}

bool control_find(ControlKind kind, const char *name, int *code, Error *error) {
  static const char *const OTHER_KEY_NAMES[][2] = {{"Enter", "Return"},
                                                   {"Esc", "Escape"},
                                                   {"Shift", "Left Shift"},
                                                   {"Ctrl", "Left Ctrl"},
                                                   {"Alt", "Left Alt"}};
  Suggestion suggestion = {.wrong = name};
  for (*code = 0; (size_t)*code < KINDS[kind].count; ++*code) {
    const char *known = KINDS[kind].names[*code];
    if (known && same_name(known, name)) return true;
  }
  for (size_t i = 0; i < KINDS[kind].count; i++)
    if (KINDS[kind].names[i]) suggestion_consider(&suggestion, KINDS[kind].names[i]);
  for (size_t i = 0; kind == CONTROL_KEY && i < COUNT_OF(OTHER_KEY_NAMES); i++)
    if (same_name(OTHER_KEY_NAMES[i][0], name)) suggestion.best = OTHER_KEY_NAMES[i][1];
  return error_set(error, "there is no %s called '%.40s'%s", KINDS[kind].noun, name,
                   suggestion_hint(&suggestion));
}

bool control_parse(const char *text, Control *control, Error *error) {
  char copy[2 * MAX_CONTROL_TEXT];
  char *name = copy;
  snprintf(copy, sizeof copy, "%s", text);
  int kind = text_find(text_trim(text_next_field(&name, ":")), PREFIXES);
  if (kind < 0 || kind == CONTROL_TOUCH || !name)
    return error_set(
        error,
        "'%.40s' is not a binding; write it like key:Space, mouse:left, pad:a or axis:leftx-",
        text);
  name = text_trim(name);
  *control = (Control){.kind = (ControlKind)kind,
                       .negative = kind == CONTROL_AXIS && text_ends_with(name, "-")};
  if (control->negative || (kind == CONTROL_AXIS && text_ends_with(name, "+")))
    name[strlen(name) - 1] = 0;
  return control_find(control->kind, name, &control->code, error);
}

void control_format(Control control, char text[MAX_CONTROL_TEXT]) {
  const char *sign = "";
  if (control.kind == CONTROL_AXIS) sign = control.negative ? "-" : "+";
  snprintf(text, MAX_CONTROL_TEXT, "%s:%s%s", PREFIXES[control.kind],
           control_name(control.kind, control.code), sign);
}
