// The C half of lope's Lua modules.
#pragma once

#include "assets/json.h"
#include "input/event.h"
#include "script/vm.h"

/// Adds `require`, `print` and the modules to a game's VM, and loads the module "lope".
void bindings_open(lua_State *L);

/// Pushes a script, compiled. `path` is in the game's folder, or built in.
void bindings_load_script(lua_State *L, const char *path);

/// Pushes a script's text as it now is. `name` is from `files_resolve`.
void bindings_push_source(lua_State *L, const char *name);

/// Pushes a module of scripts/lope/privileged.
void bindings_push_privileged(lua_State *L, const char *name);
void bindings_run_command(lua_State *L, const Event *event);

/// Pushes nil for NULL. Returns 1.
int bindings_push_json(lua_State *L, const cJSON *json);

/// Pushes a module.
void bindings_require(lua_State *L, const char *name);

/// Compiles a script's decoded text. Pushes the function, or the message and returns false.
bool bindings_compile(lua_State *L, const char *source, size_t size, const char *file);

// Each of these fills the table at the top of the stack. The first four need no game.
void open_vectors(lua_State *L);
void open_rotations(lua_State *L);
void open_transforms(lua_State *L);
void open_maths(lua_State *L);
void open_geometry(lua_State *L);
void open_core(lua_State *L);
void open_input(lua_State *L);
void open_shapes(lua_State *L);
void open_queries(lua_State *L);
void open_nav_mesh(lua_State *L);
void open_nav_server(lua_State *L);
void open_environment(lua_State *L);
void open_canvas(lua_State *L);
void open_text(lua_State *L);

// These go into "lope.host", which only the Lua half of the library uses.
void open_host(lua_State *L);
void open_host_data(lua_State *L);
void open_host_input(lua_State *L);
void open_host_level(lua_State *L);
void open_host_nav(lua_State *L);
void open_host_materials(lua_State *L);
void open_host_audio(lua_State *L);
