// Finds and swaps the Lua functions that a game can reach, wherever they are kept. Scripts never
// get these: they are for reloading code and for switching a mod off.
#pragma once

#include "script/vm.h"

/// Pushes a set of the Lua functions whose source starts with `prefix`.
void heap_push_functions(lua_State *L, const char *prefix);

/// Pushes a table that has, for each table with functions in it, a copy of those fields.
void heap_push_function_fields(lua_State *L);

/// Wherever a key of the table at `swaps` is kept, puts its value. The running coroutine is left
/// out.
void heap_swap(lua_State *L, int swaps);

/// Pushes the top-level locals of a script by name, as it left them or has them now; else nil.
void heap_push_top_locals(lua_State *L, const char *source);

/// A script that starts with this has its top-level locals kept when it ends.
#define KEEP_TOP_LOCALS "local lope_top_locals <close> = '';"

bool heap_runs_source(lua_State *coroutine, const char *prefix);
