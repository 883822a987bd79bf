// Turns SDL's events into lope's. The keyboard and mouse are player 1, and so is the first pad.
#pragma once

#include "scene/outputs.h"

#include <SDL.h>

/// A player's place, which remembers its last pad so that the pad gets it back.
typedef struct {
  SDL_GameController *pad; ///< NULL while unplugged
  SDL_JoystickID instance;
  uint64_t identity;
} PadSlot;

typedef struct {
  bool is_down;
  SDL_TouchID screen;
  SDL_FingerID id;
} FingerSlot;

/// All zeros to begin with.
typedef struct {
  PadSlot slots[MAX_PLAYERS];
  FingerSlot fingers[MAX_FINGERS];

  // In the units of SDL's mouse positions. The caller keeps these up to date.
  float width, height; ///< of the window
  float window_height; ///< of one player's view in it

  char labels[KEY_BESIDE_LEFT_SHIFT + 1][MAX_EVENT_TEXT]; ///< the last that were sent; or empty
} Devices;

void devices_translate(Devices *devices, const SDL_Event *from, EventList *events);

/// Adds an event for each key whose label is not what the game was last told.
void devices_add_labels(Devices *devices, EventList *events);

/// An input method takes letter keys for itself, so it is on only while there is somewhere to type.
/// `field` is optional.
void devices_take_text(const Devices *devices, bool takes_text, const TextField *field);
void devices_close(Devices *devices);
