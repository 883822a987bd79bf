// Areas (sensors, or triggers): what entered and left each during a tick. Static bodies never
// count, as nearly every trigger touches the floor.
#pragma once

#include "physics/world.h"

/// Adds to `world->events`. What passed right through an area both enters and leaves.
void areas_update(World *world);

/// Reports at once the exits of bodies that were disabled, while their owners still exist.
void areas_drop_disabled(World *world);

/// Lets a body enter the areas on its trail, before a teleport wipes that out.
void areas_notice_trail(World *world, const Body *body);
