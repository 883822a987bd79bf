// SDL's side, with virtual pads.
#include "games.h"

#include "platform/devices.h"

static void assert_events(Devices *devices, const char *expected) {
  EventList events = {0};
  Text lines = {0};
  for (SDL_Event event; SDL_PollEvent(&event);) devices_translate(devices, &event, &events);
  FOR_EACH (event, &events) {
    if (event->kind == EVENT_PAD_AXIS && event->code >= SDL_CONTROLLER_AXIS_TRIGGERLEFT)
      continue; // virtual ones rest half way
    event_format(event, &lines);
    text_add(&lines, "; ");
  }
  assert_string_equal(text_string(&lines), expected);
  ARRAY_FREE(&events);
  ARRAY_FREE(&lines);
}

static SDL_JoystickID plug_in(const char *name) {
  SDL_VirtualJoystickDesc pad = {.version = SDL_VIRTUAL_JOYSTICK_DESC_VERSION,
                                 .type = SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                 .naxes = SDL_CONTROLLER_AXIS_MAX,
                                 .nbuttons = 15,
                                 .name = name};
  return SDL_JoystickGetDeviceInstanceID(SDL_JoystickAttachVirtualEx(&pad));
}

static void unplug(SDL_JoystickID pad) {
  for (int i = 0; i < SDL_NumJoysticks(); i++)
    if (SDL_JoystickGetDeviceInstanceID(i) == pad) SDL_JoystickDetachVirtual(i);
}

TEST(pads_keep_their_slots) {
  SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
  assert_int_equal(SDL_Init(SDL_INIT_GAMECONTROLLER), 0);
  if (SDL_NumJoysticks()) skip(); // a real one would take a slot
  Devices devices = {0};
  SDL_JoystickID red = plug_in("red");
  SDL_JoystickID blue = plug_in("blue");
  assert_events(&devices, "pad added; player 2 pad added; ");
  unplug(red);
  assert_events(&devices, "pad removed; ");
  SDL_JoystickSetVirtualButton(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_BUTTON_A, 1);
  SDL_JoystickSetVirtualAxis(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_AXIS_LEFTX, -32768);
  assert_events(&devices, "player 2 pad axis leftx -1; player 2 pad down a; ");
  SDL_JoystickSetVirtualButton(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_BUTTON_A, 0);
  SDL_JoystickSetVirtualAxis(SDL_JoystickFromInstanceID(blue), SDL_CONTROLLER_AXIS_LEFTX, 0);
  assert_events(&devices, "player 2 pad axis leftx 0; player 2 pad up a; ");
  unplug(blue);
  assert_events(&devices, "player 2 pad removed; ");
  plug_in("blue");
  assert_events(&devices, "player 2 pad added; ");
  plug_in("green");
  assert_events(&devices, "pad added; ");
  devices_close(&devices);
  SDL_Quit();
}

TEST(the_pointer_is_in_screen_units_and_motion_in_counts) {
  assert_int_equal(SDL_Init(SDL_INIT_EVENTS), 0);
  Devices devices = {.window_height = 1440};
  SDL_PushEvent(
      &(SDL_Event){.motion = {.type = SDL_MOUSEMOTION, .x = 200, .y = 100, .xrel = 7, .yrel = -3}});
  SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
  SDL_PushEvent(
      &(SDL_Event){.window = {.type = SDL_WINDOWEVENT, .event = SDL_WINDOWEVENT_FOCUS_LOST}});
  assert_events(&devices,
                "mouse move 7 -3 100 50; mouse down wheeldown; mouse up wheeldown; focus lost; ");
  SDL_Quit();
}

SUITE(platform, CASE(pads_keep_their_slots),
      CASE(the_pointer_is_in_screen_units_and_motion_in_counts))
