// Classes of nodes, and the checks of arguments that need a game.
#pragma once

#include "scene/node_table.h"
#include "script/check.h"

/// Sets the class of a type, under its name, in the table at the top of the stack. Its parent's
/// comes first.
void class_define(lua_State *L, const NodeType *type);

/// Sets what the Lua half of the library needs to make nodes, in the table at the top of the stack.
void class_open_host(lua_State *L);

/// Pushes a table of the class at `class` that stands for the node.
void class_instantiate(lua_State *L, int class, Node *node);

/// The method `Class:extend(name)`.
int class_extend(lua_State *L);

// node_check.c

/// NULL for a freed node and for any other value.
static inline Node *node_of_value(lua_State *L, const LuaValue *value) {
  if (value->tag != LUA_TAG_TABLE) return NULL;
  const LuaValue *owner = lua_table_at_pointer(value->pointer, hidden_key(HIDDEN_HANDLE));
  return owner ? owner_node(sim_of(L), owner->integer) : NULL;
}

static inline Node *to_node(lua_State *L, int index) {
  return node_of_value(L, stack_at(L, index));
}

_Noreturn void check_node_failed(lua_State *L, int index, const char *what, const NodeType *type);

static inline Node *check_node(lua_State *L, int index, const char *what, const NodeType *type) {
  Node *node = to_node(L, index);
  if (!node || !node_is(node, type)) check_node_failed(L, index, what, type);
  return node;
}

static inline Node *check_self(lua_State *L, const NodeType *type) {
  return check_node(L, 1, "self (call methods with ':')", type);
}

static inline Scene *scene_of(lua_State *L) { return &sim_of(L)->scene; }
static inline World *world_of(lua_State *L) { return &sim_of(L)->world; }

/// A shape, or an empty model for nil.
Model check_model(lua_State *L, int index, const char *what);
int push_model(lua_State *L, Model model);

/// "#rgb", "#rrggbb", "#rrggbbaa", a vec3, or a list of three or four numbers from 0 to 1.
Color check_color(lua_State *L, int index, const char *what);
int push_color(lua_State *L, Color color);

static inline Color optional_color(lua_State *L, int index) {
  return lua_isnoneornil(L, index) ? COLOR_WHITE : check_color(L, index, "the color");
}

/// The `color` of what has a shape, and is drawn only if it is given one.
int node_get_optional_color(lua_State *L, Node *node);
void node_set_optional_color(lua_State *L, Node *node);

static inline NavMesh *check_navmesh(lua_State *L, int index, const char *what) {
  if (value_tag(L, index) != TAG_NAVMESH) check_failed(L, index, what, "a NavigationMesh3D");
  return &((NavMeshValue *)lua_touserdata(L, index))->value;
}

/// A set of 32 layers.
uint32_t check_layers(lua_State *L, int index, const char *what);

/// A path that a script wrote, made plain. It cannot leave the game's folder.
void check_path(lua_State *L, int index, const char *what, char path[MAX_PATH]);

/// Loads the picture at a path that a script wrote. Hold it before any script can run.
const Image *check_image(lua_State *L, int index, const char *what);

/// Pushes the node that owns a body, or nil.
int push_body_node(lua_State *L, const Body *body);
