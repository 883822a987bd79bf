// Tables are numbered by age and each hashes as the sum of its entries, so neither the order in
// which Lua yields keys nor cycles matter, and nothing recurses.
#include "core/sort.h"
#include "script/vm.h"

typedef struct {
  uint64_t serial;
  lua_Integer place; ///< in the queue
} Found;

typedef struct {
  lua_State *L;
  OpaqueHasher opaque;
  int queue; ///< a Lua table: place -> table, and table -> its place, later its number
  lua_Integer count;
} Hasher;

static bool is_open_table(const Hasher *hasher, int index) {
  Hash unused;
  return lua_istable(hasher->L, index) && !hasher->opaque(hasher->L, index, &unused);
}

static void enqueue(Hasher *hasher, int index) {
  lua_State *L = hasher->L;
  if (!is_open_table(hasher, index)) return;
  lua_pushvalue(L, index);
  if (lua_rawget(L, hasher->queue) == LUA_TNIL) {
    lua_pushvalue(L, index);
    lua_rawseti(L, hasher->queue, ++hasher->count);
    lua_pushvalue(L, index);
    lua_pushinteger(L, hasher->count);
    lua_rawset(L, hasher->queue);
  }
  lua_pop(L, 1);
}

static Hash hash_value(const Hasher *hasher, Hash hash, int index) {
  lua_State *L = hasher->L;
  int type = lua_type(L, index);
  Hash own;
  size_t length;
  hash = hash_int(hash, (uint64_t)type * 2 + (uint64_t)lua_isinteger(L, index));
  if (type == LUA_TBOOLEAN) return hash_int(hash, (uint64_t)lua_toboolean(L, index));
  if (lua_isinteger(L, index)) return hash_int(hash, (uint64_t)lua_tointeger(L, index));
  if (type == LUA_TNUMBER) return hash_number(hash, lua_tonumber(L, index));
  if (type == LUA_TSTRING) {
    const char *string = lua_tolstring(L, index, &length);
    return hash_bytes(hash, string, length);
  }
  if (hasher->opaque(L, index, &own)) return hash_int(hash, own);
  if (type != LUA_TTABLE) return hash;
  lua_pushvalue(L, index);
  lua_rawget(L, hasher->queue);
  hash = hash_int(hash, (uint64_t)lua_tointeger(L, -1));
  lua_pop(L, 1);
  return hash;
}

/// Pops a table, and visits each of its entries but the host's own.
static Hash visit(Hasher *hasher, bool hashing) {
  lua_State *L = hasher->L;
  int table = lua_gettop(L);
  int key = table + 1;
  int value = table + 2;
  Hash sum = 0;
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
    if (lua_islightuserdata(L, key)) continue;
    if (hashing) {
      sum += hash_value(hasher, hash_value(hasher, 0, key), value);
    } else {
      enqueue(hasher, key);
      enqueue(hasher, value);
    }
  }
  lua_pop(L, 1);
  return sum;
}

static int compare_age(const void *a, const void *b) {
  return ((const Found *)a)->serial < ((const Found *)b)->serial ? -1 : 1;
}

Hash vm_hash_tables(lua_State *L, Hash hash, OpaqueHasher opaque) {
  Vm *vm = vm_of(L);
  uint64_t last_serial = vm->last_serial; // the queue is garbage before any script runs again
  lua_newtable(L);
  vm->last_serial = last_serial;
  Hasher hasher = {.L = L, .opaque = opaque, .queue = lua_gettop(L)};
  enqueue(&hasher, hasher.queue - 1);
  for (lua_Integer place = 1; place <= hasher.count; place++) {
    lua_rawgeti(L, hasher.queue, place);
    visit(&hasher, false);
  }
  Found *found = memory_new((size_t)hasher.count, sizeof *found); // nothing below can raise
  for (lua_Integer i = 0; i < hasher.count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, hasher.queue, i + 1);
    found[i] = (Found){vm_serial(L, -1), i + 1};
  }
  sort_stable(found, (size_t)hasher.count, sizeof *found, compare_age);
  for (lua_Integer i = 0; i < hasher.count; i++) {
    lua_rawgeti(L, hasher.queue, found[i].place);
    lua_pushinteger(L, i);
    lua_rawset(L, hasher.queue);
  }
  for (lua_Integer i = 0; i < hasher.count; i++) {
    lua_rawgeti(L, hasher.queue, found[i].place);
    hash = hash_int(hash, visit(&hasher, true));
  }
  free(found);
  lua_pop(L, 1);
  return hash;
}
