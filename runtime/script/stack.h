// Lua's stack and tables, read and written in place. Each of these does what a function of Lua's
// own does, without the call: most bindings do so little that those calls were most of their time.
#pragma once

#include "script/internals.h"

static inline LuaThread *stack_thread(lua_State *L) { return (LuaThread *)L; }

static inline int stack_size(lua_State *L) {
  return (int)(stack_thread(L)->top - stack_thread(L)->call->function) - 1;
}

/// By an index from either end, but no pseudo-index. Past the top it is nil.
static inline const LuaValue *stack_at(lua_State *L, int index) {
  static const LuaValue NIL = {.tag = LUA_TNIL};
  const LuaThread *thread = stack_thread(L);
  if (index < 0) return thread->top + index;
  const LuaValue *value = thread->call->function + index;
  return value < thread->top ? value : &NIL;
}

/// Of the running C closure, from 1.
static inline const LuaValue *stack_upvalue(lua_State *L, int number) {
  return &((const LuaCClosure *)stack_thread(L)->call->function->object)->upvalues[number - 1];
}

/// Field by field: the padding of a place on the stack is Lua's.
static inline void stack_copy(LuaValue *to, const LuaValue *from) {
  to->integer = from->integer;
  to->tag = from->tag;
}

static inline void stack_push(lua_State *L, const LuaValue *value) {
  stack_copy(stack_thread(L)->top, value);
  stack_thread(L)->top++;
}

static inline bool lua_value_is_number(const LuaValue *value) {
  return lua_value_type(value) == LUA_TNUMBER;
}

static inline double lua_value_number(const LuaValue *value) {
  return value->tag == LUA_TAG_FLOAT ? value->number : (double)value->integer;
}

/// NULL unless it is a userdata. None has more than three user values.
static inline void *lua_value_payload(lua_State *L, const LuaValue *value) {
  if (value->tag != LUA_TAG_USERDATA) return NULL;
  const LuaUserdata *userdata = value->pointer;
  return (char *)value->pointer + vm_of(L)->userdata_offsets[userdata->user_value_count];
}

/// NULL if it has no such value. The key is a short string, as every name is.
static inline const LuaValue *lua_table_field(const LuaTable *table, const LuaString *key) {
  const LuaEntry *entry = &table->hash[key->hash & ((1u << table->log_hash_size) - 1)];
  while (entry->key.pointer != key || entry->key_tag != LUA_TAG_SHORT_STRING) {
    if (!entry->next) return NULL;
    entry += entry->next;
  }
  return (entry->value_tag & 0xf) == LUA_TNIL ? NULL : (const LuaValue *)entry;
}

/// The same for a key that is a light userdata.
static inline const LuaValue *lua_table_at_pointer(const LuaTable *table, const void *key) {
  unsigned slots = ((1u << table->log_hash_size) - 1) | 1;
  const LuaEntry *entry = &table->hash[(unsigned)(uintptr_t)key % slots];
  while (entry->key.pointer != key || entry->key_tag != LUA_TLIGHTUSERDATA) {
    if (!entry->next) return NULL;
    entry += entry->next;
  }
  return (entry->value_tag & 0xf) == LUA_TNIL ? NULL : (const LuaValue *)entry;
}

/// False if this Lua is laid out in another way than internals.h says.
bool stack_check_layout(lua_State *L);

/// Stands in for a C closure that is a metamethod, with no call: see shortcuts.c. It pushes one
/// value and gives true, or gives false to have the closure called after all. It may not raise an
/// error, or read the stack.
typedef bool (*Shortcut)(lua_State *L, const LuaCClosure *closure, const LuaValue *object,
                         const LuaValue *key);

void stack_add_shortcut(lua_State *L, lua_CFunction index, Shortcut shortcut);
