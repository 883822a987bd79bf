// What the immutable value types share: how they are declared, printed and refuse to change.
#pragma once

#include "script/check.h"

typedef struct {
  const char *name;
  ValueTag tag;
  const char *fields; ///< their one-letter names, in the order that `create` takes them; or ""
  const PublicFunction
      *create;         ///< a list of one, called __call. Its first argument is the type's table
  lua_CFunction index; ///< falls back on `value_type_method`
  const PublicFunction *methods; ///< also in the type's table, as `vec3.dot`
  const luaL_Reg *operators;
} ValueType;

/// Sets `type->name` in the table at the top of the stack, and leaves the type's table above it.
void value_type_define(lua_State *L, const ValueType *type);

/// The end of an `index`: the method named by argument 2, or an error that suggests one.
int value_type_method(lua_State *L);

/// The key at argument 2 if it is one letter, or else 0.
static inline char value_type_letter(lua_State *L) {
  size_t length;
  if (lua_type(L, 2) != LUA_TSTRING) return 0;
  const char *key = lua_tolstring(L, 2, &length);
  return *(length == 1 ? key : "");
}

/// Pushes "name(1, 2.5, 3)".
int push_numbers_text(lua_State *L, const char *name, const float *numbers, int count);
