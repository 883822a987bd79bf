// Who entered and left each area during a tick. Static bodies never count: nearly every trigger
// touches the floor.
#pragma once

#include "physics/world.h"

/// Adds to `world->events`. What passed right through an area both enters and leaves.
void areas_update(World *world);

/// Reports at once the exits of bodies that were disabled, while their owners still exist.
void areas_drop_disabled(World *world);
