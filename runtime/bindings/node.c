// lope.Node.
#include "bindings/bindings.h"
#include "bindings/class.h"
#include "scene/spatial.h"

#include <string.h>

enum { MAX_NAME = 1000 };

static const char *const MODES[] = {"inherit", "pausable", "when_paused",
                                    "always",  "disabled", NULL};

static int get_name(lua_State *L, Node *node) { return push_string(L, node->name); }

static void set_name(lua_State *L, Node *node) {
  const char *name = check_string(L, NEW_VALUE, "name");
  if (strlen(name) > MAX_NAME) vm_error(L, "a name may have %d bytes", MAX_NAME);
  scene_rename(scene_of(L), node, name);
}

static int get_process_mode(lua_State *L, Node *node) {
  return push_string(L, MODES[node->process_mode]);
}

static void set_process_mode(lua_State *L, Node *node) {
  node->process_mode = (ProcessMode)check_choice(L, NEW_VALUE, "process_mode", MODES);
  scene_inherit(scene_of(L), node);
}

static int get_player_id(lua_State *L, Node *node) {
  return node->player ? push_integer(L, node->player) : push_nil(L);
}

static void set_player_id(lua_State *L, Node *node) {
  node->player_id =
      lua_isnil(L, NEW_VALUE) ? 0 : (int)check_integer(L, NEW_VALUE, "player_id", 1, MAX_PLAYERS);
  scene_inherit(scene_of(L), node);
}

static int get_process_priority(lua_State *L, Node *node) {
  return push_integer(L, node->priority);
}

static void set_process_priority(lua_State *L, Node *node) {
  scene_set_priority(scene_of(L), node,
                     (int)check_integer(L, NEW_VALUE, "process_priority", INT32_MIN, INT32_MAX));
}

BOOLEAN_ACCESSORS(visible, node->visible)

static void attach(lua_State *L, Node *parent, Node *child) {
  Error error;
  if (!scene_can_attach(parent, child, &error)) vm_error(L, "%s", error.text);
  nodes_attach(L, parent, child);
}

static int add_child(lua_State *L) {
  Node *parent = check_self(L, ANY_KIND);
  attach(L, parent, check_node(L, 2, "the child", ANY_KIND));
  lua_settop(L, 2);
  return 1;
}

static int remove_child(lua_State *L) {
  Node *parent = check_self(L, ANY_KIND);
  Node *child = check_node(L, 2, "the child", ANY_KIND);
  if (child->parent != parent)
    vm_error(L, "'%s' is not a child of '%s'", child->name, parent->name);
  nodes_detach(L, child);
  return 0;
}

static int reparent(lua_State *L) {
  Node *node = check_self(L, ANY_KIND);
  Node *parent = check_node(L, 2, "the new parent", ANY_KIND);
  bool stays = (lua_isnoneornil(L, 3) || check_boolean(L, 3, "keep_global")) &&
               node->kind >= NODE_SPATIAL && !node->top_level;
  if (node_contains(node, parent))
    vm_error(L, "'%s' cannot be a child of itself or of its own descendant", node->name);
  Transform global = node->global;
  if (node->parent) nodes_detach(L, node);
  node = check_self(L, ANY_KIND);
  parent = check_node(L, 2, "the new parent", ANY_KIND);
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
  Node *node = check_self(L, ANY_KIND);
  if (node == sim->scene.root)
    vm_error(L, "the root cannot be freed; use lope.quit() or lope.change_scene()");
  if (!node->dying) ARENA_PUSH(sim->arena, &sim->dying, node->handle);
  node->dying = true;
  return 0;
}

static int get_children(lua_State *L) {
  const Node *node = check_self(L, ANY_KIND);
  lua_newtable(L);
  FOR_EACH_CHILD (child, node) append(L, push_node(L, child));
  return 1;
}

static int get_child_count(lua_State *L) {
  lua_Integer count = 0;
  FOR_EACH_CHILD (child, check_self(L, ANY_KIND)) count++;
  return push_integer(L, count);
}

static int find_child(lua_State *L) {
  const Node *top = check_self(L, ANY_KIND);
  const Node *node = top;
  const char *name = check_string(L, 2, "the name");
  while ((node = node_next(node, top)) && strcmp(node->name, name) != 0) {}
  return push_node(L, node);
}

static int is_ancestor_of(lua_State *L) {
  const Node *node = check_self(L, ANY_KIND);
  return push_boolean(L, node_contains(node, check_node(L, 2, "the other node", ANY_KIND)->parent));
}

static int switch_role(lua_State *L, Role role) {
  Node *node = check_self(L, ANY_KIND);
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
static int get_parent(lua_State *L) { return push_node(L, check_self(L, ANY_KIND)->parent); }
static int is_inside_tree(lua_State *L) {
  return push_boolean(L, check_self(L, ANY_KIND)->in_tree);
}
static int is_visible_in_tree(lua_State *L) {
  const Node *node = check_self(L, ANY_KIND);
  return push_boolean(L, node->in_tree && node_is_shown(node));
}
static int is_queued_for_deletion(lua_State *L) {
  return push_boolean(L, check_self(L, ANY_KIND)->dying);
}
static int is_paused(lua_State *L) { return push_boolean(L, check_self(L, ANY_KIND)->paused); }
static int is_frozen(lua_State *L) { return push_boolean(L, check_self(L, ANY_KIND)->frozen); }
static int can_process(lua_State *L) { return push_boolean(L, node_runs(check_self(L, ANY_KIND))); }

void open_node(lua_State *L) {
  static const Property PROPERTIES[] = {PROPERTY(name),      PROPERTY(process_mode),
                                        PROPERTY(player_id), PROPERTY(process_priority),
                                        PROPERTY(visible),   {0}};
  static const luaL_Reg METHODS[] = {{"extend", class_extend},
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
                                     {0}};
  class_define(
      L, &(ClassDefinition){
             .name = "Node", .kinds = ANY_KIND, .properties = PROPERTIES, .methods = METHODS});
  lua_getfield(L, -1, "Node");
  class_instantiate(L, lua_gettop(L), scene_of(L)->root);
  lua_setfield(L, -3, "root");
  lua_pop(L, 1);
}
