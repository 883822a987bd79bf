// How far a model can reach, so that one that is out of view need not be posed to know it.
#pragma once

#include "animation/skeleton.h"

/// Metres from its origin, with every bone stretched out as far as any of its clips takes it, and
/// half as much again for layers that add to that.
float skeleton_reach(Skeleton *skeleton);
