#include "scene/material_value.h"

#include "scene/class.h"

MaterialValue *push_material(lua_State *L, const Material *material) {
  MaterialValue *value = lua_newuserdatauv(L, sizeof *value, 1);
  *value = (MaterialValue){TAG_MATERIAL, .material = *material};
  lua_rawgeti(L, LUA_REGISTRYINDEX, SLOT_MATERIAL);
  lua_setmetatable(L, -2);
  lua_newtable(L);
  lua_setiuservalue(L, -2, 1);
  return value;
}

int push_material_of_mesh(lua_State *L, const Mesh *mesh, int surface) {
  int64_t count = mesh ? (int64_t)mesh->parts.count : 0;
  int64_t number =
      lua_isnoneornil(L, surface) ? 1 : check_integer(L, surface, "the surface", 1, INT32_MAX);
  if (number > 1 && number > count) return push_nil(L);
  MaterialValue *value =
      push_material(L, count ? mesh->parts.items[number - 1].material : &MATERIAL_PLAIN);
  value->has_chosen_alpha_mode = value->material.alpha_mode != ALPHA_OPAQUE;
  if (!mesh) return 1;
  push_asset_holder(L, &mesh->asset); // and so its level's pictures
  material_value_keep(L, -2, "mesh");
  return 1;
}

const Material *optional_material(lua_State *L, int index, const char *what) {
  if (lua_isnoneornil(L, index)) return NULL;
  const MaterialValue *value = value_get(L, index, TAG_MATERIAL);
  if (!value) check_failed(L, index, what, "a draw.Material { ... }");
  return &value->material;
}

void material_value_keep(lua_State *L, int index, const char *key) {
  lua_getiuservalue(L, index, 1);
  lua_insert(L, -2);
  lua_setfield(L, -2, key);
  lua_pop(L, 1);
}

void material_value_push_kept(lua_State *L, int index, const char *key) {
  lua_getiuservalue(L, index, 1);
  lua_getfield(L, -1, key);
  lua_remove(L, -2);
}
