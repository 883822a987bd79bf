#include "suites.h"

#include "input/event.h"

#include <SDL.h>

TEST(names_are_those_of_sdl) {
  int code;
  Error error;
  for (int key = 0; key < SDL_NUM_SCANCODES; key++) {
    const char *name = SDL_GetScancodeName((SDL_Scancode)key);
    if (!*name || key > SDL_SCANCODE_AUDIOFASTFORWARD) continue;
    assert_true(control_find(CONTROL_KEY, name, &code, &error));
    assert_int_equal(code, SDL_GetScancodeFromName(name));
  }
  for (int button = 0; button <= SDL_CONTROLLER_BUTTON_TOUCHPAD; button++)
    assert_string_equal(control_name(CONTROL_PAD, button),
                        SDL_GameControllerGetStringForButton((SDL_GameControllerButton)button));
  for (int axis = 0; axis < SDL_CONTROLLER_AXIS_MAX; axis++)
    assert_string_equal(control_name(CONTROL_AXIS, axis),
                        SDL_GameControllerGetStringForAxis((SDL_GameControllerAxis)axis));
}

static void assert_reads_back(Event event) {
  Text line = {0};
  EventList read = {0};
  Error error;
  event_format(&event, &line);
  if (!event_parse(line.items, 0, &read, &error)) fail_msg("%s", error.text);
  assert_int_equal(read.count, 1);
  FOR_EACH (copy, &read) {
    assert_true(copy->kind == event.kind && copy->player == event.player &&
                copy->code == event.code);
    assert_true(copy->value == event.value && copy->repeat == event.repeat &&
                copy->has_position == event.has_position);
    assert_true(copy->x == event.x && copy->y == event.y && copy->dx == event.dx &&
                copy->dy == event.dy);
    assert_string_equal(copy->text, event.text);
  }
  ARRAY_FREE(&line);
  ARRAY_FREE(&read);
}

TEST(every_event_reads_back_bit_for_bit) {
  Random random = {6};
  for (EventKind kind = EVENT_KEY; kind <= EVENT_PAD_AXIS; kind++) {
    for (int code = 0; code < SDL_NUM_SCANCODES; code++) {
      float value = kind == EVENT_PAD_AXIS ? random_between(&random, -1, 1) : (float)(code % 2);
      if (control_name((ControlKind)kind, code))
        assert_reads_back((Event){.player = 1 + code % MAX_PLAYERS,
                                  .kind = kind,
                                  .code = code,
                                  .value = value,
                                  .has_position = kind == EVENT_TOUCH});
    }
  }
  for (int i = 0; i < 1000; i++) {
    vec3s a = random_point(&random, 2000);
    vec3s b = random_point(&random, 1e-3f);
    assert_reads_back((Event){.player = 1,
                              .kind = EVENT_TOUCH_DRAG,
                              .code = 1 + i % MAX_FINGERS,
                              .has_position = true,
                              .x = a.x,
                              .y = b.x});
    assert_reads_back((Event){.player = 1,
                              .kind = EVENT_MOUSE_MOTION,
                              .has_position = true,
                              .x = a.x,
                              .y = b.x,
                              .dx = a.y,
                              .dy = b.y});
  }
  assert_reads_back((Event){.player = 1, .kind = EVENT_TEXT, .text = " \"#\\\n\té"});
  assert_reads_back((Event){.player = 2, .kind = EVENT_ACTION, .value = 0.3f, .text = "two words"});
  assert_reads_back(
      (Event){.player = 1, .kind = EVENT_KEY, .code = SDL_SCANCODE_W, .value = 1, .repeat = true});
  assert_reads_back((Event){.player = 1, .kind = EVENT_ASPECT, .value = 16.0f / 9});
}

SUITE(input, CASE(names_are_those_of_sdl), CASE(every_event_reads_back_bit_for_bit))
