// A game's GLSL files, and the values that scripts give their uniforms.
#pragma once

#include "assets/material.h"
#include "script/vm.h"

/// Takes a path. The result lasts as long as the game, and changes when the file is reloaded.
const ShaderSource *check_shader(lua_State *L, int index);

/// Takes the name of a file, and its new text.
int reload_shader(lua_State *L);

/// Hold its picture before any script can run.
ShaderParameter check_shader_parameter(lua_State *L, const ShaderSource *shader, int name,
                                       int value);

/// In place of one of that name. It raises an error when there is no room.
void shader_parameters_set(lua_State *L, ShaderParameters *all, const ShaderParameter *parameter);
