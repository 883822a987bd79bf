// A level with another file's clips after its own. It is an asset that shares all else with the
// first, so a clip's number depends on nothing but the files that a model has been given.
#pragma once

#include "animation/retarget.h"

/// Each new clip's name starts with `prefix`; one that the level already has is passed over. `map`
/// is not used for the same rig, and is NULL if there is none. NULL on failure.
const Level *library_add_clips(Assets *assets, const Level *level, const Level *source,
                               const char *prefix, const BoneMap *map, Error *error);
