// Inverse kinematics on a posed skeleton.
#pragma once

#include "animation/mixer.h"

/// Changes the skeleton's `pose`, and brings its `matrices` up to date. `lag` is as for
/// `mixer_evaluate`.
void ik_apply(Skeleton *skeleton, const BoneGoal *goal, float lag);
