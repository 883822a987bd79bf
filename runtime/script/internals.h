// The little that lope knows of Lua's private layout. It is the same from Lua 5.4.3 on, and is used
// only by stack.h, heap_digest.c and the functions that the linker puts in place of Lua's own
// (--wrap).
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
    void *pointer;
    lua_Integer integer;
    lua_Number number;
  };
  uint8_t tag; ///< its low four bits are the type
} LuaValue;

/// An entry of a table's hash part.
typedef struct {
  union {
    void *pointer;
    lua_Integer integer;
  } value;
  uint8_t value_tag, key_tag;
  int next; ///< entries from here to the next of its chain; 0 at the end
  union {
    void *pointer;
    lua_Integer integer;
  } key;
} LuaEntry;

/// Only its first fields, as are the next five.
typedef struct LuaTable {
  void *next;
  uint8_t type, marks, flags, log_hash_size;
  unsigned array_size;
  LuaValue *array;
  LuaEntry *hash, *last_free; ///< the second is NULL if there is no hash part
  struct LuaTable *metatable;
} LuaTable;

typedef struct {
  void *next;
  uint8_t type, marks, extra, short_length;
  unsigned hash;
  union {
    void *chain;
    size_t long_length;
  };
  char text[];
} LuaString;

typedef struct {
  void *next;
  uint8_t type, marks;
  unsigned short user_value_count;
  size_t size;
  LuaTable *metatable;
} LuaUserdata;

typedef struct {
  void *next;
  uint8_t type, marks, upvalue_count;
  void *gray_list;
  lua_CFunction call;
  LuaValue upvalues[];
} LuaCClosure;

typedef struct {
  LuaValue *function; ///< its arguments follow it
} LuaCall;

typedef struct {
  void *next;
  uint8_t type, marks, status, allows_hook;
  unsigned short call_count;
  LuaValue *top;
  void *global;
  LuaCall *call;
  LuaValue *stack_end, *stack;
} LuaThread;

enum {
  LUA_TAG_OBJECT = 1 << 6,
  LUA_TAG_FALSE = LUA_TBOOLEAN,
  LUA_TAG_TRUE = LUA_TBOOLEAN | 1 << 4,
  LUA_TAG_INTEGER = LUA_TNUMBER,
  LUA_TAG_FLOAT = LUA_TNUMBER | 1 << 4,
  LUA_TAG_SHORT_STRING = LUA_TSTRING | LUA_TAG_OBJECT,
  LUA_TAG_TABLE = LUA_TTABLE | LUA_TAG_OBJECT,
  LUA_TAG_USERDATA = LUA_TUSERDATA | LUA_TAG_OBJECT,
  LUA_TAG_C_CLOSURE = LUA_TFUNCTION | 2 << 4 | LUA_TAG_OBJECT,
};

/// Of a table: its array is as long as the power of two above `array_size`.
enum { FLAG_ARRAY_IS_LARGER = 1 << 7 };

/// The word before each object has its serial in this many bits; see vm.c.
enum { SERIAL_BITS = 48 };
#define SERIAL_MASK (((uint64_t)1 << SERIAL_BITS) - 1)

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
