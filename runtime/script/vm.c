#include "script/vm.h"

#include "core/assert.h"
#include "core/maths.h"
#include "script/stack.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// The linker sends two of Lua's own calls here (--wrap): `^`, so that it gives the same bits
// everywhere, and the address that `tostring` and "%p" print, so that they print the serial.
// NOLINTBEGIN(bugprone-reserved-identifier)
double __wrap_pow(double base, double exponent);
const void *__wrap_lua_topointer(lua_State *L, int index);
const void *__real_lua_topointer(lua_State *L, int index);

double __wrap_pow(double base, double exponent) { return maths_pow(base, exponent); }

const void *__wrap_lua_topointer(lua_State *L, int index) {
  return (const void *)(uintptr_t)vm_serial(L, index); // NOLINT(performance-no-int-to-ptr)
}
// NOLINTEND(bugprone-reserved-identifier)

/// Every block starts with room for a serial: Lua does not say what a block is when it frees it.
enum { HEADER = sizeof(uint64_t) };

// Above the serial are the number of the last walk that met the object, and a flag.
#define WALK_MASK ((uint64_t)MAX_WALK << SERIAL_BITS)
#define REPORTS_FREEING ((uint64_t)1 << 63)

/// A heap that a whole collection leaves this nearly full counts as full. It would otherwise be
/// collected dozens of times more before the same error.
#define LEAST_ROOM ((size_t)8 << 20)

/// Units of the collector's work for each 16 bytes that are allocated. At Lua's own 100, a large
/// heap is collected within a few ticks, and each of those is a hitch.
enum { COLLECTOR_PACE = 4 };

static char *find_room(Vm *vm, size_t size) {
  bool is_retry = vm->is_making_room;
  char *block = is_retry && vm->room_made < LEAST_ROOM ? NULL : arena_try_alloc(vm->arena, size);
  vm->is_making_room = !block && !is_retry;
  vm->room_made = 0;
  return block;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  Vm *vm = context;
  char *old = block ? (char *)block - HEADER : NULL;
  if (size == 0) {
    if (old && *(uint64_t *)old & REPORTS_FREEING)
      vm->report_freeing(vm->host, (char *)block + vm->userdata_offsets[0]);
    arena_free(vm->arena, old, old_size + HEADER);
    if (old) vm->room_made += old_size + HEADER;
    return NULL;
  }
  if (size > SIZE_MAX / 2) return NULL;
  if (old && arena_resize_in_place(old, old_size + HEADER, size + HEADER)) return block;
  char *fresh = find_room(vm, size + HEADER);
  if (!fresh) return NULL;
  *(uint64_t *)fresh = 0;
  if (old) {
    memcpy(fresh + HEADER, block, old_size < size ? old_size : size);
    arena_free(vm->arena, old, old_size + HEADER);
  } else if (old_size >= LUA_TTABLE && old_size <= LUA_TTHREAD) { // for a new block, its type
    *(uint64_t *)fresh = ++vm->last_serial;
    vm->last_object = fresh + HEADER;
  }
  return fresh + HEADER;
}

static bool is_bare_c_function(lua_State *L, int index) {
  if (!lua_iscfunction(L, index)) return false;
  if (!lua_checkstack(L, 1) || !lua_getupvalue(L, index, 1)) return true;
  lua_pop(L, 1);
  return false;
}

static int count_user_values(lua_State *L, int index) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, 1, NULL);
  for (int count = 0;; count++) {
    int type = lua_getiuservalue(L, index, count + 1);
    lua_pop(L, 1);
    if (type == LUA_TNONE) return count;
  }
}

static size_t payload_offset(const Vm *vm, int user_values) {
  const size_t *offsets = vm->userdata_offsets;
  if (!user_values) return offsets[0];
  return offsets[1] + (size_t)(user_values - 1) * (offsets[2] - offsets[1]);
}

/// NULL for a value that has no serial.
static uint64_t *header_of(lua_State *L, int index) {
  int type = lua_type(L, index);
  if (type < LUA_TTABLE || is_bare_c_function(L, index)) return NULL;
  char *block = (char *)__real_lua_topointer(L, index);
  if (type == LUA_TUSERDATA) block -= payload_offset(vm_of(L), count_user_values(L, index));
  if (type == LUA_TTHREAD) block -= LUA_EXTRASPACE;
  return (uint64_t *)(block - HEADER);
}

uint64_t vm_serial(lua_State *L, int index) {
  const uint64_t *header = header_of(L, index);
  uint64_t serial = header ? *header & SERIAL_MASK : 0;
  ASSERT(serial <= vm_of(L)->last_serial); // or Lua lays its objects out in another way
  return serial;
}

bool vm_mark(lua_State *L, int index) {
  uint64_t *header = header_of(L, index);
  uint64_t mark = (uint64_t)vm_of(L)->walk << SERIAL_BITS;
  if (!header || (*header & WALK_MASK) == mark) return false;
  *header = (*header & ~WALK_MASK) | mark;
  return true;
}

void vm_report_freeing(lua_State *L, int index, FreeingReport report) {
  Vm *vm = vm_of(L);
  ASSERT(count_user_values(L, index) == 0);
  ASSERT(!vm->report_freeing || vm->report_freeing == report);
  vm->report_freeing = report;
  char *block = (char *)lua_touserdata(L, index) - vm->userdata_offsets[0];
  *(uint64_t *)(block - HEADER) |= REPORTS_FREEING;
}

void vm_set_functions(lua_State *L, const luaL_Reg *functions) {
  lua_pushnil(L);
  luaL_setfuncs(L, functions, 1);
}

void vm_push_place(lua_State *L) {
  lua_Debug frame;
  int blamed = 0; // which has no line, unless it is under the hook
  for (int level = 0; level < 200 && lua_getstack(L, level, &frame) && lua_getinfo(L, "Sl", &frame);
       level++) {
    if (frame.currentline <= 0 ||
        strncmp(frame.source, LIBRARY_SOURCE, strlen(LIBRARY_SOURCE)) == 0)
      continue;
    blamed = level;
    break;
  }
  luaL_checkstack(L, 2, NULL);
  luaL_where(L, blamed);
}

void vm_error(lua_State *L, const char *format, ...) {
  char message[1200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  vm_push_place(L);
  lua_pushstring(L, message);
  lua_concat(L, 2);
  lua_error(L);
  __builtin_unreachable();
}

static int open_state(lua_State *L) {
  Vm *vm = vm_of(L);
  if (!stack_check_layout(L)) return luaL_error(L, "this build of Lua is not one that lope knows");
  for (int count = 0; count < (int)COUNT_OF(vm->userdata_offsets); count++) {
    const char *payload = lua_newuserdatauv(L, 1, count);
    vm->userdata_offsets[count] = (size_t)(payload - (const char *)vm->last_object);
    lua_pop(L, 1);
  }
  for (int slot = SLOT_FIRST - 1; slot < SLOT_END; slot++) {
    if (slot < SLOT_FIRST) lua_pushinteger(L, 0);
    else lua_newtable(L);
    if (slot >= SLOT_FIRST) vm->slots[slot] = stack_at(L, -1)->pointer;
    lua_rawseti(L, LUA_REGISTRYINDEX, slot);
  }
  lua_gc(L, LUA_GCINC, 0, COLLECTOR_PACE, 0);
  weak_open(L);
  sandbox_open(L);
  pairs_open(L);
  next_open(L);
  patterns_open(L);
  bounds_open(L);
  heap_open(L);
  sort_open(L);
  math_open(L);
  return 0;
}

Vm *vm_create(Arena *arena, uint64_t seed, void *host, Watch *watch) {
  Vm *vm = arena_alloc(arena, sizeof *vm);
  *vm = (Vm){.arena = arena, .host = host, .watch = watch, .random = {seed}};
  lua_State *L = lua_newstate(allocate, vm);
  vm->state = L;
  if (!L) return NULL;
  *(Vm **)lua_getextraspace(L) = vm;
  watch->running = L;
  lua_pushcfunction(L, open_state);
  return lua_pcall(L, 0, 0, 0) == LUA_OK ? vm : NULL;
}
