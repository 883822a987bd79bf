// Finds and swaps the Lua functions that a game can reach, wherever they are kept. Scripts never
// get these: they are for reloading code and for switching a mod off.
#pragma once

#include "script/vm.h"

/// Pushes a set of the Lua functions whose source starts with `prefix`.
void heap_push_functions(lua_State *L, const char *prefix);

/// Adds a table, a key and a function to the list at `fields`, for each field that holds one. Given
/// a `root` other than 0, it looks only at what that table or a module has gained since last time.
void heap_list_function_fields(lua_State *L, int fields, int root);

/// Pushes a list with a table, a key, the old function and the new, for each of those fields that
/// now holds a function whose source starts with `prefix`. It brings `fields` up to date.
void heap_push_patches(lua_State *L, int fields, const char *prefix);

/// Wherever a key of the table at `swaps` is kept, puts its value. The running coroutine is left
/// out.
void heap_swap(lua_State *L, int swaps);

/// Pushes the top-level locals of a script by name, as it left them or has them now; else nil.
void heap_push_top_locals(lua_State *L, const char *source);

/// A script that starts with this has its top-level locals kept when it ends.
#define KEEP_TOP_LOCALS "local lope_top_locals <close> = '';"

bool heap_runs_source(lua_State *coroutine, const char *prefix);
