// The one order of a table's keys: numbers, strings, false, true, then objects by age.
// Lua's own order follows addresses and a seed from the clock.
#pragma once

#include "script/vm.h"

typedef struct {
  enum { KEY_NUMBER, KEY_STRING, KEY_BOOLEAN, KEY_OBJECT } rank;
  bool is_integer;
  union {
    lua_Integer integer; ///< also a boolean or a serial
    lua_Number number;
    const char *string; ///< valid for as long as something holds the key
  };
  size_t length;
} Key;

Key key_at(lua_State *L, int index);
int key_compare(const Key *a, const Key *b);

/// Like `lua_next`, but it pushes only the key, and skips the host's own.
bool keys_next(lua_State *L, int table);

/// It stops counting once there are more than `enough`.
lua_Integer keys_count(lua_State *L, int table, lua_Integer enough);
