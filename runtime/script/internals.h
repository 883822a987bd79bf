// The little that lope knows of Lua's private layout. It is the same from Lua 5.4.3 on, and is used
// only by the functions that the linker puts in place of Lua's own (--wrap).
#pragma once

#include "script/vm.h"

_Static_assert(LUA_VERSION_NUM == 504 && LUA_VERSION_RELEASE_NUM >= 50403,
               "lope needs Lua 5.4.3 or a later 5.4");

/// The start of every object that the collector knows.
typedef struct {
  void *next;
  uint8_t type, marks;
} LuaObject;

typedef struct {
  union {
    LuaObject *object;
    lua_Integer integer;
    lua_Number number;
  };
  uint8_t tag; ///< its low four bits are the type
} LuaValue;

/// Only its first fields.
typedef struct {
  void *next;
  uint8_t type, marks, flags, log_hash_size;
  unsigned array_size;
  LuaValue *array;
  void *hash, *last_free; ///< the second is NULL if there is no hash part
} LuaTable;

enum { LUA_TAG_FLOAT = LUA_TNUMBER | 1 << 4, LUA_TAG_OBJECT = 1 << 6 };

/// Bits that Lua leaves unused.
enum {
  MARK_HIDES_MODE = 1 << 7,   ///< of a table: the collector is not to see its __mode
  MARK_IS_MODE_NAME = 1 << 7, ///< of a string: it is "__mode"
  FLAG_HAS_KEY_TREE = 1 << 6, ///< of a table: `next` wants to hear of its new keys
};

static inline int lua_value_type(const LuaValue *value) { return value->tag & 0xf; }

/// Of a table or string on the stack.
void *internals_object(lua_State *L, int index);

/// Needs no memory, and one place on the stack.
void internals_push(lua_State *L, const LuaValue *value);

// These two hear of a key before a table gets it. They may use four places on the stack, and must
// not make that grow. The table is on top, and they pop it.
void next_note_key(lua_State *L, const LuaValue *key);
void weak_note_metatable(lua_State *L);
