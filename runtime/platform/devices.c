#include "platform/devices.h"

#include "core/hash.h"
#include "core/maths.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WHEEL_CLICKS = 32 };

static void add(EventList *events, Event event) {
  bool named = event.kind >= EVENT_ACTION || control_name((ControlKind)event.kind, event.code);
  if (!event.player) event.player = 1;
  if (named) ARRAY_PUSH(events, event); // a replay could not hold the others
}

static Event pointing(const Devices *devices, Event event, int x, int y) {
  if (SDL_GetRelativeMouseMode() || devices->window_height <= 0) return event;
  float scale = SCREEN_HEIGHT / devices->window_height;
  event.has_position = true;
  event.x = (float)x * scale;
  event.y = (float)y * scale;
  return event;
}

static void add_wheel(EventList *events, int clicks, int positive, int negative) {
  for (int i = 0; i < abs(clicks) && i < MAX_WHEEL_CLICKS; i++)
    for (int value = 1; value >= 0; value--)
      add(events, (Event){.kind = EVENT_MOUSE_BUTTON,
                          .code = clicks > 0 ? positive : negative,
                          .value = (float)value});
}

/// 0 for a pad that has no slot.
static int player_of(const Devices *devices, SDL_JoystickID instance) {
  for (int i = 0; i < MAX_PLAYERS; i++)
    if (devices->slots[i].pad && devices->slots[i].instance == instance) return i + 1;
  return 0;
}

static void plug_in(Devices *devices, int index, EventList *events) {
  SDL_JoystickID instance = SDL_JoystickGetDeviceInstanceID(index);
  SDL_GameController *pad = player_of(devices, instance) ? NULL : SDL_GameControllerOpen(index);
  if (!pad) return;
  SDL_JoystickGUID model = SDL_JoystickGetDeviceGUID(index);
  const char *serial = SDL_GameControllerGetSerial(pad);
  uint64_t identity = hash_string(HASH_FIELD(0, model.data), serial ? serial : "");
  PadSlot *chosen = NULL;
  for (PadSlot *slot = devices->slots; slot < devices->slots + MAX_PLAYERS; slot++)
    if (!slot->pad && (!chosen || (slot->identity == identity && chosen->identity != identity)))
      chosen = slot;
  if (!chosen) {
    SDL_GameControllerClose(pad);
    return;
  }
  *chosen = (PadSlot){pad, instance, identity};
  add(events,
      (Event){.kind = EVENT_PAD_CONNECTION, .player = player_of(devices, instance), .value = 1});
}

static void translate_pad(Devices *devices, const SDL_Event *from, EventList *events) {
  Event event = {.player = player_of(devices, from->cdevice.which)}; // every pad event starts alike
  if (!event.player) return;
  if (from->type == SDL_CONTROLLERDEVICEREMOVED) {
    SDL_GameControllerClose(devices->slots[event.player - 1].pad);
    devices->slots[event.player - 1].pad = NULL;
    event.kind = EVENT_PAD_CONNECTION;
  } else if (from->type == SDL_CONTROLLERAXISMOTION) {
    event.kind = EVENT_PAD_AXIS;
    event.code = from->caxis.axis;
    event.value = max_f(roundf((float)from->caxis.value / 3.2767f) / 1e4f,
                        -1); // four digits keep replays readable
  } else {
    event.kind = EVENT_PAD_BUTTON;
    event.code = from->cbutton.button;
    event.value = from->cbutton.state;
  }
  add(events, event);
}

/// A new finger takes the lowest number that is free. NULL if there is none, or it is not known.
static FingerSlot *find_finger(Devices *devices, const SDL_TouchFingerEvent *from) {
  FingerSlot *unused = NULL;
  for (FingerSlot *slot = devices->fingers; slot < devices->fingers + MAX_FINGERS; slot++) {
    if (slot->is_down && slot->screen == from->touchId && slot->id == from->fingerId) return slot;
    if (!slot->is_down && !unused) unused = slot;
  }
  return from->type == SDL_FINGERDOWN ? unused : NULL;
}

static void translate_finger(Devices *devices, const SDL_TouchFingerEvent *from,
                             EventList *events) {
  FingerSlot *slot = find_finger(devices, from);
  bool is_screen =
      SDL_GetTouchDeviceType(from->touchId) == SDL_TOUCH_DEVICE_DIRECT; // and no touchpad
  if (!slot || !is_screen || devices->window_height <= 0) return;
  *slot = (FingerSlot){from->type != SDL_FINGERUP, from->touchId, from->fingerId};
  float scale = SCREEN_HEIGHT / devices->window_height;
  add(events,
      (Event){.kind = from->type == SDL_FINGERMOTION ? EVENT_TOUCH_DRAG : EVENT_TOUCH,
              .code = (int)(slot - devices->fingers) + 1,
              .value = from->type == SDL_FINGERDOWN ? 1.0f : 0.0f,
              .has_position = true,
              .x = roundf(from->x * devices->width * scale), // whole units keep replays readable
              .y = roundf(from->y * devices->height * scale)});
}

void devices_translate(Devices *devices, const SDL_Event *from, EventList *events) {
  switch (from->type) {
  case SDL_KEYDOWN:
  case SDL_KEYUP:
    add(events, (Event){.kind = EVENT_KEY,
                        .code = (int)from->key.keysym.scancode,
                        .value = from->key.state,
                        .repeat = from->key.repeat});
    break;
  case SDL_TEXTINPUT: event_add_text(events, (Event){.player = 1}, from->text.text); break;
  case SDL_MOUSEMOTION:
    add(events, pointing(devices,
                         (Event){.kind = EVENT_MOUSE_MOTION,
                                 .dx = (float)from->motion.xrel,
                                 .dy = (float)from->motion.yrel},
                         from->motion.x, from->motion.y));
    break;
  case SDL_MOUSEBUTTONDOWN:
  case SDL_MOUSEBUTTONUP:
    if (from->button.button >= MOUSE_WHEEL_UP) break;
    add(events, pointing(devices,
                         (Event){.kind = EVENT_MOUSE_BUTTON,
                                 .code = from->button.button,
                                 .value = from->button.state},
                         from->button.x, from->button.y));
    break;
  case SDL_MOUSEWHEEL:
    add_wheel(events, from->wheel.y, MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN);
    add_wheel(events, from->wheel.x, MOUSE_WHEEL_RIGHT, MOUSE_WHEEL_LEFT);
    break;
  case SDL_FINGERDOWN:
  case SDL_FINGERUP:
  case SDL_FINGERMOTION: translate_finger(devices, &from->tfinger, events); break;
  case SDL_WINDOWEVENT:
    if (from->window.event != SDL_WINDOWEVENT_FOCUS_LOST &&
        from->window.event != SDL_WINDOWEVENT_FOCUS_GAINED)
      break;
    for (int player = 1; player <= MAX_PLAYERS; player++)
      if (player == 1 || devices->slots[player - 1].pad)
        add(events, (Event){.kind = EVENT_FOCUS,
                            .player = player,
                            .value = (float)(from->window.event == SDL_WINDOWEVENT_FOCUS_GAINED)});
    break;
  case SDL_CONTROLLERDEVICEADDED: plug_in(devices, from->cdevice.which, events); break;
  case SDL_CONTROLLERDEVICEREMOVED:
  case SDL_CONTROLLERAXISMOTION:
  case SDL_CONTROLLERBUTTONDOWN:
  case SDL_CONTROLLERBUTTONUP: translate_pad(devices, from, events); break;
  default: break;
  }
}

static bool follows_layout(int code) {
  return (code >= SDL_SCANCODE_A && code <= SDL_SCANCODE_0) ||
         (code >= SDL_SCANCODE_MINUS && code <= SDL_SCANCODE_SLASH) ||
         code == KEY_BESIDE_LEFT_SHIFT;
}

void devices_add_labels(Devices *devices, EventList *events) {
  for (int code = 0; code <= KEY_BESIDE_LEFT_SHIFT; code++) {
    if (!follows_layout(code)) continue;
    const char *usual = control_label((Control){.kind = CONTROL_KEY, .code = code});
    const char *label = SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)code));
    char *sent = devices->labels[code];
    if (!*label) label = usual;
    if (strcmp(label, *sent ? sent : usual) == 0) continue;
    Event event = {.kind = EVENT_KEY_LABEL, .code = code};
    snprintf(event.text, MAX_EVENT_TEXT, "%s", label);
    memcpy(sent, event.text, MAX_EVENT_TEXT);
    add(events, event);
  }
}

void devices_take_text(const Devices *devices, bool takes_text, const TextField *field) {
  if (takes_text && field) {
    float scale = devices->window_height / SCREEN_HEIGHT;
    SDL_SetTextInputRect(&(SDL_Rect){(int)(field->x * scale), (int)(field->y * scale),
                                     (int)(field->width * scale), (int)(field->height * scale)});
  }
  if (takes_text == (bool)SDL_IsTextInputActive()) return;
  if (takes_text) SDL_StartTextInput();
  else SDL_StopTextInput();
}

void devices_close(Devices *devices) {
  for (int i = 0; i < MAX_PLAYERS; i++)
    if (devices->slots[i].pad) SDL_GameControllerClose(devices->slots[i].pad);
  *devices = (Devices){0};
}
