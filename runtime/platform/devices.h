// Turns SDL's events into lope's. The keyboard and mouse are player 1, and so is the first pad.
#pragma once

#include "input/event.h"

#include <SDL.h>

/// A player's place, which remembers its last pad so that the pad gets it back.
typedef struct {
  SDL_GameController *pad; ///< NULL while unplugged
  SDL_JoystickID instance;
  uint64_t identity;
} PadSlot;

/// All zeros to begin with.
typedef struct {
  PadSlot slots[MAX_PLAYERS];
  float window_height; ///< in the units of SDL's mouse positions; the caller keeps this up to date
} Devices;

void devices_translate(Devices *devices, const SDL_Event *from, EventList *events);
void devices_close(Devices *devices);
