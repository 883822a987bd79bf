#include "scene/class.h"

#include <string.h>

/// "a Camera3D", "an Area3D".
static const char *push_noun(lua_State *L, const NodeType *type) {
  if (type->noun) return lua_pushstring(L, type->noun);
  return lua_pushfstring(L, "%s %s", strchr("AEIOU", type->name[0]) ? "an" : "a", type->name);
}

void check_node_failed(lua_State *L, int index, const char *what, const NodeType *type) {
  index = lua_absindex(L, index);
  if (lua_gettop(L) < index) lua_settop(L, index); // or what is pushed would stand in for it
  const Node *node = to_node(L, index);
  const char *noun = push_noun(L, type);
  if (node) vm_error(L, "%s must be %s, and '%s' is not", what, noun, node->name);
  if (lua_istable(L, index) && lua_rawgetp(L, index, hidden_key(HIDDEN_LAST_NAME)) == LUA_TSTRING)
    vm_error(L, "the node '%s' has been freed; test it with lope.is_instance_valid(node) first",
             lua_tostring(L, -1));
  check_failed(L, index, what, noun);
}

Model check_model(lua_State *L, int index, const char *what) {
  const ModelValue *model = value_get(L, index, TAG_MODEL);
  if (!model && !lua_isnil(L, index))
    check_failed(L, index, what, "a shape, such as physics.box(size)");
  return model ? model->value : (Model){0};
}

int push_model(lua_State *L, Model model) {
  if (model.shape.kind == SHAPE_NONE) return push_nil(L);
  ((ModelValue *)value_push(L, TAG_MODEL, sizeof(ModelValue)))->value = model;
  if (model.mesh) hold_asset(L, &model.mesh->asset);
  return 1;
}

static uint8_t to_channel(double value) { return (uint8_t)(clamp_d(value, 0, 1) * 255 + 0.5); }

static uint8_t check_channel(lua_State *L) {
  double part = check_number(L, -1, "each part of a color", -1e6, 1e6);
  if (part > 8)
    vm_warn(L, "the parts of a color run from 0 to 1, not to 255; or write it like \"#ff8800\"");
  return to_channel(part);
}

Color check_color(lua_State *L, int index, const char *what) {
  uint8_t channels[4] = {255, 255, 255, 255};
  if (lua_type(L, index) == LUA_TSTRING) {
    Color color;
    if (color_from_hex(lua_tostring(L, index), &color)) return color;
    vm_error(L, "%s must be written like \"#ff8800\", not '%.40s'", what, lua_tostring(L, index));
  }
  if (value_tag(L, index) == TAG_VEC3) {
    vec3s color = check_point(L, index, what);
    for (int i = 0; i < 3; i++) channels[i] = to_channel(color.raw[i]);
  } else if (lua_istable(L, index)) {
    for (int i = 0; i < 4; i++, lua_pop(L, 1))
      if (lua_rawgeti(L, index, i + 1) != LUA_TNIL || i < 3) channels[i] = check_channel(L);
  } else {
    check_failed(L, index, what, "like \"#ff8800\" or { 1, 0.5, 0 }");
  }
  return (Color){channels[0], channels[1], channels[2], channels[3]};
}

int push_color(lua_State *L, Color color) {
  char text[10];
  snprintf(text, sizeof text, "#%02x%02x%02x%02x", color.r, color.g, color.b, color.a);
  lua_pushlstring(L, text, color.a == 255 ? 7 : 9);
  return 1;
}

int node_get_optional_color(lua_State *L, Node *node) {
  return node->drawn ? push_color(L, node->color) : push_nil(L);
}

void node_set_optional_color(lua_State *L, Node *node) {
  node->color = optional_color(L, NEW_VALUE);
  node->drawn = !lua_isnil(L, NEW_VALUE);
}

uint32_t check_layers(lua_State *L, int index, const char *what) {
  return (uint32_t)check_integer(L, index, what, -(int64_t)UINT32_MAX - 1,
                                 UINT32_MAX); // ~2 is "all but 2"
}

void check_path(lua_State *L, int index, const char *what, char path[MAX_PATH]) {
  Error error;
  if (!path_in_game(path, "", check_string(L, index, what), &error)) vm_error(L, "%s", error.text);
}

const Image *check_image(lua_State *L, int index, const char *what) {
  char path[MAX_PATH];
  Error error;
  check_path(L, index, what, path);
  make_room_for_asset(L);
  const Image *image = assets_image(sim_of(L)->assets, path, &error);
  if (!image) vm_error(L, "%s", error.text);
  return image;
}

int push_body_node(lua_State *L, const Body *body) {
  return push_node(L, body ? scene_node(scene_of(L), body->owner) : NULL);
}
