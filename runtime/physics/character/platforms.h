// Platforms carry the characters that stand on them and push those in their way.
#pragma once

#include "physics/world.h"

/// Catches characters up with every platform that has moved, and lists them in `world->shoved`.
/// It runs before each character's move and at the end of the tick, so the order in which
/// platforms and riders move makes no difference to where a rider ends.
void platforms_settle(World *world);
