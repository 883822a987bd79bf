// lope.physics.Gate3D.
#include "bindings/bindings.h"
#include "bindings/class.h"
#include "scene/spatial.h"

static int get_size(lua_State *L, Node *node) {
  return push_vec2(L, node->gate.width, node->gate.height);
}

static void set_size(lua_State *L, Node *node) {
  vec3s size = check_vector_within(L, NEW_VALUE, "size", TAG_VEC2, 1e4f);
  if (min_f(size.x, size.y) < 0.05f) vm_error(L, "each side of a gate must be at least 0.05 m");
  node->gate.width = size.x;
  node->gate.height = size.y;
  spatial_update_gate(scene_of(L), node);
}

static int get_enabled(lua_State *L, Node *node) { return push_boolean(L, node->gate.enabled); }

static void set_enabled(lua_State *L, Node *node) {
  node->gate.enabled = check_boolean(L, NEW_VALUE, "enabled");
  spatial_update_gate(scene_of(L), node);
}

static int get_exit(lua_State *L, Node *node) {
  return push_node(L, scene_node(scene_of(L), node->gate.exit));
}

static void set_exit(lua_State *L, Node *node) {
  node->gate.exit = lua_isnil(L, NEW_VALUE)
                        ? (Handle){0}
                        : check_node(L, NEW_VALUE, "exit", SPATIAL_KINDS)->handle;
}

void open_gate(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(size), PROPERTY(enabled), PROPERTY(exit), {0}};
  static const char *const SIGNALS[] = {"body_crossed", NULL};
  class_define(L, &(ClassDefinition){"Gate3D", "Node3D", NODE_GATE, 0, PROPERTIES, NULL, SIGNALS});
}
