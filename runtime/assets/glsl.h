// What can be told of a game's shader without a driver. Comments do not count.
#pragma once

#include <stdbool.h>

bool glsl_uses(const char *text, const char *name);

/// As a function that gives `void` or `vec3`.
bool glsl_defines(const char *text, const char *function);

/// From 1; or 0 if it declares none of that name.
int glsl_line_of_uniform(const char *text, const char *name);
