// Classes of nodes: how built-in ones are declared, and the checks that need a game.
#pragma once

#include "bindings/check.h"
#include "sim/nodes.h"

/// Sets of NodeKind.
#define KIND(kind) (1u << (kind))
#define ANY_KIND (KIND(NODE_KIND_COUNT) - 1)
#define SPATIAL_KINDS (ANY_KIND & ~KIND(NODE_PLAIN))
#define BODY_KINDS (ANY_KIND & ~(KIND(NODE_STATIC_BODY) - 1))
#define RIGID_KINDS (KIND(NODE_RIGID_BODY) | KIND(NODE_HOVER_BODY))

/// Where a setter finds the new value on the stack.
enum { NEW_VALUE = 3 };

typedef struct {
  const char *name;
  int (*get)(lua_State *L, Node *node);
  void (*set)(lua_State *L, Node *node);
} Property;

#define PROPERTY(name)                                                                             \
  { #name, get_##name, set_##name }

/// These define a getter and a setter for a plain field. `after` is a statement.
#define FLOAT_ACCESSORS(name, field, low, high, after)                                             \
  static int get_##name(lua_State *L, Node *node) { return push_float(L, field); }                 \
  static void set_##name(lua_State *L, Node *node) {                                               \
    (field) = (float)check_number(L, NEW_VALUE, #name, low, high);                                 \
    after;                                                                                         \
  }

#define BOOLEAN_ACCESSORS(name, field)                                                             \
  static int get_##name(lua_State *L, Node *node) { return push_boolean(L, field); }               \
  static void set_##name(lua_State *L, Node *node) { (field) = check_boolean(L, NEW_VALUE, #name); }

#define POINT_ACCESSORS(name, field, after)                                                        \
  static int get_##name(lua_State *L, Node *node) { return push_vec3(L, field); }                  \
  static void set_##name(lua_State *L, Node *node) {                                               \
    (field) = check_point(L, NEW_VALUE, #name);                                                    \
    after;                                                                                         \
  }

#define LAYER_ACCESSORS(name, field)                                                               \
  static int get_##name(lua_State *L, Node *node) { return push_integer(L, field); }               \
  static void set_##name(lua_State *L, Node *node) { (field) = check_layers(L, NEW_VALUE, #name); }

typedef struct {
  const char *name, *parent;
  NodeKind kind;  ///< of the nodes that it makes
  unsigned kinds; ///< of the nodes that its properties work on; 0 for just `kind`
  const Property *properties;
  const luaL_Reg *methods;
  const char *const *signals;
} ClassDefinition;

/// Sets the class, under its name, in the table at the top of the stack.
void class_define(lua_State *L, const ClassDefinition *definition);

/// Gives more properties and methods to a class of the table at the top of the stack.
void class_add_members(lua_State *L, const ClassDefinition *definition);

/// Pushes a table of the class at `class` that stands for the node.
void class_instantiate(lua_State *L, int class, Node *node);

/// The method `Class:extend(name)`.
int class_extend(lua_State *L);

// node_check.c

/// NULL for a freed node and for any other value.
static inline Node *to_node(lua_State *L, int index) {
  if (!lua_istable(L, index)) return NULL;
  lua_rawgetp(L, index, hidden_key(HIDDEN_HANDLE));
  Owner owner = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return owner ? owner_node(sim_of(L), owner) : NULL;
}

_Noreturn void check_node_failed(lua_State *L, int index, const char *what, unsigned kinds);

static inline Node *check_node(lua_State *L, int index, const char *what, unsigned kinds) {
  Node *node = to_node(L, index);
  if (!node || !(KIND(node->kind) & kinds)) check_node_failed(L, index, what, kinds);
  return node;
}

static inline Node *check_self(lua_State *L, unsigned kinds) {
  return check_node(L, 1, "self (call methods with ':')", kinds);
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
int body_get_color(lua_State *L, Node *node);
void body_set_color(lua_State *L, Node *node);

/// A set of 32 layers.
uint32_t check_layers(lua_State *L, int index, const char *what);

/// A path that a script wrote, made plain. It cannot leave the game's folder.
void check_path(lua_State *L, int index, char path[MAX_PATH]);

/// Pushes the node that owns a body, or nil.
int push_body_node(lua_State *L, const Body *body);
