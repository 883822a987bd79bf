// What one agent has found to be in its way, and plans round for a while.
#pragma once

#include "core/vec.h"

enum { MAX_DETOURS = 6 };

typedef struct {
  vec3s at;
  float radius; ///< 0 for a link
  int32_t link; ///< its number
} Detour;
