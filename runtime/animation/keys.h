// The value of one of a file's tracks at any time, as the glTF specification defines it.
#pragma once

#include "assets/rig.h"

/// Writes `track->width` numbers. With `is_just_before`, a key at that very time has not yet come.
void keys_evaluate(const KeyTrack *track, float seconds, bool is_just_before, float *value);

bool keys_are_constant(const KeyTrack *track);
