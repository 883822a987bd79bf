// draw.Material: a value that scripts change in place, and that the collector frees. Whatever
// points to its Material must also keep the value. bindings/material.c has its fields.
#pragma once

#include "assets/mesh.h"
#include "script/values.h"

/// Its one user value is a table of what it holds: see `material_value_keep`.
typedef struct {
  ValueTag tag;
  bool has_chosen_alpha_mode, has_chosen_emission; ///< otherwise they follow from other fields
  Material material;
} MaterialValue;

MaterialValue *push_material(lua_State *L, const Material *material);

/// A copy of the material of one of a mesh's parts, whose number from 1 is at `surface` or is nil.
int push_material_of_mesh(lua_State *L, const Mesh *mesh, int surface);

/// NULL for nil.
const Material *optional_material(lua_State *L, int index, const char *what);

/// Pops a value, which the material at `index` then keeps alive under that key.
void material_value_keep(lua_State *L, int index, const char *key);
void material_value_push_kept(lua_State *L, int index, const char *key);
