// What the files of lope.nav share.
#pragma once

#include "bindings/bindings.h"
#include "nav/asset.h"
#include "nodes/navigation.h"
#include "nodes/types.h"

static inline NavMesh *check_self_navmesh(lua_State *L) {
  return check_navmesh(L, 1, "self (call methods with ':')");
}

/// Sets a mesh's queries in the table at the top of the stack.
void set_nav_queries(lua_State *L);

/// For the mesh at this place from the bottom of the stack.
void navmesh_set_source(lua_State *L, int index, const NavAsset *source);

/// A number from a table of options, if that is given.
float navmesh_option(lua_State *L, int table, const char *name, double low, double high,
                     float usual);

// For finding links, which is as slow as loading and has its time limit.

int navmesh_hash_solids(lua_State *L);
int navmesh_list_walls(lua_State *L);
int navmesh_find_island(lua_State *L);

// nav_bake.c

int navmesh_bake(lua_State *L);
int navmesh_bake_from_geometry(lua_State *L);
