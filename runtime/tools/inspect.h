// What a level file holds, in words.
#pragma once

#include "assets/level.h"

void inspect_level(const Level *level, const char *path, Text *report);
