// Classifies a character's contacts: ground, the edge of a step, or an obstacle. The answers come
// from the level's shape near the contact, never from the speed or the tick rate, which is why
// stairs work the same at a creep and at a sprint.
#pragma once

#include "physics/character/mover.h"

/// The highest ledge that can be stepped onto at `point`, from the floor that it is on.
float ground_step_limit(const Mover *mover, vec3s point);

/// The same at a contact, counting the treads on the way to it: a wide capsule can touch the second
/// or third edge of a flight before the first.
float ground_stair_limit(Mover *mover, const Contact *contact);

/// Whether the contact is flat enough to stand on, and not the rim of something over the limit.
bool ground_is_floor(Mover *mover, const Contact *contact, float limit);

/// Whether a steep contact tops out by `limit`, and at what height.
bool ground_find_ledge(Mover *mover, const Contact *contact, float limit, float *ledge);

/// Whether there is walkable ground just before a ledge, at most `depth` below it.
bool ground_has_tread(Mover *mover, const Contact *contact, float ledge, float depth);

/// Rises until the feet clear a ledge, or the head is stopped. Returns the metres gained.
float ground_step_up(Mover *mover, float ledge);

/// Whether steep surfaces hold it up between them. If so, makes `contact` the floor that they form.
bool ground_is_crease(const Mover *mover, const Plane *surfaces, int count, Contact *contact);

/// Lifts the feet level with the rim of a drop that the round foot has sunk past.
void ground_stand_on_rim(Mover *mover);
