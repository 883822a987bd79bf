// Node: a place in the tree, with a name and a way of being paused.
#include "nodes/types.h"
#include "scene/names.h"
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

static void set_process_mode(lua_State *L, Node *top) {
  top->process_mode = (ProcessMode)check_choice(L, NEW_VALUE, "process_mode", PROCESS_MODES);
  scene_inherit(scene_of(L), top);
  for (const Node *node = top; node && top->process_mode == PROCESS_DISABLED;
       node = node_next(node, top)) {
    bool is_in_doubt =
        node->body && node->body->kind != BODY_POINT && node->disable_mode == DISABLE_UNSAID;
    if (!is_in_doubt || node->mode != PROCESS_DISABLED) continue;
    vm_warn(
        L, "a body or area whose process_mode is \"disabled\" stays in the world, unlike in Godot; "
           "first set its disable_mode to \"remove\" or \"keep_active\"");
    return;
  }
}

/// They are kept by scripts/lope/internal/tags.lua.
static int get_tags(lua_State *L, Node *unused) {
  (void)unused;
  lua_getfield(L, 1, "_tags");
  return 1;
}

static void set_tags(lua_State *L, Node *unused) {
  (void)unused;
  if (!lua_istable(L, NEW_VALUE) && !lua_isnil(L, NEW_VALUE)) check_string(L, NEW_VALUE, "tags");
  if (vm_is_called_by_script(L))
    vm_warn(L, "assigning tags replaces them all; write node:set_tags(list) or node:add_tag(name)");
  lua_getfield(L, 1, "set_tags");
  lua_pushvalue(L, 1);
  lua_pushvalue(L, NEW_VALUE);
  lua_call(L, 2, 0);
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
  return push_integer(L, check_self(L, &NODE_TYPE)->child_count);
}

static int get_child(lua_State *L) {
  Node *node = check_self(L, &NODE_TYPE);
  int index = (int)check_integer(L, 2, "the index", -INT32_MAX, INT32_MAX);
  if (!index) vm_error(L, "children count from 1, as all lists do in Lua; Godot's 0 is 1 here");
  if (index < 0) index += node->child_count + 1;
  return push_node(L, index >= 1 && index <= node->child_count ? node_child(node, index) : NULL);
}

static int find_child(lua_State *L) {
  const Node *top = check_self(L, &NODE_TYPE);
  const char *pattern = check_string(L, 2, "the name");
  bool is_recursive = !lua_isboolean(L, 3) || lua_toboolean(L, 3);
  if (!strpbrk(pattern, "*?"))
    return push_node(L, names_find(scene_of(L), top, pattern, is_recursive));
  const Node *node = top->first_child;
  while (node && !text_matches_wildcards(node->name, pattern))
    node = is_recursive ? node_next(node, top) : node->next;
  return push_node(L, node);
}

static int show(lua_State *L) {
  check_self(L, &NODE_TYPE)->visible = true;
  return 0;
}

static int hide(lua_State *L) {
  check_self(L, &NODE_TYPE)->visible = false;
  return 0;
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
    {"name", PROPERTY_STRING, FIELD(Node, name), .range = {0, 1000}, .changed = names_file},
    {"process_mode", PROPERTY_CHOICE, FIELD(Node, process_mode), .choices = PROCESS_MODES,
     .set = set_process_mode},
    {"player_id", PROPERTY_INTEGER, FIELD(Node, player_id), .range = {1, MAX_PLAYERS},
     .is_optional = true, .get = get_player_id, .changed = scene_inherit},
    {"process_priority", PROPERTY_INTEGER, FIELD(Node, priority), .range = {INT32_MIN, INT32_MAX},
     .changed = scene_reorder},
    {"visible", PROPERTY_BOOLEAN, FIELD(Node, visible), .initial = {true}},
    {"tags", PROPERTY_COMPUTED, .get = get_tags, .set = set_tags, .outlives_node = true},
    {0},
};

static const PublicFunction METHODS[] = {
    {"extend", class_extend, 2},
    {"add_child", add_child, 2},
    {"remove_child", remove_child, 2},
    {"reparent", reparent, 3},
    {"queue_free", queue_free, 1},
    {"get_parent", get_parent, 1},
    {"get_children", get_children, 1},
    {"get_child_count", get_child_count, 1},
    {"get_child", get_child, 2},
    {"find_child", find_child, 3},
    {"show", show, 1},
    {"hide", hide, 1},
    {"is_ancestor_of", is_ancestor_of, 2},
    {"is_inside_tree", is_inside_tree, 1},
    {"is_visible_in_tree", is_visible_in_tree, 1},
    {"is_queued_for_deletion", is_queued_for_deletion, 1},
    {"is_paused", is_paused, 1},
    {"is_frozen", is_frozen, 1},
    {"can_process", can_process, 1},
    {"set_process", set_process, 2},
    {"set_physics_process", set_physics_process, 2},
    {"set_process_input", set_process_input, 2},
    {"set_process_unhandled_input", set_process_unhandled_input, 2},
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
