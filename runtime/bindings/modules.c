// `require`, and the table of modules that are written in C.
#include "bindings/bindings.h"
#include "nodes/types.h"

#include "assets/embedded.h"
#include "script/heap.h"

#include <string.h>

enum { MAX_OPENERS = 6 };

/// What is no node. Each module, and each that a node type names, is also a field of "lope.host".
/// A file of the same name in scripts/lope goes before it.
static const struct {
  const char *name;
  void (*openers[MAX_OPENERS])(lua_State *L);
} NATIVE[] = {
    {"core", {open_vectors, open_rotations, open_transforms, open_maths, open_core}},
    {"geometry", {open_geometry}},
    {"input", {open_input}},
    {"physics", {open_shapes, open_queries}},
    {"nav", {open_nav_mesh, open_nav_server}},
    {"draw", {open_environment, open_canvas, open_text}},
};

bool bindings_compile(lua_State *L, const char *source, size_t size, const char *file) {
  char name[MAX_PATH + 1];
  snprintf(name, sizeof name, "@%s", file);
  Text text = {0};
  text_add_bytes(&text, source, size);
  size_t start = strncmp(text_string(&text), "#!", 2) == 0 ? strcspn(text.items, "\n") : 0;
  Text chunk = {0};
  bool is_bytecode =
      text.count && text.items[start] == LUA_SIGNATURE[0]; // for Lua to refuse by name
  if (strncmp(file, BUILT_IN "lope/", strlen(BUILT_IN "lope/")) != 0 && !is_bytecode)
    text_add(&chunk, KEEP_TOP_LOCALS);
  text_add_bytes(&chunk, text_string(&text) + start, text.count - start);
  int status = luaL_loadbufferx(L, chunk.items, chunk.count, name, "t");
  ARRAY_FREE(&chunk);
  ARRAY_FREE(&text);
  return status == LUA_OK;
}

void bindings_push_source(lua_State *L, const char *name) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_SOURCES);
  int type = lua_getfield(L, -1, name);
  lua_remove(L, -2);
  if (type == LUA_TSTRING) return;
  lua_pop(L, 1);
  Error error;
  const Text *text = assets_script(sim_of(L)->assets, name, &error);
  if (!text) vm_error(L, "%s", error.text);
  lua_pushlstring(L, text_string(text), text->count);
}

void bindings_load_script(lua_State *L, const char *path) {
  char name[MAX_PATH + 1] = "@";
  char mod[MAX_MOD_ID];
  files_resolve(&sim_of(L)->assets->files, path, name + 1);
  bool is_of_mod = vm_mod_of_source(name, mod);
  bindings_push_source(L, name + 1);
  if (!bindings_compile(L, lua_tostring(L, -1), lua_rawlen(L, -1), name + 1)) {
    if (is_of_mod) memcpy(vm_of(L)->watch->suspect, mod, sizeof mod);
    lua_error(L);
  }
  lua_remove(L, -2);
  if (!is_of_mod) return;
  bindings_push_privileged(L, "mods");
  lua_getfield(L, -1, "globals_of");
  lua_pushstring(L, mod);
  lua_call(L, 1, 1);
  lua_setupvalue(L, -3, 1);
  lua_pop(L, 1);
}

/// "a.b" is a/b.lua or a/b/init.lua. Gives the first when neither exists.
static bool find_module(lua_State *L, const char *name, char path[MAX_PATH]) {
  bool in_library = strcmp(name, "lope") == 0 || strncmp(name, "lope.", 5) == 0;
  int mod = strncmp(name, MOD_PREFIX, strlen(MOD_PREFIX)) == 0 ? (int)strcspn(name, "/")
                                                               : 0; // its id may have dots
  lua_pushlstring(L, name, (size_t)mod);
  luaL_gsub(L, name + mod, ".", "/");
  lua_concat(L, 2);
  const char *stem = lua_tostring(L, -1);
  Error error;
  for (int attempt = 0; attempt < 3; attempt++) {
    lua_pushfstring(L, "%s%s%s.lua", in_library ? BUILT_IN : "", stem, attempt == 1 ? "/init" : "");
    if (!path_in_game(path, "", lua_tostring(L, -1), &error)) vm_error(L, "%s", error.text);
    lua_pop(L, 1);
    if (files_exist(&sim_of(L)->assets->files, path)) {
      lua_pop(L, 1);
      return true;
    }
  }
  lua_pop(L, 1);
  return false;
}

static _Noreturn void fail_library_module(lua_State *L, const char *name) {
  lua_newtable(L);
  for (size_t i = 1; i < COUNT_OF(NATIVE); i++) set_field(L, NATIVE[i].name, push_boolean(L, true));
  for (const NodeType *const *type = NODE_TYPES; *type; type++)
    if (strcmp((*type)->module, "core") != 0) set_field(L, (*type)->module, push_boolean(L, true));
  for (const EmbeddedFile *file = embedded_files; file->path; file++) {
    if (strncmp(file->path, "lope/", 5) != 0) continue;
    lua_pushlstring(L, file->path + 5, strcspn(file->path + 5, "./"));
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
  }
  vm_error(L, "lope has no module '%.60s'%s", name + 5,
           push_nearest_key(L, lua_gettop(L), name + 5));
}

static int run_module(lua_State *L) {
  const char *name = lua_tostring(L, 1);
  char path[MAX_PATH];
  bindings_require(L, "lope.host");
  if (lua_getfield(L, -1, "native") == LUA_TTABLE &&
      lua_getfield(L, -1, name) == LUA_TFUNCTION) { // the embedding program's
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    return 1;
  }
  lua_settop(L, 1);
  if (!find_module(L, name, path) && path_is_built_in(path)) {
    bindings_require(L, "lope.host");
    if (lua_getfield(L, -1, name + strlen("lope.")) != LUA_TTABLE) fail_library_module(L, name);
    return 1;
  }
  bindings_load_script(L, path);
  lua_Debug about;
  lua_pushvalue(L, -1);
  lua_getinfo(L, ">S", &about);
  char mod[MAX_MOD_ID];
  bool is_of_mod = vm_mod_of_source(about.source, mod);
  lua_pushvalue(L, 1);
  if (lua_pcall(L, 1, 1, 0) == LUA_OK) return 1;
  if (is_of_mod && !*vm_of(L)->watch->suspect) memcpy(vm_of(L)->watch->suspect, mod, sizeof mod);
  return lua_error(L);
}

void bindings_require(lua_State *L, const char *name) {
  Sim *sim = sim_of(L);
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODULES);
  int modules = lua_gettop(L);
  if (lua_getfield(L, modules, name) == LUA_TLIGHTUSERDATA)
    vm_error(L,
             "the module '%.60s' is required while it is still loading; require it inside the "
             "function that needs it",
             name);
  if (lua_isnil(L, -1)) {
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, modules, name);
    lua_pushcfunction(L, run_module);
    lua_pushstring(L, name);
    Owner outer = sim->owner;
    sim->owner = OWNER_GAME; // a module outlives whoever needed it first
    int status = lua_pcall(L, 1, 1, 0);
    sim->owner = outer;
    if (status == LUA_OK && lua_isnil(L, -1)) lua_pushboolean(L, true);
    if (status == LUA_OK) lua_pushvalue(L, -1);
    else lua_pushnil(L);
    lua_setfield(L, modules, name);
    if (status != LUA_OK) lua_error(L);
  }
  lua_replace(L, modules);
  lua_settop(L, modules);
}

static int require(lua_State *L) {
  const char *name = check_string(L, 1, "the module's name");
  if (strchr(name, ':'))
    vm_error(L, "'%.60s' is not a module's name; write one such as 'enemies.bat'", name);
  bindings_require(L, name);
  return 1;
}

/// Into the modules of "lope.host", which is at the top of the stack.
static void define_classes(lua_State *L) {
  for (const NodeType *const *type = NODE_TYPES; *type; type++) {
    luaL_getsubtable(L, -1, (*type)->module);
    class_define(L, *type);
    lua_pop(L, 1);
  }
  lua_getfield(L, -1, "core");
  lua_getfield(L, -1, NODE_TYPE.name);
  class_instantiate(L, lua_gettop(L), scene_of(L)->root);
  lua_setfield(L, -3, "root");
  lua_pop(L, 2);
}

void bindings_open(lua_State *L) {
  lua_pushglobaltable(L);
  vm_set_functions(L, (luaL_Reg[]){{"require", require}, {0}});
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MODULES);
  lua_newtable(L);
  open_host(L);
  class_open_host(L);
  open_host_level(L);
  open_host_nav(L);
  open_host_audio(L);
  open_host_materials(L);
  open_host_data(L);
  open_host_input(L);
  sim_of(L)->run_command = bindings_run_command;
  for (size_t i = 0; i < COUNT_OF(NATIVE); i++) {
    lua_newtable(L);
    for (size_t j = 0; NATIVE[i].openers[j]; j++) NATIVE[i].openers[j](L);
    lua_setfield(L, -2, NATIVE[i].name);
  }
  define_classes(L);
  lua_setfield(L, -2, "lope.host");
  bindings_require(L, "lope");
  lua_pop(L, 3);
}
