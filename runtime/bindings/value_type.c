#include "bindings/value_type.h"

#include "core/text.h"

#include <string.h>

int value_type_method(lua_State *L) {
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 1;
  const char *key = luaL_tolstring(L, 2, NULL);
  vm_error(L, "a %s has no '%.60s'%s", check_type_name(L, 1), key,
           push_nearest_key(L, lua_upvalueindex(1), key));
}

static int refuse_change(lua_State *L) {
  const char *name = check_type_name(L, 1);
  const char *fields = lua_tostring(L, lua_upvalueindex(1));
  if (!*fields) vm_error(L, "a %s cannot be changed; make a new one instead", name);
  char changed = value_type_letter(L);
  const char *value = lua_type(L, 3) == LUA_TNUMBER ? lua_tostring(L, 3) : "value";
  luaL_Buffer call;
  luaL_buffinit(L, &call);
  for (const char *field = fields; *field; field++) {
    luaL_addstring(&call, field == fields ? "" : ", ");
    luaL_addstring(&call, *field == changed ? value : (char[]){'v', '.', *field, 0});
  }
  luaL_pushresult(&call);
  vm_error(L, "a %s cannot be changed; make a new one instead: v = %s(%s)", name, name,
           lua_tostring(L, -1));
}

int push_numbers_text(lua_State *L, const char *name, const float *numbers, int count) {
  Text text = {0};
  for (int i = 0; i < count; i++) {
    text_add(&text, "%s", i ? ", " : "");
    if (isnan(numbers[i])) text_add(&text, "nan"); // its sign differs between processors
    else text_add_float(&text, numbers[i] + 0.0f);
  }
  char copy[256];
  snprintf(copy, sizeof copy, "%s(%s)", name, text_string(&text));
  ARRAY_FREE(&text);
  return push_string(L, copy);
}

void value_type_define(lua_State *L, const ValueType *type) {
  lua_newtable(L);
  vm_set_public_functions(L, type->methods);
  lua_createtable(L, 0, 1);
  vm_set_public_functions(L, type->create);
  lua_setmetatable(L, -2);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, type->name);

  lua_rawgeti(L, LUA_REGISTRYINDEX, value_metatable(type->tag));
  vm_set_functions(L, type->operators);
  set_field(L, "__name", push_string(L, type->name));
  set_field(L, "__metatable", push_string(L, type->name));
  lua_pushvalue(L, -2);
  lua_pushcclosure(L, type->index, 1);
  lua_setfield(L, -2, "__index");
  lua_pushstring(L, type->fields);
  lua_pushcclosure(L, refuse_change, 1);
  lua_setfield(L, -2, "__newindex");
  lua_pop(L, 1);
}
