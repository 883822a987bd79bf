// Node: a place in the tree, with a name and a way of being paused.
#include "nodes/types.h"
#include "scene/spatial.h"

#include <string.h>

static const char *const PROCESS_MODES[] = {"inherit", "pausable", "when_paused",
                                            "always",  "disabled", NULL};

static int64_t index_of(const Node *node) { return node ? (int64_t)node->handle.index : -1; }

static Hash hash_state(Hash hash, const Node *node) {
  int64_t state[] = {index_of(node),    index_of(node->parent), index_of(node->next),
                     node->freeze_left, node->freezing,         node->muted_roles,
                     node->drawn};
  return HASH_FIELD(hash, state);
}

/// Its own, or else the one that it inherits.
static int get_player_id(lua_State *L, Node *node) {
  return node->player ? push_integer(L, node->player) : push_nil(L);
}

static void attach(lua_State *L, Node *parent, Node *child) {
  Error error;
  if (!scene_can_attach(parent, child, &error)) vm_error(L, "%s", error.text);
  nodes_attach(L, parent, child);
}

static int add_child(lua_State *L) {
  Node *parent = check_self(L, &NODE_TYPE);
  attach(L, parent, check_node(L, 2, "the child", &NODE_TYPE));
  lua_settop(L, 2);
  return 1;
}

static int remove_child(lua_State *L) {
  Node *parent = check_self(L, &NODE_TYPE);
  Node *child = check_node(L, 2, "the child", &NODE_TYPE);
  if (child->parent != parent)
    vm_error(L, "'%s' is not a child of '%s'", child->name, parent->name);
  nodes_detach(L, child);
  return 0;
}

static int reparent(lua_State *L) {
  Node *node = check_self(L, &NODE_TYPE);
  Node *parent = check_node(L, 2, "the new parent", &NODE_TYPE);
  bool stays = (lua_isnoneornil(L, 3) || check_boolean(L, 3, "keep_global")) &&
               node_is(node, &NODE_3D_TYPE) && !node->top_level;
  if (node_contains(node, parent))
    vm_error(L, "'%s' cannot be a child of itself or of its own descendant", node->name);
  Transform global = node->global;
  if (node->parent) nodes_detach(L, node);
  node = check_self(L, &NODE_TYPE);
  parent = check_node(L, 2, "the new parent", &NODE_TYPE);
  if (stays) {
    Basis undo = basis_inverse(&parent->global.basis);
    Basis local = basis_multiply(&undo, &global.basis);
    spatial_set_basis(scene_of(L), node, &local);
    spatial_set_position(scene_of(L), node,
                         d3_round(transform_undo(&parent->global, d3(global.origin))));
  }
  attach(L, parent, node);
  return 0;
}

static int queue_free(lua_State *L) {
  Sim *sim = sim_of(L);
  Node *node = check_self(L, &NODE_TYPE);
  if (node == sim->scene.root)
    vm_error(L, "the root cannot be freed; use lope.quit() or lope.change_scene()");
  if (!node->dying) ARENA_PUSH(sim->arena, &sim->dying, node->handle);
  node->dying = true;
  return 0;
}

static int get_children(lua_State *L) {
  const Node *node = check_self(L, &NODE_TYPE);
  lua_newtable(L);
  FOR_EACH_CHILD (child, node) append(L, push_node(L, child));
  return 1;
}

static int get_child_count(lua_State *L) {
  lua_Integer count = 0;
  FOR_EACH_CHILD (child, check_self(L, &NODE_TYPE)) count++;
  return push_integer(L, count);
}

static int find_child(lua_State *L) {
  const Node *top = check_self(L, &NODE_TYPE);
  const char *name = check_string(L, 2, "the name");
  const Node *node = node_next(top, top);
  while (node && strcmp(node->name, name) != 0) node = node_next(node, top);
  return push_node(L, node);
}

static int is_ancestor_of(lua_State *L) {
  const Node *node = check_self(L, &NODE_TYPE);
  return push_boolean(L,
                      node_contains(node, check_node(L, 2, "the other node", &NODE_TYPE)->parent));
}

static int switch_role(lua_State *L, Role role) {
  Node *node = check_self(L, &NODE_TYPE);
  if (check_boolean(L, 2, "the argument")) node->muted_roles &= ~(1u << role);
  else node->muted_roles |= 1u << role;
  return 0;
}

static int set_process(lua_State *L) { return switch_role(L, ROLE_PROCESS); }

static int set_physics_process(lua_State *L) { return switch_role(L, ROLE_PHYSICS_PROCESS); }

static int set_process_input(lua_State *L) { return switch_role(L, ROLE_INPUT); }

static int set_process_unhandled_input(lua_State *L) {
  return switch_role(L, ROLE_UNHANDLED_INPUT);
}

static int get_parent(lua_State *L) { return push_node(L, check_self(L, &NODE_TYPE)->parent); }

static int is_inside_tree(lua_State *L) {
  return push_boolean(L, check_self(L, &NODE_TYPE)->in_tree);
}

static int is_visible_in_tree(lua_State *L) {
  const Node *node = check_self(L, &NODE_TYPE);
  return push_boolean(L, node->in_tree && node_is_shown(node));
}

static int is_queued_for_deletion(lua_State *L) {
  return push_boolean(L, check_self(L, &NODE_TYPE)->dying);
}

static int is_paused(lua_State *L) { return push_boolean(L, check_self(L, &NODE_TYPE)->paused); }

static int is_frozen(lua_State *L) { return push_boolean(L, check_self(L, &NODE_TYPE)->frozen); }

static int can_process(lua_State *L) {
  return push_boolean(L, node_runs(check_self(L, &NODE_TYPE)));
}

static const Property PROPERTIES[] = {
    {"name", PROPERTY_STRING, FIELD(Node, name), .range = {0, 1000}},
    {"process_mode", PROPERTY_CHOICE, FIELD(Node, process_mode), .choices = PROCESS_MODES,
     .changed = scene_inherit},
    {"player_id", PROPERTY_INTEGER, FIELD(Node, player_id), .range = {1, MAX_PLAYERS},
     .is_optional = true, .get = get_player_id, .changed = scene_inherit},
    {"process_priority", PROPERTY_INTEGER, FIELD(Node, priority), .range = {INT32_MIN, INT32_MAX},
     .changed = scene_reorder},
    {"visible", PROPERTY_BOOLEAN, FIELD(Node, visible), .initial = {true}},
    {0},
};

static const luaL_Reg METHODS[] = {
    {"extend", class_extend},
    {"add_child", add_child},
    {"remove_child", remove_child},
    {"reparent", reparent},
    {"queue_free", queue_free},
    {"get_parent", get_parent},
    {"get_children", get_children},
    {"get_child_count", get_child_count},
    {"find_child", find_child},
    {"is_ancestor_of", is_ancestor_of},
    {"is_inside_tree", is_inside_tree},
    {"is_visible_in_tree", is_visible_in_tree},
    {"is_queued_for_deletion", is_queued_for_deletion},
    {"is_paused", is_paused},
    {"is_frozen", is_frozen},
    {"can_process", can_process},
    {"set_process", set_process},
    {"set_physics_process", set_physics_process},
    {"set_process_input", set_process_input},
    {"set_process_unhandled_input", set_process_unhandled_input},
    {0},
};

const NodeType NODE_TYPE = {
    .name = "Node",
    .module = "core",
    .properties = PROPERTIES,
    .methods = METHODS,
    .noun = "a node",
    .hash = hash_state,
    .size = sizeof(Node),
};
