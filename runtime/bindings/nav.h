// What the files of lope.nav share.
#pragma once

#include "bindings/bindings.h"
#include "bindings/class.h"
#include "scene/navigation.h"

static inline NavMesh *check_navmesh(lua_State *L, int index, const char *what) {
  if (value_tag(L, index) != TAG_NAVMESH) check_failed(L, index, what, "a NavigationMesh3D");
  return &((NavMeshValue *)lua_touserdata(L, index))->value;
}

static inline NavMesh *check_self_navmesh(lua_State *L) {
  return check_navmesh(L, 1, "self (call methods with ':')");
}

/// Sets a mesh's queries in the table at the top of the stack.
void set_nav_queries(lua_State *L);
