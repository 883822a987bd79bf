// Takes a bone's travel, and its turn about the model's up, out of a clip, for the game to apply.
#pragma once

#include "animation/mixer.h"

/// From one phase to another, which may be some loops away in either direction.
RootMotion root_motion_between(const Skeleton *skeleton, int clip, int bone, Phase from, Phase to);

/// Puts the bone of a pose that was sampled from that clip back where the file has it.
void root_motion_remove(const Skeleton *skeleton, int clip, int bone, Float4 *pose);
