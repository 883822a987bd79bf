// A pose that is held over what the clips play, with some of its bones placed from outside. That is
// what a ragdoll is to its model.
#pragma once

#include "animation/mixer.h"

/// Holds the pose that the skeleton now has.
void hold_begin(Mixer *mixer, Arena *arena, const Skeleton *skeleton);
void hold_advance(Hold *hold, float seconds);

/// Changes the skeleton's `pose` and `matrices`. `lag` is as for `mixer_evaluate`.
void hold_apply(const Hold *hold, Skeleton *skeleton, float lag);
