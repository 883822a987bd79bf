// What the files of lope.nav share.
#pragma once

#include "bindings/bindings.h"
#include "nodes/navigation.h"
#include "nodes/types.h"

static inline NavMesh *check_self_navmesh(lua_State *L) {
  return check_navmesh(L, 1, "self (call methods with ':')");
}

/// Sets a mesh's queries in the table at the top of the stack.
void set_nav_queries(lua_State *L);
