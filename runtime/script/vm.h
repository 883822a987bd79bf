// A Lua state that lives in an arena, reaches nothing outside it, and runs the same every time.
#pragma once

#include "core/arena.h"
#include "core/hash.h"
#include "core/random.h"
#include "script/watch.h"

#include <lauxlib.h>
#include <lua.h>

/// Fixed places in the registry, which are faster than names.
typedef enum {
  SLOT_FIRST = LUA_RIDX_LAST + 2, // the one between is luaL_ref's
  SLOT_VEC2 = SLOT_FIRST,         ///< metatables, in the order of ValueTag
  SLOT_VEC3,
  SLOT_QUAT,
  SLOT_BASIS,
  SLOT_TRANSFORM,
  SLOT_MODEL,
  SLOT_PROPERTY,
  SLOT_NAVMESH,
  SLOT_MATERIAL,
  SLOT_SHADERS,   ///< the name of a GLSL file -> its ShaderSource; at 1, the screen's material
  SLOT_WORKERS,   ///< call depth -> coroutine
  SLOT_NODES,     ///< index -> node
  SLOT_CALLBACKS, ///< Role -> name
  SLOT_WAITING,   ///< the number of a wait -> its coroutine, and back
  SLOT_HOOKS,     ///< functions of the Lua library that C calls
  SLOT_MODULES,   ///< name -> module
  SLOT_EVENT,     ///< the metatable of input events
  SLOT_CANVAS,
  SLOT_CLASSES,    ///< name -> built-in class
  SLOT_SOURCES,    ///< the name of a script -> its text, once that has been reloaded
  SLOT_TOP_LOCALS, ///< a script's source -> its top-level locals, once it has ended
  SLOT_PRIVILEGED, ///< name -> module; see bindings/privileged.c. No script reaches it or the rest
  SLOT_KEY_TREES,  ///< table -> the tree that `next` searches; true if it has been asked only once
  SLOT_WEAK_METATABLES, ///< a set of the tables that have been given a __mode
  SLOT_WEAK_KEYS,       ///< the metatable of `vm_make_keys_weak`
  SLOT_WARNED,          ///< a set of the warnings that have been given
  SLOT_ORPHANS,         ///< coroutine -> the depth at which it is to end; see scene/heirs.c
  SLOT_NEW_NAVMESHES,   ///< a list of the large ones that this tick has loaded or baked
  SLOT_PASSING,         ///< a value on its way to the stack
  SLOT_END
} Slot;

enum { MAX_CALL_DEPTH = 100, MAX_WALK = 0x7fff, MAX_SHORTCUTS = 2 };

#define LIBRARY_SOURCE "@" BUILT_IN "lope/" // how the source of a part of lope starts

typedef void (*FreeingReport)(void *host, void *payload);

typedef struct {
  Arena *arena;
  lua_State *state;
  void *host;
  Watch *watch;
  uint64_t last_serial;
  bool is_making_room;        ///< an allocation has failed, so Lua collects and then asks again
  size_t room_made;           ///< the bytes freed since
  unsigned walk;              ///< counts walks of the heap, from 1 to MAX_WALK and round again
  void *last_object;          ///< only to measure the next field
  size_t userdata_offsets[4]; ///< from a userdata's block to its payload, with 0 to 3 user values
  void *slots[SLOT_END];      ///< the table that each began with
  struct {
    lua_CFunction index;
    void (*shortcut)(void); ///< see stack.h
  } shortcuts[MAX_SHORTCUTS];
  int shortcut_count;
  FreeingReport report_freeing;
  void (*warn)(void *host, const char *line); ///< optional
  int warning_count;
  Random random;
  lua_State *workers[MAX_CALL_DEPTH];
  int depth;
} Vm;

/// NULL when the arena is too small. There is nothing to close: destroy the arena.
Vm *vm_create(Arena *arena, uint64_t seed, void *host, Watch *watch);

static inline Vm *vm_of(lua_State *L) { return *(Vm **)lua_getextraspace(L); }

/// The order in which tables, functions, coroutines and userdata were made; 0 for other values.
uint64_t vm_serial(lua_State *L, int index);

/// Marks an object as met in the present `walk`. False if it has been already, or is no object.
bool vm_mark(lua_State *L, int index);

/// Has the allocator report when it frees this userdata, which has no user values. Unlike a
/// finalizer, that can neither fail nor bring the value back. One function serves all values.
void vm_report_freeing(lua_State *L, int index, FreeingReport report);

/// Like luaL_setfuncs. Each function is made a closure, as only those have a serial.
void vm_set_functions(lua_State *L, const luaL_Reg *functions);

/// A function of the manual's. Each list of them is static, and ends with a row of zeros.
typedef struct {
  const char *name;
  lua_CFunction call;
  int argument_count; ///< the most that it uses, with `self`
} PublicFunction;

/// The same for functions that warn when a script gives them more than that.
void vm_set_public_functions(lua_State *L, const PublicFunction *functions);

/// The same, and pops a value that each of them gets as its second upvalue.
void vm_set_public_closures(lua_State *L, const PublicFunction *functions);

/// Whether the function that has called the running one is a game's or a mod's.
bool vm_is_called_by_script(lua_State *L);

/// Pushes "file:line: " for the nearest line that is not in lope's own Lua library.
void vm_push_place(lua_State *L);

/// Raises an error at that line.
_Noreturn void vm_error(lua_State *L, const char *format, ...) PRINTF_LIKE(2);

// warnings.c

/// Gives a warning at that line, unless the same one has been given there.
void vm_warn(lua_State *L, const char *format, ...) PRINTF_LIKE(2);

/// Replaces the Lua function at the top of the stack with one that warns of surplus arguments.
void vm_count_arguments(lua_State *L, const char *name);

// weak.c

/// Lets go of what only weak tables hold. Until this is called they hold it like any table, so
/// that no script can see when the collector runs.
void vm_clear_weak_tables(lua_State *L);

/// Its entries go whenever the collector runs, so nothing that a game sees may come of walking it.
void vm_make_keys_weak(lua_State *L, int table);

// next.c

/// Frees the trees that `next` has not searched since the last call, or all of them.
void next_forget_trees(lua_State *L, bool all);

// task.c

/// Fills `id` from a function's `source`. False if that is no mod's.
bool vm_mod_of_source(const char *source, char id[MAX_MOD_ID]);

/// Calls the function below `argument_count` arguments in a coroutine, so that it may wait.
/// An error is raised in `L`, with its traceback.
void vm_call(lua_State *L, int argument_count);

/// Goes on with a coroutine that has waited.
void vm_resume(lua_State *L, lua_State *coroutine);

// For vm.c: each changes the global table or the registry.
void sandbox_open(lua_State *L);
void weak_open(lua_State *L);
void pairs_open(lua_State *L);
void next_open(lua_State *L);
void patterns_open(lua_State *L);
void bounds_open(lua_State *L);
void heap_open(lua_State *L);
void sort_open(lua_State *L);
void math_open(lua_State *L);
