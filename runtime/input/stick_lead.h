// How far a view has been turned by the `look_*` actions since the last tick, so that frames need
// not wait for the next one.
#pragma once

#include "input/input.h"

/// Seconds at a full push, right (x) and down (y). All zeros to begin with.
typedef struct {
  vec3s players[MAX_PLAYERS];
} StickLead;

/// Call once a frame, after its ticks. `pending` are the events that no tick has had yet. Both
/// times are the game's: that of the frame, and that of its ticks.
void stick_lead_advance(StickLead *lead, const Input *input, const EventList *pending,
                        float seconds, float ticked_seconds);
