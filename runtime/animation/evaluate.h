// From a mixer to its pose, when somebody asks for a bone or draws it.
#pragma once

#include "animation/mixer.h"

/// Leaves it in the skeleton's `pose` and `matrices`, unless it is there already. `lag` is how far
/// back toward the tick before it is wanted, from 0 to 1.
void mixer_evaluate(const Mixer *mixer, Skeleton *skeleton, float lag);
