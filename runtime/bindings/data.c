// JSON on its way in, and saved data on its way out.
#include "bindings/bindings.h"
#include "scene/class.h"

#include <string.h>

enum { MAX_JSON = 4 << 20 };

/// For the table at the top of the stack.
static void warn_if_repeated(lua_State *L, const char *key, const char *file) {
  bool is_repeated = lua_getfield(L, -1, key) != LUA_TNIL;
  lua_pop(L, 1);
  if (is_repeated) vm_warn(L, "%s: \"%.60s\" is there twice, and only the last counts", file, key);
}

/// `file` is for warnings; NULL for none.
static int push_json(lua_State *L, const cJSON *json, const char *file) {
  luaL_checkstack(L, 4, "the JSON is nested too deep");
  if (!json) return push_nil(L);
  if (cJSON_IsString(json)) return push_string(L, json->valuestring);
  if (cJSON_IsBool(json)) return push_boolean(L, cJSON_IsTrue(json));
  if (cJSON_IsNumber(json)) {
    double number = json->valuedouble;
    return number == floor(number) && fabs(number) < 0x1p53 ? push_integer(L, (lua_Integer)number)
                                                            : push_number(L, number);
  }
  if (!cJSON_IsArray(json) && !cJSON_IsObject(json)) return push_nil(L);
  lua_newtable(L);
  lua_Integer place = 0;
  const cJSON *item;
  cJSON_ArrayForEach (item, json) {
    if (cJSON_IsObject(json) && file) warn_if_repeated(L, item->string, file);
    push_json(L, item, file);
    if (cJSON_IsObject(json)) lua_setfield(L, -2, item->string);
    else lua_rawseti(L, -2, ++place);
  }
  return 1;
}

int bindings_push_json(lua_State *L, const cJSON *json) { return push_json(L, json, NULL); }

static int push_parsed(lua_State *L) {
  return push_json(L, lua_touserdata(L, 1), lua_tostring(L, 2));
}

/// Takes the text, and the file's name for messages.
static int parse_json(lua_State *L) {
  const char *source = check_string(L, 1, "the text");
  const char *file = check_string(L, 2, "the file");
  if (lua_rawlen(L, 1) > MAX_JSON)
    vm_error(L, "%s: larger than the limit of %d MB", file, MAX_JSON >> 20);
  Text text = {0};
  Error error;
  text_add_bytes(&text, source, lua_rawlen(L, 1));
  cJSON *json = json_parse(&text, file, &error);
  ARRAY_FREE(&text);
  if (!json) {
    sim_of(L)->outputs->unreadable = error;
    vm_error(L, "%s", error.text);
  }
  lua_pushcfunction(L, push_parsed);
  lua_pushlightuserdata(L, json);
  lua_pushvalue(L, 2);
  int status = lua_pcall(L, 2, 1, 0);
  cJSON_Delete(json);
  return status == LUA_OK ? 1 : lua_error(L);
}

static int read_text(lua_State *L) {
  char path[MAX_PATH];
  check_path(L, 1, "the path", path);
  Error error;
  const Text *text = assets_data(sim_of(L)->assets, path, &error);
  if (!text) vm_error(L, "%s", error.text);
  lua_pushlstring(L, text->items, text->count > MAX_JSON ? MAX_JSON + 1 : text->count);
  return 1;
}

/// Takes a table of keys and their JSON. Their order here does not matter.
static int save(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  Text *saved = &sim_of(L)->outputs->saved;
  saved->count = 0;
  text_add_bytes(saved, "", 1);
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 1)) {
    if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING) continue;
    for (int part = -2; part < 0; part++)
      text_add_bytes(saved, lua_tostring(L, part), strlen(lua_tostring(L, part)) + 1);
  }
  return 0;
}

static int push_texts(lua_State *L) {
  const cJSON *data = lua_touserdata(L, 1);
  Text *json = lua_touserdata(L, 2);
  lua_newtable(L);
  for (const cJSON *item = data->child; item; item = item->next) {
    json->count = 0;
    json_print(json, item);
    set_field(L, item->string, push_string(L, json->items));
  }
  return 1;
}

/// Takes the text of a file of saved data. Gives each key's JSON; nil if it is no such file.
static int split_saved(lua_State *L) {
  Text text = {0};
  Error error;
  text_add(&text, "%s", check_string(L, 1, "the text"));
  cJSON *root = json_parse(&text, "the saved data", &error);
  cJSON *data = json_get(root, "data");
  int status = LUA_OK;
  if (cJSON_IsObject(data)) {
    lua_pushcfunction(L, push_texts);
    lua_pushlightuserdata(L, data);
    lua_pushlightuserdata(L, &text);
    status = lua_pcall(L, 2, 1, 0);
  } else {
    lua_pushnil(L);
  }
  cJSON_Delete(root);
  ARRAY_FREE(&text);
  return status == LUA_OK ? 1 : lua_error(L);
}

void open_host_data(lua_State *L) {
  vm_set_functions(L, (luaL_Reg[]){{"parse_json", parse_json},
                                   {"read_text", read_text},
                                   {"save", save},
                                   {"split_saved", split_saved},
                                   {0}});
}
